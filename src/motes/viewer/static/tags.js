// @ts-check
// Words that stand by things: the names of `text` and `annotate`, and the tripod's.

import { axes } from "./camera.js";
import { overlap, rectRound } from "./drawing.js";
import { add, along, clamp, dot, scale } from "./vectors.js";

const SIZE = 11, HEIGHT = 14, GAP = 3, LEADER = 14; // CSS pixels
const HIDDEN_OPACITY = 0.4;
const WAYS = [[1, 0], [-1, 0], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7], [0, -1], [0, 1]];
const ARM = 30, HEAD = 6, END_ON = 0.15, CORNER = [52, 84];

/** @typedef {import("./drawing.js").Mark} Mark */

/**
 * Each name in turn takes the first free side of its spot. One with none is left out, and comes
 * back as the view closes in. An annotation has no radius, and stands off on a line.
 * @param {{label: string, spot: number[], radius: number, seen: number}[]} tags `seen` is how much of its point shows.
 * @returns {Mark[]}
 */
export function layOutTags(tags, room, measure) {
  const bands = Array.from({ length: room[1] / HEIGHT + 2 }, () => /** @type {number[][]} */ ([])), marks = [];
  const bandsOf = (rect) => bands.slice(rect[1] / HEIGHT, rect[1] / HEIGHT + 2); // with the names that reach into each
  const isFree = (rect) => rect.every((at, side) => at >= 0 && at <= room[side % 2]) && !bandsOf(rect).some((band) => band.some((other) => overlap(rect, other)));
  for (const { label, spot, radius, seen } of tags) {
    const extent = [measure(label, SIZE) + 2 * GAP, HEIGHT], reach = radius ? radius + GAP / 2 : LEADER;
    const rectOn = (way) => beyond(along(spot, way, reach), way, extent), way = WAYS.find((each) => isFree(rectOn(each)));
    if (!way) continue;
    const rect = rectOn(way), opacity = HIDDEN_OPACITY + (1 - HIDDEN_OPACITY) * seen;
    if (!radius) marks.push({ from: spot, to: along(spot, way, reach), width: 0.9, opacity });
    marks.push({ rect, opacity }, { text: label, at: middleOf(rect), size: SIZE, opacity });
    for (const band of bandsOf(rect)) band.push(rect);
  }
  return marks;
}

/**
 * The notes in the corners of a rectangle.
 * @param {{corner: string, lines: string[]}[]} notes
 * @returns {Mark[]}
 */
export function layOutNotes(notes, rect, measure) {
  const [left, top, right, bottom] = rect;
  return notes.flatMap(({ corner, lines }) => lines.flatMap((text, row) => {
    const width = measure(text, SIZE) + 2 * GAP;
    const x = corner.endsWith("left") ? left + GAP + width / 2 : right - GAP - width / 2;
    const y = (corner.startsWith("top") ? top + GAP : bottom - GAP - lines.length * HEIGHT) + (row + 0.5) * HEIGHT;
    return [{ rect: rectRound([x, y], [width, HEIGHT]), opacity: 1 }, { text, at: [x, y], size: SIZE }];
  }));
}

/**
 * An arrow for each axis, in the bottom left corner. One that points at the camera is left out.
 * @param {{name: string, way: number[]}[]} arms
 * @returns {Mark[]}
 */
export function layOutTripod(arms, camera, room, measure) {
  const [right, up] = axes(camera), origin = [Math.min(CORNER[0], room[0] / 4), room[1] - Math.min(CORNER[1], room[1] / 4)];
  return arms.flatMap(({ name, way }) => {
    const seen = [dot(way, right), -dot(way, up)], length = Math.hypot(...seen);
    if (length < END_ON) return [];
    const outward = scale(seen, 1 / length), tip = along(origin, seen, ARM);
    const barbs = [-0.4, 0.4].map((side) => add(along(tip, outward, -HEAD), scale([-outward[1], outward[0]], side * HEAD)));
    const extent = [measure(name, SIZE), SIZE], [x, y] = middleOf(beyond(along(tip, outward, GAP), outward, extent));
    return [...[origin, ...barbs].map((from) => ({ from, to: tip, width: 1.1 })), { text: name, at: [Math.max(x, extent[0] / 2), y], size: SIZE }];
  });
}

const middleOf = (rect) => [(rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2];

/** The rectangle of that `extent` that hangs from a place, on the side that `way` points to. */
function beyond(place, way, extent) {
  const [x, y] = place.map((at, axis) => at + (extent[axis] / 2) * clamp(1.6 * way[axis], -1, 1));
  return rectRound([x, y], [extent[0], extent[1]]);
}
