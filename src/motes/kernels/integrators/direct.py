"""The direct-lighting integrator, with Whitted's mirror reflections: "off", "hard" and "soft".

A hit's light goes to the film at once, as if nothing cast a shadow. Its shadow and occlusion rays
wait in a queue, and each that is occluded takes its share away again.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH_SIZE, DIRECTION, T_MAX, hits_at, rays_at, vectors_at
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.camera import camera_t_min
from motes.kernels.film import (
    FLOOR_SHADE,
    LIGHT_SUM,
    LOST_SUM,
    Pass,
    Target,
    Tile,
    add_color,
    add_hits,
    tile_at,
    to_trace,
)
from motes.kernels.interaction import SurfaceInteraction, surface_interaction
from motes.kernels.jit import device, kernel
from motes.kernels.lights import illumination, sample_light, sky_color
from motes.kernels.packed_scene import (
    NOTHING,
    OCCLUSION_RAYS,
    OFF,
    REFLECTION_RAYS,
    SHADOW_RAYS,
    SOFT,
    IntegratorParams,
    PackedScene,
)
from motes.kernels.sampler import Disc, cosine_direction, disc_sample
from motes.kernels.shading import (
    Lobes,
    ambient_light,
    direct_light,
    floor_point,
    floor_share,
    lobes_at,
)
from motes.kernels.shadow_queue import (
    LOSSES_SIZE,
    TARGETS_SIZE,
    ShadowQueue,
    ShadowRay,
    enqueue,
    flush,
)
from motes.kernels.simd.lanes import WIDTH, Mask, Vec3, floats, ints, vec3, where
from motes.kernels.simd.memory import TILE, load, scratch
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, largest, normalize, splat
from motes.kernels.tracing import (
    SAMPLES_PER_BATCH,
    count_and_cull,
    planes_occlude,
    spawn_rays,
    trace_camera_rays,
)
from motes.scene.model import AMBIENT_KEPT, FLOOR_OCCLUSION, MIN_THROUGHPUT


class _Output(NamedTuple):
    film: Array
    counts: Array
    queue: ShadowQueue


@kernel
def integrate_direct(
    scene: PackedScene,
    work: Pass,
    rows: tuple[int, int],
    film: Array,
    counts: Array,
    abandoned: Array,
) -> None:
    """Add a pass's samples to these rows of the film, unless `abandoned[0]` is set meanwhile."""
    queue = ShadowQueue(
        scratch(BATCH_SIZE, np.float32),
        scratch(LOSSES_SIZE, np.float32),
        scratch(TARGETS_SIZE, np.int64),
    )
    queue.targets[-1] = 0
    output, batch = _Output(film, counts, queue), scratch(BATCH_SIZE, np.float32)
    stride = scene.params.floor_stride
    for row in range(rows[0], rows[1], TILE):
        for column in range(0, work.width, TILE):
            tile = tile_at(work, row, column)
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                stop = trace_camera_rays(scene, work, counts, batch, tile, first)
                for sample in range(first, stop):
                    at = (sample - first) * WIDTH
                    if len(scene.floors) and sample % stride == 0:
                        active, rays = to_trace(work, tile, sample), rays_at(batch, at)
                        _shade_floor(scene, output, tile, sample // stride, rays, active)
                    if any_of(hits_at(batch, at) != NOTHING):
                        _follow(scene, output, tile, sample, batch, at)
    flush(scene, queue, film)


@device
def _follow(
    scene: PackedScene, output: _Output, tile: Tile, sample: int, batch: Array, at: int
) -> None:
    """Add the light from 16 camera rays' hits, and from the chain of their reflections."""
    t_min = camera_t_min(scene.camera[0], vectors_at(batch, DIRECTION + at))
    add_hits(output.film, tile, sample, t_min + load(batch, T_MAX + at), hits_at(batch, at))
    disc = _disc(scene.params, tile, sample)
    total, throughput = vec3(0, 0, 0), vec3(1, 1, 1)
    for bounces_left in range(scene.params.bounces, -1, -1):
        hit = surface_interaction(scene, batch, at, t_min)
        lobes = lobes_at(scene.params, hit, vectors_at(batch, DIRECTION + at), throughput)
        total += _shade(scene, output, tile, disc, hit, lobes)
        throughput *= lobes.fresnel
        active = (hit.surface != NOTHING) & (largest(throughput) >= MIN_THROUGHPUT)
        if bounces_left == 0 or not any_of(active):
            break
        rays, t_min = (hit.point, normalize(lobes.mirrored)), floats(0)
        waiting = spawn_rays(scene, output.counts, REFLECTION_RAYS, batch, at, rays, active)
        if waiting:
            closest_hit(scene.bvh, batch, waiting)
        missed = hits_at(batch, at) == NOTHING
        total += where(active & missed, throughput * sky_color(scene.surroundings[0], rays[1]), 0.0)
        if not any_of(~missed):
            break
    add_color(output.film, (tile.row, LIGHT_SUM, tile.column), total)


@device
def _disc(params: IntegratorParams, tile: Tile, sample: int) -> Disc:
    if params.shadows == SOFT:
        return disc_sample(tile.x, tile.y, sample, params.seed)
    return floats(0), floats(0)


@device
def _shade(
    scene: PackedScene,
    output: _Output,
    tile: Tile,
    disc: Disc,
    hit: SurfaceInteraction,
    lobes: Lobes,
) -> Vec3:
    """Return the unshadowed light that hits send to the film, and queue their rays."""
    params, active = scene.params, hit.surface != NOTHING
    target = (tile.row, LOST_SUM, tile.column)
    total = ambient_light(params, hit, lobes)
    if params.shadows == SOFT:
        ray = _occlusion_ray(params, disc, hit.point, hit.normal)
        occluded = planes_occlude(scene, -1, ray.origin, ray.direction, ray.t_max)
        loss = total * (1 - AMBIENT_KEPT)
        _cast(scene, output, target, OCCLUSION_RAYS, ray, loss, active, occluded)

    # A flat shape has no dark side, so it does not shadow itself.
    ignored = where(hit.material.flat & (hit.surface >= 0), hit.surface, NOTHING)
    for number in range(len(scene.lights)):
        light = scene.lights[number]
        towards, distance, radiance = illumination(light, hit.point)
        direct, lit = direct_light(hit, lobes, towards, radiance)
        total += direct
        if params.shadows != OFF and any_of(lit):
            if params.shadows == SOFT:
                towards, distance = sample_light(light, towards, distance, disc)
            ray = ShadowRay(hit.point, towards, distance, ignored)
            occluded = planes_occlude(scene, number, hit.point, towards, distance)
            _cast(scene, output, target, SHADOW_RAYS, ray, direct, lit, occluded)
    return where(active, total, 0.0)


@device
def _shade_floor(
    scene: PackedScene,
    output: _Output,
    tile: Tile,
    sample: int,
    rays: tuple[Vec3, Vec3],
    active: Mask,
) -> None:
    """Queue the rays that darken the background where these camera rays meet the floor."""
    params, normal = scene.params, splat(scene.floors[0].normal)
    point, seen = floor_point(scene.floors[0], rays[0], rays[1])
    seen &= active
    if not any_of(seen):
        return
    target, disc = (tile.row, FLOOR_SHADE, tile.column), _disc(params, tile, sample)

    # Ambient light comes after the last light.
    for number in range(len(scene.lights) + (params.shadows == SOFT)):
        if number < len(scene.lights):
            towards, distance, radiance = illumination(scene.lights[number], point)
            lit, share = seen & (dot(towards, normal) > 0.0), floor_share(params, radiance)
            if params.shadows == SOFT:
                towards, distance = sample_light(scene.lights[number], towards, distance, disc)
            kind, ray = SHADOW_RAYS, ShadowRay(point, towards, distance, ints(NOTHING))
        else:
            kind, ray = OCCLUSION_RAYS, _occlusion_ray(params, disc, point, normal)
            lit, share = seen, floats(FLOOR_OCCLUSION)
        _cast(scene, output, target, kind, ray, vec3(share, 0, 0), lit, seen & False)


@device
def _occlusion_ray(params: IntegratorParams, disc: Disc, point: Vec3, normal: Vec3) -> ShadowRay:
    direction = cosine_direction(normal, disc)
    return ShadowRay(point, direction, floats(params.occlusion_distance), ints(NOTHING))


@device
def _cast(
    scene: PackedScene,
    output: _Output,
    target: Target,
    kind: int,
    ray: ShadowRay,
    loss: Vec3,
    active: Mask,
    occluded: Mask,
) -> None:
    bounded = count_and_cull(scene, output.counts, kind, ray.origin, ray.direction, active)
    enqueue(scene, output.queue, output.film, target, ray, loss, bounded, active & occluded)
