"""Building the BVH: sort the shapes into full leaves by median splits.

Until it is packed, a leaf's memory holds 16 records of x, y, z and row number, so the build
needs no memory beyond the BVH's own. The order depends on the centres alone, so spheres of other
radii can be refitted to it.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import WIDTH, reinterpret
from motes.kernels.simd.memory import copy_record, element, scratch

RECORD = 4
FARTHEST = 1e15  # from the middle, so that squares stay finite in float32


@kernel
def write_records(
    centers: Array, order: Array, middle: Array, scale: float, records: Array, start: int, stop: int
) -> None:
    """Move centres (N, 3) from world space into BVH space, in float64.

    `order` is empty, or else the `rows` of an earlier build, so that they need no sorting.
    """
    for place in range(start, stop):
        row = max(order[place], ~order[place]) if len(order) else place
        for axis in range(3):
            coordinate = (centers[row, axis] - middle[axis]) * scale
            records[place * RECORD + axis] = min(max(coordinate, -FARTHEST), FARTHEST)
        records[place * RECORD + 3] = reinterpret(np.int32(row))


@kernel
def split(records: Array, start: int, stop: int) -> int:
    """Part more than 16 records across their widest axis, and return where the upper half begins.

    The cut leaves whole subtrees below it, so that every leaf but the very last is full.
    Returns `stop` if the records share one centre, when no cut can help.
    """
    axis = _widest_axis(records, start, stop)
    if axis < 0:
        return stop
    subtree = WIDTH
    while subtree * WIDTH < stop - start:
        subtree *= WIDTH
    children = (stop - start + subtree - 1) // subtree
    cut = start + children // 2 * subtree
    _select(records, axis, start, stop, cut)
    return cut


@kernel
def sort_into_leaves(records: Array, start: int, stop: int) -> None:
    stops = scratch(64, np.int64)
    stops[0], depth = stop, 0
    while depth >= 0:
        cut = split(records, start, stops[depth]) if stops[depth] - start > WIDTH else -1
        if 0 <= cut < stops[depth]:
            depth += 1
            stops[depth] = cut
        else:
            start = stops[depth]
            depth -= 1


@device
def _widest_axis(records: Array, start: int, stop: int) -> int:
    """The axis along which the records vary most, or -1 if all are at one place."""
    # A sample is enough, and it seldom holds a far outlier.
    count = min(stop - start, 64 + (stop - start >> 4), 1024)
    step, first = (stop - start) // count * RECORD, _position(records, start * RECORD)
    x = y = z = xx = yy = zz = np.float32(0)
    for number in range(count):
        other = _position(records, start * RECORD + number * step)
        dx, dy, dz = other[0] - first[0], other[1] - first[1], other[2] - first[2]
        x, y, z, xx, yy, zz = x + dx, y + dy, z + dz, xx + dx * dx, yy + dy * dy, zz + dz * dz
    best, widest = -1, np.float32(0)
    for axis, variance in enumerate((xx - x * x / count, yy - y * y / count, zz - z * z / count)):
        if variance > widest:
            best, widest = axis, variance
    if best >= 0:
        return best
    for at in range((start + 1) * RECORD, stop * RECORD, RECORD):
        for axis in range(3):
            if records[at + axis] != records[start * RECORD + axis]:
                return axis
    return -1


@device
def _position(records: Array, at: int) -> tuple[float, float, float]:
    return element(records, at), element(records, at + 1), element(records, at + 2)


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
