// What lies under a spot in the picture.

import { distance, halfHeight, isParallel, ray } from "./camera.js";
import { along, dot, subtract } from "./vectors.js";

const SLACK = 5; // pixels by which the pointer may miss a small point

/** The spot's `ray`, the `point` on it, and the `reach` at which it meets anything. Either may be null. */
export function probe(panel, spot) {
  const { scene, cloud, world } = panel;
  const { cast, inWorld, wall, allowed } = castAt(panel, spot, SLACK);
  const picked = cloud.pick(inWorld, wall, ...allowed);
  // The grid is smooth, so a lamp glides over a cloud. A few large spheres are better met exactly.
  const fog = scene.isPlot ? cloud.grid.firstHit(inWorld) : null;
  const isSeen = picked && !cloud.isUnseen(picked.point), isHit = isSeen && picked.miss === undefined;
  const body = cloud.pickBody(inWorld, isHit ? picked.reach : wall, 0, 0);
  const reach = Math.min(fog ?? Infinity, body?.reach ?? Infinity, picked?.reach ?? wall) * world.size;
  const near = body ?? (!isSeen && cloud.opacity && cloud.pickBody(inWorld, wall, ...allowed));
  return { ray: cast, point: (near ? cloud.ownerOf(near) : null) ?? picked?.point ?? null, reach: reach < Infinity ? reach : null };
}

/** What `zoomOn` closes in on at a spot, or null. Over empty space it is the shape nearest to the pointer. */
export function surfaceAt(panel, spot) {
  const { scene, cloud, world, stage } = panel;
  for (const slack of [SLACK, 8 * SLACK, stage.clientWidth + stage.clientHeight]) {
    const { inWorld, wall, allowed } = castAt(panel, spot, slack);
    const picked = cloud.pick(inWorld, wall, ...allowed);
    const hit = picked && picked.miss === undefined;
    const sphere = picked && { ...picked, center: cloud.center(picked.point), radius: cloud.radii[picked.point] };
    const body = cloud.pickBody(inWorld, picked?.reach ?? wall, ...(hit ? [0, 0] : allowed));
    const { center, radius = 0, reach = wall } = body ?? sphere ?? {};
    if (reach === Infinity) continue;
    // A ray that only passes a shape would lead beside it, and into the void.
    const place = body || (picked && !hit) ? along(center, inWorld.direction, -radius) : along(inWorld.origin, inWorld.direction, reach);
    return { place: world.toData(place), least: (scene.isPlot ? 2 : 0.05) * radius * world.size, pointedAt: slack === SLACK };
  }
  return null;
}

function castAt({ scene, world, view: { camera }, aspect, stage }, spot, slack) {
  const cast = ray(camera, spot, aspect);
  const inWorld = { origin: world.place(cast.origin), direction: cast.direction };
  const wall = Math.min(...scene.planes.map((plane) => planeDistance(plane, inWorld)));
  const slope = (2 * slack * halfHeight(camera, aspect)) / stage.clientHeight;
  return { cast, inWorld, wall, allowed: isParallel(camera) ? [(slope * distance(camera)) / world.size, 0] : [0, slope] };
}

function planeDistance({ u_plane_origin: point, u_plane_normal: normal }, { origin, direction }) {
  const reach = dot(subtract(point, origin), normal) / dot(direction, normal);
  return reach > 0 ? reach : Infinity;
}
