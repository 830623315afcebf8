"""The rows that a scanner writes and that measure nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array

_LOW_NOISE, _HIGH_NOISE = 7, 18
_NOISE_ROOM = 0.05  # as a share of the range of the other points' heights
# A mesh has a few vertices at the origin by right, one for each face that meets there.
_FEWEST_MISSES, _LEAST_SHARE = 16, 0.005


class Unusable(NamedTuple):
    """Rows of a scan that are no measurements, with the reason."""

    mask: Array
    """True for each row that is unusable."""
    reason: str
    """Completes "Left out 12 points ..."."""
    column: str | None
    """The column that marks them."""


def find_unusable(
    table: pd.DataFrame, coordinates: Sequence[str] | None, has_las_classes: bool
) -> Iterator[Unusable]:
    """Find each kind of unusable row, none twice. A table of only such rows keeps them."""
    taken = np.zeros(len(table), bool)
    for mask, reason, column in _candidates(table, coordinates, has_las_classes):
        if (new := mask & ~taken).any() and not (mask | taken).all():
            taken |= new
            yield Unusable(new, reason, column)


def _candidates(
    table: pd.DataFrame, coordinates: Sequence[str] | None, has_las_classes: bool
) -> Iterator[Unusable]:
    if "withheld" in table:
        yield Unusable(_among(table["withheld"], 1), "that the file flags as withheld", "withheld")
    if has_las_classes and "classification" in table and "z" in table:
        noise = _among(table["classification"], _LOW_NOISE, _HIGH_NOISE)
        if noise.any() and table["z"].dtype.kind in "iuf":
            # Noise among the other points moves neither the frame nor the colours, and stays.
            heights = table["z"].astype(float)
            low, high = heights[~noise].min(), heights[~noise].max()
            room = _NOISE_ROOM * (high - low)
            inside = heights.between(low - room, high + room).to_numpy()
            reason = "classified as noise, above or below all the others"
            yield Unusable(noise & ~inside, reason, "classification")
    if coordinates and all(name in table for name in coordinates):
        misses = np.logical_and.reduce([_among(table[name], 0) for name in coordinates])
        if np.count_nonzero(misses) >= max(_FEWEST_MISSES, _LEAST_SHARE * len(table)):
            yield Unusable(misses, "at 0, 0, 0, where a scanner puts beams with no return", None)


def _among(column: pd.Series, *values: int) -> Array:
    return np.logical_or.reduce([(column == v).to_numpy(bool, na_value=False) for v in values])  # type: ignore[no-any-return]
