// @ts-check
// Many points at once, from the world to spots in the picture.

import { axes, distance, halfHeight, isParallel } from "./camera.js";

export class Projection {
  /** The spot of the last point that was projected, its radius there, and its depth. */
  x = 0;
  y = 0;
  radius = 0;
  depth = 0;

  constructor(world, camera, aspect) {
    this.aspect = aspect;
    this.eye = Float64Array.from(world.place(camera.position));
    this.axes = Float64Array.from(axes(camera).flat());
    this.half = halfHeight(camera, aspect);
    this.parallelDepth = isParallel(camera) ? distance(camera) / world.size : 0;
  }

  /**
   * False for a point behind the camera. It allocates nothing, for it runs millions of times.
   * @param {ArrayLike<number>} places Three numbers for each point.
   */
  project(places, point, radius = 0) {
    const { eye, axes: a } = this;
    const x = places[3 * point] - eye[0], y = places[3 * point + 1] - eye[1], z = places[3 * point + 2] - eye[2];
    const depth = x * a[6] + y * a[7] + z * a[8];
    const scale = 1 / (this.half * (this.parallelDepth || depth));
    this.x = (x * a[0] + y * a[1] + z * a[2]) * scale;
    this.y = (x * a[3] + y * a[4] + z * a[5]) * scale;
    this.radius = radius * scale;
    this.depth = depth;
    return depth > 0;
  }

  /**
   * How far from the middle, across and up, the spheres in the picture go. A radius of 0 hides one.
   * @param {ArrayLike<number>} places
   * @param {ArrayLike<number>} radii
   */
  extent(places, radii) {
    let across = 0, up = 0;
    for (let point = 0; point < radii.length; point++) {
      if (radii[point] === 0 || !this.project(places, point, radii[point])) continue;
      const x = Math.abs(this.x), y = Math.abs(this.y), { radius } = this;
      if (x - radius > this.aspect || y - radius > 1) continue;
      across = Math.max(across, x + radius);
      up = Math.max(up, y + radius);
    }
    return [across, up];
  }
}
