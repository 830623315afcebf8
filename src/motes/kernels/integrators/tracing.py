"""Rays against the whole of a packed scene: its planes, and its BVH."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, T_MAX, as_set, put_rays, vectors_at
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.bvh.forest import is_translucent
from motes.kernels.bvh.layout import meets_bound
from motes.kernels.bvh.peeling import layer_at
from motes.kernels.camera import camera_guide, camera_rays, through_lens
from motes.kernels.film.sums import (
    COVERAGE,
    GUIDE,
    LIGHT_SUM,
    MARGIN,
    UNTESTED_DIRECT,
    UNTESTED_SUM,
    Pass,
    Tile,
    add_color,
    add_to,
    put_first_hits,
    to_trace,
)
from motes.kernels.integrators.blending import (
    BLENDED_GUIDE,
    CORRECTION,
    COVERED,
    DIRECT_PART,
    FRONT,
    LUCK,
    blend_layers,
)
from motes.kernels.integrators.interaction import SurfaceInteraction
from motes.kernels.integrators.replay import is_known, keeps_hits, log_hits, logged_hits
from motes.kernels.jit import GENERAL, device
from motes.kernels.packed_scene import CAMERA_RAYS, CULLED, FIRST_PLANE, NOTHING, PackedScene
from motes.kernels.sampler import LAYER_CHOICE, sample_key, sobol
from motes.kernels.shapes.plane import intersect_plane
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    ints,
    where,
)
from motes.kernels.simd.memory import TILE, load, store
from motes.kernels.simd.reductions import ALL_LANES, bits, count_bits
from motes.kernels.simd.vectors import splat

SAMPLES_PER_BATCH = BATCH // WIDTH


@device
def count_and_cull(
    scene: PackedScene, counts: Array, kind: int, origin: Vec3, direction: Vec3, active: Mask
) -> Mask:
    """Count rays of a kind, and return those that can hit a shape at all."""
    bounded = active & meets_bound(scene.bvh, origin, direction)
    counts[kind] += count_bits(bits(active))
    counts[CULLED] += count_bits(bits(active & ~bounded))
    return bounded


@device
def spawn_rays(
    scene: PackedScene,
    counts: Array,
    kind: int,
    batch: Array,
    at: int,
    rays: tuple[Vec3, Vec3],
    active: Mask,
) -> int:
    """Put 16 rays in a batch, each with the nearest plane as its hit so far.

    Returns the set of those that `closest_hit` must search for.
    """
    origin, direction = rays
    distance, surface = nearest_plane(scene, origin, direction, active)
    put_rays(batch, at, origin, direction, distance, surface)
    return int(as_set(count_and_cull(scene, counts, kind, origin, direction, active), at))


@device
def nearest_plane(
    scene: PackedScene, origin: Vec3, direction: Vec3, active: Mask
) -> tuple[Floats, Ints]:
    distance, surface = floats(np.inf), ints(NOTHING)
    for number in range(len(scene.planes)):
        found = intersect_plane(scene.planes[number], origin, direction)
        nearer = active & (found < distance)
        distance = where(nearer, found, distance)
        surface = where(nearer, FIRST_PLANE - number, surface)
    return distance, surface


@device
def floor_samples(scene: PackedScene, work: Pass) -> range:
    """The samples of a pass that look at the floor."""
    stride = scene.params.floor_stride
    return range(work.start + stride - 1 & -stride, work.stop, stride)


@device
def floor_cell(scene: PackedScene, tile: Tile) -> tuple[Ints, Ints]:
    """What stands for a pixel's place to the sampler, so that neighbours complete each other."""
    return tile.x >> scene.params.floor_shift, tile.y >> scene.params.floor_shift


@device
def sample_rays(scene: PackedScene, tile: Tile, sample: int) -> tuple[Vec3, Vec3]:
    rays = camera_rays(scene.camera[0], tile.x, tile.y, sample)
    if GENERAL and len(scene.lens):
        return through_lens(scene.camera[0], rays, splat(scene.lens[sample]))
    return rays


