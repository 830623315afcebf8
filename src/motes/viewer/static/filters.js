// @ts-check
// The points that the cuts and a column's step leave, and how many of them each group has.

import { toScene } from "./scales.js";

const ROUNDING = 1e-6; // of a place in single precision, so that a point on a cut stays

/** 1 for each point that is left, or null if all are. */
export function keptPoints({ centers, moments, scales, world }, limits, step) {
  const isStepped = moments && step !== null, count = centers.length / 3;
  if (!isStepped && !limits.some(Boolean)) return null;
  const kept = new Uint8Array(count).fill(1);
  if (isStepped) for (let i = 0; i < count; i++) if (moments[i] && moments[i] !== step + 2) kept[i] = 0;
  limits.forEach((limit, axis) => {
    if (!limit) return;
    const [least, most] = limit.map((value, side) =>
      value === null ? (side - 0.5) * Infinity : (toScene(scales[axis], value) - world.middle[axis]) / world.size,
    );
    for (let i = 0; i < count; i++) {
      const place = centers[3 * i + axis];
      if (place < least - ROUNDING || place > most + ROUNDING) kept[i] = 0;
    }
  });
  return kept;
}

/**
 * The `total` of points that are shown, and those that each of the `groups` has, hidden or not.
 * Only a panel's first layer of points counts, or a key's, and a row in several panels counts once.
 * @param {import("./panel.js").Panel[]} panels
 * @param {number[]} hidden
 * @returns {{total: number, groups: Map<number, number>}} Groups that are only of lines are absent.
 */
export function countPoints(panels, hidden) {
  const keys = panels[0].paint.keys.filter(({ kind }) => kind === "groups");
  const groups = new Map(), seenRows = new Map();
  const tally = (panel, layer, subject) => {
    const name = `${panel.table} ${layer} ${subject}`;
    if (panels.length > 1 && !seenRows.has(name)) seenRows.set(name, []);
    return tallied(panel, layer, seenRows.get(name), subject === "total" ? new Set(hidden) : null);
  };
  let total = 0;
  for (const panel of panels) {
    const { scene: { starts }, paint, pointLayers } = panel;
    total += tally(panel, pointLayers[0] ?? 0, "total").reduce((sum, count) => sum + count, 0);
    for (const { first, entries } of keys) {
      const isOwn = (group) => group >= first && group < first + entries.length;
      const layer = pointLayers.find((each) => paint.groups?.subarray(starts[each], starts[each + 1]).some(isOwn));
      const counts = layer === undefined ? null : tally(panel, layer, first);
      for (let group = first; counts && isOwn(group); group++) groups.set(group, (groups.get(group) ?? 0) + (counts[group] ?? 0));
    }
  }
  return { total, groups };
}

/** A layer's points by group, but for those of `hidden` groups and rows that were `seen` before. */
function tallied({ cloud, scene: { starts }, paint: { groups } }, layer, seen, hidden) {
  const { kept } = cloud, start = starts[layer], stop = starts[layer + 1];
  if (!groups && !kept && !seen) return [stop - start];
  const counts = [];
  for (let point = start; point < stop; point++) {
    const group = groups ? groups[point] : 0;
    if ((kept && !kept[point]) || (seen && seen[cloud.row(point)]) || (hidden?.size && hidden.has(group))) continue;
    if (seen) seen[cloud.row(point)] = true;
    counts[group] = (counts[group] ?? 0) + 1;
  }
  return counts;
}
