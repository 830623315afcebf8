"""Passes over all of a cloud's positions, (N, 3), that pick a few of them."""

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel
from motes.kernels.simd.memory import element

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def pick_low_hashes(positions: Array, highest: Array, places: Array, hashes: Array) -> int:
    """List the positions whose hash is no more than `highest[0]`, and count them."""
    count = 0
    for place in range(len(positions)):
        mixed = np.uint64(0)
        for coordinate in _position(positions, place):
            bits = np.float64(coordinate).view(np.uint64)
            mixed = (mixed ^ bits ^ bits >> np.uint64(31)) * _MIXER
            mixed ^= mixed >> np.uint64(29)
        if mixed * _MIXER <= highest[0]:
            places[count], hashes[count] = place, mixed * _MIXER
            count += 1
    return count


@kernel
def pick_higher(
    positions: Array, directions: Array, heights: Array, places: Array, bounds: Array
) -> int:
    """List the positions that stand higher than `heights` in any direction, and count them.

    `bounds`, (2, 3), grow to hold them all.
    """
    count = 0
    for place in range(len(positions)):
        (x, y, z), higher = _position(positions, place), False
        for side in range(len(directions)):
            across, along, up = _position(directions, side)
            higher |= x * across + y * along + z * up > element(heights, side)
        if higher:
            places[count] = place
            count += 1
        for axis, value in enumerate((x, y, z)):
            bounds[0, axis], bounds[1, axis] = (
                min(bounds[0, axis], value),
                max(bounds[1, axis], value),
            )
    return count


@device
def _position(rows: Array, place: int) -> tuple[float, float, float]:
    x, y, z = element(rows, (place, 0)), element(rows, (place, 1)), element(rows, (place, 2))
    return np.float64(x), np.float64(y), np.float64(z)
