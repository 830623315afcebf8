"""Rows at the very same place, as ratings and counts have. Only one of them can be seen."""

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.sampling import SKEW
from motes.errors import notice
from motes.plot.coloring import Coloring

_SAMPLE = 16_384
_WORTH_A_WORD = 0.01
# The rows that are not shown at a place lie this far inside the one that is.
_INSIDE = 0.97
_GOLDEN = (5**0.5 - 1) / 2


def is_overplotted(cloud: Cloud, coloring: Coloring) -> bool:
    """Whether many rows hide others of another colour, and can take turns. It says if many do."""
    if not coloring.scale:
        return False
    sample = cloud.take(cloud.sample(_SAMPLE))
    order, starts = _places(sample)
    if len(starts) > (1 - _WORTH_A_WORD) * len(sample):
        return False
    colors = coloring.paint(sample)[order]
    if np.array_equal(
        colors, np.repeat(colors[starts], np.diff(starts, append=len(order)), axis=0)
    ):
        return False
    if not cloud.in_memory:
        notice("Many rows are hidden by others at the very same place. Each place shows its first.")
        return False
    hidden = len(cloud) - len(_places(cloud)[1])
    notice(
        f"{hidden:,} of {len(cloud):,} rows are hidden by others at the very same place. Each "
        "place shows one of its rows, picked evenly. With opacity below 1 they all count."
    )
    return True


def fair_factors(cloud: Cloud, colors: Array) -> Array:
    """Factors on the radii, so that each colour is seen at its share of the places."""
    order, starts = _places(cloud, colors @ SKEW)
    counts = np.diff(starts, append=len(order))
    turns = (np.arange(len(starts)) + 0.5) * _GOLDEN % 1
    factors = np.full(len(cloud), _INSIDE)
    factors[order[starts + (turns * counts).astype(np.intp)]] = 1
    return factors


def _places(cloud: Cloud, ties: Array | None = None) -> tuple[Array, Array]:
    """An order in which rows at one place are neighbours, and where each place starts in it."""
    keys = cloud.positions @ SKEW
    order = np.argsort(keys) if ties is None else np.lexsort([ties, keys])
    moves = np.diff(cloud.positions[order], axis=0).any(axis=1)
    return order, np.flatnonzero(np.append(True, moves))
