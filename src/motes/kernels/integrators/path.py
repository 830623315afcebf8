"""The path tracer, for `shadows="bounce"`: next-event estimation and Russian roulette.

Paths start 16 at a time and gather into a wave, which is traced a bounce at a time (Laine, Karras
and Aila, 2013). Each path keeps its own sums, so its light does not depend on its company.

The film gets a hit's unshadowed light, as from the other integrators, and as lost light, what the
path falls short of that. A path from the floor starts as from a white surface.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.any_hit import any_hit, occluded_at
from motes.kernels.bvh.batch import (
    BATCH,
    BATCH_SIZE,
    DIRECTION,
    HIT,
    T_MAX,
    hits_at,
    rays_at,
    vectors_at,
)
from motes.kernels.bvh.forest import is_translucent
from motes.kernels.bvh.rounds import leaving
from motes.kernels.bvh.scattered import closest_hit_scattered
from motes.kernels.camera import camera_t_min
from motes.kernels.film.sums import (
    DIRECT_LOST,
    DIRECT_SUM,
    FLOOR_SHADE,
    LIGHT_SUM,
    LOST_SUM,
    Pass,
    Target,
    Tile,
    add_color,
    add_to,
    tile_at,
    to_trace,
)
from motes.kernels.integrators.blending import CAMERA_BATCH_SIZE
from motes.kernels.integrators.interaction import (
    MaterialLanes,
    SurfaceInteraction,
    own_shape,
    surface_interaction,
)
from motes.kernels.integrators.path_queue import (
    CAPACITY,
    QUEUE_SIZE,
    PathQueue,
    PathRay,
    fill_batch,
    is_held,
    paths_at,
    push,
    weights_at,
)
from motes.kernels.integrators.shading import (
    Lobes,
    direct_light,
    floor_point,
    lobes_at,
    unshadowed_light,
    unshadowed_parts,
)
from motes.kernels.integrators.tracing import (
    SAMPLES_PER_BATCH,
    count_and_cull,
    floor_cell,
    floor_samples,
    nearest_plane,
    planes_occlude,
    record_camera_hits,
    sample_rays,
    skip_if_vacant,
    trace_camera_rays,
)
from motes.kernels.jit import device, kernel, routine
from motes.kernels.lights import illumination, sample_light, sky_color
from motes.kernels.packed_scene import (
    FIRST_PLANE,
    NOTHING,
    OCCLUSION_RAYS,
    REFLECTION_RAYS,
    SHADOW_RAYS,
    PackedScene,
)
from motes.kernels.sampler import (
    FIRST_BOUNCE,
    Disc,
    cosine_direction,
    disc_sample,
    ray_key,
    sample_key,
    sobol,
    to_disc,
)
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    lane_numbers,
    maximum,
    minimum,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import TILE, gather, load, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, any_of, bits, first_bit, lane_of
from motes.kernels.simd.vectors import largest, luminance, normalize, splat
from motes.limits import MAX_LIGHTS
from motes.scene.model import LONG_PATH

_PATHS = 1024  # in a wave
# Rows of colours, by path. In the end it loses EXPECTED - SCALE * (GATHERED - OCCLUDED). Those two
# each have a row for the first hit's direct light, and then one for all that is _INDIRECT.
# The last row is not a colour but a luminance.
_INDIRECT = 3 * _PATHS
_GATHERED, _OCCLUDED, _EXPECTED, _SCALE, _EXPECTED_DIRECT = (
    _INDIRECT * row for row in (0, 2, 4, 5, 6)
)
_SUMS_SIZE = _EXPECTED_DIRECT + _PATHS
_TARGETS_SIZE = 3 * _PATHS // WIDTH
# Flags in a path's number: that it has ever left a diffuse surface, and has just left a mirror.
_DIFFUSED, _MIRRORED = _PATHS, 2 * _PATHS

# The sampler's dimensions for each bounce. A light has one for its disc and one for opacity.
_DIRECTION, _ROULETTE, _SKY, _LIGHTS = range(4)
_DIMENSIONS = _LIGHTS + 2 * MAX_LIGHTS
# Russian roulette spares a path with this much throughput, and all that have yet to bounce.
_SPARED = 0.25


class _Wave(NamedTuple):
    rays: PathQueue
    hits: PathQueue
    shadows: PathQueue
    sums: Array
    keys: Array  # the sampler's, by path
    targets: Array  # one for each 16 paths
    length: Array  # of one element: the paths that have started
    counts: Array


class _Vertex(NamedTuple):
    """Where 16 paths have come to."""

    hit: SurfaceInteraction
    direction: Vec3
    throughput: Vec3
    path: Ints
    key: Ints
    disc: Disc  # for all of the first hit's rays. Its lattice leaves the denoiser least to do.
    bounce: int
    planes: bool  # whether they can shade it. They do not shade the floor.


@kernel
def integrate_paths(
    scene: PackedScene,
    work: Pass,
    rows: tuple[int, int],
    film: Array,
    counts: Array,
    abandoned: Array,
) -> None:
    """Add a pass's samples to these rows of the film, unless `abandoned[0]` is set meanwhile."""
    lengths, batch = scratch(4, np.int64), scratch(CAMERA_BATCH_SIZE, np.float32)
    for each in range(4):
        lengths[each] = 0
    wave = _Wave(
        PathQueue(scratch(QUEUE_SIZE, np.float32), lengths[0:]),
        PathQueue(scratch(QUEUE_SIZE, np.float32), lengths[1:]),
        PathQueue(scratch(QUEUE_SIZE, np.float32), lengths[2:]),
        scratch(_SUMS_SIZE, np.float32),
        scratch(_PATHS, np.int32),
        scratch(_TARGETS_SIZE, np.int64),
        lengths[3:],
        counts,
    )
    for column in range(0, work.width, TILE):
        for row in range(rows[0], rows[1], TILE):
            tile = tile_at(work, row, column)
            if work.floor:
                for sample in floor_samples(scene, work):
                    if abandoned[0]:
                        return
                    _start_on_floor(scene, wave, tile, sample, to_trace(work, tile, sample))
                    _finish_if_full(scene, wave, film)
            if work.floor or skip_if_vacant(scene, work, counts, tile):
                continue
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                stop = trace_camera_rays(scene, work, counts, batch, tile, first)
                for sample in range(first, stop):
                    at = (sample - first) * WIDTH
                    if any_of(hits_at(batch, at) != NOTHING):
                        _start_at_hits(scene, wave, film, tile, sample, batch, at)
                        _finish_if_full(scene, wave, film)
    _finish(scene, wave, film)


