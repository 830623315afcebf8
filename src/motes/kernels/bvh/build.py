"""Building the tree: sort the spheres into full leaves by median splits, then fit the boxes.

Until it is packed, a leaf's memory holds 16 records of x, y, z and row number, so the build
needs no memory beyond the tree's own.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import LEAF_SIZE, NODE_SIZE, ROUNDING, Tree, leaf_spheres
from motes.kernels.jit import device, kernel, routine
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Vec3,
    lane_numbers,
    maximum,
    reinterpret,
    sqrt,
    where,
)
from motes.kernels.simd.memory import copy_record, gather, scratch, store
from motes.kernels.simd.reductions import greatest, least
from motes.kernels.simd.vectors import dot, largest, splat

RECORD = 4
_FARTHEST = 1e15  # from the middle, so that squares stay finite in float32


@kernel
def write_records(
    centers: Array, middle: Array, scale: float, records: Array, start: int, stop: int
) -> None:
    """Move centres (N, 3) from data units into the tree's space, in float64."""
    for row in range(start, stop):
        for axis in range(3):
            coordinate = (centers[row, axis] - middle[axis]) * scale
            records[row * RECORD + axis] = min(max(coordinate, -_FARTHEST), _FARTHEST)
        records[row * RECORD + 3] = reinterpret(np.int32(row))


@kernel
def split(records: Array, radii: Array, start: int, stop: int) -> int:
    """Part more than 16 records across their widest axis, and return where the upper half begins.

    The cut leaves whole subtrees below it, so that every leaf but the very last is full.
    Returns `stop` if the records share one centre, when no cut can help.
    """
    axis = _widest_axis(records, start, stop)
    if axis < 0:
        _drop_duplicates(records, radii, start, stop)
        return stop
    subtree = WIDTH
    while subtree * WIDTH < stop - start:
        subtree *= WIDTH
    children = (stop - start + subtree - 1) // subtree
    cut = start + children // 2 * subtree
    _select(records, axis, start, stop, cut)
    return cut


@kernel
def sort_into_leaves(records: Array, radii: Array, start: int, stop: int) -> None:
    stops = scratch(64, np.int64)
    stops[0], depth = stop, 0
    while depth >= 0:
        cut = split(records, radii, start, stops[depth]) if stops[depth] - start > WIDTH else -1
        if 0 <= cut < stops[depth]:
            depth += 1
            stops[depth] = cut
        else:
            start = stops[depth]
            depth -= 1


@device
def _widest_axis(records: Array, start: int, stop: int) -> int:
    """The axis along which most records spread, or -1 if all are at one place."""
    # A sample is enough, and it passes over a far outlier that would stretch the true box.
    step = (stop - start) // WIDTH
    sample = lane_numbers() * (min(step, 2**24) * RECORD)
    best, widest = -1, np.float32(0)
    for axis in range(3):
        values = gather(records[start * RECORD + axis :], sample)
        spread = greatest(values) - least(values)
        if spread > widest:
            best, widest = axis, spread
    if best >= 0:
        return best
    for at in range((start + 1) * RECORD, stop * RECORD, RECORD):
        for axis in range(3):
            if records[at + axis] != records[start * RECORD + axis]:
                return axis
    return -1


@routine
def _drop_duplicates(records: Array, radii: Array, start: int, stop: int) -> None:
    """Among concentric spheres, keep only the first of each run with one radius."""
    kept = start * RECORD + 3
    for at in range(kept + RECORD, stop * RECORD, RECORD):
        row, kept_row = reinterpret(records[at]), reinterpret(records[kept])
        if radii[row] != radii[kept_row]:
            kept = at
        else:
            records[kept] = records[at if row < kept_row else kept]
            records[at] = reinterpret(np.int32(-1))


@device
def _select(records: Array, axis: int, start: int, stop: int, cut: int) -> None:
    """Quickselect: afterwards no record before `cut` lies above one from `cut` on."""
    seed = stop
    while start < cut < stop:
        # Pivots come from scattered places, so that no order in the input is a slow one.
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        third = (stop - start) // 3
        first = start + (seed * third >> 31)
        a = records[np.uint32(first) * RECORD + axis]
        b = records[np.uint32(first + third) * RECORD + axis]
        c = records[np.uint32(stop - 1 - (first - start)) * RECORD + axis]
        pivot = max(min(a, b), min(max(a, b), c))
        boundary = _partition(records, axis, start, stop, pivot, False)
        if boundary == start:  # nothing is below the pivot: peel off what equals it
            boundary = _partition(records, axis, start, stop, pivot, True)
            if boundary >= cut:
                return
        if boundary <= cut:
            start = boundary
        else:
            stop = boundary


@device
def _partition(
    records: Array, axis: int, start: int, stop: int, pivot: float, or_equal: bool
) -> int:
    """Lomuto's partition, swapping always so that there is no branch to mispredict."""
    held = scratch(RECORD, np.float32)
    boundary = start * RECORD
    for at in range(start * RECORD, stop * RECORD, RECORD):
        key = records[np.uint64(at + axis)]
        copy_record(held, 0, records, at)
        copy_record(records, at, records, boundary)
        copy_record(records, boundary, held, 0)
        boundary += RECORD * (key <= pivot if or_equal else key < pivot)
    return boundary // RECORD


@kernel
def pack_leaves(tree: Tree, radii: Array, scale: float, start: int, stop: int) -> None:
    """Turn these leaves' records into lanes, and give their parents their boxes."""
    radius = scratch(WIDTH, np.float32)
    places = lane_numbers() * RECORD
    for leaf in range(start, stop):
        records = tree.leaves[leaf * LEAF_SIZE :]
        rows = reinterpret(gather(records, places + 3))
        rows = where(lane_numbers() < tree.spheres - leaf * WIDTH, rows, -1)
        store(tree.rows, leaf * WIDTH, rows)
        for lane in range(WIDTH):
            row = tree.rows[leaf * WIDTH + lane]
            radius[lane] = min(radii[row] * scale, _FARTHEST) if row >= 0 else np.nan
        x, y, z = gather(records, places), gather(records, places + 1), gather(records, places + 2)
        for number, lanes in enumerate((x, y, z, gather(radius, lane_numbers()))):
            store(records, number * WIDTH, where(rows >= 0, lanes, np.nan))
        if tree.first_leaf:
            _fit_leaf(tree, leaf)


@device
def _fit_leaf(tree: Tree, leaf: int) -> None:
    center, radius = leaf_spheres(tree, leaf)
    reach = radius + 4 * ROUNDING * (largest(abs(center)) + radius + 1.0)
    low, high = center - reach, center + reach
    child = tree.first_leaf + leaf - 1
    at = (child >> 4) * NODE_SIZE + (child & 15)
    for axis, (lows, highs) in enumerate(((low.x, high.x), (low.y, high.y), (low.z, high.z))):
        tree.nodes[at + 2 * axis * WIDTH] = least(where(radius >= 0.0, lows, np.inf))
        tree.nodes[at + (2 * axis + 1) * WIDTH] = greatest(maximum(highs, -np.inf))


@kernel
def farthest_reach(tree: Tree, start: int, stop: int) -> float:
    """The radius that the bound needs, about its centre, to hold these leaves."""
    middle: Vec3 = splat(tree.bound)
    reach: Floats = middle.x * 0.0
    for leaf in range(start, stop):
        center, radius = leaf_spheres(tree, leaf)
        reach = maximum(sqrt(dot(center - middle, center - middle)) + radius, reach)
    return float(greatest(reach))
