"""Rays against the whole of a packed scene: its planes, and its BVH."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, as_set, put_rays
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.bvh.layout import meets_bound
from motes.kernels.camera import camera_rays
from motes.kernels.film import Pass, Tile, to_trace
from motes.kernels.jit import device
from motes.kernels.packed_scene import CAMERA_RAYS, CULLED, FIRST_PLANE, NOTHING, PackedScene
from motes.kernels.shapes.plane import intersect_plane
from motes.kernels.simd.lanes import WIDTH, Floats, Mask, Vec3, floats, ints, where
from motes.kernels.simd.reductions import bits, count_bits

SAMPLES_PER_BATCH = BATCH // WIDTH


@device
def count_and_cull(
    scene: PackedScene, counts: Array, kind: int, origin: Vec3, direction: Vec3, active: Mask
) -> Mask:
    """Count rays of a kind, and return those that can hit a sphere at all."""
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
    distance, surface = floats(np.inf), ints(NOTHING)
    for number in range(len(scene.planes)):
        found = intersect_plane(scene.planes[number], origin, direction)
        nearer = active & (found < distance)
        distance = where(nearer, found, distance)
        surface = where(nearer, FIRST_PLANE - number, surface)
    put_rays(batch, at, origin, direction, distance, surface)
    return int(as_set(count_and_cull(scene, counts, kind, origin, direction, active), at))


@device
def trace_camera_rays(
    scene: PackedScene, work: Pass, counts: Array, batch: Array, tile: Tile, first: int
) -> int:
    """Find the closest hits of a tile's next few samples, which share one walk of the BVH.

    Sample `first` fills the batch's first 16 rays, and so on. Returns the sample to go on from.
    """
    stop, waiting = min(first + SAMPLES_PER_BATCH, work.stop), 0
    for sample in range(first, stop):
        rays, at = camera_rays(scene.camera[0], tile.x, tile.y, sample), (sample - first) * WIDTH
        active = to_trace(work, tile, sample)
        waiting |= spawn_rays(scene, counts, CAMERA_RAYS, batch, at, rays, active)
    if waiting:
        closest_hit(scene.bvh, batch, waiting)
    return stop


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
