// @ts-check
// An outline that the pointer draws, and the points that lie within it.

import { svg } from "./dom.js";

const BANDS = 256;
const LEAST_STEP = 0.004; // of half the picture's height, between a lasso's corners

export class Lasso {
  /** @type {number[][]} Spots, as in camera.js. */
  corners = [];
  #polygon = svg("polygon");
  element = svg("svg", { class: "motes-lasso", viewBox: "-1 -1 2 2", preserveAspectRatio: "xMidYMid meet" }, this.#polygon);

  /** @param {"lasso" | "box"} shape */
  extend(shape, spot, aspect) {
    const [first] = this.corners, last = this.corners.at(-1);
    if (!last) this.corners = [spot];
    else if (shape === "box") this.corners = [first, [spot[0], first[1]], spot, [first[0], spot[1]]];
    else if (Math.hypot(spot[0] - last[0], spot[1] - last[1]) > LEAST_STEP) this.corners.push(spot);
    this.element.setAttribute("viewBox", `${-aspect} -1 ${2 * aspect} 2`);
    this.#polygon.setAttribute("points", this.corners.map(([x, y]) => `${x},${-y}`).join(" "));
  }

  /** Takes the outline away, and returns its corners. */
  finish() {
    this.#polygon.removeAttribute("points");
    return this.corners.splice(0);
  }
}

/**
 * Those of a cloud's first `count` points that are shown, and whose centres lie in a polygon, by
 * the even-odd rule. Its edges are sorted into bands, so that a point meets only a few.
 * @param {number[][]} corners
 * @param {import("./projection.js").Projection} projection
 */
export function enclosed(corners, projection, { centers, radii }, count) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const left = Math.min(...xs), right = Math.max(...xs), bottom = Math.min(...ys), top = Math.max(...ys);
  if (!(top > bottom)) return [];
  const bandsPerUnit = (BANDS - 1) / (top - bottom);
  /** @type {number[][]} Each edge as its lower y, its upper y, its x at the lower, and its slope. */
  const bands = Array.from({ length: BANDS }, () => []);
  corners.forEach((corner, number) => {
    const [[x0, y0], [x1, y1]] = [corner, corners[(number + 1) % corners.length]].sort((a, b) => a[1] - b[1]);
    if (y0 === y1) return;
    for (let band = ((y0 - bottom) * bandsPerUnit) | 0; band <= (y1 - bottom) * bandsPerUnit; band++) {
      bands[band].push(y0, y1, x0, (x1 - x0) / (y1 - y0));
    }
  });

  const found = new Uint32Array(count);
  let length = 0;
  for (let point = 0; point < count; point++) {
    if (radii[point] === 0 || !projection.project(centers, point)) continue;
    const { x, y } = projection;
    if (x < left || x > right || y < bottom || y > top) continue;
    const edges = bands[((y - bottom) * bandsPerUnit) | 0];
    let crossings = 0;
    for (let at = 0; at < edges.length; at += 4) {
      if (y >= edges[at] && y < edges[at + 1] && x < edges[at + 2] + (y - edges[at]) * edges[at + 3]) crossings++;
    }
    found[length] = point;
    length += crossings & 1;
  }
  return found.subarray(0, length);
}
