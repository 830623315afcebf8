// @ts-check
// The selected rows: which of them each panel shows, and how Python is told of them.

import { element } from "./dom.js";

const MOST_LISTED = 8192; // in one message
const BITS_PER_MESSAGE = 2 ** 20;
const DENSE = 64; // rows are sent as bits if there is one in so many
const LONGEST_LOOKUP = 2 ** 26;

/** @typedef {number[] | Float64Array} Rows Row numbers, or the ids of a trajectory's atoms. */

/** Rows of one table, in the order in which they were picked. Nothing changes one. */
export class RowSet {
  /** @param {Rows} rows */
  constructor(table = 0, rows = []) {
    this.table = table;
    this.rows = rows;
  }

  /** The rows of some of a panel's points. */
  static of(panel, points) {
    const { cloud } = panel, rows = new Float64Array(points.length);
    for (let i = 0; i < points.length; i++) rows[i] = cloud.identity(points[i]);
    return new RowSet(panel.table, finderFor(panel).twins ? Float64Array.from(new Set(rows)) : rows);
  }

  /** Rows of another table cannot be added, and take the place of these. */
  plus(other) {
    if (other.table !== this.table || !this.rows.length) return other;
    const rows = new Float64Array(this.rows.length + other.rows.length);
    rows.set(this.rows);
    rows.set(other.rows, this.rows.length);
    return new RowSet(this.table, rows.sort().filter((row, place) => !place || row !== rows[place - 1]));
  }

  /** With one row added, or taken out if it is there. */
  toggled({ table, rows: [row] }) {
    const rows = table === this.table ? [...this.rows] : [];
    return new RowSet(table, rows.includes(row) ? rows.filter((each) => each !== row) : [...rows, row]);
  }

  /** The points that stand for the rows in a panel, and are shown. */
  pointsIn(panel) {
    if (panel.table !== this.table || !this.rows.length) return new Uint32Array();
    const { rows } = this, { radii } = panel.cloud, { pointOf, twins } = finderFor(panel);
    const points = new Uint32Array(twins ? twins.length : rows.length);
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      for (let point = pointOf(rows[i]); point >= 0; point = twins ? twins[point] : -1) {
        if (radii[point] > 0) points[count++] = point;
      }
    }
    return points.subarray(0, count);
  }

  /** Those that any of the panels shows. It is this set if they all are. */
  shownIn(panels) {
    const showsAll = (panel) => !finderFor(panel).twins && this.pointsIn(panel).length === this.rows.length;
    if (!this.rows.length || panels.some(showsAll)) return this;
    const tests = panels.filter(({ table }) => table === this.table).map((panel) => {
      const { pointOf, twins } = finderFor(panel), { radii } = panel.cloud;
      return (row) => {
        let point = pointOf(row);
        while (twins && point >= 0 && !radii[point]) point = twins[point];
        return radii[point] > 0;
      };
    });
    const rows = this.rows.filter((row) => tests.some((test) => test(row)));
    return rows.length === this.rows.length ? this : new RowSet(this.table, rows);
  }

  /** The `select` messages of motes.viewer.session. */
  messages() {
    const { rows } = this;
    let low = Infinity, high = -Infinity;
    for (let i = 0; i < rows.length; i++) {
      low = Math.min(low, rows[i]);
      high = Math.max(high, rows[i]);
    }
    const pieces = [...(rows.length > MOST_LISTED / 8 && high - low < DENSE * rows.length ? asBits(rows, low, high) : asLists(rows))];
    return pieces.map((piece, place) => ({ type: "select", panel: this.table, more: place < pieces.length - 1, ...piece }));
  }
}

function* asLists(rows) {
  for (let first = 0; first < Math.max(rows.length, 1); first += MOST_LISTED) yield { rows: Array.from(rows.slice(first, first + MOST_LISTED)) };
}

function* asBits(rows, low, high) {
  const mask = new Uint8Array(Math.floor((high - low) / 8) + 1);
  for (let i = 0; i < rows.length; i++) mask[(rows[i] - low) >>> 3] |= 1 << ((rows[i] - low) & 7);
  for (let first = 0; first <= high - low; first += BITS_PER_MESSAGE) {
    const bytes = mask.subarray(first / 8, (first + BITS_PER_MESSAGE) / 8);
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192) text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
    yield { first: low + first, bits: btoa(text) };
  }
}

const finders = new WeakMap();

/**
 * `pointOf` goes from a row to its point in the panel's first layer, or to -1. Where a crystal's rows
 * have copies, `twins` goes from each point to another of its row, and at last to -1.
 * @returns {{pointOf(row: number): number, twins: Int32Array | null}}
 */
function finderFor({ cloud, scene: { ids, rows, selectable } }) {
  if (!ids && !rows) return { pointOf: (row) => (row < selectable ? row : -1), twins: null };
  if (!finders.has(cloud)) {
    const identities = new Float64Array(selectable).map((_, point) => cloud.identity(point));
    const isDense = identities.every((row) => row >= 0 && row < LONGEST_LOOKUP);
    const dense = new Int32Array(isDense ? identities.reduce((most, row) => Math.max(most, row + 1), 0) : 0).fill(-1);
    const sparse = new Map(), twins = new Int32Array(selectable);
    const pointOf = isDense ? (row) => dense[row] ?? -1 : (row) => sparse.get(row) ?? -1;
    identities.forEach((row, point) => {
      twins[point] = pointOf(row);
      if (isDense) dense[row] = point;
      else sparse.set(row, point);
    });
    finders.set(cloud, { pointOf, twins: twins.some((twin) => twin >= 0) ? twins : null });
  }
  return finders.get(cloud);
}

/** The line that counts the selection, and saves or clears it. */
export class SelectionBar {
  #count = element("span", { "aria-live": "polite" });

  /** @param {{saveRows(): void, clearSelection(): void}} to */
  constructor(to) {
    this.element = element(
      "div.motes-selection",
      { hidden: true },
      this.#count,
      element("button", { title: "Save the selected rows", onclick: () => to.saveRows() }, "CSV"),
      element("button", { title: "Select nothing (Esc)", onclick: () => to.clearSelection() }, "Clear"),
    );
  }

  update(count) {
    this.element.hidden = count === 0;
    this.#count.textContent = `${count.toLocaleString("en")} selected`;
  }
}
