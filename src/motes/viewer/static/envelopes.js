// @ts-check
// Shells round the points that a cut or a step leaves, as in motes.plot.marks.envelopes. Each is a
// closed skin of triangles, so that a flat one is as opaque as any other.

import { Facets } from "./facets.js";
import { add, along, combine, cross, dot, scale, subtract } from "./vectors.js";

const THIN = 1e-5; // of a group's length, which single precision can still tell from nothing
const RINGS = 24;
/** The triangles of a unit sphere. */
const SPHERE = Array.from({ length: 2 * RINGS * RINGS }, (_, quad) => {
  const [a, b, c, d] = [[0, 0], [0, 1], [1, 0], [1, 1]].map(([down, round]) => {
    const tilt = (Math.PI * ((quad % RINGS) + down)) / RINGS, turn = (Math.PI * (Math.floor(quad / RINGS) + round)) / RINGS;
    return [Math.sin(tilt) * Math.cos(turn), Math.sin(tilt) * Math.sin(turn), Math.cos(tilt)];
  });
  return [...(quad % RINGS > 0 ? [[a, b, c]] : []), ...(quad % RINGS < RINGS - 1 ? [[b, d, c]] : [])];
}).flat();

/**
 * @param {any} envelopes As motes.viewer.envelopes sends them.
 * @param {{radii: Float32Array, paint?: any, center(point: number): number[]}} cloud
 */
export function fitEnvelopes({ layers, finish, opacity, chiSquared }, cloud) {
  const { radii, paint: { colors } } = cloud, faces = [], paints = [];
  for (const { kind, color, dimensions, above, start, shells } of layers) {
    const groups = [];
    shells.forEach((shell, place) => shell >= 0 && radii[start + place] > 0 && (groups[shell] ??= []).push(start + place));
    groups.filter(Boolean).forEach((points, number) => {
      const sunk = dimensions === 2 ? radii[points[0]] * (0.5 + 0.02 * number) : 0;
      const places = points.map((point) => along(cloud.center(point), [0, 0, -above], sunk)), { mean, axes, rank } = spreadOf(places);
      if (rank < 2 || (kind !== "hull" && places.length <= dimensions)) return;
      const onShell = (way) => along(mean, combine(axes, way), Math.sqrt(chiSquared[rank]));
      const paint = color?.map((share) => Math.round(255 * share)) ?? colors.subarray(3 * points[0], 3 * points[0] + 3);
      for (const face of kind === "hull" ? convexHull(places) : SPHERE.map((corners) => corners.map(onShell))) {
        faces.push(face);
        paints.push(...paint);
      }
    });
  }
  const count = faces.length;
  return new Facets({
    program: "triangle",
    attributes: [0, 1, 2].map((corner) => ({ values: Float32Array.from(faces.flatMap((face) => face[corner])), size: 3 })),
    radii: new Float32Array(count).fill(1),
    girths: null,
    colors: Uint8Array.from(paints),
    opacity: new Uint8Array(count).fill(Math.round(255 * opacity)),
    anchors: null,
    batches: [{ count, finish }],
  });
}

/** The mean, and the columns of the covariance's pivoted Cholesky factor, which map a ball to the points' spread. */
function spreadOf(places) {
  const mean = scale(places.reduce(add), 1 / places.length), offsets = places.map((place) => subtract(place, mean));
  let rest = [0, 1, 2].map((row) => [0, 1, 2].map((column) => offsets.reduce((sum, at) => sum + at[row] * at[column], 0) / Math.max(places.length - 1, 1)));
  const least = THIN ** 2 * (rest[0][0] + rest[1][1] + rest[2][2]), axes = [];
  while (axes.length < 3) {
    const pivot = [0, 1, 2].reduce((best, axis) => (rest[axis][axis] > rest[best][best] ? axis : best));
    if (!(rest[pivot][pivot] > least)) break;
    const axis = scale(rest[pivot], 1 / Math.sqrt(rest[pivot][pivot]));
    rest = rest.map((row, number) => along(row, axis, -axis[number]));
    axes.push(axis);
  }
  return { mean, axes, rank: axes.length };
}

/**
 * Quickhull (Barber and others, 1996), from the two sides of a triangle. The places are joggled, as
 * Qhull's can be, so that no four lie in a plane.
 */
function convexHull(exact) {
  const places = exact.map((place, number) => place.map((at, axis) => at + 1e-7 * Math.sin((3 * number + axis) ** 2)));
  const most = (among, score) => among.reduce((best, each) => (score(each) > score(best) ? each : best));
  const height = (face, place) => dot(face.normal, place) - face.offset;
  const facesOf = (triangles, outside) => {
    const made = triangles.map((corners) => {
      const [a, b, c] = corners, normal = cross(subtract(b, a), subtract(c, a));
      return { corners, normal, offset: dot(normal, a), outside: [] };
    });
    for (const place of outside) made.find((face) => height(face, place) > 0 && !face.corners.includes(place))?.outside.push(place);
    return made;
  };
  const a = most(places, (place) => place[0]), b = most(places, (place) => Math.hypot(...subtract(place, a)));
  const c = most(places, (place) => Math.hypot(...cross(subtract(b, a), subtract(place, a))));
  let faces = facesOf([[a, b, c], [a, c, b]], places);
  for (let face; (face = faces.find(({ outside }) => outside.length)); ) {
    const apex = most(face.outside, (place) => height(face, place)), lit = new Set(faces.filter((each) => height(each, apex) > 0));
    const edges = [...lit].flatMap(({ corners }) => corners.map((corner, number) => [corner, corners[(number + 1) % 3]]));
    const horizon = edges.filter(([from, to]) => !edges.some((other) => other[0] === to && other[1] === from));
    const outside = [...lit].flatMap((each) => each.outside).filter((place) => place !== apex);
    faces = [...faces.filter((each) => !lit.has(each)), ...facesOf(horizon.map((edge) => [...edge, apex]), outside)];
  }
  return faces.map(({ corners }) => corners);
}
