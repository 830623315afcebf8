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
   * @param {(import("./scales.js").Scale | null)[]} scales Null for an axis with no length.
   * @param {(limits: Limit[]) => void} onCut
   */
  constructor(scales, onCut) {
    const set = (axis) => (limit) => onCut(this.#limits.map((old, each) => (each === axis ? limit : old)));
    this.sliders = scales.map((scale, axis) => scale && new CutSlider(scale, set(axis)));
    this.element = element("div.motes-cuts", { role: "group", "aria-label": "Cuts" }, this.sliders.map((slider) => slider?.element));
  }

  /** @param {Limit[]} limits */
  update(limits) {
    if (limits === this.#limits) return;
    this.#limits = limits;
    this.sliders.forEach((slider, axis) => slider?.update(limits[axis]));
  }
}

class CutSlider {
  /** @param {import("./scales.js").Scale} scale */
  constructor(scale, onCut) {
    this.scale = scale;
    this.start = toScene(scale, scale.low);
    this.step = (toScene(scale, scale.high) - this.start) / STEPS;
    this.thumbs = ["from", "to"].map((end, side) =>
      element("input", { type: "range", min: 0, max: STEPS, "aria-label": `${scale.name} ${end}`, oninput: () => onCut(this.#read(side)) }),
    );
    this.values = element("small");
    this.track = element("div.motes-span", {}, this.thumbs);
    this.element = element("div.motes-row", {}, element("span", { title: `Cut along ${scale.name}` }, scale.name.length > 3 ? breakable(scale.name) : `Cut ${scale.name}`), this.track, this.values);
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
