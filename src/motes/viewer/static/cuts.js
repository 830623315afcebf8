// @ts-check
// A slider with two thumbs for each axis, which cuts the cloud as `xlim`, `ylim` and `zlim` do.

import { element } from "./dom.js";
import { asLimit, roundedValue, toScene } from "./scales.js";

const STEPS = 200;

/** @typedef {(number | null)[] | null} Limit The low and the high value. Null is an open end, or no cut at all. */

export class Cuts {
  /** @type {Limit[]} */
  #limits = [];

  /**
   * @param {import("./scales.js").Scale[]} scales
   * @param {number[][][]} bounds
   * @param {(limits: Limit[]) => void} onCut
   */
  constructor(scales, bounds, onCut) {
    const set = (axis) => (limit) => onCut(this.#limits.map((old, each) => (each === axis ? limit : old)));
    this.sliders = scales.map((scale, axis) => (scale.kind === "categories" ? null : new CutSlider(scale, set(axis))));
    this.element = element("div.motes-cuts", { role: "group", "aria-label": "Cuts" }, this.sliders.map((slider) => slider?.element));
    this.span(bounds);
  }

  /**
   * Lengthen the sliders to take in more points, as those of another step.
   * @param {number[][][]} bounds The least and the greatest position of each cloud.
   */
  span(bounds) {
    this.sliders.forEach((slider, axis) => {
      for (const [low, high] of bounds) slider?.span(low[axis], high[axis]);
      slider?.update(this.#limits[axis] ?? null);
    });
  }

  /** @param {Limit[]} limits */
  update(limits) {
    if (limits === this.#limits) return;
    this.#limits = limits;
    this.sliders.forEach((slider, axis) => slider?.update(limits[axis]));
  }
}

class CutSlider {
  low = Infinity;
  high = -Infinity;
  start = 0;
  step = 1;

  /** @param {import("./scales.js").Scale} scale */
  constructor(scale, onCut) {
    this.scale = scale;
    this.thumbs = ["from", "to"].map((end, side) =>
      element("input", { type: "range", min: 0, max: STEPS, "aria-label": `${scale.name} ${end}`, oninput: () => onCut(this.#read(side)) }),
    );
    this.values = element("small");
    this.track = element("div.motes-span", {}, this.thumbs);
    this.element = element("div.motes-row", { hidden: true }, element("span", { title: `Cut along ${scale.name}` }, scale.name.length > 3 ? breakable(scale.name) : `Cut ${scale.name}`), this.track, this.values);
  }

  /** An axis with no length has no slider. */
  span(low, high) {
    [this.low, this.high] = [Math.min(low, this.low), Math.max(high, this.high)];
    this.start = toScene(this.scale, this.low);
    this.step = (toScene(this.scale, this.high) - this.start) / STEPS;
    this.element.hidden = this.low === this.high;
  }

  /** @param {Limit} limit */
  update(limit) {
    const ends = limit ?? [null, null];
    const steps = ends.map((value, side) => (value === null ? side * STEPS : Math.round((toScene(this.scale, value) - this.start) / this.step)));
    const texts = ends.map((value) => (value === null ? null : asLimit(this.scale, value)));
    this.thumbs.forEach((thumb, side) => {
      thumb.value = steps[side];
      thumb.setAttribute("aria-valuetext", texts[side] ?? "no cut");
      this.track.style.setProperty(side ? "--to" : "--from", thumb.value / STEPS);
    });
    // Where the two meet, the one that has room to move lies on top.
    this.thumbs[0].style.zIndex = steps[0] > STEPS / 2 ? 1 : "";
    this.values.textContent = texts.flatMap((text, side) => (text === null ? [] : `${side ? "to" : "from"} ${text}`)).join(" ");
  }

  /** A thumb stops short of the other. At the end of its track it cuts nothing. */
  #read(moved) {
    const steps = this.thumbs.map((thumb) => +thumb.value);
    steps[moved] = moved ? Math.max(steps[1], steps[0] + 1) : Math.min(steps[0], steps[1] - 1);
    if (steps[0] === 0 && steps[1] === STEPS) return null;
    return steps.map((step, side) => (step === side * STEPS ? null : roundedValue(this.scale, this.start + this.step * step, this.step / 2)));
  }
}

/** A name such as bill_length_mm may break after each mark, and not within a word. */
function breakable(name) {
  return name.split(/(?<=[_./])/).flatMap((part) => [part, element("wbr")]);
}
