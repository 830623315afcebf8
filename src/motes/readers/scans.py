"""What the formats of scanned points have in common."""

from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.limits import MAX_MAGNITUDE
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule
from motes.readers.rgb import SPLAT_CHANNELS

_SPLAT_SCALES = ("scale_0", "scale_1", "scale_2")
# In standard deviations. A sphere of this radius covers as much as its Gaussian does in all.
_SPLAT_RADIUS = 2**0.5
_SAMPLE, _FEWEST, _SECTORS = 4096, 120, 12


def scan(table: pd.DataFrame, up: str | None = None, **facts: Any) -> Dataset:
    """`facts` are further fields of the `Dataset`."""
    named = all(name in table for name in XYZ)
    if SPLAT_CHANNELS[0] in table:
        up = up or "-y"  # Splats are fitted in the frame of COLMAP's cameras, whose y points down.
        facts["thins_out"] = named and _has_backdrop(_sample(table))
        if scales := tuple(name for name in _SPLAT_SCALES if name in table):
            facts["radius_rule"] = RadiusRule("splat", scales, _SPLAT_RADIUS)
    elif up in (None, "z") and named and _is_sweep(_sample(table)):
        up, facts["thins_out"] = "z", True
    return Dataset(table, kind="scan", coordinates=XYZ if named else None, up=up, **facts)


def _sample(table: pd.DataFrame) -> Array:
    """Some of the points that were measured, or none if the coordinates are not numbers."""
    rows = table.iloc[:: len(table) // _SAMPLE + 1][list(XYZ)]
    if any(dtype.kind not in "iuf" for dtype in rows.dtypes):
        return np.empty((0, 3))
    with np.errstate(invalid="ignore"):
        points = rows.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(points[(abs(points) < MAX_MAGNITUDE).all(axis=1) & points.any(axis=1)])


def _has_backdrop(points: Array) -> bool:
    """A scene's sky and surroundings are fitted too, by a few splats that lie far off."""
    if len(points) < _FEWEST:
        return False
    usual, far = np.percentile(np.linalg.norm(points - np.median(points, axis=0), axis=1), [50, 99])
    return bool(far > 4 * usual)


def _is_sweep(points: Array) -> bool:
    """A spinning LiDAR at the origin sees all round, near and far, and nothing along its axis."""
    if len(points) < _FEWEST:
        return False
    x, y, z = points.T
    reach = np.hypot(x, y)
    sectors = np.histogram(np.arctan2(y, x), _SECTORS, (-np.pi, np.pi))[0]
    near, usual, far = np.percentile(reach, [5, 50, 95])
    is_open_above = np.mean(abs(z) > 1.2 * reach) < 0.005
    # Land that is sampled evenly round the origin has its far points at 1.4 times the usual.
    return bool(is_open_above and sectors.all() and far > max(2.5 * near, 1.7 * usual))