@device
def _finish_if_full(scene: PackedScene, wave: _Wave, film: Array) -> None:
    if max(wave.length[0] - _PATHS, wave.rays.length[0] - CAPACITY) > -WIDTH:
        _finish(scene, wave, film)


@device
def _start_at_hits(
    scene: PackedScene, wave: _Wave, film: Array, tile: Tile, sample: int, batch: Array, at: int
) -> None:
    direction = vectors_at(batch, DIRECTION + at)
    t_min = camera_t_min(scene.camera[0], direction)
    hit = surface_interaction(scene, batch, at, t_min)
    covered = record_camera_hits(scene, film, tile, sample, batch, at, hit, t_min)
    scale = vec3(covered, covered, covered)
    (light, direct), active = unshadowed_parts(scene, hit, direction), hit.surface != NOTHING
    expected, direct = where(active, light * scale, 0.0), where(active, direct * covered, 0.0)
    add_color(film, (tile.row, LIGHT_SUM, tile.column), expected)
    if scene.params.direct_apart:
        add_to(film, (tile.row, DIRECT_SUM, tile.column), direct)
        store(wave.sums, _EXPECTED_DIRECT + wave.length[0], direct)
    key = sample_key(tile.x, tile.y, sample, scene.params.samples)
    disc = disc_sample(tile.x, tile.y, sample, scene.params.seed)
    path = _start(wave, (tile.row, LOST_SUM, tile.column), key, expected, scale)
    _shade(scene, wave, _Vertex(hit, direction, vec3(1, 1, 1), path, key, disc, 0, True))


