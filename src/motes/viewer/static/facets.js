// @ts-check
// Triangles. The constants are those of motes.renderers.primitives.triangles and its kernel.

import { Bodies } from "./bodies.js";
import { along, cross, dot, scale, subtract } from "./vectors.js";

const TINY = 0.25, SMALL = 1, SAMPLE_SPACING = 0.5; // cells
const MOST_PROBES = 2 ** 19, MORE_FOR_EACH = 6;

export class Facets extends Bodies {
  corners = [0, 1, 2].map((corner) => this.valuesOf(corner));

  cornersOf(facet) {
    return this.corners.map((places) => [places[3 * facet], places[3 * facet + 1], places[3 * facet + 2]]);
  }

  probeSide(facet, _radii, cell, constants) {
    const [a, b, c] = this.cornersOf(facet), edges = [subtract(b, a), subtract(c, a), subtract(c, b)];
    const longest = Math.sqrt(Math.max(...edges.map((edge) => dot(edge, edge))));
    if (longest < TINY * cell) return 1;
    const size = Math.min(longest, 4 * Math.sqrt(Math.hypot(...cross(edges[0], edges[1])) / 2)) / cell;
    const most = Math.min(Math.floor(Math.sqrt(2 * (MOST_PROBES / this.count + MORE_FOR_EACH))), constants.MAX_SEGMENT_PROBES);
    return Math.min(Math.max(Math.ceil(size / constants.PROBE_SPACING) + 1, 2), most);
  }

  probeCount(side) {
    return (side * (side + 1)) / 2;
  }

  placeProbes(facet, side, places, at) {
    const [a, b, c] = this.cornersOf(facet);
    for (let row = 0; row < side; row++) {
      for (let column = 0; column < side - row; column++) {
        const u = side > 1 ? column / (side - 1) : 1 / 3, v = side > 1 ? row / (side - 1) : 1 / 3;
        for (let axis = 0; axis < 3; axis++) places[at++] = a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis]);
      }
    }
  }

  ownCrossSection() {
    return 0;
  }

  /** A small triangle as a point, and a larger one sample by sample. */
  deposit(grid, radii, constants) {
    const add = (cells, section) => grid.deposit(along(grid.origin, cells, grid.cell), 0, section);
    for (let facet = 0; facet < this.count; facet++) {
      if (radii[facet] === 0) continue;
      const corners = this.cornersOf(facet).map((corner) => scale(subtract(corner, grid.origin), 1 / grid.cell));
      const [a, b, c] = corners, edges = [subtract(b, a), subtract(c, a)], normal = cross(edges[0], edges[1]);
      const twice = Math.hypot(...normal) * Math.min(-Math.log(1 - this.opacityOf(facet)), constants.SHEET_DEPTH);
      if (edges.every((edge) => edge.every((run) => Math.abs(run) <= SMALL))) {
        add(a.map((place, axis) => (place + b[axis] + c[axis]) / 3), twice / 2);
      } else if (twice > 0) {
        const facing = [0, 1, 2].reduce((best, axis) => (Math.abs(normal[axis]) > Math.abs(normal[best]) ? axis : best));
        const section = (twice / Math.abs(normal[facing])) * SAMPLE_SPACING ** 2;
        for (const point of samplesOf(corners, normal, facing, grid.shape)) add(point, section);
      }
    }
  }

  /** @param {import("./occlusion.js").SightLines} sight */
  obscure(sight, radii) {
    for (let facet = 0; facet < this.count; facet++) if (radii[facet]) sight.crossTriangle(this.corners, facet, this.opacityOf(facet));
  }

  extents(projection, radii) {
    const points = radii.map((radius) => radius && 1e-30);
    return this.corners.map((places) => projection.extent(places, points));
  }

  /**
   * The nearest triangle short of `end` that a ray hits.
   * @param {import("./bodies.js").Ray} ray
   * @returns {import("./bodies.js").Pick | null}
   */
  pick({ origin, direction }, radii, end) {
    const [ox, oy, oz] = origin, [dx, dy, dz] = direction, [as, bs, cs] = this.corners;
    let nearest = null;
    for (let facet = 0, at = 0; facet < this.count; facet++, at += 3) {
      // Spelt out, for it runs millions of times and must allocate nothing.
      const x = ox - as[at], y = oy - as[at + 1], z = oz - as[at + 2];
      const bx = bs[at] - as[at], by = bs[at + 1] - as[at + 1], bz = bs[at + 2] - as[at + 2];
      const cx = cs[at] - as[at], cy = cs[at + 1] - as[at + 1], cz = cs[at + 2] - as[at + 2];
      const nx = by * cz - bz * cy, ny = bz * cx - bx * cz, nz = bx * cy - by * cx;
      const tx = dy * z - dz * y, ty = dz * x - dx * z, tz = dx * y - dy * x, pace = 1 / (dx * nx + dy * ny + dz * nz);
      const u = (tx * cx + ty * cy + tz * cz) * pace, v = -(tx * bx + ty * by + tz * bz) * pace;
      const reach = -(x * nx + y * ny + z * nz) * pace;
      if (!(u >= 0 && v >= 0 && u + v <= 1 && reach > 0 && reach < end)) continue;
      if (radii[facet] === 0 || this.opacityOf(facet) < 0.5) continue;
      end = reach;
      nearest = { center: along(origin, direction, reach), radius: Math.min(Math.hypot(bx, by, bz) / 4, 0.005), reach, shape: facet };
    }
    return nearest;
  }
}

/** The points of a triangle that lie over a lattice across the axis `facing`, within the grid. */
function* samplesOf(corners, normal, facing, shape) {
  const u = (facing + 1) % 3, v = (facing + 2) % 3, [a] = corners, point = [0, 0, 0];
  for (point[u] of latticeWithin(corners.map((corner) => corner[u]), shape[u])) {
    const crossings = corners.flatMap((start, corner) => {
      const end = corners[(corner + 1) % 3];
      if (start[u] <= point[u] === end[u] <= point[u]) return [];
      return [start[v] + ((end[v] - start[v]) * (point[u] - start[u])) / (end[u] - start[u])];
    });
    for (point[v] of latticeWithin(crossings, shape[v])) {
      point[facing] = a[facing] - (normal[u] * (point[u] - a[u]) + normal[v] * (point[v] - a[v])) / normal[facing];
      yield point;
    }
  }
}

function* latticeWithin(places, cells) {
  const [first, last] = [Math.min(...places), Math.max(...places)].map((place) =>
    Math.ceil(Math.min(Math.max(place, 0), cells) / SAMPLE_SPACING - 0.5),
  );
  for (let sample = first; sample < last; sample++) yield (sample + 0.5) * SAMPLE_SPACING;
}
