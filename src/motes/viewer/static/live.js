// Draws with WebGL2 when something changes, smooths the picture once it stops, and then sleeps.

import { Unavailable, device } from "./device.js";
import { show } from "./dom.js";
import { Film } from "./film.js";
import { Stage } from "./stage.js";
import { clamp } from "./vectors.js";

const SMOOTH = 12, SMOOTH_IN_SOFTWARE = 4; // samples in a picture at rest
const SMOOTH_NOISE = 48, NOISE_PATIENCE = 8000; // the same, and the time for them, with opacity or a lens
const MOST_EFFORT = 4; // and in a moving one, on a card that has the time
// In milliseconds: the stillness before smoothing starts, and how long that may go on.
const PAUSE = 120, PATIENCE = 1000;
const QUICK_FRAME = 19, SLOW_FRAME = 40;
const ROUGH_PIXELS = 1_000_000, ROUGH_PIXELS_IN_SOFTWARE = 120_000;
const MOST_LOSSES = 3, LOSS_MEMORY = 300_000; // a laptop may lose its context each time it sleeps

export class Live {
  #effort; // samples in a moving picture. At 0 there is one, and the picture is rough.
  #pace = null; // the same, before rounding
  #stage = null;
  #film = null;
  #stale = false;
  #rough = false;
  #fine = false;
  #frame = 0;
  #timer = 0;
  #drawnAt = null;
  #losses = [];

  /** `source` has the scene, cloud, view, size, lighting and host. `on.done` follows the last sample. */
  constructor(canvas, source, on) {
    Object.assign(this, { canvas, source, on });
    this.#effort = device().isSoftware ? 0 : 1;
  }

  redraw() {
    this.#stale = true;
    this.#wake();
  }

  /** Draw a smooth picture at full size before returning. */
  finish() {
    const { view, lighting } = this.source, { isSoftware } = device();
    this.#rough = false;
    const film = this.#readyFilm();
    this.#stage.set(view, lighting.at(view.camera, performance.now()), isSoftware, true);
    Object.assign(film, { samples: 0, begun: performance.now() });
    while (film.samples < (isSoftware ? SMOOTH_IN_SOFTWARE : SMOOTH)) film.expose();
    show(this.canvas, film.develop());
  }

  /** Stop drawing, until the next `redraw`. */
  pause() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#releaseFilm();
  }

  close() {
    this.pause();
    this.#stage?.device.canvas.removeEventListener("webglcontextlost", this.#onLost);
    this.#stage?.release();
    this.#stage = null;
  }

  /** Nothing waits for the browser to restore the context: the next frame makes a new one. */
  #onLost = () => {
    this.close();
    const now = performance.now();
    this.#losses = [...this.#losses.filter((then) => now - then < LOSS_MEMORY), now];
    if (this.#losses.length > MOST_LOSSES) this.on.failed("The graphics driver keeps resetting");
    else this.on.lost();
  };

  #wake() {
    clearTimeout(this.#timer);
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      try {
        if (!this.#stage?.device.lost) this.#draw(performance.now());
      } catch (error) {
        if (this.#stage?.device.lost) return;
        if (!(error instanceof Unavailable)) throw error;
        this.close();
        this.on.failed(error.message);
      }
    });
  }

  #draw(now) {
    const { view, lighting, host, cloud } = this.source;
    const lit = lighting.at(view.camera, now);
    const [moving, wasRough, { isSoftware }] = [this.#stale, this.#rough, device()];
    this.#adapt(moving ? now : null);
    this.#rough = moving && this.#effort === 0;
    const film = this.#readyFilm();
    // In software, a finer picture waits for rest, and gives way to the tracer if there is one.
    const [wasFine, fine] = [this.#fine, isSoftware ? !moving && !host.python : !this.#rough];
    this.#fine = fine;
    if (moving || wasRough || fine !== wasFine || !film.samples) {
      // In software, all the rays of soft shadows would stall the page for seconds.
      this.#stage.set(view, lit, this.#rough || isSoftware, fine);
      Object.assign(film, { samples: 0, begun: now });
    }
    for (let sample = 0; sample < Math.max(this.#effort, 1); sample++) film.expose();
    const picture = film.develop();
    if (this.#stage.device.lost) return;
    show(this.canvas, picture);

    // In software, smoothing would take the processor from the tracer.
    const noisy = !cloud.opaque || view.camera.aperture > 0;
    const enough = isSoftware && host.python ? 1 : noisy ? SMOOTH_NOISE : isSoftware ? SMOOTH_IN_SOFTWARE : SMOOTH;
    this.#stale = lit.moving;
    if (lit.moving) this.#wake();
    else if (moving) this.#timer = setTimeout(() => this.#wake(), PAUSE);
    else if (film.samples < enough && now - film.begun < (noisy || this.#stage.contact ? NOISE_PATIENCE : PATIENCE)) this.#wake();
    else {
      this.#releaseFilm();
      this.on.done();
    }
  }

  /** Spend on a moving picture what the time between its frames allows. */
  #adapt(now) {
    const taken = now && this.#drawnAt ? now - this.#drawnAt : NaN;
    const change = (taken < QUICK_FRAME ? 0.1 : 0) - (taken > SLOW_FRAME ? 0.5 : 0);
    this.#pace = clamp((this.#pace ?? this.#effort) + change, 0, MOST_EFFORT);
    [this.#effort, this.#drawnAt] = [Math.floor(this.#pace), now];
  }

  #readyFilm() {
    const { scene, cloud, size } = this.source;
    if (this.#stage && this.#stage.cloud !== cloud) this.close();
    if (!this.#stage) {
      this.#stage = new Stage(device(), scene, cloud);
      this.#stage.device.canvas.addEventListener("webglcontextlost", this.#onLost);
    }
    const { longestSide, isSoftware } = this.#stage.device;
    const pixels = !this.#rough ? Infinity : isSoftware ? ROUGH_PIXELS_IN_SOFTWARE : ROUGH_PIXELS;
    const fit = Math.min(longestSide / Math.max(...size), Math.sqrt(pixels / (size[0] * size[1])), 1);
    const [width, height] = size.map((side) => Math.ceil(side * fit - 1e-6));
    if (this.#film?.width !== width || this.#film.height !== height) {
      this.#film?.release();
      this.#film = null;
    }
    return (this.#film ??= new Film(this.#stage, width, height));
  }

  /** A sleeping viewer holds no targets, so that many fit on a card. */
  #releaseFilm() {
    this.#film?.release();
    this.#film = this.#drawnAt = null;
  }
}
