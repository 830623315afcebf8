// @ts-check
// Even light, as in motes.scene.balance. Its exposure follows the camera and the lights.

import { axes } from "./camera.js";
import { clamp, dot, mix, scale, subtract, unit } from "./vectors.js";

/**
 * The uniforms that take the place of the `ordinary` ones, `share` of the way to even light.
 * @param {Record<string, any>} ordinary
 * @param {{shading: Record<string, number>, usualShadow: number, luminance: number[]}} even
 * @param {{camera: any, shadows: boolean}} view
 * @param {any[]} lights
 * @param {number} share
 */
export function evenUniforms(ordinary, { shading, usualShadow, luminance }, { camera, shadows }, lights, share) {
  const { u_ambient: ambient, u_light_color: colors } = ordinary;
  const irradiance = lights.reduce((sum, light, n) => sum + dot(luminance, colors[n]) * meanCosine(light, camera), 0);
  const passed = shadows ? 1 - usualShadow * shading.shadow_depth : 1;
  const exposure = 1 / (ambient * (1 - shading.rim / 3) + shading.light_weight * irradiance * passed || 1);
  const [ambientGain, lightGain] = mix([1, 1], [exposure, shading.light_weight * exposure], share);
  return {
    u_ambient: ambient * ambientGain,
    u_light_color: colors.map((color) => [...scale(color.slice(0, 3), lightGain), color[3]]),
    u_interreflection: ordinary.u_interreflection * (1 - share),
    u_unshaded: shading.unshaded * share,
    u_depths: mix(ordinary.u_depths, [shading.rim, 0, shading.shadow_depth], share),
    u_clamp: ordinary.u_clamp || share > 0.5,
  };
}

/** Over the disc of a sphere at `look_at`, by the phase function of a Lambertian sphere. */
function meanCosine(light, camera) {
  const towards = light.position ? subtract(light.position, camera.look_at) : light.direction;
  const cosine = clamp(-dot(unit(towards), axes(camera)[2]) || 0, -1, 1);
  return ((2 / 3) * (Math.sqrt(1 - cosine ** 2) + Math.acos(-cosine) * cosine)) / Math.PI;
}
