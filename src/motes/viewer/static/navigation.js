// @ts-check
// Moves of the camera that take account of what it sees. Cameras and spots are as in camera.js.

import { axes, distance, halfHeight, isParallel, orbit, project, zoom } from "./camera.js";
import { add, along, combine, dot, subtract } from "./vectors.js";

const MARGIN = 1.03; // round what a picture of another shape has to hold

/**
 * Magnify about a place on a surface, which the camera nears and never passes. `least` is the
 * smallest half height of the view there. What is `pointedAt` also comes into focus.
 * @param {{place: number[], least: number, pointedAt: boolean}} target
 */
export function zoomOn(camera, factor, target, aspect, cloudRadius) {
  const { place, least, pointedAt } = target;
  const forward = axes(camera)[2];
  const depth = dot(subtract(place, camera.position), forward);
  const focused = isParallel(camera) ? camera : { ...camera, look_at: along(camera.position, forward, depth) };
  const seen = project(focused, place, 0, aspect);
  if (!seen) return camera;
  const room = (halfHeight(focused, aspect) * distance(focused)) / least;
  const [x, y] = seen.spot;
  const moved = zoom(focused, Math.min(factor, Math.max(room, 1)), [x, y], aspect, cloudRadius);
  if (pointedAt || isParallel(camera)) return moved;
  return { ...moved, look_at: along(moved.position, forward, (distance(camera) * distance(moved)) / depth) };
}

/** As `orbit`, but `pivot` keeps its place in the picture. */
export function orbitAbout(camera, pivot, vertical, turn, climb) {
  const turned = orbit(camera, vertical, turn, climb);
  const parts = axes(camera).map((axis) => dot(axis, subtract(pivot, camera.position)));
  const position = subtract(pivot, combine(axes(turned), parts));
  return { ...turned, position, look_at: add(position, subtract(turned.look_at, turned.position)) };
}

/**
 * A camera that gives the same picture at this `aspect`, and at any other still shows all that
 * lies within `x` and `y` of the middle.
 * @param {number[]} extent
 */
export function holding(camera, aspect, extent) {
  const [x, y] = extent;
  const half = halfHeight(camera, aspect);
  const ownHalf = Math.tan((camera.fov * Math.PI) / 360);
  const tall = Math.min(MARGIN * y, 1) * half;
  const wide = Math.min(MARGIN * x, aspect) * half;
  if (tall <= ownHalf && wide <= ownHalf * camera.min_aspect) return camera;
  const fov = tall > ownHalf ? Math.min((Math.atan(tall) * 360) / Math.PI, 179) : camera.fov;
  const widest = Math.max(wide, ownHalf * camera.min_aspect);
  return { ...camera, fov, min_aspect: Math.min(widest / Math.max(tall, ownHalf), 100) };
}
