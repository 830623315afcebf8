// @ts-check
// Ellipsoids and discs. For light and for the pointer, each is the sphere that casts as much shadow.

import { Bodies } from "./bodies.js";
import { crossSection } from "./grid.js";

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
   * As for `Tubes`.
   * @param {import("./bodies.js").Ray} ray
   * @returns {import("./bodies.js").Pick | null}
   */
  pick({ origin: [ox, oy, oz], direction: [dx, dy, dz] }, radii, end, slack, slope) {
    const { centers } = this;
    let nearest = null;
    for (let blob = 0, at = 0; blob < this.count; blob++, at += 3) {
      const x = centers[at] - ox, y = centers[at + 1] - oy, z = centers[at + 2] - oz;
      const reach = x * dx + y * dy + z * dz, radius = this.girthOf(blob, radii);
      const across = (x - reach * dx) ** 2 + (y - reach * dy) ** 2 + (z - reach * dz) ** 2;
      if (radius === 0 || reach <= radius || reach >= end || across > (radius + slack + slope * reach) ** 2) continue;
      if (this.opacityOf(blob) < 0.5) continue; // what lies inside is what is pointed at
      end = reach;
      nearest = { center: [ox + x, oy + y, oz + z], radius, reach, shape: blob };
    }
    return nearest;
  }
}