@device
def skip_if_vacant(scene: PackedScene, work: Pass, counts: Array, tile: Tile) -> bool:
    """If a tile's rays can hit nothing, count them and return true."""
    if not (len(scene.vacant) and scene.vacant[tile.row // TILE, (tile.column - MARGIN) // TILE]):
        return False
    if work.start == 0:  # as in a coarser pass, which knows of no vacancy
        origin, direction = sample_rays(scene, tile, 0)
        count_and_cull(scene, counts, CAMERA_RAYS, origin, direction, to_trace(work, tile, 0))
    rays = count_bits(bits(to_trace(work, tile, 1))) * (work.stop - max(work.start, 1))
    counts[CAMERA_RAYS] += rays
    counts[CULLED] += rays
    return True


@device
def trace_camera_rays(
    scene: PackedScene, work: Pass, counts: Array, batch: Array, tile: Tile, first: int
) -> int:
    """Find the closest hits of a tile's next few samples, which share one walk of the BVH.

    Sample `first` fills the batch's first 16 rays, and so on. Returns the sample to go on from.
    """
    stop, waiting = min(first + SAMPLES_PER_BATCH, work.stop), 0
    for sample in range(first, stop):
        rays, active = sample_rays(scene, tile, sample), to_trace(work, tile, sample)
        at = (sample - first) * WIDTH
        if is_known(scene.log, sample) and keeps_hits(scene.log):
            put_rays(batch, at, *rays, *logged_hits(scene.log, tile, sample))
        else:
            waiting |= spawn_rays(scene, counts, CAMERA_RAYS, batch, at, rays, active)
    if GENERAL and is_translucent(scene.bvh):
        for sample in range(first, stop):
            key = sample_key(tile.x, tile.y, sample, scene.params.samples)
            luck = sobol(key, LAYER_CHOICE, scene.params.seed)[0]
            store(batch, LUCK + (sample - first) * WIDTH, luck)
        blend_layers(scene, batch, (stop - first) * WIDTH, waiting)
    elif GENERAL and len(scene.lens):  # together, the samples would make too wide a packet
        for at in range(0, BATCH, WIDTH):
            closest_hit(scene.bvh, batch, waiting & ALL_LANES << at, 0)
    elif waiting:
        closest_hit(scene.bvh, batch, waiting, 0)
    if keeps_hits(scene.log):
        for sample in range(max(first, scene.log.known), stop):
            log_hits(scene.log, tile, sample, batch, (sample - first) * WIDTH)
    return stop


@device
def record_camera_hits(
    scene: PackedScene,
    film: Array,
    tile: Tile,
    sample: int,
    batch: Array,
    at: int,
    hit: SurfaceInteraction,
    t_min: Floats,
) -> Floats:
    """Add to the film all that it needs of 16 camera rays but their hits' light.

    Returns how much of each ray is covered, which that light must be multiplied by.
    """
    distance, surface = load(batch, T_MAX + at), hit.surface
    covered, guide = floats(surface != NOTHING), hit.normal
    if scene.params.denoised:
        guide = camera_guide(scene.camera[0], hit.point, hit.normal)
    if GENERAL and is_translucent(scene.bvh):
        distance, _, surface = layer_at(batch, FRONT + at)
        covered, guide = load(batch, COVERED + at), vectors_at(batch, BLENDED_GUIDE + at)
        # Apart, it leaves the denoiser the very light that the shadows were taken from.
        channel = UNTESTED_SUM if film.shape[1] > UNTESTED_SUM else LIGHT_SUM
        add_color(film, (tile.row, channel, tile.column), vectors_at(batch, CORRECTION + at))
        if channel == UNTESTED_SUM and scene.params.direct_apart:
            direct = load(batch, CORRECTION + DIRECT_PART + at)
            add_to(film, (tile.row, UNTESTED_DIRECT, tile.column), direct)
    if sample == 0:
        put_first_hits(film, tile, t_min + distance, surface)
    add_to(film, (tile.row, COVERAGE, tile.column), covered)
    if scene.params.denoised:
        add_color(film, (tile.row, GUIDE, tile.column), where(covered > 0.0, guide, 0.0))
    return covered


@device
def planes_occlude(
    scene: PackedScene, light: int, origin: Vec3, direction: Vec3, t_max: Floats
) -> Mask:
    """Test the planes that may stand before a light, or with -1, all of them."""
    occluded = t_max < 0.0
    for number in range(len(scene.planes)):
        if light < 0 or scene.may_occlude[light, number]:
            occluded |= intersect_plane(scene.planes[number], origin, direction) < t_max
    return occluded
