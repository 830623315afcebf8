// A viewer's frame: it says hello to its host, and passes the answers on to a `Figure`.
//
// A host has `send`, and `python` if passes can be traced. It may be `embedded` in a page that
// scrolls, and may have a `still` image and the `columnsOf` points. motes.viewer.session lists the messages.

import { element } from "./dom.js";
import { Notices } from "./notices.js";
import { Figure } from "./figure.js";

export class Viewer {
  #figure = null;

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
      this.#figure = new Figure(this.root, message, this.host, this.notices);
    } else if (type === "gone") {
      this.host.python = false;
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
}
