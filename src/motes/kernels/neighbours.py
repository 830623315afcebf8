"""Distances from a few points to their nearest neighbours among many, by brute force."""

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import WIDTH, vec3
from motes.kernels.simd.memory import load
from motes.kernels.simd.reductions import bits, first_bit, lane_of
from motes.kernels.simd.vectors import dot, splat

_STRIDE = 32 * WIDTH


def nearest_distances(probes: Array, points: Array, count: int) -> Array:
    """For each of `probes` (P, 3), the distances to its `count` nearest `points` (N, 3).

    The result is (P, count) float32, ascending, with inf where there are too few. Points at the
    probe's own place do not count, so that duplicates cannot make a cloud seem dense.
    """
    columns = np.full((3, len(points) + -len(points) % WIDTH), np.inf, np.float32)
    columns[:, : len(points)] = points.T
    squares = np.full((len(probes), count), np.inf, np.float32)
    _scan(np.array(probes, np.float32, order="C"), columns, squares)
    return np.sqrt(squares)


@kernel
def _scan(probes: Array, columns: Array, squares: Array) -> None:
    for row in range(len(probes)):
        probe, nearest = splat(probes[row]), squares[row]
        # Sorted points would come ever nearer. A sweep in long strides soon finds a near bound.
        for first in range(0, _STRIDE, WIDTH):
            for at in range(first, columns.shape[1], _STRIDE):
                x, y, z = load(columns, (0, at)), load(columns, (1, at)), load(columns, (2, at))
                square = dot(vec3(x, y, z) - probe, vec3(x, y, z) - probe)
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
