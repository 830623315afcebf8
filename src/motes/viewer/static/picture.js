// Keeps the picture in step with the view: live while it moves, and traced once it rests.

import { Unavailable, device } from "./device.js";
import { element, show } from "./dom.js";
import { Drafts } from "./drafts.js";
import { GpuTracer } from "./gpu-tracer.js";
import { Live } from "./live.js";
import { Traced } from "./traced.js";

// Milliseconds of stillness before a trace. A pointer that pauses is usually about to go on.
const REST = 250, REST_AFTER_LIGHT = 650;
// A browser that runs WebGL on the processor takes many seconds over each frame of more than this.
const MOST_IN_SOFTWARE = 100_000;

export class Picture {
  #painter = null;
  #gpu = null;
  #isTracedHere = false; // and not by Python
  #timer = 0;
  #resting = false;
  #drawn = false;
  #visible = true;
  #held = false;
  #waiting = [];

  /** `on.rest` comes before any trace, and `on.state` with "moving", "live", "tracing" or "resolved". */
  constructor(source, host, notices, on) {
    Object.assign(this, { source, host, notices, on });
    this.canvas = element("canvas.motes-live", { width: 0, height: 0 });
    this.traced = new Traced((message) => this.#ask(message), () => this.#report());
    this.events = {
      done: () => {
        this.#drawn = true;
        if (this.#painter instanceof Drafts) this.#trace();
        this.#report();
      },
      lost: () => this.#redraw(),
      failed: (reason) => this.#fallBack(reason),
    };
  }

  open() {
    const { source } = this;
    try {
      if (device().isSoftware && source.cloud.bodies.reduce((sum, { count }) => sum + count, source.cloud.count) > MOST_IN_SOFTWARE) {
        throw new Unavailable("This browser has no graphics card for so many points");
      }
      this.#painter = new Live(this.canvas, source, this.events);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      this.#fallBack(error.message);
    }
    if (this.#painter) this.#gpu = new GpuTracer(source, this.#gpuEvents());
  }

  /** The view has changed: `gently`, if only in its light. */
  moved(gently = false) {
    this.#resting = false;
    this.traced.cancel(gently);
    this.#redraw();
    clearTimeout(this.#timer);
    if (!this.#held) this.#timer = setTimeout(() => this.#rest(), gently ? REST_AFTER_LIGHT : REST);
  }

  /** A drag that pauses has not come to rest. */
  hold(held) {
    if (held === this.#held) return;
    this.#held = held;
    if (!held) this.moved();
  }

  /** Out of sight, nothing is drawn or traced. */
  setVisible(visible) {
    if (visible === this.#visible) return;
    this.#visible = visible;
    if (this.traced.state === "resolved") return;
    if (visible) return this.moved();
    this.traced.cancel(false);
    this.#gpu?.cancel();
    this.#painter?.pause();
  }

  receive(message) {
    if (message.type === "pass") this.traced.receive(message);
    else this.#painter.receive(message);
  }

  /** Python has stopped or refused, and will not finish what it was asked for. */
  abandon() {
    if (this.#painter instanceof Drafts) this.#painter.busy = false;
    if (this.traced.state === "tracing" && !this.#isTracedHere) this.traced.cancel(false);
  }

  /** The canvas that holds the finished picture, once there is one. */
  finished() {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#report();
    });
  }

  /** The canvas that holds the best picture that can be had without waiting. */
  now() {
    if (this.traced.state === "resolved") return this.traced.canvas;
    if (this.#painter instanceof Live) this.#painter.finish();
    return this.canvas;
  }

  close() {
    clearTimeout(this.#timer);
    this.#painter?.close();
    this.#gpu?.close();
  }

  #gpuEvents() {
    return {
      changed: () => this.#trace(),
      pass: (pass) => this.traced.receive(pass),
      frame: (picture, isLast) => {
        show(this.canvas, picture);
        if (isLast) this.events.done();
      },
      slow: () => this.#painter?.redraw(),
      failed: (reason) => {
        this.notices.post(`${reason}, so ${this.host.python ? "Python traces the picture" : "the picture is not traced"}.`);
        if (this.#isTracedHere && this.traced.state === "tracing") this.traced.cancel(false);
        this.#trace();
        if (!this.#drawn) this.#redraw();
      },
    };
  }

  /** Python knows where the clusters' names go, whoever traces. */
  #ask(message) {
    if (message.type === "trace") this.#isTracedHere = Boolean(this.#gpu?.tracesAtRest);
    if (!this.#isTracedHere) return this.host.send(message);
    if (message.type === "cancel") return this.#gpu.cancel();
    this.#gpu.trace(message);
    if (this.source.paint.names.length) this.host.send({ type: "names", width: message.width, height: message.height });
  }

  #redraw() {
    this.#drawn = false;
    if (this.#visible && this.source.size && this.#painter) {
      const isFree = this.traced.state === "none";
      if (isFree && this.#painter instanceof Live && this.#gpu?.tracesInMotion) {
        this.#painter.pause();
        this.#gpu.move();
      } else {
        if (isFree) this.#gpu?.cancel();
        this.#painter.redraw();
      }
    }
    this.#report();
  }

  #rest() {
    this.#resting = true;
    this.on.rest();
    this.#trace();
    this.#report();
  }

  /** Blocks show a scene's reflections arriving. Over a plot's live picture they would only flash. */
  #trace() {
    const { scene, size } = this.source;
    const hasTracer = this.host.python || this.#gpu?.tracesAtRest;
    const wanted = hasTracer && this.#painter && this.#resting && this.#visible && size && this.traced.state === "none";
    if (wanted && !this.#painter.busy) this.traced.start(size, !scene.isPlot && this.#painter instanceof Live);
  }

  #report() {
    const idle = this.#resting && this.#drawn ? "live" : "moving";
    const state = this.traced.state === "none" ? idle : this.traced.state;
    this.on.state(state);
    if (state === "resolved" || (state === "live" && !this.host.python)) {
      const canvas = state === "resolved" ? this.traced.canvas : this.canvas;
      for (const resolve of this.#waiting.splice(0)) resolve(canvas);
    }
  }

  #fallBack(reason) {
    const { host } = this;
    this.notices.post(`${reason}, so ${host.still ? "this is a still picture" : "Python draws the picture"}.`);
    this.#painter = host.still ? null : new Drafts(this.canvas, this.source, this.events, host.send);
    if (host.still) this.on.still();
    else this.moved();
  }
}
