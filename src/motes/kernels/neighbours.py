"""Distances from a few points to their nearest neighbours among many, by sweep and prune."""

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import WIDTH, Vec3, vec3
from motes.kernels.simd.memory import load
from motes.kernels.simd.reductions import bits, first_bit, lane_of
from motes.kernels.simd.vectors import dot, splat


def nearest_distances(probes: Array, points: Array, count: int) -> Array:
    """For each of `probes` (P, 3), the distances to its `count` nearest `points` (N, 3).

    The result is (P, count) float32, ascending, with inf where there are too few. Points at the
    probe's own place do not count, so that duplicates cannot make a cloud seem dense.
    """
    probes, points = np.array(probes, np.float32, order="C"), np.asarray(points, np.float32)
    axis = int(np.argmax([values.std() for values in probes.T]))
    columns = np.full((3, len(points) + -len(points) % WIDTH), np.inf, np.float32)
    columns[:, : len(points)] = points.take(points[:, axis].argsort(), axis=0).T
    squares = np.full((len(probes), count), np.inf, np.float32)
    _sweep(probes, columns, axis, columns[axis].searchsorted(probes[:, axis]), squares)
    return np.sqrt(squares)


@kernel
def _sweep(probes: Array, columns: Array, axis: int, places: Array, squares: Array) -> None:
    """From each probe's place in the order of an axis, go both ways until all are too far."""
    for row in range(len(probes)):
        probe, level, nearest = splat(probes[row]), probes[row, axis], squares[row]
        above = places[row] & -WIDTH
        below = above - WIDTH
        while below >= 0 or above < columns.shape[1]:
            if above < columns.shape[1]:
                _meet(probe, columns, above, nearest)
                gap = max(columns[axis, above + WIDTH - 1] - level, 0)
                above = above + WIDTH if gap * gap <= nearest[-1] else columns.shape[1]
            if below >= 0:
                _meet(probe, columns, below, nearest)
                gap = level - columns[axis, below]
                below = below - WIDTH if gap * gap <= nearest[-1] else -1


@device
def _meet(probe: Vec3, columns: Array, at: int, nearest: Array) -> None:
    offset = vec3(load(columns, (0, at)), load(columns, (1, at)), load(columns, (2, at))) - probe
    square = dot(offset, offset)
    closer = bits((square > 0.0) & (square < nearest[-1]))
    while closer:
        _insert(nearest, lane_of(square, first_bit(closer)))
        closer &= closer - 1


@device
def _insert(ascending: Array, value: float) -> None:
    """Put a value in its place. The largest falls off the end."""
    place = len(ascending) - 1
    if value < ascending[place]:
        while place > 0 and ascending[place - 1] > value:
            ascending[place] = ascending[place - 1]
            place -= 1
        ascending[place] = value
