// @ts-check
// A wash of the page's colour over all of a picture but its selected points.

const LARGEST_DOT = 2.5; // pixels of radius; what is larger is worth drawing round
const MOST_DISCS = 10_000;

/**
 * Shows more points than can have a ring each, by veiling all the rest of the picture.
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} points
 * @param {import("./projection.js").Projection} projection
 * @param {{centers: Float32Array, radii: Float32Array}} cloud
 * @param {(pen: CanvasRenderingContext2D) => void} drawAxes They lie behind the picture, and are drawn again so as not to fade.
 */
export function veil(canvas, points, projection, { centers, radii }, drawAxes) {
  const [width, height] = points.length ? [canvas.clientWidth, canvas.clientHeight] : [0, 0];
  const pen = Object.assign(canvas, { width, height }).getContext("2d");
  if (!pen || !width || !height) return;
  const half = height / 2, holes = pen.createImageData(width, height), pixels = new Uint32Array(holes.data.buffer);
  for (let i = 0, discs = 0; i < points.length; i++) {
    const point = points[i];
    if (radii[point] === 0 || !projection.project(centers, point, radii[point])) continue;
    const x = width / 2 + projection.x * half, y = (1 - projection.y) * half, radius = projection.radius * half;
    if (x < -radius || x >= width + radius || y < -radius || y >= height + radius) continue;
    if (radius > LARGEST_DOT && discs++ < MOST_DISCS) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      continue;
    }
    const side = Math.min(radius, LARGEST_DOT), left = Math.max(x - side, 0) | 0, right = Math.min(x + side, width - 1);
    for (let row = Math.max(y - side, 0) | 0; row <= y + side && row < height; row++) {
      for (let column = left; column <= right; column++) pixels[row * width + column] = 0xffffffff;
    }
  }
  pen.putImageData(holes, 0, 0);
  pen.fill();
  Object.assign(pen, { globalCompositeOperation: "source-out", fillStyle: getComputedStyle(canvas).color });
  pen.fillRect(0, 0, width, height);
  pen.globalCompositeOperation = "source-atop";
  drawAxes(pen);
}
