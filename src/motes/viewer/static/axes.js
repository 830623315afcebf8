// @ts-check
// A grid on the far walls of the data's box, with ticks along its outline, as in motes.page.box_axes.

import { axes, isParallel } from "./camera.js";
import { overlap, rectRound } from "./drawing.js";
import { add, along, clamp, dot, mix, scale, subtract } from "./vectors.js";

const TICK = 4, TICK_SIZE = 11, NAME_SIZE = 13; // CSS pixels
// In text sizes: the shortest axis that gets ticks, the room for each, and the longest category.
const SHORTEST = 1.2, STRIDE = 3, LONGEST_LABEL = 12;
const FARTHEST = 20; // text sizes that a name moves out

/**
 * @typedef {{most: number, places: number[], labels: string[]}} TickSet
 * @typedef {{name: string, isLabelled: boolean, tickSets: TickSet[]}} Guide
 * @typedef {{project(place: number[]): number[], measure(text: string, size: number): number}} Page `project` gives NaN behind the camera.
 * @typedef {{ends: number[][], seen: number[][], outward: number[]}} Edge
 */

/**
 * `box` may be only a part of the `whole` that the guides' ticks were made for.
 * @param {Guide[]} guides
 * @param {Page} page
 * @returns {import("./drawing.js").Mark[]}
 */
export function layOutAxes(box, whole, guides, camera, page) {
  const facing = isParallel(camera) ? scale(axes(camera)[2], -1) : subtract(camera.position, mix(box[0], box[1], 0.5));
  const far = facing.map((way, axis) => box[way > 0 ? 0 : 1][axis]);
  /** @type {import("./drawing.js").Mark[]} */
  const marks = [];
  const taken = [], named = [];
  for (let axis = guides.length - 1; axis >= 0; axis--) { // at a corner, the upright one wins
    const edge = outerEdge(box, axis, camera, page);
    const zoom = (whole[1][axis] - whole[0][axis]) / (box[1][axis] - box[0][axis]);
    const ticks = edge ? ticksAlong(edge, axis, guides[axis], zoom, page) : [];
    if (edge) marks.push(...edgeMarks(edge, ticks, taken));
    if (edge) named.push({ edge, ticks, name: guides[axis].name });
    for (const value of [...ticks.map((tick) => tick.value), box[0][axis], box[1][axis]]) {
      for (const across of guides.keys()) {
        if (across === axis) continue;
        const [from, to] = box.map((corner) => page.project(far.with(axis, value).with(across, corner[across])));
        if ([...from, ...to].every(Number.isFinite)) marks.push({ from, to, width: 0.75, faint: true, behind: true });
      }
    }
  }
  return [...marks, ...named.map(({ edge, ticks, name }) => nameMark(edge, ticks, name, taken, page))];
}

/** The lowest or leftmost edge along an axis, and the way out of the box from it. */
function outerEdge(box, axis, camera, page) {
  const [u, v] = [0, 1, 2].filter((other) => other !== axis);
  const edges = [0, 1, 2, 3].map((corner) => {
    const ends = box.map((end) => end.with(u, box[corner >> 1][u]).with(v, box[corner & 1][v]));
    return { ends, seen: ends.map(page.project) };
  });
  const run = ({ seen }) => subtract(seen[1], seen[0]);
  const mean = scale(edges.map(run).reduce(add), 1 / 4);
  if (!(Math.hypot(...mean) > SHORTEST * TICK_SIZE)) return null;
  const [right, up, forward] = axes(camera);
  const upright = Math.abs(up[axis]) > 0.3 && Math.abs(right[axis]) < 0.05;
  const outwardOf = ([x, y]) => scale([-y, x], (upright ? Math.sign(y) : Math.sign(x) || 1) / (Math.hypot(x, y) || 1));
  const [outX, outY] = outwardOf([mean[0], mean[1]]);
  // Seen from the side, edges in front and behind lie on one line. Those in front end at a corner.
  const diagonal = Math.hypot(...subtract(box[1], box[0]));
  const reach = ({ seen: [a, b], ends }) => (a[0] + b[0]) * outX + (a[1] + b[1]) * outY - (0.02 * dot(subtract(ends[0], box[0]), forward)) / diagonal;
  const best = edges.reduce((most, edge) => (reach(edge) > reach(most) ? edge : most));
  return { ...best, outward: outwardOf(run(best)) };
}

