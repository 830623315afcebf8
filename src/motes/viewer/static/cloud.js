// The points, in the world. `radii`, `colors` and `grid` are replaced, never changed, so that
// whoever keeps a copy can tell when it is out of date.

import { fitEnvelopes } from "./envelopes.js";
import { keptPoints } from "./filters.js";
import { Grid } from "./grid.js";
import { bodiesOf } from "./kinds.js";

export class Cloud {
  #scene;
  #shape = null;
  #radii = null;
  #grid = null;
  #givenBodies;
  #bodies = null;
  #bodyRadii = null;
  #rows = null;
  #kept = null;

  constructor(scene) {
    this.#scene = scene;
    this.centers = scene.centers;
    this.count = scene.centers.length / 3;
    this.opacity = scene.opacity;
    this.#givenBodies = scene.paint.bodies.map(bodiesOf);
    this.opaque = scene.opaque;
  }

  /** Only a change to the points that are shown, or to their size, costs a new grid. */
  style(paint, { size, hidden, limits, step }) {
    const { low, high } = paint.radii;
    const shape = JSON.stringify([low, high, size, hidden, hidden.length && paint.color, limits, this.#scene.moments && step]);
    if (shape !== this.#shape) this.#radii = this.#bodies = this.#bodyRadii = this.#grid = null;
    this.#shape = shape;
    Object.assign(this, { paint, size, hidden, limits, step, colors: paint.colors });
  }

  /** What the cuts and the step leave, as `keptPoints` gives it. */
  get kept() {
    return this.radii && this.#kept;
  }

  /** Zero for a hidden point, which is then not drawn or picked, and casts no shadow. */
  get radii() {
    if (this.#radii) return this.#radii;
    const { radii: { low, high, steps }, groups } = this.paint;
    const radii = new Float32Array(this.count).fill(low * this.size);
    const rate = Math.log(high / low) / 0xffff;
    const hidden = new Set(this.hidden);
    if (steps) for (let i = 0; i < this.count; i++) radii[i] *= Math.exp(rate * steps[i]);
    if (hidden.size) for (let i = 0; i < this.count; i++) if (hidden.has(groups[i])) radii[i] = 0;
    const kept = (this.#kept = keptPoints(this.#scene, this.limits, this.step));
    if (kept) for (let i = 0; i < this.count; i++) radii[i] *= kept[i];
    return (this.#radii = radii);
  }

  /** The shapes other than spheres. Envelopes are fitted again to what a cut or a step leaves. */
  get bodies() {
    if (this.#bodies) return this.#bodies;
    const { envelopes } = this.paint, given = this.#givenBodies.map((each) => each.reshaped(this.size));
    return (this.#bodies = envelopes && this.kept ? [...given, fitEnvelopes(envelopes, this)] : given);
  }

  /** The radii of each of `bodies`. */
  get bodyRadii() {
    return (this.#bodyRadii ??= this.bodies.map((each) => each.radiiBeside(this.radii, this.size, !this.kept)));
  }

  /** The nearest shape on a ray that is not a sphere, as `Tubes.pick` gives it, with its `bodies`. */
  pickBody(ray, end, slack, slope) {
    const nearer = (best, bodies, kind) => {
      const found = bodies.pick(ray, this.bodyRadii[kind], best?.reach ?? end, slack, slope);
      return found ? { ...found, bodies } : best;
    };
    return this.bodies.reduce(nearer, null);
  }

  /** Whether a point has no sphere, because another shape stands for it. */
  isUnseen(point) {
    return this.opacity?.[point] === 0;
  }

  /** The nearest of the points that a picked shape stands for, as an arrow, a box or a face does. */
  ownerOf({ bodies, shape, center }) {
    const apart = (point) => Math.hypot(...this.center(point).map((place, axis) => place - center[axis]));
    return bodies.anchorsOf(shape).filter((point) => this.isUnseen(point)).sort((a, b) => apart(a) - apart(b))[0];
  }

  get grid() {
    const { grid, constants } = this.#scene;
    return (this.#grid ??= new Grid(grid, constants, this, this.size));
  }

  center(point) {
    return [...this.centers.subarray(3 * point, 3 * point + 3)];
  }

  /** The caller's own row number. */
  row(point) {
    const { rows } = this.#scene;
    if (!rows) return point;
    let [row, leap] = [-1, 0];
    this.#rows ??= Float64Array.from(rows.steps, (step) => (row += step || rows.leaps[leap++]));
    return this.#rows[point];
  }

  /** What a point is known by in every step: its atom's id, or else its row. */
  identity(point) {
    return this.#scene.ids ? this.#scene.ids[point] : this.row(point);
  }

  /**
   * The first sphere on a ray, short of `end`, as {point, reach}, or null. If the ray hits none,
   * the one that it passes closest to, by at most `slack` plus `slope` times the distance.
   */
  pick({ origin: [ox, oy, oz], direction: [dx, dy, dz] }, end, slack = 0, slope = 0) {
    const { centers, radii, count } = this;
    const hit = { point: -1, reach: end };
    const near = { point: -1, reach: 0, miss: 1 };
    for (let point = 0; point < count; point++) {
      const x = centers[3 * point] - ox, y = centers[3 * point + 1] - oy, z = centers[3 * point + 2] - oz;
      const along = x * dx + y * dy + z * dz;
      const across = (x - along * dx) ** 2 + (y - along * dy) ** 2 + (z - along * dz) ** 2;
      const radius = radii[point], allowed = slack + slope * along;
      if (across > (radius + allowed) ** 2 || radius === 0) continue;
      if (across <= radius * radius) {
        const half = Math.sqrt(radius * radius - across);
        const reach = along > half ? along - half : along + half;
        if (reach > 0 && reach < hit.reach) Object.assign(hit, { point, reach });
      } else if (along > 0 && along < end) {
        const miss = (Math.sqrt(across) - radius) / allowed;
        if (miss < near.miss) Object.assign(near, { point, reach: along, miss });
      }
    }
    return [hit, near].find(({ point }) => point >= 0) ?? null;
  }
}
