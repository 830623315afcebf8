"""The direct-lighting integrator, with Whitted's mirror reflections: "off", "hard" and "soft".

A hit's light goes to the film at once, as if nothing cast a shadow. Its shadow and occlusion rays
wait in a queue, and each that is occluded takes its share away again.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    DIRECTION,
    KEY,
    ORIGIN,
    hits_at,
    put_vectors,
    rays_at,
    vectors_at,
)
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.bvh.forest import is_translucent
from motes.kernels.bvh.rounds import leaving
from motes.kernels.camera import camera_t_min
from motes.kernels.film.sums import (
    DIRECT_SUM,
    EDGES,
    FLOOR_SHADE,
    LIGHT_SUM,
    LOST_SUM,
    UNTESTED_DIRECT,
    UNTESTED_SUM,
    Pass,
    Tile,
    add_color,
    add_to,
    count_edges,
    settle,
    settle_if_thick,
    tile_at,
    to_trace,
)
from motes.kernels.integrators.blending import CAMERA_BATCH_SIZE, COVERED, take_choice
from motes.kernels.integrators.interaction import SurfaceInteraction, own_shape, surface_interaction
from motes.kernels.integrators.occlusion import mapped_occlusion
from motes.kernels.integrators.replay import NO_ENTRY, Entry, entry_of, is_known
from motes.kernels.integrators.shading import (
    Lobes,
    ambient_light,
    direct_light,
    floor_point,
    floor_share,
    kept_ambient,
    lobes_at,
)
from motes.kernels.integrators.shadow_queue import (
    COLORS_SIZE,
    NOTES_SIZE,
    RAYS_SIZE,
    Loss,
    ShadowQueue,
    ShadowRay,
    enqueue,
    enqueue_known,
    flush,
)
from motes.kernels.integrators.tracing import (
    SAMPLES_PER_BATCH,
    count_and_cull,
    floor_cell,
    floor_samples,
    planes_occlude,
    record_camera_hits,
    sample_rays,
    skip_if_vacant,
    spawn_rays,
    trace_camera_rays,
)
from motes.kernels.jit import GENERAL, device, kernel
from motes.kernels.lights import illumination, sample_light, sky_color
from motes.kernels.packed_scene import (
    NOTHING,
    OCCLUSION_RAYS,
    OFF,
    REFLECTION_RAYS,
    SHADOW_RAYS,
    SOFT,
    PackedScene,
)
from motes.kernels.sampler import (
    FIRST_BOUNCE,
    SHADOW_THRESHOLD,
    Disc,
    cosine_direction,
    disc_sample,
    ray_key,
    sample_key,
    sobol,
)
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    ints,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import TILE, load, load_tile, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, any_of, bits
from motes.kernels.simd.vectors import dot, largest, luminance, normalize, splat
from motes.scene.model import FLOOR_OCCLUSION, MIN_THROUGHPUT


class _Output(NamedTuple):
    film: Array
    counts: Array
    queue: ShadowQueue


class _Sample(NamedTuple):
    tested: bool  # whether it casts shadow and occlusion rays
    disc: Disc
    threshold: Floats  # for shadow rays among translucent shapes
    key: Ints  # the sampler's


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
        scratch(RAYS_SIZE, np.float32),
        scratch(COLORS_SIZE, np.float32),
        scratch(NOTES_SIZE, np.int64),
        scratch(2, np.int64),
    )
    queue.lengths[0] = queue.lengths[1] = 0
    output, batch = _Output(film, counts, queue), scratch(CAMERA_BATCH_SIZE, np.float32)
    for column in range(0, work.width, TILE):
        for row in range(rows[0], rows[1], TILE):
            tile = tile_at(work, row, column)
            if work.floor:
                for sample in floor_samples(scene, work):
                    if abandoned[0]:
                        return
                    _shade_floor(scene, output, tile, sample, to_trace(work, tile, sample))
            if work.floor or skip_if_vacant(scene, work, counts, tile):
                continue
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                if first >= scene.params.settling_samples and _is_settled(scene, film, tile, first):
                    break
                stop = trace_camera_rays(scene, work, counts, batch, tile, first)
                for sample in range(first, stop):
                    at = (sample - first) * WIDTH
                    if any_of(hits_at(batch, at) != NOTHING):
                        _follow_choices(scene, output, tile, sample, batch, at)
    flush(scene, queue, film)


@device
def _is_settled(scene: PackedScene, film: Array, tile: Tile, first: int) -> bool:
    """Whether a tile needs no samples from `first` on."""
    samples = scene.params.settling_samples
    if GENERAL and is_translucent(scene.bvh):
        if first > samples:  # its coverage may have grown since it was judged
            return bool(any_of(load_tile(film, (tile.row, EDGES, tile.column)) < 0.0))
        return settle_if_thick(film, tile, samples, scene.params.settling_coverage)
    return settle(film, tile, samples)


@device
def _follow_choices(
    scene: PackedScene, output: _Output, tile: Tile, sample: int, batch: Array, at: int
) -> None:
    origin, direction = rays_at(batch, at)
    for choice in range(scene.params.layer_choices if GENERAL else 1):
        if GENERAL and choice:
            put_vectors(batch, ORIGIN + at, origin)
            put_vectors(batch, DIRECTION + at, direction)
            take_choice(batch, at, choice)
        _follow(scene, output, tile, sample, choice, batch, at)


@device
def _follow(
    scene: PackedScene, output: _Output, tile: Tile, sample: int, choice: int, batch: Array, at: int
) -> None:
    """Add the light from 16 camera rays' hits, and from the chain of their reflections."""
    t_min = camera_t_min(scene.camera[0], vectors_at(batch, DIRECTION + at))
    tested = sample < scene.params.shadow_samples
    random = _sample(
        scene, (tile.x, tile.y), sample * scene.params.layer_choices + choice, 1, tested
    )
    entry = entry_of(scene.log, tile, sample, choice)
    total, direct, throughput = vec3(0, 0, 0), floats(0), vec3(1, 1, 1)
    if GENERAL and is_translucent(scene.bvh):
        throughput *= load(batch, COVERED + at) * (1 / scene.params.layer_choices)
    for bounce in range(scene.params.bounces + 1):
        hit = surface_interaction(scene, batch, at, t_min)
        if bounce == 0 and choice == 0:
            record_camera_hits(scene, output.film, tile, sample, batch, at, hit, t_min)
            if 0 < sample < scene.params.settling_samples < scene.params.samples:
                count_edges(output.film, tile, hit.surface)
        lobes = lobes_at(scene.params, hit, vectors_at(batch, DIRECTION + at), throughput)
        ambient, from_lights = _shade(scene, output, tile, random, entry, hit, lobes)
        total, direct = total + ambient + from_lights, direct + luminance(from_lights)
        throughput *= lobes.fresnel
        active = (hit.surface != NOTHING) & (largest(throughput) >= MIN_THROUGHPUT)
        if bounce == scene.params.bounces or not any_of(active):
            break
        rays, t_min, entry = (hit.point, normalize(lobes.mirrored)), floats(0), NO_ENTRY
        waiting = spawn_rays(scene, output.counts, REFLECTION_RAYS, batch, at, rays, active)
        if GENERAL:
            key = ray_key(random.key, FIRST_BOUNCE + bounce, scene.params.seed)
            store(batch, KEY + at, reinterpret(key))
        if waiting:
            closest_hit(scene.bvh, batch, waiting, 0)
        missed = hits_at(batch, at) == NOTHING
        total += where(active & missed, throughput * sky_color(scene.surroundings[0], rays[1]), 0.0)
        if not any_of(~missed):
            break
    add_color(output.film, (tile.row, LIGHT_SUM if tested else UNTESTED_SUM, tile.column), total)
    if scene.params.direct_apart:
        channel = DIRECT_SUM if tested else UNTESTED_DIRECT
        add_to(output.film, (tile.row, channel, tile.column), direct)


