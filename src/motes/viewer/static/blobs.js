// @ts-check
// Ellipsoids and discs. For light, each is the sphere that casts as much shadow.

import { Bodies } from "./bodies.js";
import { crossSection } from "./grid.js";
import { along, cross, dot, scale } from "./vectors.js";

export class Blobs extends Bodies {
  centers = this.valuesOf(0);

  /** A wide, translucent shell has no probe, and no share of the grid. */
  probeSide(blob, radii, cell, constants) {
    return Number(this.opacityOf(blob) === 1 || this.girthOf(blob, radii) <= constants.WIDEST_SHELL * cell);
  }

  placeProbes(blob, _side, places, at) {
    for (let axis = 0; axis < 3; axis++) places[at + axis] = this.centers[3 * blob + axis];
  }

  ownCrossSection(blob, radii, cell, constants) {
    return crossSection(this.girthOf(blob, radii) / cell, constants);
  }

  deposit(grid, radii, constants) {
    for (let blob = 0; blob < this.count; blob++) {
      if (radii[blob] === 0 || !this.probeSide(blob, radii, grid.cell, constants)) continue;
      grid.deposit(this.centers, 3 * blob, this.ownCrossSection(blob, radii, grid.cell, constants) * this.opacityOf(blob));
    }
  }

  /** @param {import("./occlusion.js").SightLines} sight */
  obscure(sight, radii) {
    for (let blob = 0; blob < this.count; blob++) sight.crossBall(this.centers, blob, this.girthOf(blob, radii), this.opacityOf(blob));
  }

  extents(projection, radii) {
    return [projection.extent(this.centers, radii)];
  }

  /**
   * As for `Tubes`. With no slack, the ray has to hit the shape itself.
   * @param {import("./bodies.js").Ray} ray
   * @returns {import("./bodies.js").Pick | null}
   */
  pick({ origin: [ox, oy, oz], direction }, radii, end, slack, slope) {
    const { centers } = this, [dx, dy, dz] = direction;
    let nearest = null;
    for (let blob = 0, at = 0; blob < this.count; blob++, at += 3) {
      const x = centers[at] - ox, y = centers[at + 1] - oy, z = centers[at + 2] - oz;
      const depth = x * dx + y * dy + z * dz, radius = radii[blob];
      const across = (x - depth * dx) ** 2 + (y - depth * dy) ** 2 + (z - depth * dz) ** 2;
      if (radius === 0 || depth <= radius || depth - radius >= end || across > (radius + slack + slope * depth) ** 2) continue;
      if (this.opacityOf(blob) < 0.5) continue; // what lies inside is what is pointed at
      const reach = slack || slope ? depth : radius * this.#hit(blob, scale([x, y, z], -1 / radius), direction);
      if (!(reach < end)) continue;
      end = reach;
      nearest = { center: [ox + x, oy + y, oz + z], radius: this.girthOf(blob, radii), reach, shape: blob };
    }
    return nearest;
  }

  /** How far a ray goes to a shape of radius 1 at the origin, or NaN, as in its fragment shader. */
  #hit(blob, origin, direction) {
    const [first, second, shares] = [1, 2, 3].map((place) => {
      const { values = [0, 0, 0], size = 0 } = this.attributes[place] ?? {};
      return [0, 1, 2].map((axis) => values[size * blob + axis]);
    });
    if (this.program === "disc") {
      const reach = -dot(origin, first) / dot(direction, first), offset = along(origin, direction, reach);
      return dot(offset, offset) + dot(offset, second) ** 2 <= 1 ? reach : NaN;
    }
    const [from, way] = [origin, direction].map((each) => [first, second, cross(first, second)].map((axis, place) => dot(each, axis) / shares[place]));
    const closest = -dot(from, way) / dot(way, way), miss = along(from, way, closest);
    return closest - Math.sqrt((1 - dot(miss, miss)) / dot(way, way));
  }
}
