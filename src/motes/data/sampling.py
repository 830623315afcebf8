"""A sample of positions that is the same in whatever order, and in whatever parts, they come."""

import numpy as np

from motes.checks import Array
from motes.data.values import chunks
from motes.scene.geometry import even_places

LARGEST_SAMPLE = 131_072
_FEWEST = 1024
# No lattice or scan line lies across this direction, so ranks along it have no ties.
SKEW = np.array([0.7548776662466927, 0.5698402909980532, 0.3247179572447461])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def canonical_places(positions: Array, count: int) -> Array:
    """The places of about `LARGEST_SAMPLE` of the `count` points, sorted along one direction.

    `positions` must hold at least those that `hashed_places` picks from all of them.
    """
    if count <= LARGEST_SAMPLE:
        places = np.arange(count)
    elif len(places := hashed_places(positions, count)) < _FEWEST:  # many rows at a few places
        places = even_places(min(count, len(positions)), LARGEST_SAMPLE)
    return np.asarray(places[np.argsort(positions[places] @ SKEW)])


def hashed_places(positions: Array, count: int) -> Array:
    """One point at each position whose hash is low enough, in a cloud of `count` points."""
    highest = np.uint64(min(2**64 * LARGEST_SAMPLE // count, 2**64 - 1))
    low = [
        part.start + np.flatnonzero(_hashes(positions[part]) <= highest)
        for part in chunks(len(positions))
    ]
    places = np.concatenate(low)
    return np.sort(places[np.unique(_hashes(positions[places]), return_index=True)[1]])


def _hashes(positions: Array) -> Array:
    hashes = np.zeros(len(positions), np.uint64)
    for bits in positions.astype(np.float64).view(np.uint64).T:
        hashes = (hashes ^ bits ^ (bits >> np.uint64(31))) * _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes * _MIXER