@device
def _sample(
    scene: PackedScene, pixel: tuple[Ints, Ints], number: int, stride: int, tested: bool
) -> _Sample:
    """The random numbers of a sample, where only every `stride`-th one is taken."""
    params, disc, threshold, key = scene.params, (floats(0), floats(0)), floats(0), ints(0)
    if params.shadows == SOFT and tested:
        disc = disc_sample(pixel[0], pixel[1], number // stride, params.seed)
    if GENERAL and is_translucent(scene.bvh):
        samples = params.samples * params.layer_choices
        key = sample_key(*pixel, number // stride, (samples + stride - 1) // stride)
        threshold = sobol(key, SHADOW_THRESHOLD, params.seed)[0]
    return _Sample(tested, disc, threshold, key)


@device
def _shade(
    scene: PackedScene,
    output: _Output,
    tile: Tile,
    random: _Sample,
    entry: Entry,
    hit: SurfaceInteraction,
    lobes: Lobes,
) -> tuple[Vec3, Vec3]:
    """Return the ambient and the direct light of hits before shadows, and queue their rays."""
    params, active = scene.params, hit.surface != NOTHING
    target = (tile.row, LOST_SUM, tile.column)
    ambient, total = ambient_light(params, hit, lobes), vec3(0, 0, 0)
    if params.shadows == SOFT and random.tested:
        color = ambient * (1.0 - kept_ambient(params, hit.albedo)) * params.occlusion_depth
        _occlude(scene, output, random, hit, Loss(color, target, False, entry))

    for number in range(len(scene.lights)):
        light = scene.lights[number]
        towards, distance, radiance = illumination(light, hit.point)
        direct, lit = direct_light(hit, lobes, towards, radiance)
        total += direct
        if params.shadows != OFF and random.tested and any_of(lit):
            if params.shadows == SOFT:
                towards, distance = sample_light(light, towards, distance, random.disc)
            ray = ShadowRay(hit.point, towards, distance, own_shape(hit), random.threshold)
            occluded = planes_occlude(scene, number, hit.point, towards, distance)
            loss = Loss(direct * params.shadow_depth, target, params.direct_apart, NO_ENTRY)
            _cast(scene, output, SHADOW_RAYS, ray, loss, lit, lit & occluded)
    return where(active, ambient + lobes.unshaded, 0.0), total


@device
def _occlude(
    scene: PackedScene, output: _Output, random: _Sample, hit: SurfaceInteraction, loss: Loss
) -> None:
    """Queue what occlusion takes from hits: by the log, by the spheres' maps, or else by rays."""
    if _replay(scene, output, loss):
        return
    unknown = hit.surface != NOTHING
    known = unknown & False
    if len(scene.occlusion.texels):
        share, known = mapped_occlusion(scene.occlusion, hit)
        loss = Loss(loss.color * where(known, share, 1.0), loss.target, False, NO_ENTRY)
        unknown &= ~known
        if not any_of(unknown):
            enqueue_known(scene, output.queue, output.film, loss, bits(known), 0)
            return
    ray = _occlusion_ray(scene.params.contact_distance, random, hit.point, hit.normal, hit.surface)
    occluded = known | unknown & planes_occlude(scene, -1, ray.origin, ray.direction, ray.t_max)
    _cast(scene, output, OCCLUSION_RAYS, ray, loss, unknown, occluded)


@device
def _shade_floor(
    scene: PackedScene, output: _Output, tile: Tile, sample: int, active: Mask
) -> None:
    """Queue the rays that darken the background where these camera rays meet the floor."""
    params, normal = scene.params, splat(scene.floors[0].normal)
    point, seen = floor_point(scene.floors[0], *sample_rays(scene, tile, sample))
    seen &= active
    if not any_of(seen):
        return
    target = (tile.row, FLOOR_SHADE, tile.column)
    random = _sample(scene, floor_cell(scene, tile), sample, params.floor_stride, True)

    # Ambient light comes after the last light.
    for number in range(len(scene.lights) + (params.shadows == SOFT)):
        if number < len(scene.lights):
            towards, distance, radiance = illumination(scene.lights[number], point)
            lit, share = seen & (dot(towards, normal) > 0.0), floor_share(params, radiance)
            if params.shadows == SOFT:
                towards, distance = sample_light(
                    scene.lights[number], towards, distance, random.disc
                )
            kind, loss = SHADOW_RAYS, Loss(vec3(share, 0, 0), target, False, NO_ENTRY)
            ray = ShadowRay(point, towards, distance, ints(NOTHING), random.threshold)
        else:
            entry = entry_of(scene.log, tile, sample, 0)
            loss = Loss(vec3(FLOOR_OCCLUSION, 0, 0), target, False, entry)
            if _replay(scene, output, loss):
                return
            ray = _occlusion_ray(params.occlusion_distance, random, point, normal, ints(NOTHING))
            kind, lit = OCCLUSION_RAYS, seen
        _cast(scene, output, kind, ray, loss, lit, seen & False)


@device
def _occlusion_ray(
    distance: float, random: _Sample, point: Vec3, normal: Vec3, surface: Ints
) -> ShadowRay:
    direction, t_max = cosine_direction(normal, random.disc), floats(distance)
    # When the lights' rays are lucky this one is not, so that their noise cancels.
    return ShadowRay(point, direction, t_max, leaving(surface), (1 - 2.0**-24) - random.threshold)


@device
def _replay(scene: PackedScene, output: _Output, loss: Loss) -> bool:
    """If the log knows how a loss's rays end, queue it with none and return true."""
    if loss.entry[0] < 0 or not is_known(scene.log, loss.entry[1]):
        return False
    occluded, unlogged = (
        scene.log.entries[loss.entry],
        Loss(loss.color, loss.target, loss.direct, NO_ENTRY),
    )
    enqueue_known(scene, output.queue, output.film, unlogged, occluded & ALL_LANES, 0)
    return True


@device
def _cast(
    scene: PackedScene,
    output: _Output,
    kind: int,
    ray: ShadowRay,
    loss: Loss,
    active: Mask,
    occluded: Mask,
) -> None:
    bounded = count_and_cull(scene, output.counts, kind, ray.origin, ray.direction, active)
    enqueue(scene, output.queue, output.film, loss, ray, bounded, occluded)
