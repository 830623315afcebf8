// @ts-check
// Capsules and cones: lines, bonds, boxes and arrows.

import { Bodies } from "./bodies.js";
import { crossSection, tubeCrossSection } from "./grid.js";

const OWN_LENGTH = 1.7; // as in motes.renderers.primitives.tubes
const HEAD_RADIUS = 2.7, HEAD_LENGTH = 7, SHORTEST = 12; // an arrow's, in radii of its shaft, as in motes.plot.marks.arrows

export class Tubes extends Bodies {
  starts = this.valuesOf(0);
  ends = this.valuesOf(1);

  /** As an arrow thickens its head lengthens, until it is as stout as its length allows. */
  reshaped(size) {
    const { arrows } = this.given;
    if (!arrows || size === 1) return this;
    const [starts, ends, radii] = [this.starts, this.ends, this.ownRadii].map((values) => Float32Array.from(values));
    const thickest = arrows.shafts.reduce((most, shaft) => Math.max(most, radii[shaft]), 0);
    arrows.shafts.forEach((shaft, arrow) => {
      const head = arrows.heads[arrow], length = this.length(shaft) + this.length(head), stoutest = length / SHORTEST;
      const radius = Math.min(size * (radii[shaft] > 0.999 * stoutest ? thickest : radii[shaft]), stoutest);
      [radii[shaft], radii[head]] = [radius / size, (HEAD_RADIUS * radius) / size];
      for (let axis = 0; axis < 3; axis++) {
        const tail = starts[3 * shaft + axis], tip = ends[3 * head + axis];
        ends[3 * shaft + axis] = starts[3 * head + axis] = tip + ((tail - tip) * HEAD_LENGTH * radius) / length;
      }
    });
    const moved = [starts, ends].map((values) => ({ values, size: 3 }));
    return new Tubes({ ...this.given, radii, attributes: [...moved, ...this.attributes.slice(2)] });
  }

  length(tube) {
    const { starts, ends } = this, at = 3 * tube;
    return Math.hypot(ends[at] - starts[at], ends[at + 1] - starts[at + 1], ends[at + 2] - starts[at + 2]);
  }

  probeSide(tube, _radii, cell, constants) {
    const gaps = Math.ceil(this.length(tube) / cell / constants.PROBE_SPACING);
    return Math.min(Math.max(gaps + 1, 2), constants.MAX_SEGMENT_PROBES);
  }

  placeProbes(tube, side, places, at) {
    for (let axis = 0; axis < 3; axis++) {
      const start = this.starts[3 * tube + axis], run = this.ends[3 * tube + axis] - start;
      for (let probe = 0; probe < side; probe++) places[at + 3 * probe + axis] = start + (run * probe) / (side - 1);
    }
  }

  ownCrossSection(tube, radii, cell, constants) {
    const ball = crossSection(this.girthOf(tube, radii) / cell, constants);
    return Math.min(ball + Math.min(this.length(tube) / cell, OWN_LENGTH) * tubeCrossSection(ball), constants.MAX_CROSS_SECTION);
  }

  /** A tube in pieces of at most a cell, and half a sphere at each end, less what a joint hides. */
  deposit(grid, radii, constants) {
    const { starts, ends, count } = this;
    const place = new Float32Array(3);
    const hidden = (next) => {
      const both = this.girthOf(next - 1, radii) && this.girthOf(next, radii);
      const joined = both && [0, 1, 2].every((axis) => starts[3 * next + axis] === ends[3 * next - 3 + axis]);
      return joined ? Math.min(this.opacityOf(next - 1), this.opacityOf(next)) : 0;
    };
    for (let tube = 0, at = 0; tube < count; tube++, at += 3) {
      if (radii[tube] === 0) continue;
      const ball = crossSection(this.girthOf(tube, radii) / grid.cell, constants), opacity = this.opacityOf(tube);
      grid.deposit(starts, at, (ball * opacity * (1 - hidden(tube))) / 2);
      grid.deposit(ends, at, (ball * opacity * (1 - hidden(tube + 1))) / 2);
      let enter = 0, leave = 1;
      for (let axis = 0; axis < 3; axis++) {
        const start = (starts[at + axis] - grid.origin[axis]) / grid.cell;
        const run = (ends[at + axis] - starts[at + axis]) / grid.cell || 1e-30;
        const low = -start / run, high = (grid.shape[axis] - start) / run;
        enter = Math.max(enter, Math.min(low, high));
        leave = Math.min(leave, Math.max(low, high));
      }
      const length = ((leave - enter) * this.length(tube)) / grid.cell, pieces = Math.ceil(length);
      for (let piece = 0; piece < pieces; piece++) {
        const share = enter + ((leave - enter) * (piece + 0.5)) / pieces;
        for (let axis = 0; axis < 3; axis++) place[axis] = starts[at + axis] + share * (ends[at + axis] - starts[at + axis]);
        grid.deposit(place, 0, (tubeCrossSection(ball) * opacity * length) / pieces);
      }
    }
  }

  /** They are too thin to hide what is named. */
  obscure() {}

  /** How far from the picture's middle they go, as pairs of across and up. */
  extents(projection, radii) {
    return [this.starts, this.ends].map((tips) => projection.extent(tips, radii));
  }

  /**
   * The nearest tube short of `end` that a ray passes within `slack` plus `slope` times the distance.
   * @param {import("./bodies.js").Ray} ray
   * @returns {import("./bodies.js").Pick | null}
   */
  pick({ origin: [ox, oy, oz], direction: [dx, dy, dz] }, radii, end, slack, slope) {
    const { starts, ends } = this;
    let nearest = null;
    for (let tube = 0, at = 0; tube < this.count; tube++, at += 3) {
      const x = starts[at] - ox, y = starts[at + 1] - oy, z = starts[at + 2] - oz;
      const u = ends[at] - starts[at], v = ends[at + 1] - starts[at + 1], w = ends[at + 2] - starts[at + 2];
      const depth = x * dx + y * dy + z * dz, climb = u * dx + v * dy + w * dz;
      const closest = (depth * climb - x * u - y * v - z * w) / (u * u + v * v + w * w - climb * climb);
      const share = Math.min(Math.max(closest || 0, 0), 1), reach = depth + share * climb;
      const across = (x + share * u - reach * dx) ** 2 + (y + share * v - reach * dy) ** 2 + (z + share * w - reach * dz) ** 2;
      const radius = this.girthOf(tube, radii);
      if (radius === 0 || reach <= radius || reach >= end || across > (radius + slack + slope * reach) ** 2) continue;
      end = reach;
      nearest = { center: [ox + x + share * u, oy + y + share * v, oz + z + share * w], radius, reach, shape: tube };
    }
    return nearest;
  }
}