/**
 * As many as have room. Categories would rather stand on end than be left out.
 * @param {Edge} edge
 * @param {Guide} guide
 */
function ticksAlong({ ends, seen, outward }, axis, guide, zoom, page) {
  const room = Math.hypot(...subtract(seen[1], seen[0])) / TICK_SIZE;
  const most = Math.max((guide.isLabelled ? room : Math.min(room / STRIDE, 7)) * zoom, 2);
  const angles = guide.isLabelled && Math.abs(outward[1]) > 0.9 ? [0, 90] : [0];
  const slack = 1e-9 * (ends[1][axis] - ends[0][axis]);
  let ticks = [];
  for (const { places, labels } of guide.tickSets.filter((set) => set.most <= most).toReversed()) {
    for (const angle of angles) {
      ticks = places.flatMap((value, number) => {
        if (value < ends[0][axis] - slack || value > ends[1][axis] + slack) return [];
        const spot = page.project(ends[0].with(axis, value));
        return { value, spot, ...labelAt(spot, outward, labels[number], angle, page) };
      });
      if (!ticks.some(({ rect }, number) => number && crowd(ticks[number - 1].rect, rect))) return ticks;
    }
  }
  return ticks;
}

/** The nearer its edge is to upright, the more a label hangs from its end. */
function labelAt(spot, outward, name, angle, page) {
  const share = (LONGEST_LABEL * TICK_SIZE) / page.measure(name, TICK_SIZE);
  const text = share < 1 ? `${name.slice(0, share * name.length)}…` : name;
  const level = [page.measure(text, TICK_SIZE), TICK_SIZE], extent = angle ? level.toReversed() : level;
  const at = along(spot, outward, TICK + 2).map((place, side) => place + (extent[side] / 2) * clamp(1.6 * outward[side], -1, 1));
  return { label: { text, at, size: TICK_SIZE, angle }, extent, rect: rectRound(at, [extent[0], extent[1]]) };
}

const crowd = (one, other) => overlap(one, other, (one[3] - one[1] > 1.5 * TICK_SIZE ? 0.1 : 0.45) * TICK_SIZE);

/**
 * Labels that would touch what is `taken` are left out, and the others are added to it.
 * @param {Edge} edge
 */
function edgeMarks({ seen: [from, to], outward }, ticks, taken) {
  /** @type {import("./drawing.js").Mark[]} */
  const marks = [{ from, to, width: 0.9, behind: true }];
  for (const { spot, label, rect } of ticks) {
    marks.push({ from: spot, to: along(spot, outward, TICK), width: 0.9, behind: true });
    if (taken.some((other) => crowd(rect, other))) continue;
    marks.push(label);
    taken.push(rect);
  }
  return marks;
}

/**
 * An axis' name stands beyond its ticks, and as much further out as it takes to clear what is `taken`.
 * @param {Edge} edge
 */
function nameMark({ seen: [from, to], outward }, ticks, name, taken, page) {
  const depth = Math.max(0, ...ticks.map(({ extent }) => Math.abs(outward[0]) * extent[0] + Math.abs(outward[1]) * extent[1]));
  const slope = (((Math.atan2(from[1] - to[1], to[0] - from[0]) * 180) / Math.PI + 440) % 180) - 80;
  const angle = name.length > 2 ? slope : 0, way = [Math.cos((angle * Math.PI) / 180), -Math.sin((angle * Math.PI) / 180)];
  const width = page.measure(name, NAME_SIZE), count = Math.ceil(width / NAME_SIZE) || 1;
  const [wide, high] = [0, 1].map((side) => (Math.abs(way[side]) * width) / count + Math.abs(way[1 - side]) * NAME_SIZE);
  for (let extra = 0; ; extra += 0.25) {
    const at = along(mix(from, to, 0.5), outward, TICK + 2 + depth + (0.9 + extra) * NAME_SIZE);
    const cover = Array.from({ length: count }, (_, piece) => rectRound(along(at, way, ((piece + 0.5) / count - 0.5) * width), [wide, high]));
    if (extra < FARTHEST && cover.some((rect) => taken.some((other) => overlap(rect, other)))) continue;
    taken.push(...cover);
    return { text: name, at, size: NAME_SIZE, angle, isName: true };
  }
}
