"""Packing sorted records into leaves, and fitting boxes round them."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.build import FARTHEST, RECORD
from motes.kernels.bvh.layout import NODE_SIZE, ROUNDING, Bvh
from motes.kernels.jit import GENERAL, device, kernel, routine
from motes.kernels.shapes.capsule import CAPSULE_LEAF_SIZE, CAPSULE_ROWS, leaf_pieces
from motes.kernels.shapes.general import has_capsules, is_translucent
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
from motes.kernels.simd.memory import by_row, element, gather, scratch, store
from motes.kernels.simd.reductions import greatest, least
from motes.kernels.simd.vectors import dot, largest, splat


class GeneralShapes(NamedTuple):
    spheres: int
    radii: Array  # the spheres', in world space, by row or one for all
    scale: float
    pieces: Array  # float32 (P, 7): the fields of a `CapsulePiece` after its centre
    owners: Array  # int32 (P,): each piece's capsule
    opacity: Array  # by row, the capsules after the spheres, or one for all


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


@kernel
def pack_shapes(bvh: Bvh, shapes: GeneralShapes, start: int, stop: int) -> None:
    """Turn a general BVH's records into lanes. They number the spheres, then the pieces."""
    items, places = scratch(WIDTH, np.int32), lane_numbers() * RECORD
    for leaf in range(start, stop):
        records, filled = (
            bvh.leaves[leaf * SPHERE_LEAF_SIZE :],
            lane_numbers() < bvh.slots - leaf * WIDTH,
        )
        store(items, 0, reinterpret(gather(records, places + 3)))
        x, y, z = gather(records, places), gather(records, places + 1), gather(records, places + 2)
        for number, lanes in enumerate((x, y, z, floats(np.nan))):
            store(records, number * WIDTH, where(filled, lanes, np.nan))
        store(bvh.rows, leaf * WIDTH, -1)
        for lane in range(min(WIDTH, bvh.slots - leaf * WIDTH)):
            _pack_slot(bvh, shapes, leaf, lane, items[lane])


@kernel
def fit_leaves(bvh: Bvh, start: int, stop: int) -> None:
    """Give these leaves of a general BVH their boxes."""
    for leaf in range(start, stop):
        center, radius = leaf_spheres(bvh.leaves, leaf)
        extent = vec3(radius, radius, radius)
        if has_capsules(bvh):
            piece = leaf_pieces(bvh, leaf)
            extent += abs(piece.axis) * piece.half_length
        extent += 8 * ROUNDING * (largest(abs(center) + extent) + 1.0)
        _set_box(bvh, leaf, center - extent, center + extent)


@device
def _pack_slot(bvh: Bvh, shapes: GeneralShapes, leaf: int, lane: int, item: int) -> None:
    piece, at = item - shapes.spheres, leaf * SPHERE_LEAF_SIZE + 3 * WIDTH + lane
    if piece < 0:
        row, bvh.leaves[at] = item, min(by_row(shapes.radii, item) * shapes.scale, FARTHEST)
    else:
        row, bvh.leaves[at] = shapes.spheres + shapes.owners[piece], shapes.pieces[piece, 0]
        for field in range(CAPSULE_ROWS):
            place = leaf * CAPSULE_LEAF_SIZE + field * WIDTH + lane
            bvh.extras.capsules[place] = shapes.pieces[piece, 1 + field]
    bvh.rows[leaf * WIDTH + lane] = row
    if is_translucent(bvh):
        bvh.extras.opacity[leaf * WIDTH + lane] = by_row(shapes.opacity, row)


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
        offset = center - middle
        if GENERAL and has_capsules(bvh):
            piece = leaf_pieces(bvh, leaf)
            outwards = where(dot(offset, piece.axis) < 0.0, -piece.half_length, piece.half_length)
            offset += piece.axis * outwards
        farthest = maximum(sqrt(dot(offset, offset)) + radius, farthest)
    return float(greatest(farthest))
