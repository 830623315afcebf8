// The tracer's passes, on a canvas over the live one, and the line that says how far they are.

import { decode, element, show } from "./dom.js";

const BLOCK_TIME = 300; // milliseconds for which a coarse pass stays, or a quick one is never seen

export class Traced {
  #id = 0;
  #queue = Promise.resolve();
  /** "none", "tracing" or "resolved". */
  state = "none";

  constructor(send, onChange) {
    Object.assign(this, { send, onChange });
    this.canvas = element("canvas.motes-traced");
    this.progress = element("i");
    this.text = element("span");
    this.hud = element("div.motes-hud", {}, this.text, this.progress);
  }

  start([width, height], blocks) {
    this.size = [width, height];
    this.send({ type: "trace", id: ++this.#id, width, height, blocks });
    this.#report("tracing", "Tracing…", 0);
  }

  /** If only the light has moved, the two pictures line up, and one can fade into the other. */
  cancel(gently) {
    this.#id++;
    this.#queue = Promise.resolve();
    if (this.state === "tracing") this.send({ type: "cancel" });
    if (!gently || this.canvas.dataset.shown === "yes") this.canvas.dataset.shown = gently ? "fading" : "no";
    if (this.state !== "none") this.#report("none", this.text.textContent, 0);
  }

  receive(pass) {
    const current = () => pass.id === this.#id;
    if (!current()) return;
    this.#queue = this.#queue.then(async () => {
      const picture = current() && (pass.picture ?? (await decode(pass.png)));
      if (!current()) return;
      this.#show(pass, picture);
      if (pass.block > 1) await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume, BLOCK_TIME)));
    });
  }

  #show({ pass, passes, block, samples, raysPerPixel, culled }, picture) {
    show(this.canvas, picture, this.size, block);
    Object.assign(this.canvas.dataset, { shown: "yes", coarse: block > 1 });
    const parts = [
      `Pass ${pass} of ${passes}`,
      block > 1 ? `blocks of ${block}` : `${samples} sample${samples > 1 ? "s" : ""}`,
      `${raysPerPixel.toFixed(raysPerPixel < 1 ? 3 : 1)} rays/pixel`,
      `${Math.round(100 * culled)}% culled`,
    ];
    this.#report(pass < passes ? "tracing" : "resolved", parts.join(" · "), pass / passes);
  }

  #report(state, text, share) {
    this.state = this.hud.dataset.state = state;
    this.text.textContent = text;
    this.progress.style.width = `${100 * share}%`;
    this.onChange();
  }
}
