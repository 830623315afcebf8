"""What the formats of scanned points have in common."""

from typing import Any

import numpy as np
import pandas as pd

from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule
from motes.readers.rgb import SPLAT_CHANNELS

_SPLAT_SCALES = ("scale_0", "scale_1", "scale_2")
# In standard deviations. A sphere of this radius covers as much as its Gaussian does in all.
_SPLAT_RADIUS = 2**0.5
_SAMPLE, _SECTORS = 4096, 12


def scan(table: pd.DataFrame, up: str | None = None, **facts: Any) -> Dataset:
    """`facts` are further fields of the `Dataset`."""
    named = all(name in table for name in XYZ)
    if SPLAT_CHANNELS[0] in table:
        up = up or "-y"  # Splats are fitted in the frame of COLMAP's cameras, whose y points down.
        if scales := tuple(name for name in _SPLAT_SCALES if name in table):
            facts["radius_rule"] = RadiusRule("splat", scales, _SPLAT_RADIUS)
    if up is None and named and _is_sweep(table):
        up = "z"
    return Dataset(table, kind="scan", coordinates=XYZ if named else None, up=up, **facts)


def _is_sweep(table: pd.DataFrame) -> bool:
    """A spinning LiDAR at the origin sees all round, near and far, and nothing along its axis."""
    sample = table.iloc[:: len(table) // _SAMPLE + 1][list(XYZ)]
    if any(dtype.kind not in "iuf" for dtype in sample.dtypes):
        return False
    with np.errstate(all="ignore"):
        points = sample.to_numpy(np.float64, na_value=np.nan)
        x, y, z = points[np.isfinite(points).all(axis=1) & points.any(axis=1)].T
        if len(x) < 10 * _SECTORS:
            return False
        reach = np.hypot(x, y)
        sectors = np.histogram(np.arctan2(y, x), _SECTORS, (-np.pi, np.pi))[0]
        near, far = np.percentile(reach, [5, 95])
        return bool(np.mean(abs(z) > 1.2 * reach) < 0.005 and sectors.all() and far > 2.5 * near)
