// @ts-check
// Traces a panel on the graphics card: pass by pass at rest, as Python would, and while it moves if
// a frame is quick enough.

import { GpuUnavailable } from "./gpu-device.js";
import { GpuFilm, UploadedGeometry } from "./gpu-film.js";
import { geometryOf } from "./gpu-geometry.js";
import { planFor, settingOf } from "./gpu-setting.js";
import { isAskedFor, start } from "./gpu-start.js";

const FRAME = 16; // milliseconds for a moving picture
const LONGEST_FRAME = 100; // after which one is given up
const MOVING_PIXELS = 1_000_000;
const MOST_SLOW_FRAMES = 3; // in a row
const MOST_MOVING_PASS = 3; // which has 8 samples
const BREATH = 10; // milliseconds of building between turns of the page's event loop

/** The page's pictures at rest are traced in turn, so that a card need hold only one of their films. */
let resting = Promise.resolve();

export class GpuTracer {
  /** "absent", "starting" once there is an adapter, or "ready". */
  state = "absent";
  /** @type {any} */
  #device = null;
  /** @type {Promise<any>} One job runs at a time. */
  #queue;
  #latest = 0;
  /** @type {{inputs: unknown[], geometry: UploadedGeometry} | null} */
  #uploaded = null;
  /** @type {GpuFilm | null} */
  #film = null;
  #sampleTime = Infinity; // milliseconds for a sample of one pixel, in the latest picture at rest
  #allowed = FRAME; // what that must promise for a frame. It falls each time that it proves wrong.
  #motion = { isStale: false, isRunning: false, pass: 0, slowFrames: 0 };
  #isClosed = false;

  /**
   * `on.changed` follows a change of `state`, and `on.pass` each pass at rest. `on.frame` is given
   * each moving picture and whether it is the last, or `on.slow` is told that there will be none.
   */
  constructor(source, on) {
    this.source = source;
    this.on = on;
    const { adapter, device } = start(source.scene.tracing.program);
    adapter.then((found) => found && this.#enter("starting"));
    this.#queue = device.then((opened) => (this.#device = opened) && this.#enter("ready"), (error) => this.#fail(error));
  }

  /** Python, if it is there, traces while the shaders compile. */
  get tracesAtRest() {
    const waits = this.state === "starting" && (isAskedFor() || !this.source.host.python);
    return (this.state === "ready" || waits) && planFor(this.source, [1, 1]) !== null;
  }

  /** Other shapes would have to be uploaded first, which takes longer than a frame. */
  get tracesInMotion() {
    if (!this.tracesAtRest || !this.#isUploaded()) return false;
    const [width, height] = this.#movingSize();
    return this.#sampleTime * width * height < this.#allowed;
  }

  /** `id` goes out with each pass. */
  trace({ id, width, height }) {
    const isWanted = this.#supersede();
    resting = resting.then(() => this.#enqueue(() => this.#drawPasses(id, [width, height], isWanted), isWanted));
  }

  /** Draw the view as it is now, once any frame that is under way is done. */
  move() {
    const motion = this.#motion;
    motion.isStale = true;
    if (motion.isRunning) return;
    const isWanted = this.#supersede();
    motion.isRunning = true;
    this.#enqueue(async () => {
      while (motion.isStale && isWanted()) {
        await new Promise(requestAnimationFrame);
        if (isWanted()) await this.#drawFrame(isWanted);
      }
      if (isWanted()) motion.isRunning = false;
    }, isWanted);
  }

  cancel() {
    this.#latest++;
    this.#motion.isRunning = false;
  }

  close() {
    this.#isClosed = true;
    this.#release();
  }

  async #drawPasses(id, size, isWanted) {
    const film = await this.#load(size, isWanted), pixels = size[0] * size[1];
    if (!film) return;
    for (const [number, { samples, filters }] of film.plan.passes.entries()) {
      const started = performance.now(), added = samples - film.samples;
      if (!(await film.expose(samples, isWanted))) break;
      this.#sampleTime = (performance.now() - started) / added / pixels;
      const picture = await createImageBitmap(await film.develop(filters));
      const rays = film.counts.slice(0, -1).reduce((sum, count) => sum + count), culled = film.counts.at(-1) ?? 0;
      const progress = { id, pass: number + 1, passes: film.plan.passes.length, block: 1, samples };
      if (isWanted()) this.on.pass({ ...progress, picture, raysPerPixel: rays / pixels, culled: culled / rays });
    }
    this.#releaseFilm();
  }

