// @ts-check
// The geometry and a film on the graphics card, and the dispatches that fill it, as in
// motes.renderers.gpu.film.

import { GpuUnavailable } from "./gpu-device.js";
import { clamp } from "./vectors.js";

/**
 * @typedef {import("./gpu-device.js").GpuDevice} GpuDevice
 * @typedef {{floorBlock: number, floorReach: number, setting: object, passes: {samples: number, filters: object}[]}} Plan
 */

const PACE = 30; // milliseconds for a submission, which a drag that begins must wait for
const PACE_IN_SOFTWARE = 200;
const TILE = 8; // the side of the filters' workgroups

export class UploadedGeometry {
  /** @type {any[]} */
  #buffers = [];

  /** @param {GpuDevice} device */
  static async of(device, { words, trees, bound }) {
    const { bufferBytes, limits: { PAGES } } = device.program, length = bufferBytes / 4;
    if (words.length > PAGES * length) throw new GpuUnavailable("There are too many shapes for the graphics card to trace");
    const uploaded = new UploadedGeometry(trees, bound, words.length > length ? Math.log2(length / 4) : 0);
    await device.checked(() => {
      for (let at = 0; at < words.length; at += length) {
        const page = words.subarray(at, at + length);
        uploaded.#buffers.push(device.buffer(page.byteLength));
        device.write(uploaded.#buffers.at(-1), page);
      }
      for (let page = 0; page < PAGES; page++) uploaded.pages[`page_${page}`] = uploaded.#buffers[page] ?? uploaded.#buffers[0];
    });
    return uploaded;
  }

  constructor(trees, bound, pageBits) {
    this.trees = trees;
    this.bound = bound;
    this.pageBits = pageBits;
    this.pages = {};
  }

  release() {
    for (const buffer of this.#buffers) buffer.destroy();
  }
}

export class GpuFilm {
  samples = 0;
  /** @type {number[]} The rays of each kind, and last, those that were culled. */
  counts = [];
  #device;
  #effort;
  #leastEffort;
  #workgroups;
  #shared;
  #bands;
  /** @type {any[]} */
  #buffers = [];
  /** @type {any} */
  #geometry = null;

  /**
   * Make it inside `device.checked`.
   * @param {GpuDevice} device
   * @param {number[]} size
   * @param {Plan} plan
   */
  constructor(device, [width, height], plan) {
    const { bufferBytes, limits } = device.program;
    const buffer = (size, usage) => this.#buffers[this.#buffers.push(device.buffer(size, usage)) - 1];
    const works = [...bandsOf(width, height, plan, bufferBytes / device.sizeOf("Sums") / 2, limits.DENOISE_RADIUS)];
    const lanes = Math.min(device.isSoftware ? limits.SOFTWARE_LANES : limits.LANES, 2 * width * height);
    const pixels = Math.max(...works.map(({ picture }) => cellsOf(picture)));
    this.size = [width, height];
    this.plan = plan;
    this.#device = device;
    this.#effort = this.#leastEffort = Math.min(limits.LEAST_WORK >> Math.ceil(Math.log2(lanes)), limits.MOST_BUDGET);
    this.#workgroups = Math.ceil(lanes / limits.WORKGROUP);
    this.#shared = {
      setting: buffer(device.sizeOf("Setting"), "UNIFORM"),
      work: buffer(device.sizeOf("Work"), "UNIFORM"),
      pool: buffer(device.sizeOf("Tally") + this.#workgroups * limits.WORKGROUP * device.sizeOf("Lane")),
      picture: buffer(12 * pixels),
      staging: buffer(4 * pixels + device.sizeOf("Tally"), "MAP_READ"),
    };
    this.#bands = works.map((work) => ({
      sheets: work,
      film: buffer(cellsOf(work.picture) * device.sizeOf("Sums")),
      floor_film: buffer((cellsOf(work.floor) || 1) * device.sizeOf("FloorCell")),
    }));
  }

  /**
   * Start afresh on another picture.
   * @param {UploadedGeometry} geometry
   */
  load(geometry, setting) {
    const { trees, bound } = geometry, all = { ...this.plan.setting, ...setting, bound, trees, tree_count: trees.length };
    this.#device.write(this.#shared.setting, this.#device.encode("Setting", all));
    this.#geometry = geometry;
    this.samples = 0;
    this.counts = Array(this.#device.program.limits.COUNTS).fill(0);
  }

  /** Bring every pixel up to `samples`, for as long as it `isWanted`. Returns whether it got there. */
  async expose(samples, isWanted = () => true) {
    for (const band of this.#bands) {
      if (!(await this.#fill(band, { ...band.sheets, start: this.samples, stop: samples }, isWanted))) return false;
    }
    this.samples = samples;
    return true;
  }

  /** The picture so far. */
  async develop(filters) {
    const device = this.#device, { work: uniform, picture, staging } = this.#shared;
    const [denoise, resolve] = await Promise.all([device.pipeline("denoise_floor"), device.pipeline("resolve")]);
    const image = new ImageData(this.size[0], this.size[1]);
    for (const band of this.#bands) {
      const { floor, own: [top, bottom] } = band.sheets, buffers = { ...this.#shared, ...band };
      const record = (encoder) => {
        device.write(uniform, device.encode("Work", { ...band.sheets, filters, stop: this.samples }));
        if (floor.rows) device.dispatch(encoder, denoise, buffers, tilesOver(floor.width, floor.rows));
        device.dispatch(encoder, resolve, buffers, tilesOver(image.width, bottom - top));
      };
      const rows = await device.run(record, picture, staging, 4 * image.width * (bottom - top));
      image.data.set(new Uint8Array(rows), 4 * image.width * top);
    }
    return image;
  }

  release() {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  /** Submit until a band's pass is done, with as much effort each time as keeps the pace. */
  async #fill(band, work, isWanted) {
    const device = this.#device, { MOST_BUDGET, MOST_DISPATCHES } = device.program.limits;
    const { pool, staging, work: uniform } = this.#shared, buffers = { ...this.#shared, ...this.#geometry.pages, ...band };
    const trace = await device.pipeline("trace", this.#geometry.pageBits);
    const cells = cellsOf(work.picture) + cellsOf(work.floor), pace = device.isSoftware ? PACE_IN_SOFTWARE : PACE;
    for (let effort = this.#effort, isFirst = true; isWanted(); isFirst = false) {
      const started = performance.now(), budget = Math.min(effort, MOST_BUDGET);
      const record = (encoder) => {
        device.write(uniform, device.encode("Work", { ...work, budget }));
        if (isFirst) encoder.clearBuffer(pool);
        else encoder.clearBuffer(pool, 8, 4 * this.counts.length);
        device.dispatch(encoder, trace, buffers, [this.#workgroups], effort / budget);
      };
      const [taken, finished, ...counts] = new Uint32Array(await device.run(record, pool, staging, device.sizeOf("Tally")));
      if (!taken || finished > cells) throw new GpuUnavailable("The graphics driver did not run the tracer as it is written");
      this.counts = this.counts.map((count, kind) => count + counts[kind]);
      if (finished === cells) return true;
      const time = performance.now() - started;
      effort = clamp(effort * (time < pace / 2 ? 2 : time > 2 * pace ? 0.5 : 1), this.#leastEffort, MOST_BUDGET * MOST_DISPATCHES);
      if (taken < cells) this.#effort = effort; // the last cells leave lanes idle, and say little of the pace
    }
    return false;
  }
}

const cellsOf = ({ width, rows }) => width * rows;
const tilesOver = (...sides) => sides.map((side) => Math.ceil(side / TILE));

/** The sheets of each band of about so many cells, with the rows that its filters read. */
function* bandsOf(width, height, { floorBlock, floorReach }, cells, reach) {
  const sheet = (block, first, stop) => {
    const top = Math.max(first, 0), whole = Math.ceil(height / block);
    return { block, width: Math.ceil(width / block), height: whole, top, rows: Math.min(stop, whole) - top };
  };
  const rows = Math.max(Math.floor(cells / width), 1), below = (row) => Math.floor(row / floorBlock);
  for (let top = 0; top < height; top += rows) {
    const bottom = Math.min(top + rows, height);
    const floor = floorBlock ? sheet(floorBlock, below(top) - floorReach, below(bottom) + 2 + floorReach) : sheet(1, 0, 0);
    yield { own: [top, bottom], picture: sheet(1, top - reach, bottom + reach), floor };
  }
}
