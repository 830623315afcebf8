// @ts-check
// How much can be seen of each thing that is named, as in motes.page.occlusion. One pass over the
// shapes dims the sight lines that each lies across.

const PROBES = Array.from({ length: 8 }, (_, probe) => [Math.cos, Math.sin].map((part) => 0.8 * Math.sqrt(probe / 8) * part(2.4 * probe)));
const ENOUGH = 0.3; // a point of which this much shows can be found
const SLACK = 6; // pixels: a point that is no wider than one is not hidden by its neighbours on a surface
const BINS = 64; // across the picture, and up it

/**
 * From 0 for what is hidden to 1. What is less than its `depth` in front of a thing is the thing itself.
 * @param {{place: number[], radius: number, depth: number}[]} things In data units.
 * @param {import("./panel.js").Panel} panel
 */
export function sharesSeen(things, { projection, world, cloud, stage, view: { size } }) {
  const pixel = 2 / stage.clientHeight;
  const lines = things.map(({ place, radius, depth }) => {
    projection.project(world.place(place), 0, 1);
    const { x, y, radius: scale } = projection, reach = Math.max((scale * radius * size) / world.size, pixel);
    const end = projection.depth - (1.5 * depth * (radius ? size : 1)) / world.size - (SLACK * pixel) / scale;
    return PROBES.map(([right, up]) => ({ x: x + reach * right, y: y + reach * up, end, clear: 1 }));
  });
  const sight = new SightLines(projection, lines.flat()), { centers, radii, opacity } = cloud;
  for (let point = 0; point < cloud.count; point++) sight.crossBall(centers, point, radii[point], opacity ? opacity[point] / 255 : 1);
  cloud.bodies.forEach((each, kind) => each.obscure(sight, cloud.bodyRadii[kind]));
  return lines.map((own) => Math.min(own.reduce((sum, { clear }) => sum + clear, 0) / own.length / ENOUGH, 1));
}

/** @typedef {{x: number, y: number, end: number, clear: number}} SightLine From the camera through a spot, to a depth. */

export class SightLines {
  /** @type {SightLine[][]} */
  #bins = Array.from({ length: BINS * BINS }, () => []);

  /**
   * @param {import("./projection.js").Projection} projection
   * @param {SightLine[]} lines
   */
  constructor(projection, lines) {
    this.projection = projection;
    for (const line of lines) this.#bins[binOf(line.y) * BINS + binOf(line.x / projection.aspect)].push(line);
  }

  crossBall(centers, ball, radius, opacity) {
    if (!radius || !opacity || !this.projection.project(centers, ball, radius)) return;
    const { x, y, depth, radius: seen } = this.projection;
    this.#within(x - seen, y - seen, x + seen, y + seen, opacity, (line) => depth < line.end && (line.x - x) ** 2 + (line.y - y) ** 2 < seen * seen);
  }

  /** The scale of a projection, unlike its depth, changes evenly across the picture. */
  crossTriangle(corners, triangle, opacity) {
    const { projection } = this;
    const [a, b, c] = corners.map((places) => projection.project(places, triangle, 1) && [projection.x, projection.y, projection.depth, projection.radius]);
    if (!a || !b || !c) return;
    const area = (p, q, x, y) => (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x), whole = area(a, b, c[0], c[1]);
    this.#within(Math.min(a[0], b[0], c[0]), Math.min(a[1], b[1], c[1]), Math.max(a[0], b[0], c[0]), Math.max(a[1], b[1], c[1]), opacity, ({ x, y, end }) => {
      const u = (area(b, c, x, y) / whole) * a[3], v = (area(c, a, x, y) / whole) * b[3], w = (area(a, b, x, y) / whole) * c[3];
      return u >= 0 && v >= 0 && w >= 0 && u * a[2] + v * b[2] + w * c[2] < end * (u + v + w);
    });
  }

  #within(left, bottom, right, top, opacity, isCrossed) {
    const { aspect } = this.projection, first = binOf(left / aspect), last = binOf(right / aspect);
    for (let row = binOf(bottom); row <= binOf(top); row++) {
      for (let bin = row * BINS + first; bin <= row * BINS + last; bin++) {
        for (const line of this.#bins[bin]) if (line.clear && isCrossed(line)) line.clear *= 1 - opacity;
      }
    }
  }
}

const binOf = (place) => Math.min(Math.max(((place + 1) * BINS) / 2, 0), BINS - 1) | 0;