  async #drawFrame(isWanted) {
    const motion = this.#motion, started = performance.now();
    if (!this.tracesInMotion) return this.#giveUpMotion();
    motion.isStale = this.source.lighting.at(this.source.view.camera, started).moving;
    const film = await this.#load(this.#movingSize(), isWanted);
    if (!film) return;
    const { samples, filters } = film.plan.passes[motion.pass];
    const isInTime = () => isWanted() && performance.now() - started < LONGEST_FRAME;
    const picture = (await film.expose(samples, isInTime)) && (await createImageBitmap(await film.develop(filters)));
    if (!isWanted()) return;
    const time = performance.now() - started;
    motion.slowFrames = time > FRAME && motion.pass === 0 ? motion.slowFrames + 1 : 0;
    motion.pass = time > FRAME ? Math.max(motion.pass - 1, 0) : Math.min(motion.pass + Number(time < FRAME / 2.5), MOST_MOVING_PASS);
    if (picture && motion.slowFrames < MOST_SLOW_FRAMES) return this.on.frame(picture, !motion.isStale);
    this.#allowed = (this.#sampleTime * film.size[0] * film.size[1]) / 2;
    this.#giveUpMotion();
  }

  #giveUpMotion() {
    Object.assign(this.#motion, { isStale: false, pass: 0, slowFrames: 0 });
    this.on.slow();
  }

  #movingSize() {
    const { size } = this.source, fit = Math.min(Math.sqrt(MOVING_PIXELS / (size[0] * size[1])), 1);
    return size.map((side) => Math.ceil(side * fit));
  }

  /** End the job before. Returns a way to tell whether the next is still wanted. */
  #supersede() {
    this.cancel();
    const number = this.#latest;
    return () => number === this.#latest && this.state === "ready";
  }

  #enqueue(job, isWanted) {
    return (this.#queue = this.#queue.then(() => isWanted() && job()).catch((error) => this.#fail(error)));
  }

  /** A blank film for the view, or null if it is no longer wanted. */
  async #load(size, isWanted) {
    const { source } = this, device = this.#device;
    while (!this.#isUploaded()) {
      const inputs = this.#inputs();
      const built = await inBreaths(geometryOf(device, source, source.scene.finishes[source.view.finish]?.surface), isWanted);
      if (!built) return null;
      this.#uploaded?.geometry.release();
      this.#uploaded = null;
      this.#uploaded = { inputs, geometry: await UploadedGeometry.of(device, built) };
    }
    const plan = planFor(source, size);
    if (!plan || !this.#uploaded) return null;
    if (this.#film?.plan !== plan || String(this.#film?.size) !== String(size)) this.#releaseFilm();
    const film = (this.#film ??= await device.checked(() => new GpuFilm(device, size, plan))), { geometry } = this.#uploaded;
    film.load(geometry, settingOf(source, source.lighting.at(source.view.camera, performance.now()), size, geometry.bound));
    return film;
  }

  /** What the geometry is made of. The cloud replaces its arrays, and never changes them. */
  #inputs() {
    const { cloud, view } = this.source;
    return [cloud, cloud.radii, cloud.colors, view.finish];
  }

  #isUploaded() {
    return this.#inputs().every((input, place) => input === this.#uploaded?.inputs[place]) && this.#uploaded !== null;
  }

  #enter(state) {
    this.state = this.#isClosed ? "absent" : state;
    if (!this.#isClosed) this.on.changed();
  }

  /** Whatever went wrong, the usual path can still draw. */
  #fail(error) {
    const reason = error instanceof GpuUnavailable ? error.message : `The graphics card failed to trace (${error.message})`;
    this.#release();
    if (!this.#isClosed) this.on.failed(reason);
  }

  #release() {
    this.state = "absent";
    this.cancel();
    this.#queue = this.#queue.then(() => {
      this.#releaseFilm();
      this.#uploaded?.geometry.release();
      this.#uploaded = null;
    });
  }

  #releaseFilm() {
    this.#film?.release();
    this.#film = null;
  }
}

/** Run a generator to its result, or to null if it is no longer wanted. */
async function inBreaths(steps, isWanted) {
  for (let since = performance.now(); isWanted(); ) {
    const { done, value } = steps.next();
    if (done) return value;
    if (performance.now() - since < BREATH) continue;
    await new Promise((resume) => setTimeout(resume));
    since = performance.now();
  }
  return null;
}
