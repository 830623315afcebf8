"""The kernels behind `SphereTree`: callers' rays in data units, through the BVH and back."""

import math
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.any_hit import any_hit, occluded_at
from motes.kernels.bvh.batch import (
    BATCH,
    BATCH_SIZE,
    DIRECTION,
    HIT,
    ORIGIN,
    T_MAX,
    as_set,
    vectors_at,
)
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.bvh.layout import Accelerator, meets_bound
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import WIDTH, Mask, ints, reinterpret, where
from motes.kernels.simd.memory import element, load, scratch, store
from motes.limits import MAX_MAGNITUDE, MIN_DIRECTION

# Neighbouring pixels' rays share a walk best in sets of this many.
_PACKET = 2 * WIDTH


class Rays(NamedTuple):
    origins: Array  # flat: x, y, z, x, y, z...
    directions: Array
    t_max: Array  # one for all, or one each
    middle: Array  # of BVH space
    scale: float


@kernel
def closest_hits(bvh: Accelerator, rays: Rays, distances: Array, rows: Array) -> bool:
    """Returns False, and stops, at a ray that is not finite or has no direction."""
    batch, skipped = scratch(BATCH_SIZE, np.float32), scratch(BATCH, np.float64)
    for first in range(0, len(rows), BATCH):
        count = min(BATCH, len(rows) - first)
        if not _localize(bvh, rays, first, count, batch, skipped):
            return False
        for start in range(0, BATCH, _PACKET):
            waiting = 0
            for at in range(start, start + _PACKET, WIDTH):
                waiting |= as_set(_may_hit(bvh, batch, at), at)
            closest_hit(bvh, batch, waiting, 0)
        size = 1 / rays.scale
        for ray in range(count):
            slot = reinterpret(element(batch, HIT + ray))
            distance = (element(batch, T_MAX + ray) + element(skipped, ray)) * size
            distances[np.uint64(first + ray)] = distance if slot >= 0 else np.inf
            rows[np.uint64(first + ray)] = element(bvh.rows, max(slot, 0)) | slot >> 31
    return True


@kernel
def any_hits(bvh: Accelerator, rays: Rays, occluded: Array) -> bool:
    """Returns False, and stops, at a ray that is not finite or has no direction."""
    batch, skipped = scratch(BATCH_SIZE, np.float32), scratch(BATCH, np.float64)
    for first in range(0, len(occluded), BATCH):
        count = min(BATCH, len(occluded) - first)
        if not _localize(bvh, rays, first, count, batch, skipped):
            return False
        for at in range(0, BATCH, WIDTH):
            store(batch, T_MAX + at, where(_may_hit(bvh, batch, at), load(batch, T_MAX + at), 0.0))
        any_hit(bvh, batch, BATCH)
        found = 0
        for at in range(0, BATCH, WIDTH):
            found |= as_set(occluded_at(batch, at), at)
        for ray in range(count):
            occluded[np.uint64(first + ray)] = found >> ray & 1
    return True


@device
def _localize(
    bvh: Accelerator, rays: Rays, first: int, count: int, batch: Array, skipped: Array
) -> bool:
    """Fill a batch in BVH space, in a float64 loop that LLVM can vectorise.

    A ray that starts far off is first moved up to the bound, and the distance that it `skipped`
    is kept.
    """
    for at in range(0, BATCH, WIDTH):
        store(batch, T_MAX + at, 0.0)
        store(batch, HIT + at, reinterpret(ints(-1)))
    bx, by, bz, radius = bvh.bound[0], bvh.bound[1], bvh.bound[2], float(bvh.bound[3])
    mx, my, mz, scale = rays.middle[0], rays.middle[1], rays.middle[2], rays.scale
    t_max, faults = scratch(BATCH, np.float64), 0
    for ray in range(count):
        t_max[np.uint64(ray)] = element(rays.t_max, first + ray if len(rays.t_max) > 1 else 0)
    for ray in range(count):
        x, y, z = _triple(rays.origins, first + ray)
        dx, dy, dz = _triple(rays.directions, first + ray)
        length = math.sqrt(dx * dx + dy * dy + dz * dz)
        finite = abs(x) + abs(y) + abs(z) + length <= 5 * MAX_MAGNITUDE
        faults += not (finite & (length >= MIN_DIRECTION))
        dx, dy, dz = dx * (1 / length), dy * (1 / length), dz * (1 / length)
        x, y, z = (x - mx) * scale, (y - my) * scale, (z - mz) * scale
        along = (bx - x) * dx + (by - y) * dy + (bz - z) * dz
        skip = along - 2 * radius if along > 16 * radius else 0.0
        skipped[np.uint64(ray)] = skip
        batch[np.uint64(T_MAX + ray)] = min(element(t_max, ray) * scale - skip, 1e30)
        _put(batch, ORIGIN + ray, x + skip * dx, y + skip * dy, z + skip * dz)
        _put(batch, DIRECTION + ray, dx, dy, dz)
    return faults == 0


@device
def _triple(flat: Array, row: int) -> tuple[float, float, float]:
    x, y, z = element(flat, 3 * row), element(flat, 3 * row + 1), element(flat, 3 * row + 2)
    return np.float64(x), np.float64(y), np.float64(z)


@device
def _may_hit(bvh: Accelerator, batch: Array, at: int) -> Mask:
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    return (load(batch, T_MAX + at) > 0.0) & meets_bound(bvh, origin, direction)


@device
def _put(batch: Array, at: int, x: float, y: float, z: float) -> None:
    batch[np.uint64(at)], batch[np.uint64(at + BATCH)], batch[np.uint64(at + 2 * BATCH)] = x, y, z
