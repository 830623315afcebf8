// @ts-check
// An outline that the pointer draws, and the points that lie within it.

import { svg } from "./dom.js";

const BANDS = 256; // and as many columns
const OUTSIDE = 0, INSIDE = 1, CROSSED = 2;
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
 * the even-odd rule. Most are settled by the cell of a grid that they fall in.
 * @param {number[][]} corners
 * @param {import("./projection.js").Projection} projection
 */
export function enclosed(corners, projection, { centers, radii }, count) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const left = Math.min(...xs), right = Math.max(...xs), bottom = Math.min(...ys), top = Math.max(...ys);
  if (!(top > bottom && right > left)) return [];
  const perX = (BANDS - 1) / (right - left), perY = (BANDS - 1) / (top - bottom);
  const polygon = new Polygon(corners.map(([x, y]) => [(x - left) * perX, (y - bottom) * perY]));
  const found = new Uint32Array(count);
  let length = 0;
  for (let point = 0; point < count; point++) {
    if (radii[point] === 0 || !projection.project(centers, point)) continue;
    found[length] = point;
    length += polygon.holds((projection.x - left) * perX, (projection.y - bottom) * perY);
  }
  return found.subarray(0, length);
}

/** A polygon whose corners lie on a grid of BANDS by BANDS cells. */
class Polygon {
  /** @type {number[][]} Each edge as its lower y, its upper y, its x at the lower, and its slope. */
  bands = Array.from({ length: BANDS }, () => []);
  cells = new Uint8Array(BANDS * BANDS);

  /** @param {number[][]} corners */
  constructor(corners) {
    corners.forEach((corner, number) => {
      const [[x0, y0], [x1, y1]] = [corner, corners[(number + 1) % corners.length]].sort((a, b) => a[1] - b[1]);
      const slope = (x1 - x0) / (y1 - y0);
      for (let band = y0 | 0; band <= y1; band++) {
        const ends = [band <= y0 ? x0 : x0 + (band - y0) * slope, band + 1 >= y1 ? x1 : x0 + (band + 1 - y0) * slope];
        this.cells.fill(CROSSED, band * BANDS + (Math.min(...ends) | 0), band * BANDS + (Math.max(...ends) | 0) + 1);
        if (y0 < y1) this.bands[band].push(y0, y1, x0, slope);
      }
    });
    for (let cell = 0; cell < this.cells.length; cell++) {
      if (this.cells[cell] === CROSSED) continue;
      const follows = cell % BANDS > 0 && this.cells[cell - 1] !== CROSSED;
      this.cells[cell] = follows ? this.cells[cell - 1] : this.#exactly((cell % BANDS) + 0.5, Math.floor(cell / BANDS) + 0.5);
    }
  }

  /** 1 for a spot inside, and 0 for one outside. */
  holds(x, y) {
    if (!(x >= 0 && x < BANDS && y >= 0 && y < BANDS)) return OUTSIDE;
    const cell = this.cells[(y | 0) * BANDS + (x | 0)];
    return cell === CROSSED ? this.#exactly(x, y) : cell;
  }

  #exactly(x, y) {
    const edges = this.bands[y | 0];
    let crossings = 0;
    for (let at = 0; at < edges.length; at += 4) {
      if (y >= edges[at] && y < edges[at + 1] && x < edges[at + 2] + (y - edges[at]) * edges[at + 3]) crossings++;
    }
    return crossings & 1 ? INSIDE : OUTSIDE;
  }
}
