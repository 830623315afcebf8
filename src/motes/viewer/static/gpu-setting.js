// @ts-check
// The members of the tracer's `Setting` that change while viewing, as motes.renderers.cpu.packing
// packs them. Python sends the others.

import { evenUniforms } from "./balance.js";
import { axes, distance, halfHeight, isParallel } from "./camera.js";
import { lightUniforms } from "./uniforms.js";
import { add, along, combine, dot, scale, subtract } from "./vectors.js";

const FAR = 16; // from the shapes, in the world
const SQUARE = [[-1, -1], [-1, 1], [1, -1], [1, 1]];

/** The plan for a picture of this size, or null if the view's shadows are not the tracer's. */
export function planFor({ scene, view }, [width, height]) {
  const plans = scene.tracing.plans[view.shadows ? scene.shadows : "off"];
  return plans?.findLast(({ least }) => height >= least.height && width * height >= least.pixels) ?? null;
}

/** For a panel as it is lit now. `bound` is the sphere round its shapes. */
export function settingOf({ scene, view, world, cloud: { paint } }, { lights, ambient, pooled }, size, bound) {
  const own = scene.tracing.setting, isOpen = view.shadows && scene.shadows === "bounce";
  const look = { ...scene.themes[view.theme ?? "own"].uniforms, ...scene.finishes[view.finish]?.look, ...lightUniforms(world, lights, true), u_ambient: ambient };
  const evenness = !paint.even ? 0 : scene.isPlot ? view.shadows * (1 - pooled) : 1;
  const even = evenness ? evenUniforms(look, paint.even, view, lights, evenness) : look;
  const lit = isOpen ? look : even, isEven = evenness > 0.5 && !isOpen;
  return {
    ...own,
    camera: cameraOf(world, view.camera, size, bound, own),
    surroundings: skyOf(look.u_environment),
    backdrop: skyOf(look.u_backdrop),
    floor_tint: paint.traced.floorTint,
    ambient: lit.u_ambient,
    rim: lit.u_depths[0],
    unshaded: lit.u_unshaded,
    interreflection: lit.u_interreflection,
    contact_distance: Math.min(isEven ? paint.even.shading.contact_radii * paint.traced.radius * view.size : Infinity, own.occlusion_distance),
    occlusion_depth: isEven ? paint.even.shading.occlusion_depth : lit.u_depths[1],
    shadow_depth: lit.u_depths[2],
    transparent: scene.seeThrough,
    rolloff: !Number(even.u_clamp),
    light_count: lights.length,
    lights: look.u_light_place.map(([x, y, z, isPlaced], number) => {
      const [red, green, blue, nearness] = lit.u_light_color[number];
      return { place: [x, y, z], distant: !isPlaced, size: look.u_light_size[number], radiance: [red, green, blue], dimming: Math.min(nearness, 1e9) ** 2 };
    }),
  };
}

function skyOf(gradient) {
  const [ground, horizon, zenith, up] = [0, 3, 6, 9].map((at) => gradient.slice(at, at + 3));
  return { ground, horizon, zenith, up };
}

function cameraOf(world, camera, [width, height], bound, own) {
  const [right, up, forward] = axes(camera), eye = world.place(camera.position), parallel = isParallel(camera);
  const focus = distance(camera) / world.size, pixel = ((parallel ? focus : 1) * 2 * halfHeight(camera, width / height)) / height;

  // Rays from a far camera start near the shapes, but short of any plane that one of them meets.
  let near = dot(subtract(bound.slice(0, 3), eye), forward) - 2 * bound[3];
  const rays = SQUARE.flatMap(([x, y]) => SQUARE.map((onLens) => {
    const corner = combine([right, up], [(x * pixel * width) / 2, (y * pixel * height) / 2]);
    const lens = combine([right, up], scale(onLens, camera.aperture));
    return [along(along(eye, corner, Number(parallel)), lens, focus), subtract(parallel ? forward : add(forward, corner), lens)];
  }));
  for (const { normal, height: level } of [...own.planes, own.floor].filter((plane) => plane.normal)) {
    const heights = rays.map(([origin]) => level - dot(origin, normal));
    const ahead = rays.map(([, direction], ray) => heights[ray] / dot(direction, normal)).filter((reach) => reach > 0);
    near = Math.min(...heights) * Math.max(...heights) <= 0 ? 0 : Math.min(near, Math.min(...ahead) * (1 - 1e-9) - 1);
  }
  const t_min = near > FAR ? near : 0;
  return {
    start: along(eye, forward, t_min),
    t_min,
    forward,
    spacing: parallel ? 1 : t_min,
    right: scale(right, pixel),
    down: scale(up, -pixel),
    parallel,
    focus,
    look_at: world.place(camera.look_at),
    axes: [right, scale(up, -1)],
    middle: [width / 2, height / 2],
    lens: [camera.aperture * focus, own.lens_turn],
  };
}
