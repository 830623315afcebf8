// @ts-check
// Each cluster's name on it or beside it, and no two overlapping, as in motes.page.naming.

import { overlap, rectRound } from "./drawing.js";
import { clamp } from "./vectors.js";

const SIZE = 12, HEIGHT = 17, PAD = 4, INDENT = 5, STRIPE = 4; // CSS pixels
const SMALL = 0.03; // a name would hide a cluster with less than this share of the points
const SPOKES = 16, RINGS = 12;

/**
 * Each name in turn takes the free place that is nearest to its spot. One with none is left out.
 * @param {{label: string, color: string, share: number, spot: number[]}[]} names
 * @param {number[]} room The picture's width and height.
 * @returns {import("./drawing.js").Mark[]}
 */
export function layOutNames(names, room, measure) {
  const plates = [], lines = [], marks = [];
  for (const name of names) {
    const { label, color, share, spot } = name;
    const keptClear = names.filter((other) => other !== name || share < SMALL).map((other) => rectRound([other.spot[0], other.spot[1]], [SIZE, SIZE]));
    const rect = freePlace(spot, [measure(label, SIZE) + INDENT + 2 * PAD, HEIGHT], room, plates, keptClear);
    if (!rect) continue;
    plates.push(rect);
    const y = rect[1] + HEIGHT / 2;
    lines.push({ from: spot, to: nearestIn(rect, spot), width: 0.9 });
    marks.push({ rect }, { rect: rect.with(2, rect[0] + STRIPE), color }, { text: label, at: [rect[0] + PAD + INDENT, y], size: SIZE, align: /** @type {const} */ ("left") });
  }
  return [...lines, ...marks];
}

const nearestIn = (rect, spot) => spot.map((place, side) => clamp(place, rect[side], rect[side + 2]));
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function freePlace(spot, extent, room, plates, keptClear) {
  let best = null, least = Infinity;
  for (let ring = 0; ring < RINGS; ring++) {
    const reach = (ring / RINGS) ** 2 * (extent[0] + 10 * HEIGHT);
    if (0.3 * reach > least) break;
    for (let spoke = 0; spoke < (ring ? SPOKES : 1); spoke++) {
      const way = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * spoke) / SPOKES));
      const middle = spot.map((place, side) => clamp(place + reach * way[side], extent[side] / 2, room[side] - extent[side] / 2));
      const rect = rectRound(middle, extent);
      if (plates.some((plate) => overlap(rect, plate, 2))) continue;
      const hidden = keptClear.filter((other) => overlap(rect, other)).length;
      const cost = apart(nearestIn(rect, spot), spot) + 0.3 * apart(middle, spot) + 5 * SIZE * hidden;
      if (cost < least) [best, least] = [rect, cost];
    }
  }
  return best;
}
