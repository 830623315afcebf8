// @ts-check
// Each kind of shape as the tracer's slots hold it, as in motes.renderers.primitives.

import { along, cross, dot, length, scale, subtract } from "./vectors.js";

/**
 * What fills one tree. Its `centers` do not depend on sizes, so they are sorted only once.
 * `write` is given a piece and its shape's radius. It returns the radius of a ball round the piece,
 * the half sides of a box, and the `fields`.
 * @typedef {object} Pieces
 * @property {Float32Array} centers
 * @property {ArrayLike<number> | null} owners each piece's shape, if shapes are cut
 * @property {number} fields
 * @property {((piece: number, radius: number) => number[]) | null} write null for spheres
 */

// A piece is no shorter than this many radii, nor than this in the world. Cutting adds no more than
// so many pieces, or than one for each shape.
const SHORTEST_IN_RADII = 6, SHORTEST = 0.02, SPARE_PIECES = 2 ** 18;
const STEEPEST = 1e9;

/** @type {Record<string, (bodies: import("./bodies.js").Bodies) => Pieces>} */
export const PIECES = {
  capsule: (tubes) => cut(tubes, 7, ({ axis, half, start, end }, radius) => [
    half + radius, ...axis.map((part) => Math.abs(part) * half + radius), ...axis, half, start, end, radius,
  ]),

  cone: (cones) => cut(cones, 11, ({ shape, axis, half, start, end }, radius) => {
    const [first, last] = scale(vectorOf(cones, 2, shape), radius), slope = end > start ? (last - first) / (end - start) : 0;
    const middle = first - slope * start, widest = middle + Math.abs(slope) * half;
    const box = axis.map((part) => Math.abs(part) * half + widest * Math.sqrt(Math.max(1 - part ** 2, 0)));
    const ball = end > start && widest > 0 ? Math.hypot(half, widest) : 0;
    return [ball, ...box, ...axis, half, start, end, widest, middle, Math.sign(slope) * Math.min(Math.abs(slope), STEEPEST), first, last];
  }),

  disc: (discs) => whole(discs.valuesOf(0), discs.attributes[2] ? 7 : 4, (disc, radius) => {
    const plane = vectorOf(discs, 1, disc), normal = plane.slice(0, 3), square = dot(normal, normal);
    const box = normal.map((part) => radius * (Math.sqrt(Math.max(1 - part ** 2 / square, 0)) + 1e-3));
    return [radius, ...box, ...plane, ...vectorOf(discs, 2, disc)];
  }),

  ellipsoid: (ellipsoids) => whole(ellipsoids.valuesOf(0), 12, (ellipsoid, radius) => {
    const [first, second, shares] = [1, 2, 3].map((place) => vectorOf(ellipsoids, place, ellipsoid));
    const axes = [first, second, cross(first, second)];
    const box = [0, 1, 2].map((part) => radius * length(axes.map((axis, n) => axis[part] * shares[n])));
    return [radius, ...box, ...axes.flat(), ...shares];
  }),

  triangle: (mesh) => {
    const [a, b, c] = [0, 1, 2].map((corner) => mesh.valuesOf(corner));
    const centers = Float32Array.from(a, (part, at) => (Math.min(part, b[at], c[at]) + Math.max(part, b[at], c[at])) / 2);
    const isSmooth = Boolean(mesh.attributes[3]), isTinted = Boolean(mesh.attributes[6]);
    return whole(centers, isTinted ? 32 : isSmooth ? 23 : 14, (face) => {
      const corners = [0, 1, 2].map((corner) => vectorOf(mesh, corner, face));
      const offsets = corners.map((corner) => subtract(corner, centers.subarray(3 * face)));
      const edges = corners.map((corner, n) => subtract(corners[(n + 1) % 3], corner));
      const twice = cross(edges[0], edges[1]), area = length(twice), normal = scale(twice, 1 / (area || 1));
      const longest = Math.max(...edges.map(length)), nearest = corners.reduce((best, each) => (dot(each, each) < dot(best, best) ? each : best));
      const shorts = (place) => scale(vectorOf(mesh, place, face).slice(0, 3), 1 / 32767);
      const tints = isTinted ? [shorts(6), shorts(7), along(scale(shorts(6), -1), shorts(7), -1)] : [];
      return [
        area && Math.max(...offsets.map(length)),
        ...[0, 1, 2].map((part) => Math.max(...offsets.map((offset) => Math.abs(offset[part])))),
        ...corners.flat(), ...normal, dot(nearest, normal), longest + 1e-5 * (longest + length(nearest) + 1),
        ...(isSmooth || isTinted ? [3, 4, 5].flatMap((place) => (isSmooth ? shorts(place) : normal)) : []),
        ...tints.flat(),
      ];
    });
  },
};

/** @returns {Pieces} */
export function whole(centers, fields, write) {
  return { centers, owners: null, fields, write };
}

/** One shape's value of an attribute, or nothing if no shape needs it. */
function vectorOf(bodies, place, shape) {
  const { values = [], size = 0 } = bodies.attributes[place] ?? {}, vector = [];
  for (let part = 0; part < size; part++) vector.push(values[size * shape + part]);
  return vector;
}

/** A tube's axis, measured from its point that is nearest the middle of the world. */
function lineOf(tubes, shape) {
  const start = vectorOf(tubes, 0, shape), run = subtract(vectorOf(tubes, 1, shape), start), span = length(run);
  const axis = scale(run, 1 / (span || 1)), before = Math.min(Math.max(-dot(start, axis), 0), span);
  return { anchor: along(start, axis, before), axis, start: -before, end: span - before };
}

/**
 * Lengths count by their arcsinh, so that a line to a far outlier is cut finely only nearby.
 * @returns {Pieces}
 */
function cut(tubes, fields, describe) {
  const spans = Float64Array.from(tubes.ownRadii, (_, shape) => {
    const { start, end } = lineOf(tubes, shape);
    return Math.asinh(end) - Math.asinh(start);
  });
  const step = Math.max(SHORTEST, spans.reduce((sum, span) => sum + span, 0) / Math.max(SPARE_PIECES, tubes.count));
  const counts = Uint32Array.from(spans, (span, shape) => span / Math.max(step, Math.asinh(SHORTEST_IN_RADII * tubes.ownRadii[shape])) + 1);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const [centers, owners, stretches] = [new Float32Array(3 * total), new Uint32Array(total), new Float64Array(2 * total)];
  for (let shape = 0, piece = 0; shape < tubes.count; shape++) {
    const { anchor, axis, start } = lineOf(tubes, shape);
    // No cut lies at a round share, where a whole row of rays might.
    const cutAt = (share) => Math.sinh(Math.asinh(start) + spans[shape] * (share + 0.0618 * share * (1 - share)));
    for (let number = 0; number < counts[shape]; number++, piece++) {
      const low = cutAt(number / counts[shape]), high = cutAt((number + 1) / counts[shape]);
      centers.set(along(anchor, axis, (low + high) / 2), 3 * piece);
      stretches.set([(low + high) / 2, (high - low) / 2], 2 * piece);
      owners[piece] = shape;
    }
  }
  const write = (piece, radius) => {
    const shape = owners[piece], { axis, start, end } = lineOf(tubes, shape), middle = stretches[2 * piece];
    return describe({ shape, axis, half: stretches[2 * piece + 1], start: start - middle, end: end - middle }, radius);
  };
  return { centers, owners, fields, write };
}
