"""Longitudes, whose numbers jump by 360 degrees somewhere round the globe."""

import numpy as np

from motes.checks import Array
from motes.readers import Dataset
from motes.readers.axes import is_longitude

TURN = 360.0
_SECTOR = 10.0
# Points this many sectors apart across the jump are one patch, if a far wider gap lies elsewhere.
_WIDEST_STRADDLE, _EMPTIER = 6, 2


def holds_longitudes(dataset: Dataset, name: str) -> bool:
    is_first = name in (dataset.coordinates or ())[:1]
    return is_longitude(name) or (is_first and dataset.in_degrees)


def sectors(degrees: Array) -> Array:
    """The strip of the globe that each longitude lies in. `find_seam` needs one point of each."""
    return np.floor(degrees / _SECTOR)


def find_seam(degrees: Array) -> float | None:
    """Where to cut the globe open, if these lie on both sides of the jump in their own numbers."""
    known = degrees[np.isfinite(degrees)]
    if len(known) == 0 or not 180 < np.ptp(known) <= TURN or abs(known).max() > TURN:
        return None
    filled = np.unique(sectors(known))
    gaps, across_jump = np.diff(filled), filled[0] + TURN / _SECTOR - filled[-1]
    if across_jump > _WIDEST_STRADDLE or gaps.max() <= _EMPTIER * max(across_jump, 4):
        return None
    return float(filled[gaps.argmax()] + gaps.max() / 2 + 0.5) * _SECTOR


def joined(degrees: Array, seam: float) -> Array:
    """Longitudes with no jump but at the `seam`. Those below it gain a whole turn."""
    return np.where(degrees < seam, degrees + TURN, degrees)


def as_written(degrees: Array, seam: float) -> Array:
    """Undo `joined`. A seam west of 90 degrees is that of data from -180 to 180."""
    return np.where(degrees > (180 if seam < 90 else TURN - 1e-9), degrees - TURN, degrees)
