"""Rows at the very same place, as ratings and counts have. Only one of them can be seen."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.sampling import LARGEST_SAMPLE, SKEW
from motes.data.values import factorize
from motes.errors import notice
from motes.plot.scales.coloring import Coloring

_WORTH_A_WORD = 0.01
# The rows that are not shown at a place lie this far inside the one that is.
_INSIDE = 0.97
_GOLDEN = (5**0.5 - 1) / 2

# From a cloud and its colours, factors on the radii. The largest sphere at a place hides the rest.
Turns = Callable[[Cloud, Array], Array]


def fit_turns(cloud: Cloud, coloring: Coloring, facet: Any = None) -> Turns | None:
    """How rows take turns, if many hide others of another colour. It says if many do."""
    if not (coloring.scale and _shares_places(cloud) and _hides_colors(cloud, coloring, facet)):
        return None
    rule = "are hidden by others at the very same place. Each place shows one of its rows"
    if not cloud.in_memory:
        notice(f"Many rows {rule}, picked evenly.")
        return _by_lot
    hidden = len(cloud) - len(_places(cloud, facet=facet)[1])
    notice(
        f"{hidden:,} of {len(cloud):,} rows {rule}, picked evenly. "
        "With opacity below 1 they all count."
    )
    return _in_rotation


def _shares_places(cloud: Cloud) -> bool:
    """The canonical sample goes by place, so it falls short by the share of rows that repeat one.

    A sample of rows would seldom hold both of a pair.
    """
    keys = cloud.positions.take(cloud.canonical_sample, axis=0) @ SKEW
    distinct = 1 + np.count_nonzero(np.diff(keys))
    return bool(distinct <= (1 - _WORTH_A_WORD) * min(cloud.count, LARGEST_SAMPLE))


def _hides_colors(cloud: Cloud, coloring: Coloring, facet: Any) -> bool:
    """Whether rows differ in colour at any of the canonical sample's places."""
    keys = pd.Series(cloud.positions @ SKEW, copy=False)
    sample = cloud.take(np.flatnonzero(keys.isin(keys.take(cloud.canonical_sample))))
    order, starts = _places(sample, facet=facet)
    colors = coloring.paint(sample)[order]
    firsts = np.repeat(colors[starts], np.diff(starts, append=len(order)), axis=0)
    return not np.array_equal(colors, firsts)


def _by_lot(cloud: Cloud, colors: Array) -> Array:
    """Each row draws a lot by its number in the whole, and so needs no other partition."""
    rows = cloud.row_numbers()
    lots = pd.util.hash_array(np.arange(len(cloud)) if rows is None else rows.astype(np.int64))
    # The root keeps the winner clear of the next in float32, even among thousands.
    return np.asarray(1 - (1 - _INSIDE) * np.sqrt(lots / 2.0**64))


def _in_rotation(cloud: Cloud, colors: Array) -> Array:
    """Each colour is seen at its share of the places."""
    order, starts = _places(cloud, colors @ SKEW)
    counts = np.diff(starts, append=len(order))
    turns = (np.arange(len(starts)) + 0.5) * _GOLDEN % 1
    factors = np.full(len(cloud), _INSIDE)
    factors[order[starts + (turns * counts).astype(np.intp)]] = 1
    return factors


def _places(cloud: Cloud, ties: Array | None = None, facet: Any = None) -> tuple[Array, Array]:
    """An order that brings the rows at each place of a facet together, and where each starts."""
    panels = (
        np.zeros(len(cloud), np.int8)
        if facet is None
        else factorize(cloud.column("facet", facet))[0]
    )
    order = np.lexsort([*([] if ties is None else [ties]), cloud.positions @ SKEW, panels])
    moves = np.diff(cloud.positions[order], axis=0).any(axis=1) | (np.diff(panels[order]) != 0)
    return order, np.flatnonzero(np.append(True, moves))
