"""Packing sorted records into leaves, and fitting boxes round them."""

import math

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
    vec3,
    where,
)
from motes.kernels.simd.memory import by_row, element, gather, load, scratch, store
from motes.kernels.simd.reductions import greatest, least
from motes.kernels.simd.vectors import dot, largest, splat

# A piece of a shape is a row of float32: its centre, the radius of a ball and the half sides of a
# box about that, and then its kind's fields. A radius of NaN is a piece that cannot be seen.
PIECE_RADIUS, PIECE_EXTENT, PIECE_FIELDS = 3, 4, 7
_HEADS_SIZE = PIECE_FIELDS * WIDTH


@kernel
def pack_spheres(bvh: Bvh, radii: Array, scale: float, opaque: bool, start: int, stop: int) -> None:
    """Turn these leaves' records into lanes, and give their parents their boxes.

    `radii` are in world space, by row, or one for all.
    """
    if opaque:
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


@kernel
def pack_pieces(
    bvh: Bvh, pieces: Array, owners: Array, fields: Array, start: int, stop: int
) -> None:
    """Fill these leaves with the `pieces` that their records number, and box them.

    `owners` gives each piece's shape, and `fields` is (leaves, fields, 16).
    """
    items, heads = scratch(WIDTH, np.int32), scratch(_HEADS_SIZE, np.float32)
    for leaf in range(start, stop):
        records = bvh.leaves[leaf * SPHERE_LEAF_SIZE :]
        store(items, 0, reinterpret(gather(records, lane_numbers() * RECORD + 3)))
        for lane in range(WIDTH):
            filled = leaf * WIDTH + lane < bvh.slots
            item = items[lane] if filled else 0
            seen = filled and element(pieces, (item, PIECE_RADIUS)) >= 0
            blank = np.float32(0 if seen else np.nan)
            bvh.rows[leaf * WIDTH + lane] = element(owners, item) if filled else -1
            for row in range(PIECE_FIELDS):
                heads[np.uint32(row * WIDTH + lane)] = element(pieces, (item, row)) + blank
            for row in range(fields.shape[1]):
                place = np.uint64(leaf), np.uint64(row), np.uint64(lane)
                fields[place] = element(pieces, (item, PIECE_FIELDS + row)) + blank
        for row in range(RECORD):
            store(records, row * WIDTH, load(heads, row * WIDTH))
        center, extent = _vector_at(heads, 0), _vector_at(heads, PIECE_EXTENT)
        extent += 8 * ROUNDING * (largest(abs(center) + extent) + 1.0)
        _set_box(bvh, leaf, center - extent, center + extent)


@device
def _vector_at(rows: Array, row: int) -> Vec3:
    at = row * WIDTH
    return vec3(load(rows, at), load(rows, at + WIDTH), load(rows, at + 2 * WIDTH))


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
    """The radius that the bound needs, about its centre, to hold these leaves' spheres."""
    middle, farthest = splat(bvh.bound), floats(0)
    for leaf in range(start, stop):
        center, radius = leaf_spheres(bvh.leaves, leaf)
        offset = center - middle
        farthest = maximum(sqrt(dot(offset, offset)) + radius, farthest)
    return float(greatest(farthest))


@kernel
def farthest_reach(centers: Array, radii: Array, point: Array, start: int, stop: int) -> float:
    """How far these balls reach from a point. `radii` are by row, or one for all."""
    farthest = 0.0
    for row in range(start, stop):
        square = 0.0
        for axis in range(3):
            square += (element(centers, (row, axis)) - point[axis]) ** 2
        farthest = max(farthest, math.sqrt(square) + by_row(radii, row))
    return farthest
