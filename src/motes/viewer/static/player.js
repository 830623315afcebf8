// @ts-check
// The slider and the play button for a figure's steps in time.

import { element, icon } from "./dom.js";

const STEP_TIME = 100; // milliseconds, at the least
const WHOLE_TIME = 2000; // and for all the steps, so that a few do not flash by
const PLAY = "M4.5 2.8v10.4L13 8z", PAUSE = "M5 3v10M11 3v10";

/**
 * A column's steps only choose among the points, and null stands for all of them. A file's steps
 * have points of their own, and are asked for one at a time, so that slow ones never pile up.
 * @typedef {{name: string, steps: number[], labels: string[] | null, isColumn: boolean}} Time
 */

export class Player {
  /** @type {number | null} */
  #shown = null;
  /** @type {number | null} */
  #wanted = null;
  /** @type {(number | null)[]} The slider's stops. */
  steps = [];
  /** @type {string | null} The file's own step and time for the frame that is shown. */
  timeStep = null;
  #asked = false;
  #playing = false;
  #timer = 0;

  /**
   * @param {Time} time
   * @param {(step: number | null) => void} ask It is answered by a call of `arrived`.
   */
  constructor(time, step, timeStep, ask) {
    this.timeStep = time.isColumn ? null : timeStep;
    this.time = time;
    this.ask = ask;
    this.#shown = this.#wanted = step;
    this.button = element("button", { onclick: () => this.toggle() });
    this.slider = element("input", {
      type: "range",
      min: 0,
      "aria-label": time.name,
      oninput: () => this.goTo(this.steps[this.slider.value]),
    });
    this.label = element("output");
    this.element = element("div.motes-player", {}, this.button, this.slider, this.label);
    this.#setPlaying(false);
    this.setSteps(time.steps);
  }

  /** @param {number[]} steps */
  setSteps(steps) {
    this.time.steps = steps;
    this.steps = this.time.isColumn ? [null, ...steps] : steps;
    this.slider.max = this.steps.length - 1;
    this.slider.disabled = this.button.disabled = steps.length < 2;
    this.#show();
  }

  get isPlaying() {
    return this.#playing;
  }

  /** The name of the step that is shown, or null for all of them. */
  get caption() {
    return this.#shown === null ? null : this.label.textContent;
  }

  /** Another viewer has gone to a step, and this one has been given its shapes. */
  standAt(step) {
    this.#setPlaying(false);
    this.#shown = this.#wanted = step;
    this.#show();
  }

  toggle() {
    this.#setPlaying(!this.#playing);
    if (this.#playing) this.#want(this.#after(1));
  }

  /** @param {number | null} step */
  goTo(step) {
    this.#setPlaying(false);
    this.#want(step);
  }

  nudge(by) {
    this.goTo(this.#after(by));
  }

  /** @param {number | null} step */
  arrived(step) {
    [this.#shown, this.#asked] = [step, false];
    this.#want(this.#wanted);
    if (!this.#playing || this.#asked) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#want(this.#after(1)), Math.max(STEP_TIME, WHOLE_TIME / this.steps.length));
  }

  /** The last good step stays. The slider does not go back, so that the next step can be reached. */
  failed(step = this.#wanted) {
    this.#asked = false;
    this.#setPlaying(false);
    if (step === this.#wanted) this.#show();
    else this.#want(this.#wanted);
  }

  close() {
    this.#setPlaying(false);
  }

  #after(by) {
    const { steps } = this.time;
    const place = this.#wanted === null ? Math.min(by, 0) : steps.indexOf(this.#wanted) + by;
    return steps[(place + steps.length) % steps.length];
  }

  #want(step) {
    this.#wanted = step;
    const asking = !this.#asked && step !== this.#shown;
    this.#asked ||= asking;
    this.#show();
    if (asking) this.ask(step);
  }

  #setPlaying(playing) {
    this.#playing = playing;
    clearTimeout(this.#timer);
    this.button.replaceChildren(icon(playing ? PAUSE : PLAY));
    this.button.title = this.button.ariaLabel = playing ? "Pause" : "Play";
  }

  #show() {
    const { name, labels } = this.time;
    this.slider.value = this.steps.indexOf(this.#wanted);
    this.label.textContent = `${name}: ${this.#shown === null ? "all" : (labels?.[this.#shown] ?? this.#shown)}${this.timeStep === null ? "" : `, ${this.timeStep}`}`;
    this.label.ariaBusy = this.#asked;
  }
}
