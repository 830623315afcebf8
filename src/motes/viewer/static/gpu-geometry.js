// @ts-check
// A cloud as the words that the tracer reads, as in motes.renderers.gpu.geometry. A file that held
// the BVH would be much larger, so it is built here.
//
// The work is done by generators, which yield often so that the page can go on answering.

import { PIECES, whole } from "./gpu-pieces.js";

const STRETCH = 2 ** 12; // pieces between yields

/** @type {WeakMap<object, import("./gpu-pieces.js").Pieces & {order: Uint32Array}>} */
const sorted = new WeakMap();

/** Of what the panel shows, in a `finish` or else in its own. Only the boxes depend on that. */
export function* geometryOf(device, { cloud, scene }, finish) {
  const { LEAF_SLOTS, EMPTY } = device.program.limits;
  const spheres = { program: "sphere", colors: cloud.colors, opacity: cloud.opacity, batches: scene.batches, count: cloud.count };
  const kinds = [spheres, ...cloud.bodies], radii = [cloud.radii, ...cloud.bodyRadii];
  const materials = kinds.flatMap(({ batches }) => batches.map((batch) => materialOf(finish ?? batch.finish)));
  const trees = [];
  let [size, firstRow, firstMaterial] = [2 * materials.length, 0, 0];
  for (const [number, shapes] of kinds.entries()) {
    if (shapes.count) {
      const key = number ? shapes : cloud.centers;
      const given = sorted.get(key) ?? (number ? PIECES[shapes.program](shapes) : whole(cloud.centers, 0, null));
      const pieces = sorted.get(key) ?? { ...given, order: yield* medianOrder(given.centers, LEAF_SLOTS) };
      sorted.set(key, pieces);
      const leaves = Math.ceil(pieces.order.length / LEAF_SLOTS), first_leaf = Math.max(2, 2 ** Math.ceil(Math.log2(leaves)));
      const start = size + 4 * first_leaf, looks = start + leaves * LEAF_SLOTS * ((pieces.fields + 7) >> 2);
      const tree = { kind: device.program.kinds[shapes.program], first_leaf, boxes: size, shapes: start, fields: pieces.fields, looks };
      trees.push({ tree, pieces, shapes, radii: radii[number], firstRow, firstMaterial });
      size = looks + leaves * LEAF_SLOTS;
    }
    firstRow += shapes.count;
    firstMaterial += shapes.batches.length;
  }

  const words = new Uint32Array(4 * Math.max(size, 1)), floats = new Float32Array(words.buffer);
  materials.forEach((material, number) => device.encode("Material", material, words.buffer, 32 * number));
  const all = new Float32Array(8);
  empty(all, 0, EMPTY);
  for (const each of trees) {
    const { boxes, first_leaf } = each.tree, box = (node) => 4 * boxes + 8 * node;
    for (let node = 0; node < 2 * first_leaf; node++) empty(floats, box(node), EMPTY);
    yield* fillLeaves(words, floats, each, device.program.limits);
    for (let node = 2 * first_leaf - 1; node > 1; node--) enclose(floats, box(node >> 1), floats, box(node));
    enclose(all, 0, floats, box(1));
  }
  const [middle, half] = [1, -1].map((sign) => [0, 1, 2].map((axis) => (all[4 + axis] + sign * all[axis]) / 2));
  const isEmpty = half[0] < 0;
  return { words, trees: isEmpty ? [] : trees.map(({ tree }) => tree), bound: isEmpty ? [0, 0, 0, 0] : [...middle, 1.001 * Math.hypot(...half)] };
}

function materialOf({ u_material: [diffuse, specular, shininess, reflectance], u_metal: metal, u_flat: flat }) {
  return { diffuse, specular, shininess, reflectance, metal, flat };
}

