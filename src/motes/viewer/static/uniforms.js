// The uniforms that change while viewing, as in motes.gl.uniforms. Python sends the others.

import { axes, distance, halfHeight, isParallel } from "./camera.js";
import { add, combine, dot, scale, subtract, unit } from "./vectors.js";

const toLinear = (srgb) => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** A light that is not `wide` takes one shadow ray, and not many. */
export function lightUniforms(world, lights, wide) {
  const size = (light) => (light.position ? light.size / world.size : Math.tan((light.size * Math.PI) / 180));
  return {
    u_light_count: lights.length,
    u_light_place: lights.map((light) =>
      light.position ? [...world.place(light.position), 1] : [...unit(light.direction), 0],
    ),
    u_light_color: lights.map((light) => [
      ...scale(light.color.map(toLinear), light.intensity),
      world.size / (light.falloff ?? Infinity),
    ]),
    u_light_size: lights.map((light) => (wide ? size(light) : 0)),
  };
}

/** `right` and `down` move the samples from the pixels' centres, in pixels. `lens` is a point on the unit disc. */
export function cameraUniforms(world, camera, width, height, [right, down] = [0, 0], lens = [0, 0]) {
  const depth = isParallel(camera) ? distance(camera) / world.size : 1;
  const pixel = (2 * depth * halfHeight(camera, width / height)) / height;
  const shear = scale(lens, -camera.aperture);
  const eye = add(camera.position, combine(axes(camera), scale([...shear, 0], -distance(camera))));
  const slide = isParallel(camera) ? [0, 0, 0, 0] : [...shear, 0, 0];
  return {
    u_eye: world.place(eye),
    u_shear: shear,
    u_axes: axes(camera),
    u_orthographic: isParallel(camera),
    u_window: add(scale([right - width / 2, -height / 2 - down, width, height], pixel), slide),
    u_pixels: [width, height],
  };
}

/** An opaque plane, with its normal turned to the side that the camera sees. */
export function facingCamera(world, plane, camera) {
  const backwards = isParallel(camera)
    ? subtract(camera.position, camera.look_at)
    : subtract(world.place(camera.position), plane.u_plane_origin);
  const normal = plane.u_plane_normal;
  return { ...plane, u_plane_normal: scale(normal, dot(backwards, normal) < 0 ? -1 : 1) };
}

export function blockerUniforms(planes) {
  const rows = planes.map(({ u_plane_normal: normal, u_plane_origin: origin }) => [...normal, -dot(normal, origin)]);
  return { u_blocker_count: planes.length, u_blockers: rows };
}
