// @ts-check
// The selected points: how Python is told of them, and how they are shown.

import { element } from "./dom.js";

const MOST_LISTED = 1024; // more travel as a bit for each point
const BITS_PER_MESSAGE = 2 ** 20;
const LARGEST_DOT = 2.5; // pixels of radius; what is larger is worth drawing round
const MOST_DISCS = 10_000;

/** @typedef {number[] | Uint32Array} Points Places in a cloud. */

/**
 * The `select` messages of motes.viewer.session, for `points` of a cloud of `count`.
 * @param {Points} points
 */
export function* selectMessages(points, count) {
  if (points.length <= MOST_LISTED) return yield { type: "select", points: [...points] };
  const mask = new Uint8Array(Math.ceil(count / 8));
  for (let i = 0; i < points.length; i++) mask[points[i] >> 3] |= 1 << (points[i] & 7);
  for (let first = 0; first < count; first += BITS_PER_MESSAGE) {
    const bytes = mask.subarray(first / 8, (first + BITS_PER_MESSAGE) / 8);
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192) text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
    yield { type: "select", first, bits: btoa(text) };
  }
}

/**
 * @param {Points} some
 * @param {Points} others
 */
export function union(some, others, count) {
  const chosen = new Uint8Array(count);
  for (const points of [some, others]) for (const point of points) chosen[point] = 1;
  const all = [];
  for (let point = 0; point < count; point++) if (chosen[point]) all.push(point);
  return all;
}

/**
 * Shows more points than can have a ring each, by veiling all the rest of the picture.
 * @param {HTMLCanvasElement} canvas
 * @param {Points} points
 * @param {import("./projection.js").Projection} projection
 */
export function veil(canvas, points, projection, { centers, radii }) {
  const [width, height] = points.length ? [canvas.clientWidth, canvas.clientHeight] : [0, 0];
  const pen = Object.assign(canvas, { width, height }).getContext("2d");
  if (!pen || !width || !height) return;
  const half = height / 2, holes = pen.createImageData(width, height), pixels = new Uint32Array(holes.data.buffer);
  for (let i = 0, discs = 0; i < points.length; i++) {
    const point = points[i];
    if (radii[point] === 0 || !projection.project(centers, point, radii[point])) continue;
    const x = width / 2 + projection.x * half, y = (1 - projection.y) * half, radius = projection.radius * half;
    if (x < -radius || x >= width + radius || y < -radius || y >= height + radius) continue;
    if (radius > LARGEST_DOT && discs++ < MOST_DISCS) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      continue;
    }
    const side = Math.min(radius, LARGEST_DOT), left = Math.max(x - side, 0) | 0, right = Math.min(x + side, width - 1);
    for (let row = Math.max(y - side, 0) | 0; row <= y + side && row < height; row++) {
      for (let column = left; column <= right; column++) pixels[row * width + column] = 0xffffffff;
    }
  }
  pen.putImageData(holes, 0, 0);
  pen.fill();
  Object.assign(pen, { globalCompositeOperation: "source-out", fillStyle: getComputedStyle(canvas).color });
  pen.fillRect(0, 0, width, height);
}

/**
 * Those of a panel's points that have these identities, in the same order.
 * @param {number[]} identities
 * @param {{cloud: {identity(point: number): number}, scene: {selectable: number}}} panel
 */
export function pointsOf(identities, { cloud, scene }) {
  const points = new Map(identities.map((identity) => [identity, -1]));
  for (let point = 0; point < scene.selectable; point++) {
    const identity = cloud.identity(point);
    if (points.has(identity)) points.set(identity, point);
  }
  return [...points.values()].filter((point) => point >= 0);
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
