// What is drawn over the picture for single points: their rings, and the card of values.

import { project } from "./camera.js";
import { element } from "./dom.js";
import { veil } from "./veil.js";
import { clamp } from "./vectors.js";

const PATIENCE = 200; // milliseconds for the values to come, after which the row is shown alone
const SENDING = 30; // milliseconds
const GAP = 12; // pixels
const MOST_RINGS = 24;
const LONGEST_TEXT = 200;

export class Marks {
  #hovered = null;
  #timer = 0;
  #veiled = [];
  #frame = 0;

  constructor(source, send) {
    Object.assign(this, { source, send });
    this.rings = element("div");
    this.veil = element("canvas.motes-veil", { width: 0, height: 0 });
    this.card = element("div.motes-card", { role: "tooltip", hidden: true });
    this.element = element("div.motes-marks", {}, this.rings, this.card);
  }

  hover(point) {
    if (point === this.#hovered) return;
    this.#hovered = point;
    clearTimeout(this.#timer);
    if (point === null) this.card.hidden = true;
    else {
      this.#timer = setTimeout(() => this.describe({ point, cells: [] }), PATIENCE);
      this.send({ type: "inspect", point });
    }
    this.update();
  }

  describe({ point, cells }) {
    const circle = point === this.#hovered && this.#circle(point);
    if (!circle) return;
    clearTimeout(this.#timer);
    const { card, source: { cloud, scene } } = this;
    const backgroundColor = `rgb(${cloud.colors.subarray(3 * point, 3 * point + 3)})`;
    const name = `${scene.isPlot ? "Row" : "Sphere"} ${cloud.row(point)}`;
    card.replaceChildren(
      element("div.motes-heading", {}, element("i.motes-swatch", { style: { backgroundColor } }), name),
      ...cells.flatMap(([column, value]) => [element("span", {}, column), element("b", {}, format(value))]),
    );
    card.hidden = false;

    // Well to the side, so that it does not hide what the pointer lights.
    const { clientWidth, clientHeight } = this.element;
    const reach = Math.min(circle.radius, clientHeight / 4) + GAP + clientHeight / 10;
    const fits = circle.x + reach + card.offsetWidth + GAP < clientWidth;
    const left = fits ? circle.x + reach : circle.x - reach - card.offsetWidth;
    // With room on neither side, it goes to the far edge, above or below.
    const wanted = left >= 0 ? circle.y - card.offsetHeight / 2 : circle.y > clientHeight / 2 ? 0 : Infinity;
    const top = clamp(wanted, GAP, clientHeight - card.offsetHeight - GAP);
    card.style.translate = `${Math.round(Math.max(left, GAP))}px ${Math.round(Math.max(top, 0))}px`;
  }

  update() {
    const many = this.source.selected.length > MOST_RINGS;
    const selected = many ? [] : this.source.selected;
    this.#veil(many);
    const rings = [...new Set([...selected, this.#hovered])].map((point) => {
      const circle = point !== null && this.#circle(point);
      if (!circle) return "";
      const radius = Math.max(circle.radius + 2, 6);
      const style = { left: `${circle.x}px`, top: `${circle.y}px`, width: `${2 * radius}px` };
      return element(selected.includes(point) ? "i.motes-ring.motes-selected" : "i.motes-ring", { style });
    });
    this.rings.replaceChildren(...rings);
  }

  /** At most once a frame, and not for a change of the hovered point alone. */
  #veil(many) {
    const { source } = this;
    const inputs = many ? [source.selected, source.view.camera, source.cloud.radii, source.size, source.view.theme] : [];
    if (inputs.length === this.#veiled.length && inputs.every((input, place) => input === this.#veiled[place])) return;
    const isNew = many && source.selected !== this.#veiled[0];
    this.#veiled = inputs;
    const draw = () => {
      this.#frame = 0;
      veil(this.veil, this.#veiled[0] ?? [], source.projection, source.cloud, (pen) => source.annotations.draw(pen, getComputedStyle(source.stage), null, () => {}));
    };
    // A long message leaves only while the page is idle, so a new selection goes to Python first.
    this.#frame ||= isNew ? setTimeout(draw, SENDING) : requestAnimationFrame(draw);
  }

  /** Where a point is, in CSS pixels, or null if it cannot be seen. */
  #circle(point) {
    const { cloud, world, view, aspect } = this.source;
    const [radius, half] = [cloud.radii[point] * world.size, this.element.clientHeight / 2];
    const seen = radius > 0 && project(view.camera, world.toData(cloud.center(point)), radius, aspect);
    if (!seen) return null;
    return { x: (aspect + seen.spot[0]) * half, y: (1 - seen.spot[1]) * half, radius: seen.radius * half };
  }
}

/** Six digits, or as many as keep three decimals of a map coordinate. */
function format(value) {
  if (value === null || Number.isNaN(value)) return "missing";
  if (typeof value === "string") return value.length > LONGEST_TEXT ? `${value.slice(0, LONGEST_TEXT)}…` : value;
  if (Number.isInteger(value)) return String(value);
  return String(+(Math.abs(value) < 1000 ? value.toPrecision(6) : value.toFixed(3)));
}