@device
def _start_on_floor(scene: PackedScene, wave: _Wave, tile: Tile, sample: int, active: Mask) -> None:
    """The floor loses the share of its light that a path brings short of what a bare one gets."""
    params, normal = scene.params, splat(scene.floors[0].normal)
    point, seen = floor_point(scene.floors[0], *sample_rays(scene, tile, sample))
    seen &= active
    if not any_of(seen):
        return
    zero, one, no = floats(0), floats(1), seen & False
    white = MaterialLanes(one, zero, one, zero, no, no)
    surface = where(seen, FIRST_PLANE, NOTHING)
    hit = SurfaceInteraction(surface, point, normal, vec3(1, 1, 1), white, (zero, zero))
    bare = unshadowed_light(scene, hit, -normal)
    lit = vec3(floats(bare.x > 0.0), floats(bare.y > 0.0), floats(bare.z > 0.0))

    (x, y), stride = floor_cell(scene, tile), params.floor_stride
    key = sample_key(x, y, sample // stride, (params.samples + stride - 1) // stride)
    target, scale = (tile.row, FLOOR_SHADE, tile.column), lit / maximum(bare, 1e-20)
    path = _start(wave, target, key, where(seen, lit, 0.0), where(seen, scale, 0.0))
    disc = disc_sample(x, y, sample // stride, params.seed)
    _shade(scene, wave, _Vertex(hit, -normal, vec3(1, 1, 1), path, key, disc, 0, False))


@device
def _start(wave: _Wave, target: Target, key: Ints, expected: Vec3, scale: Vec3) -> Ints:
    """Make room for 16 paths, and return their numbers."""
    first = wave.length[0]
    wave.length[0] = first + WIDTH
    place = 3 * (first // WIDTH)
    wave.targets[place], wave.targets[place + 1], wave.targets[place + 2] = target
    store(wave.keys, first, key)
    for row in range(0, _EXPECTED, _PATHS):
        store(wave.sums, row + first, 0.0)
    for row, lanes in enumerate((expected.x, expected.y, expected.z, scale.x, scale.y, scale.z)):
        store(wave.sums, _EXPECTED + row * _PATHS + first, lanes)
    return lane_numbers() + first


@routine
def _finish(scene: PackedScene, wave: _Wave, film: Array) -> None:
    """Follow all paths to their ends, and add them to the film in the order that they started."""
    batch, bounce = scratch(BATCH_SIZE, np.float32), 0
    while wave.rays.length[0]:
        bounce += 1
        _find_hits(scene, wave, batch)
        for first in range(0, wave.hits.length[0], BATCH):
            for at in range(0, fill_batch(wave.hits, first, batch), WIDTH):
                held, path = is_held(wave.hits, first + at), paths_at(wave.hits, first + at)
                store(batch, HIT + at, reinterpret(where(held, hits_at(batch, at), NOTHING)))
                hit = surface_interaction(scene, batch, at, floats(0))
                key, disc = gather(wave.keys, path & _PATHS - 1), (floats(0), floats(0))
                direction, weight = (
                    vectors_at(batch, DIRECTION + at),
                    weights_at(wave.hits, first + at),
                )
                vertex = _Vertex(hit, direction, weight, path, key, disc, bounce, True)
                _shade(scene, wave, vertex)
        wave.hits.length[0] = 0
    _trace_shadows(scene, wave)

    for first in range(0, wave.length[0], WIDTH):
        direct, indirect = _arrived(wave, first), _arrived(wave, _INDIRECT + first)
        scale, place = _colors_at(wave, _SCALE + first), 3 * (first // WIDTH)
        row, channel, column = wave.targets[place], wave.targets[place + 1], wave.targets[place + 2]
        lost = _colors_at(wave, _EXPECTED + first) - scale * (direct + indirect)
        add_color(film, (row, channel, column), lost)
        if scene.params.direct_apart and channel == LOST_SUM:
            direct_lost = load(wave.sums, _EXPECTED_DIRECT + first) - luminance(scale * direct)
            add_to(film, (row, DIRECT_LOST, column), direct_lost)
    wave.length[0] = 0


@device
def _arrived(wave: _Wave, at: int) -> Vec3:
    return _colors_at(wave, _GATHERED + at) - _colors_at(wave, _OCCLUDED + at)


@device
def _find_hits(scene: PackedScene, wave: _Wave, batch: Array) -> None:
    """Move the rays that hit something on to the queue of hits. The others gather the sky."""
    for first in range(0, wave.rays.length[0], BATCH):
        count = fill_batch(wave.rays, first, batch)
        closest_hit_scattered(scene.bvh, batch, count)
        for at in range(0, count, WIDTH):
            (origin, direction), held = rays_at(batch, at), is_held(wave.rays, first + at)
            weight, path = weights_at(wave.rays, first + at), paths_at(wave.rays, first + at)
            distance, surface = load(batch, T_MAX + at), hits_at(batch, at)
            ray = PathRay(origin, direction, distance, surface, floats(0), weight, path)
            push(wave.hits, ray, held & (surface != NOTHING))
            _gather_sky(scene, wave, ray, held & (surface == NOTHING))
    wave.rays.length[0] = 0


@routine
def _shade(scene: PackedScene, wave: _Wave, vertex: _Vertex) -> None:
    """Gather the lights at a vertex, and send its paths on."""
    hit, seed = vertex.hit, scene.params.seed
    # Flat is a look, and not a way to pass light on: it could give more than it takes.
    diffuse, specular, shininess, reflectance, metal, flat = hit.material
    flat &= vertex.path & _DIFFUSED == 0
    material = MaterialLanes(diffuse, specular, shininess, reflectance, metal, flat)
    hit = SurfaceInteraction(hit.surface, hit.point, hit.normal, hit.albedo, material, hit.probe)
    lobes = lobes_at(scene.params, hit, vertex.direction, vec3(1, 1, 1))
    dimension = FIRST_BOUNCE + vertex.bounce * _DIMENSIONS

    for number in range(len(scene.lights)):
        light, its_dimension = scene.lights[number], dimension + _LIGHTS + 2 * number
        towards, distance, radiance = illumination(light, hit.point)
        direct, lit = direct_light(hit, lobes, towards, radiance)
        if any_of(lit):
            disc = _disc(vertex, its_dimension, seed)
            towards, distance = sample_light(light, towards, distance, disc)
            threshold = _threshold(scene, vertex.key, its_dimension + 1)
            weight = vertex.throughput * direct
            ray = PathRay(
                hit.point, towards, distance, own_shape(hit), threshold, weight, vertex.path
            )
            _connect(scene, wave, ray, lit, number, vertex.planes)

    active = hit.surface != NOTHING
    direction = cosine_direction(hit.normal, _disc(vertex, dimension + _DIRECTION, seed))
    if vertex.bounce < scene.params.bounces:
        _scatter(scene, wave, vertex, lobes, direction, dimension)
        return
    weight = vertex.throughput * lobes.diffuse * scene.params.ambient
    if vertex.bounce >= LONG_PATH:
        _add(wave, _GATHERED, vertex.path, weight, active)
    else:
        threshold = _threshold(scene, vertex.key, dimension + _SKY)
        ray = PathRay(
            hit.point,
            direction,
            floats(1e30),
            leaving(hit.surface),
            threshold,
            weight,
            vertex.path | _DIFFUSED,
        )
        _connect(scene, wave, ray, active, -1, vertex.planes)


@device
def _disc(vertex: _Vertex, dimension: int, seed: int) -> Disc:
    return to_disc(sobol(vertex.key, dimension, seed)) if vertex.bounce else vertex.disc


@device
def _scatter(
    scene: PackedScene, wave: _Wave, vertex: _Vertex, lobes: Lobes, diffused: Vec3, dimension: int
) -> None:
    """Choose the mirror or the diffuse lobe by their weights, and play Russian roulette."""
    hit, mirrored, choice, luck = vertex.hit, largest(lobes.fresnel), floats(0), floats(0)
    if vertex.bounce or any_of(mirrored > 0.0):
        choice, luck = sobol(vertex.key, dimension + _ROULETTE, scene.params.seed)
    chance = mirrored / maximum(mirrored + largest(lobes.diffuse), 1e-30)
    mirrors = choice < chance
    weight = vertex.throughput * where(mirrors, lobes.fresnel, lobes.diffuse)
    weight *= 1.0 / where(mirrors, chance, 1.0 - chance)
    survival = minimum(largest(weight) * (1 / _SPARED if vertex.bounce else 1e9), 1.0)
    active = (hit.surface != NOTHING) & (luck < survival)

    direction = where(mirrors, normalize(lobes.mirrored), diffused)
    distance, surface = nearest_plane(scene, hit.point, direction, active & vertex.planes)
    path = where(mirrors, vertex.path | _MIRRORED, vertex.path & ~_MIRRORED | _DIFFUSED)
    key = reinterpret(ray_key(vertex.key, dimension, scene.params.seed))
    ray = PathRay(hit.point, direction, distance, surface, key, weight * (1.0 / survival), path)
    bounded = count_and_cull(scene, wave.counts, REFLECTION_RAYS, hit.point, direction, active)
    onward = bounded | (surface != NOTHING)
    push(wave.rays, ray, onward)
    _gather_sky(scene, wave, ray, active & ~onward)


@device
def _gather_sky(scene: PackedScene, wave: _Wave, ray: PathRay, missed: Mask) -> None:
    mirrored = sky_color(scene.surroundings[0], ray.direction)
    sky = where(ray.path & _MIRRORED != 0, mirrored, scene.params.ambient)
    _add(wave, _GATHERED, ray.path, ray.weight * sky, missed)


@device
def _threshold(scene: PackedScene, key: Ints, dimension: int) -> Floats:
    """A shadow ray is occluded once its transmittance falls to this."""
    return sobol(key, dimension, scene.params.seed)[0] if is_translucent(scene.bvh) else floats(0)


@device
def _connect(
    scene: PackedScene, wave: _Wave, ray: PathRay, active: Mask, light: int, planes: bool
) -> None:
    """Gather a light, or with -1 the sky, and queue the ray that may take it away again."""
    kind = SHADOW_RAYS if light >= 0 else OCCLUSION_RAYS
    bounded = count_and_cull(scene, wave.counts, kind, ray.origin, ray.direction, active)
    if planes:
        active &= ~planes_occlude(scene, light, ray.origin, ray.direction, ray.t_max)
    _add(wave, _GATHERED, ray.path, ray.weight, active)
    push(wave.shadows, ray, active & bounded)
    if wave.shadows.length[0] > CAPACITY - WIDTH:
        _trace_shadows(scene, wave)


@routine
def _trace_shadows(scene: PackedScene, wave: _Wave) -> None:
    batch, queue = scratch(BATCH_SIZE, np.float32), wave.shadows
    for first in range(0, queue.length[0], BATCH):
        count = fill_batch(queue, first, batch)
        any_hit(scene.bvh, batch, count)
        for at in range(0, count, WIDTH):
            path, weight = paths_at(queue, first + at), weights_at(queue, first + at)
            _add(wave, _OCCLUDED, path, weight, occluded_at(batch, at))
    queue.length[0] = 0


@device
def _add(wave: _Wave, row: int, path: Ints, color: Vec3, active: Mask) -> None:
    """Add to each active lane's path."""
    lanes, path = bits(active), (path & _PATHS - 1) + where(path >= _PATHS, _INDIRECT, 0)
    first = lane_of(path, 0)
    if bits(path == lane_numbers() + first) == ALL_LANES:  # as they are when they start
        for channel, values in enumerate((color.x, color.y, color.z)):
            at = row + channel * _PATHS + first
            store(wave.sums, at, load(wave.sums, at) + where(active, values, 0.0))
        return
    while lanes:
        lane, lanes = first_bit(lanes), lanes & lanes - 1
        at = row + lane_of(path, lane)
        for channel, values in enumerate((color.x, color.y, color.z)):
            wave.sums[np.uint32(at + channel * _PATHS)] += lane_of(values, lane)


@device
def _colors_at(wave: _Wave, at: int) -> Vec3:
    sums = wave.sums
    return vec3(load(sums, at), load(sums, at + _PATHS), load(sums, at + 2 * _PATHS))
