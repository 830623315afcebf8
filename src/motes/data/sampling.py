"""A sample of positions that is the same in whatever order, and in whatever parts, they come."""

import numpy as np

from motes.checks import Array
from motes.scene.geometry import even_places

LARGEST_SAMPLE = 131_072
_FEWEST = 1024
# No lattice or scan line lies across this direction, so ranks along it have no ties.
SKEW = np.array([0.7548776662466927, 0.5698402909980532, 0.3247179572447461])


def canonical_places(positions: Array, count: int) -> Array:
    """The places of about `LARGEST_SAMPLE` of the `count` points, sorted along one direction.

    `positions` must hold at least those that `hashed_places` picks from all of them.
    """
    if count <= LARGEST_SAMPLE:
        places = np.arange(count)
    elif len(places := hashed_places(positions, count)) < _FEWEST:  # many rows at a few places
        places = even_places(min(count, len(positions)), LARGEST_SAMPLE)
    return np.asarray(places[np.argsort(positions.take(places, axis=0) @ SKEW)])


def hashed_places(positions: Array, count: int) -> Array:
    """One point at each position whose hash is low enough, in a cloud of `count` points."""
    from motes.kernels.survey import pick_low_hashes

    highest = np.array([min(2**64 * LARGEST_SAMPLE // count, 2**64 - 1)], np.uint64)
    # Only the pages that are written take memory.
    places, hashes = np.empty(len(positions), np.int64), np.empty(len(positions), np.uint64)
    low = pick_low_hashes(np.ascontiguousarray(positions), highest, places, hashes)
    return np.sort(places[np.unique(hashes[:low], return_index=True)[1]])
