// A viewer's frame: it says hello to its host, and passes the answers on to a `Figure`.
//
// A host has `send`, and `python` if passes can be traced. It may be `embedded` in a page that
// scrolls, and may have a `still` image and the `columnsOf` points. motes.viewer.session lists the messages.

import { element } from "./dom.js";
import { Notices } from "./notices.js";
import { Figure } from "./figure.js";
import { tabBar } from "./tabs.js";

export class Viewer {
  #figure = null;
  #isGone = false;
  #left = new Map(); // each tab's view, where no Python keeps it

  constructor(parent, host) {
    this.host = host;
    this.notices = new Notices();
    // The attribute keeps JupyterLab's shortcuts away from the viewer's keys.
    const properties = { "data-state": "loading", "data-lm-suppress-shortcuts": "true" };
    this.root = element(host.embedded ? "div.motes.motes-embedded" : "div.motes", properties, this.notices.element);
    this.notices.post(host.python ? "Waiting for Python…" : "");
    parent.append(this.root);
  }

  open() {
    this.host.send({ type: "hello" });
  }

  receive(message) {
    const { type } = message;
    if (type === "scene") {
      if (this.#figure) return;
      this.notices.post("");
      this.#show(message);
    } else if (type === "gone") {
      [this.host.python, this.#isGone] = [false, true];
      this.notices.post("Python has stopped, so nothing more is traced.");
    } else if (type === "error") {
      this.notices.flash(message.text);
    }
    this.#figure?.receive(message);
  }

  close() {
    this.#figure?.close();
    this.#figure = null;
    this.root.remove();
  }

  #show(scene) {
    this.root.replaceChildren(this.notices.element);
    const tabs = scene.tabs.length > 0 && tabBar(scene, (tab) => this.#turnTo(tab));
    this.#figure = new Figure(this.root, scene, this.host, this.notices, tabs);
    const { color, hidden, step } = scene.view, left = this.#left.get(scene.tab);
    if (left) this.#figure.change({ ...left, color, step, hidden: left.color === color ? left.hidden : hidden });
    this.root.inert = false;
    if (tabs && this.root.dataset.turned) tabs.querySelector("[aria-pressed=true]").focus();
  }

  #turnTo(tab) {
    if (this.#isGone) return this.notices.flash("Only Python has the other figures, and it has stopped.");
    const figure = this.#figure;
    if (!this.host.python) this.#left.set(figure.scene.tab, figure.view);
    figure.rest();
    figure.close();
    this.#figure = null;
    this.root.inert = true;
    Object.assign(this.root.dataset, { state: "moving", turned: true });
    this.host.send({ type: "hello", tab });
  }
}
