// @ts-check
// Keeps the words of a panel's axes inside its cell. Lengths are in CSS pixels, and sides go left,
// top, right, bottom.

import { overlap, rectRound } from "./drawing.js";
import { clamp, scale } from "./vectors.js";

const USUAL = [64, 6, 28, 44], USUAL_SHARE = [0.15, 0.05, 0.06, 0.12], MOST_SHARE = 0.36;
const FULL_SIZE_CELL = 240, SMALLEST_TEXT = 0.75;
const ROUNDS = 4, EDGE = 2;

/** @typedef {import("./drawing.js").Mark} Mark */

/** Words in a small cell are set smaller, by this factor. */
export const textScale = (cell) => clamp(Math.min(...cell) / FULL_SIZE_CELL, SMALLEST_TEXT, 1);

/** @returns {Mark} */
export function scaledMark(mark, by) {
  return "text" in mark ? { ...mark, at: scale(mark.at, by), size: mark.size * by } : { ...mark, from: scale(mark.from, by), to: scale(mark.to, by) };
}

/**
 * The margins round a picture that leave room for its axes. Each round widens them by what is cut.
 * @param {(size: number[]) => Mark[]} layOut The axes of a picture of that size.
 */
export function fitMargins(cell, layOut, measure) {
  let margins = USUAL.map((usual, side) => Math.round(Math.min(usual, USUAL_SHARE[side] * cell[side % 2])));
  for (let round = 0; round < ROUNDS; round++) {
    const size = cell.map((length, axis) => length - margins[axis] - margins[axis + 2]);
    const rects = layOut(size).flatMap((mark) => ("text" in mark ? [boundsOf(mark, measure)] : []));
    margins = margins.map((margin, side) => {
      const reach = Math.max(0, ...rects.map((rect) => (side < 2 ? -rect[side] : rect[side] - size[side - 2])));
      return Math.max(margin, Math.ceil(Math.min(reach + EDGE, MOST_SHARE * cell[side % 2])));
    });
  }
  return margins;
}

/**
 * As the view turns, words may still stray. A tick's label is left out, and an axis' name that is
 * partly out is moved back in, and set smaller if it is longer than the cell.
 * @param {Mark[]} marks
 * @param {number[]} room The cell's sides.
 */
export function keptInside(marks, room, measure) {
  return marks.flatMap((mark) => {
    if (!("text" in mark)) return mark;
    const rect = boundsOf(mark, measure);
    if (rect.every((place, side) => (side < 2 ? place >= room[side] : place <= room[side]))) return mark;
    if (!mark.isName || !overlap(rect, room)) return [];
    const fit = Math.min(1, ...[0, 1].map((axis) => (room[axis + 2] - room[axis] - 2 * EDGE) / (rect[axis + 2] - rect[axis])));
    const at = mark.at.map((place, axis) => {
      const half = (fit * (rect[axis + 2] - rect[axis])) / 2 + EDGE;
      return clamp(place, room[axis] + half, room[axis + 2] - half);
    });
    return { ...mark, at, size: fit * mark.size };
  });
}

function boundsOf({ text, at, size, angle = 0 }, measure) {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part((angle * Math.PI) / 180)));
  const width = measure(text, size), height = 1.25 * size;
  return rectRound(at, [cos * width + sin * height, sin * width + cos * height]);
}
