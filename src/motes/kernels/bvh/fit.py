"""Packing sorted records into leaves, and fitting boxes round them."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.build import FARTHEST, RECORD
from motes.kernels.bvh.layout import NODE_SIZE, ROUNDING, Bvh
from motes.kernels.jit import device, kernel, routine
from motes.kernels.shapes.sphere import SPHERE_LEAF_SIZE, leaf_spheres
from motes.kernels.simd.lanes import (
    WIDTH,
    Vec3,
    floats,
    lane_numbers,
    maximum,
    minimum,
    reinterpret,
    sqrt,
    where,
)
from motes.kernels.simd.memory import by_row, element, gather, scratch, store
from motes.kernels.simd.reductions import greatest, least
from motes.kernels.simd.vectors import dot, largest, splat


@kernel
def pack_spheres(bvh: Bvh, radii: Array, scale: float, start: int, stop: int) -> None:
    """Turn these leaves' records into lanes, and give their parents their boxes.

    `radii` are in world space, by row, or one for all.
    """
    _hide_duplicates(bvh.leaves, radii, start * WIDTH, min(stop * WIDTH, bvh.slots))
    radius = scratch(WIDTH, np.float32)
    places = lane_numbers() * RECORD
    for leaf in range(start, stop):
        records = bvh.leaves[leaf * SPHERE_LEAF_SIZE :]
        rows = reinterpret(gather(records, places + 3))
        rows = where(lane_numbers() < bvh.slots - leaf * WIDTH, rows, -1)
        store(bvh.rows, leaf * WIDTH, rows)
        for lane in range(WIDTH):
            row = bvh.rows[leaf * WIDTH + lane]
            radius[lane] = min(by_row(radii, row) * scale, FARTHEST) if row >= 0 else np.nan
        x, y, z = gather(records, places), gather(records, places + 1), gather(records, places + 2)
        for number, lanes in enumerate((x, y, z, gather(radius, lane_numbers()))):
            store(records, number * WIDTH, where(rows >= 0, lanes, np.nan))
        if bvh.first_leaf:
            center, extent = leaf_spheres(bvh.leaves, leaf)
            extent += 4 * ROUNDING * (largest(abs(center)) + extent + 1.0)
            _set_box(bvh, leaf, center - extent, center + extent)


@routine
def _hide_duplicates(records: Array, radii: Array, start: int, stop: int) -> None:
    """Where whole leaves share one centre, keep only the first row of each run with one radius.

    No split can part them, and a ray would have to test them all.
    """
    kept = -1
    for leaf in range(start * RECORD, (stop - WIDTH + 1) * RECORD, WIDTH * RECORD):
        if not _same_center(records, leaf, leaf + (WIDTH - 1) * RECORD):
            continue
        for at in range(leaf, leaf + WIDTH * RECORD, RECORD):
            row, kept_row = reinterpret(records[at + 3]), reinterpret(records[max(kept, 0) + 3])
            alike = kept >= 0 and by_row(radii, row) == by_row(radii, kept_row)
            if not (alike and _same_center(records, at, kept)):
                kept = at
            elif kept_row < row:
                records[at + 3] = reinterpret(np.int32(~row))
            else:
                records[kept + 3], kept = reinterpret(np.int32(~kept_row)), at


@device
def _same_center(records: Array, a: int, b: int) -> bool:
    x, y, z = element(records, a), element(records, a + 1), element(records, a + 2)
    return bool(
        (x == element(records, b)) & (y == element(records, b + 1)) & (z == element(records, b + 2))
    )


@device
def _set_box(bvh: Bvh, leaf: int, low: Vec3, high: Vec3) -> None:
    """Give a leaf the box round its shapes' boxes, which are NaN for an empty slot."""
    child = bvh.first_leaf + leaf - 1
    at = (child >> 4) * NODE_SIZE + (child & 15)
    for axis, (lows, highs) in enumerate(((low.x, high.x), (low.y, high.y), (low.z, high.z))):
        bvh.nodes[at + 2 * axis * WIDTH] = least(minimum(lows, np.inf))
        bvh.nodes[at + (2 * axis + 1) * WIDTH] = greatest(maximum(highs, -np.inf))


@kernel
def bounding_radius(bvh: Bvh, start: int, stop: int) -> float:
    """The radius that the bound needs, about its centre, to hold these leaves."""
    middle, farthest = splat(bvh.bound), floats(0)
    for leaf in range(start, stop):
        center, radius = leaf_spheres(bvh.leaves, leaf)
        farthest = maximum(sqrt(dot(center - middle, center - middle)) + radius, farthest)
    return float(greatest(farthest))