/** A shape that is hidden, or has no opacity, leaves its slot empty. */
function* fillLeaves(words, floats, { tree, pieces, shapes, radii, firstRow, firstMaterial }, { LEAF_SLOTS, ROUNDING }) {
  const { order, centers, owners, write } = pieces, { colors, opacity, batches } = shapes;
  const materials = new Uint16Array(shapes.count), stride = 4 * ((tree.fields + 7) >> 2), box = new Float32Array(8);
  batches.reduce((first, { count }, number) => (materials.fill(firstMaterial + number, first, first + count), first + count), 0);
  for (let slot = 0; slot < order.length; slot++) {
    if (slot % STRETCH === 0) yield;
    const piece = order[slot], shape = owners ? owners[piece] : piece, radius = radii[shape];
    if (radius === 0 || opacity?.[shape] === 0) continue;
    const numbers = write?.(piece, radius), at = 4 * tree.shapes + slot * stride, look = 4 * (tree.looks + slot);
    const ball = (floats[at + 3] = numbers ? numbers[0] : radius);
    if (!ball) continue;
    const margin = 8 * ROUNDING * (Math.abs(centers[3 * piece]) + Math.abs(centers[3 * piece + 1]) + Math.abs(centers[3 * piece + 2]) + ball + 1);
    for (let axis = 0; axis < 3; axis++) {
      const center = (floats[at + axis] = centers[3 * piece + axis]), extent = (numbers ? numbers[1 + axis] : radius) + margin;
      box[axis] = center - extent;
      box[4 + axis] = center + extent;
    }
    for (let field = 0; field < tree.fields; field++) floats[at + 4 + field] = numbers[4 + field];
    enclose(floats, 4 * tree.boxes + 8 * (tree.first_leaf + Math.floor(slot / LEAF_SLOTS)), box, 0);
    words[look] = 257 * (colors[3 * shape] | (colors[3 * shape + 1] << 16));
    words[look + 1] = (257 * colors[3 * shape + 2]) | (materials[shape] << 16);
    floats[look + 2] = opacity ? opacity[shape] / 255 : 1;
    words[look + 3] = firstRow + shape;
  }
}

function empty(boxes, at, far) {
  boxes.fill(far, at, at + 4).fill(-far, at + 4, at + 8);
}

/** Grow the box at `at` to hold the one at `from`. */
function enclose(boxes, at, others, from) {
  for (let axis = 0; axis < 3; axis++) {
    boxes[at + axis] = Math.min(boxes[at + axis], others[from + axis]);
    boxes[at + 4 + axis] = Math.max(boxes[at + 4 + axis], others[from + 4 + axis]);
  }
}

/** Sort points into full leaves by median splits, as motes.kernels.bvh.build does. */
function* medianOrder(centers, leafSlots) {
  const count = centers.length / 3, records = new Float32Array(4 * count), numbers = new Uint32Array(records.buffer);
  for (let point = 0; point < count; point++) {
    for (let axis = 0; axis < 3; axis++) records[4 * point + axis] = centers[3 * point + axis];
    numbers[4 * point + 3] = point;
  }
  for (const spans = [[0, count]]; spans.length; ) {
    const [start, stop] = spans.pop() ?? [];
    if (stop - start <= leafSlots) continue;
    const cut = start + 2 ** (31 - Math.clz32(stop - start - 1)); // it leaves a whole subtree below it
    select(records, numbers, widestAxis(records, start, stop), start, stop - 1, cut);
    spans.push([start, cut], [cut, stop]);
    if (stop - start >= STRETCH) yield;
  }
  const order = new Uint32Array(count);
  for (let slot = 0; slot < count; slot++) order[slot] = numbers[4 * slot + 3];
  return order;
}

/** The one along which a sample varies most. A sample seldom holds a far outlier. */
function widestAxis(records, start, stop) {
  const step = 4 * Math.ceil((stop - start) / 128);
  let best = 0, widest = 0;
  for (let axis = 0; axis < 3; axis++) {
    let sum = 0, squares = 0, count = 0;
    for (let at = 4 * start + axis; at < 4 * stop; at += step, count++) {
      const offset = records[at] - records[4 * start + axis];
      sum += offset;
      squares += offset * offset;
    }
    const variance = squares - (sum * sum) / count;
    if (variance > widest) [best, widest] = [axis, variance];
  }
  return best;
}

/** Hoare's quickselect: afterwards no record before `cut` lies above one from `cut` on. */
function select(records, numbers, axis, first, last, cut) {
  for (let seed = last; first < last; ) {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0; // scattered pivots, so that no order is a slow one
    const pivot = records[4 * (first + Math.floor((seed / 2 ** 32) * (last - first + 1))) + axis];
    let low = first, high = last;
    while (low <= high) {
      while (records[4 * low + axis] < pivot) low++;
      while (records[4 * high + axis] > pivot) high--;
      if (low > high) break;
      for (let part = 0; part < 4; part++) {
        const held = numbers[4 * low + part];
        numbers[4 * low + part] = numbers[4 * high + part];
        numbers[4 * high + part] = held;
      }
      low++;
      high--;
    }
    if (high < cut) first = low;
    if (cut < low) last = high;
  }
}
