// @ts-check
// The views that the user has added to a flight, and the line that counts them.

import { element } from "./dom.js";

export class Flight {
  /** @type {object[]} */
  cameras = [];
  #count = element("span", { "aria-live": "polite" });

  /**
   * @param {(python: boolean | null) => void} copy With null, whichever of the two kinds of code is whole.
   * @param {import("./notices.js").Notices} notices
   */
  constructor(copy, notices) {
    this.copy = copy;
    this.notices = notices;
    const button = (name, label, onclick) => element("button", { title: label, "aria-label": label, onclick }, name);
    this.copiers = [button("Python", "Copy the flight's Python", () => copy(true)), button("CLI", "Copy the flight's command", () => copy(false))];
    const undo = button("Undo", "Take the last view out of the flight", () => this.#set(this.cameras.slice(0, -1)));
    this.element = element("div.motes-flight", { hidden: true }, this.#count, this.copiers, undo);
  }

  add(camera) {
    if (JSON.stringify(camera) !== JSON.stringify(this.cameras.at(-1))) this.#set([...this.cameras, camera]);
    if (this.cameras.length > 1) this.copy(null);
    else this.notices.flash("The flight starts here. Move to its next view, and add that too.");
  }

  #set(cameras) {
    this.cameras = cameras;
    this.element.hidden = !cameras.length;
    this.#count.textContent = cameras.length === 1 ? "1 view" : `${cameras.length} views`;
    for (const button of this.copiers) button.disabled = cameras.length < 2;
  }
}
