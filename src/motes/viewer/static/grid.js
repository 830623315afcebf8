// The density grid of motes.renderers.density, built here so that a file needs no Python to hide a group.
// `values` holds the texels that grid.glsl describes, with x changing fastest.

import { along, scale, subtract } from "./vectors.js";

const FILTER_MARGIN = 5; // filtering reaches three cells, and must never mix in a negative one
const HIT_STEP = 0.25; // cells
const LARGEST_HALF_FLOAT = 65504;

/** Of a sphere whose radius is in cells. */
export const crossSection = (radius, constants) => Math.min(Math.PI * radius * radius, constants.MAX_CROSS_SECTION);
/** For each cell of a tube's length, from that of a sphere as wide. */
export const tubeCrossSection = (ofSphere) => (Math.PI / 2) * Math.sqrt(ofSphere / Math.PI);

export class Grid {
  #weights = new Float64Array(9);

  /** `layout` is Python's. `growth` is the factor by which the radii exceed those it was made for. */
  constructor(layout, constants, { centers, radii, opacity, bodies, bodyRadii }, growth) {
    const [x, y, z, cell] = layout.uniforms.u_grid_place;
    const sectionOf = (radius) => crossSection(radius / cell, constants);
    Object.assign(this, { shape: layout.shape, origin: [x, y, z], cell });
    this.threshold = constants.HIT_DENSITY * sectionOf(layout.radius * growth);
    this.values = new Float32Array(this.shape.reduce((cells, side) => cells * side));
    for (let point = 0; point < radii.length; point++) {
      if (radii[point]) this.deposit(centers, 3 * point, sectionOf(radii[point]) * (opacity ? opacity[point] / 255 : 1));
    }
    for (const [kind, each] of bodies.entries()) each.deposit(this, bodyRadii[kind], constants);
    this.#markEmptySpace();
  }

  /** How far along a ray in the world the cloud begins, or null. */
  firstHit({ origin, direction }) {
    const start = scale(subtract(origin, this.origin), 1 / this.cell);
    let [enter, leave] = [2, Infinity];
    this.shape.forEach((side, axis) => {
      const ends = [0.01, side - 1.01].map((face) => (face - start[axis]) / (direction[axis] || 1e-20));
      enter = Math.max(enter, Math.min(...ends));
      leave = Math.min(leave, Math.max(...ends));
    });
    for (let gone = HIT_STEP / 2; gone < leave - enter; gone += HIT_STEP) {
      const reach = enter + gone;
      if (this.#extinction(along(start, direction, reach)) >= this.threshold) return reach * this.cell;
    }
    return null;
  }

  #extinction([x, y, z]) {
    const [nx, ny] = this.shape;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const i = (x | 0) + (corner & 1), j = (y | 0) + ((corner >> 1) & 1), k = (z | 0) + (corner >> 2);
      const weight = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j)) * (1 - Math.abs(z - k));
      sum += weight * this.values[(k * ny + j) * nx + i];
    }
    return sum;
  }

  /** Shares a cross-section among 27 cells, with the weights of a quadratic B-spline. Its place starts `at`. */
  deposit(places, at, whole) {
    const { values, shape, origin, cell } = this;
    const nx = shape[0], ny = shape[1], weights = this.#weights;
    let first = 0;
    for (let axis = 0, stride = 1; axis < 3; stride *= shape[axis++]) {
      const place = (places[at + axis] - origin[axis]) / cell;
      if (!(place >= 1.5 && place < shape[axis] - 2.5)) return;
      const nearest = (place + 0.5) | 0, off = place - nearest;
      first += (nearest - 1) * stride;
      weights[3 * axis] = 0.5 * (0.5 - off) * (0.5 - off);
      weights[3 * axis + 1] = 0.75 - off * off;
      weights[3 * axis + 2] = 0.5 * (0.5 + off) * (0.5 + off);
    }
    for (let k = 0; k < 3; k++) {
      for (let j = 0; j < 3; j++) {
        const row = first + (k * ny + j) * nx, share = whole * weights[6 + k] * weights[3 + j];
        for (let i = 0; i < 3; i++) values[row + i] += share * weights[i];
      }
    }
  }

  /** Two sweeps find each empty cell's distance from a full one, summed over the axes. */
  #markEmptySpace() {
    const { values, shape: [nx, ny] } = this;
    const [count, slab] = [values.length, nx * ny];
    // A sweep that wraps from one row to the next can only shorten a distance, which is safe.
    const far = new Uint8Array(count + 2 * slab).fill(254);
    for (let at = slab; at < slab + count; at++) {
      far[at] = values[at - slab] ? 0 : Math.min(far[at - 1], far[at - nx], far[at - slab], 253) + 1;
    }
    for (let at = slab + count - 1; at >= slab; at--) {
      far[at] = Math.min(far[at], Math.min(far[at + 1], far[at + nx], far[at + slab]) + 1);
      values[at - slab] = Math.min(values[at - slab], LARGEST_HALF_FLOAT) - Math.max(far[at] - FILTER_MARGIN, 0);
    }
  }
}
