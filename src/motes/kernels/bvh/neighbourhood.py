"""The points round each of 16 probes, found in a BVH of points. All is in BVH space."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import MAX_DEPTH, MISSED, NODE_SIZE, Bvh, sorting_keys
from motes.kernels.jit import device, routine
from motes.kernels.shapes.sphere import leaf_spheres
from motes.kernels.simd.lanes import WIDTH, Floats, Vec3, floats, maximum, minimum, vec3, where
from motes.kernels.simd.memory import element, load, scratch, store, store_packed
from motes.kernels.simd.reductions import (
    ALL_LANES,
    any_of,
    bits,
    count_bits,
    greatest,
    least,
    mask_of,
)
from motes.kernels.simd.vectors import dot

# A probe reaches this many times as far as its eighth neighbour: to about 32 points of a surface.
NEIGHBOURS, REACH = 8, 2.0
# These bound the work, for a far stray would reach the whole cloud. No probe reaches more than
# this many times as far as another of the 16, and the search ends with this many points.
_UNEVEN, _MOST_POINTS = 12.0, 2048
_ROW = _MOST_POINTS + WIDTH
ROOM = 3 * _ROW
_NEAREST_SIZE = NEIGHBOURS * WIDTH
FAR = 1e32  # the square of the distance to a neighbour that there is not


class Neighbourhood(NamedTuple):
    """`size` points, which include all within each probe's reach."""

    points: Array  # float32: a row of x, one of y and one of z
    size: int
    reach_squared: Floats


@device
def neighbour(found: Neighbourhood, number: int) -> Vec3:
    x, y = element(found.points, number), element(found.points, _ROW + number)
    return vec3(x, y, element(found.points, 2 * _ROW + number))


@routine
def search(bvh: Bvh, probes: Vec3, room: Array) -> Neighbourhood:
    """Walk the tree nearest child first, as the reach shrinks. `room` holds `ROOM` floats.

    Probes that are NaN are idle. A point at a probe's own place is no neighbour of it.
    """
    nearest, pending = scratch(_NEAREST_SIZE, np.float32), scratch(MAX_DEPTH, np.int64)
    for rank in range(NEIGHBOURS):
        store(nearest, rank * WIDTH, floats(FAR))
    low = vec3(_lowest(probes.x), _lowest(probes.y), _lowest(probes.z))
    high = -vec3(_lowest(-probes.x), _lowest(-probes.y), _lowest(-probes.z))
    reach, count, node, depth = _reach(probes, nearest), 0, 0, 0
    if bvh.first_leaf == 0:
        count = _meet(bvh, 0, probes, low, high, FAR, nearest, room, 0)
        return Neighbourhood(room, count, _reach(probes, nearest))
    pending[0], middle = ALL_LANES, (low + high) * 0.5
    while depth >= 0 and count < _MOST_POINTS:
        farthest, (lows, highs) = greatest(reach), _boxes(bvh, node)
        met = mask_of(pending[depth]) & (_gap_squared(lows, highs, low, high) < farthest)
        key = least(sorting_keys(_gap_squared(lows, highs, middle, middle), met))
        if key == MISSED:
            node, depth = (node - 1) // WIDTH, depth - 1
            continue
        lane = key & WIDTH - 1
        pending[depth] = bits(met) & ~(1 << lane)
        lows, highs = _box(bvh, node, lane)
        if not any_of(_gap_squared(lows, highs, probes, probes) < reach):
            continue
        child = node * WIDTH + 1 + lane
        if child < bvh.first_leaf:
            node, depth = child, depth + 1
            pending[depth] = ALL_LANES
        else:
            leaf = child - bvh.first_leaf
            count = _meet(bvh, leaf, probes, low, high, farthest, nearest, room, count)
            reach = _reach(probes, nearest)
    return Neighbourhood(room, count, reach)


@device
def _meet(
    bvh: Bvh,
    leaf: int,
    probes: Vec3,
    low: Vec3,
    high: Vec3,
    farthest: float,
    nearest: Array,
    room: Array,
    count: int,
) -> int:
    """Add a leaf's points that are near the probes' box, and return how many there are now."""
    points, radii = leaf_spheres(bvh.leaves, leaf)
    near = (radii >= 0.0) & (_gap_squared(low, high, points, points) < farthest)
    store_packed(room, count, points.x, near)
    store_packed(room, _ROW + count, points.y, near)
    store_packed(room, 2 * _ROW + count, points.z, near)
    found = Neighbourhood(room, count + count_bits(bits(near)), floats(0))
    for number in range(count, found.size):
        offset = neighbour(found, number) - probes
        square = dot(offset, offset)
        square = where(square > 0.0, square, FAR)
        if any_of(square < load(nearest, _NEAREST_SIZE - WIDTH)):
            for rank in range(NEIGHBOURS):  # an insertion, with no branch
                held = load(nearest, rank * WIDTH)
                store(nearest, rank * WIDTH, minimum(square, held))
                square = maximum(square, held)
    return found.size


@device
def _reach(probes: Vec3, nearest: Array) -> Floats:
    own = load(nearest, _NEAREST_SIZE - WIDTH) * REACH**2
    return where(probes.x == probes.x, minimum(own, least(own) * _UNEVEN**2), 0.0)


@device
def _lowest(lanes: Floats) -> float:
    return least(minimum(lanes, np.inf))  # type: ignore[no-any-return]


@device
def _gap_squared(low: Vec3, high: Vec3, other_low: Vec3, other_high: Vec3) -> Floats:
    """Between two boxes."""
    gap = maximum(maximum(low - other_high, other_low - high), 0.0)
    return dot(gap, gap)


@device
def _boxes(bvh: Bvh, node: int) -> tuple[Vec3, Vec3]:
    """The low and high corners of a node's children."""
    rows, y, z = bvh.nodes[node * NODE_SIZE :], 2 * WIDTH, 4 * WIDTH
    low = vec3(load(rows, 0), load(rows, y), load(rows, z))
    return low, vec3(load(rows, WIDTH), load(rows, y + WIDTH), load(rows, z + WIDTH))


@device
def _box(bvh: Bvh, node: int, lane: int) -> tuple[Vec3, Vec3]:
    """Those of one child, in every lane."""
    rows, y, z = bvh.nodes[node * NODE_SIZE + lane :], 2 * WIDTH, 4 * WIDTH
    return vec3(rows[0], rows[y], rows[z]), vec3(rows[WIDTH], rows[y + WIDTH], rows[z + WIDTH])
