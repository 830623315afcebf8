// @ts-check
// A cloud's lines, bonds and box, in the world.

import { crossSection, tubeCrossSection } from "./grid.js";

const OWN_LENGTH = 1.7; // as in motes.renderers.density.lighting

export class Segments {
  /** @param {{starts: Float32Array, ends: Float32Array, radii: Float32Array, colors: Uint8Array, opacity: Uint8Array | null, joins: ArrayLike<number> | null, batches: object[]}} given */
  constructor({ starts, ends, radii, colors, opacity, joins, batches }) {
    this.colors = colors;
    this.batches = batches;
    this.starts = starts;
    this.ends = ends;
    this.ownRadii = radii;
    this.opacity = opacity;
    this.joins = joins;
    this.count = radii.length;
  }

  opacityOf(segment) {
    return this.opacity ? this.opacity[segment] / 255 : 1;
  }

  /**
   * Zero for a segment that joins a hidden point. One that joins none keeps its size.
   * @param {Float32Array} pointRadii
   */
  radiiBeside(pointRadii, size) {
    const { joins } = this;
    return this.ownRadii.map((radius, segment) => {
      if (!joins) return radius * size;
      if (joins[2 * segment] < 0) return radius;
      return pointRadii[joins[2 * segment]] && pointRadii[joins[2 * segment + 1]] ? radius * size : 0;
    });
  }

  length(segment) {
    const { starts, ends } = this, at = 3 * segment;
    return Math.hypot(ends[at] - starts[at], ends[at + 1] - starts[at + 1], ends[at + 2] - starts[at + 2]);
  }

  /**
   * Where light is baked: each segment's first probe and count, and each probe's place and the
   * radius of the sphere that stands for its own segment.
   */
  probes(radii, cell, constants) {
    const runs = new Int32Array(2 * this.count);
    let total = 0;
    for (let segment = 0; segment < this.count; segment++) {
      const gaps = Math.ceil(this.length(segment) / cell / constants.PROBE_SPACING);
      runs[2 * segment] = total;
      total += runs[2 * segment + 1] = Math.min(Math.max(gaps + 1, 2), constants.MAX_SEGMENT_PROBES);
    }
    const [places, ownRadii] = [new Float32Array(3 * total), new Float32Array(total)];
    for (let segment = 0; segment < this.count; segment++) {
      const first = runs[2 * segment], count = runs[2 * segment + 1];
      const ball = crossSection(radii[segment] / cell, constants);
      const tube = Math.min(this.length(segment) / cell, OWN_LENGTH) * tubeCrossSection(ball);
      const own = Math.min(ball + tube, constants.MAX_CROSS_SECTION) * this.opacityOf(segment);
      ownRadii.fill(cell * Math.sqrt(own / Math.PI), first, first + count);
      for (let axis = 0; axis < 3; axis++) {
        const start = this.starts[3 * segment + axis], run = this.ends[3 * segment + axis] - start;
        for (let probe = 0; probe < count; probe++) places[3 * (first + probe) + axis] = start + (run * probe) / (count - 1);
      }
    }
    return { runs, places, ownRadii };
  }

  /**
   * The nearest segment that a ray passes within `slack` plus `slope` times the distance, as the
   * middle and the radius of the sphere that is swept along it there.
   */
  pick({ origin: [ox, oy, oz], direction: [dx, dy, dz] }, radii, end, slack, slope) {
    const { starts, ends } = this;
    let nearest = null;
    for (let segment = 0, at = 0; segment < this.count; segment++, at += 3) {
      const x = starts[at] - ox, y = starts[at + 1] - oy, z = starts[at + 2] - oz;
      const u = ends[at] - starts[at], v = ends[at + 1] - starts[at + 1], w = ends[at + 2] - starts[at + 2];
      const depth = x * dx + y * dy + z * dz, climb = u * dx + v * dy + w * dz;
      const closest = (depth * climb - x * u - y * v - z * w) / (u * u + v * v + w * w - climb * climb);
      const share = Math.min(Math.max(closest || 0, 0), 1), reach = depth + share * climb;
      const across = (x + share * u - reach * dx) ** 2 + (y + share * v - reach * dy) ** 2 + (z + share * w - reach * dz) ** 2;
      const radius = radii[segment];
      if (radius === 0 || reach <= radius || reach >= end || across > (radius + slack + slope * reach) ** 2) continue;
      end = reach;
      nearest = { center: [ox + x + share * u, oy + y + share * v, oz + z + share * w], radius, reach };
    }
    return nearest;
  }
}
