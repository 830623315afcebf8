// A viewer's frame: it says hello to its host, and passes the answers on to a `Page`.
//
// A host has `send`, and `python` if passes can be traced. It may be `embedded` in a page that
// scrolls, and may have a `still` image and the `columnsOf` points. motes.viewer.session lists the messages.

import { element } from "./dom.js";
import { Notices } from "./notices.js";
import { Page } from "./page.js";

export class Viewer {
  #page = null;
  #scenes = []; // of the parts that have answered
  #early = []; // what came for those, while others had not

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
    if (type === "scene") return this.#gather(message);
    if (type === "gone") {
      this.host.python = false;
      this.notices.post("Python has stopped, so nothing more is traced.");
    } else if (type === "error") {
      this.notices.flash(message.text);
    }
    if (this.#page) this.#page.receive(message);
    else if (this.#scenes[message.part]) this.#early.push(message);
  }

  close() {
    this.#page?.close();
    this.#page = null;
    this.root.remove();
  }

  #gather(scene) {
    if (scene.part !== this.#scenes.length) return;
    const count = this.#scenes.push(scene);
    if (count < scene.page.parts.length) return this.host.send({ type: "hello", part: count });
    this.notices.post("");
    this.#page = new Page(this.root, this.#scenes, this.host, this.notices);
    for (const message of this.#early.splice(0)) this.#page.receive(message);
  }
}
