"""Make a table a scan, with the way up and the sizes that its sensor or its splats imply."""

import math
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.limits import MAX_MAGNITUDE
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule
from motes.readers.rgb import SPLAT_CHANNELS
from motes.readers.scans import sensors

CAMERA_UP = "-y"
"""Up in a camera's own frame. It holds only as far as the camera was held level."""

_SPLAT_SCALES = ("scale_0", "scale_1", "scale_2")
# In standard deviations. A sphere of this radius covers as much as its Gaussian does in all.
_SPLAT_RADIUS = 2**0.5
_SAMPLE, _CHUNK = 4096, 2**15
_GOLDEN_RATIO = np.uint64(0x9E37_79B9_7F4A_7C15)


def scan(
    table: pd.DataFrame, up: str | None = None, *, often_from_camera: bool = False, **facts: Any
) -> Dataset:
    """A table as a scan. If the format states no `up`, the sensor that took the points may.

    `facts` are further fields of the `Dataset`.
    """
    named = all(name in table for name in XYZ)
    measured = named and len(table) > 0 and all(table[name].dtype.kind in "iuf" for name in XYZ)
    if SPLAT_CHANNELS[0] in table:
        up = up or CAMERA_UP  # Splats are fitted in the frame of COLMAP's cameras.
        facts["thins_out"] = measured and sensors.has_backdrop(_sample(table))
        if scales := tuple(name for name in _SPLAT_SCALES if name in table):
            facts["radius_rule"] = RadiusRule("splat", scales, _SPLAT_RADIUS)
    elif measured and (up is None or (up == "z" and (table["x"] < 0).any())):
        points = _sample(table)
        if sensors.is_sweep(points):
            up, facts["thins_out"] = "z", True
        elif up is None and sensors.is_depth_image(points, often_from_camera):
            up = CAMERA_UP
    return Dataset(table, kind="scan", coordinates=XYZ if named else None, up=up, **facts)


def _sample(table: pd.DataFrame) -> Array:
    """Some of the points that were measured: the same ones in whatever order the rows are."""
    columns = [table[name].to_numpy() for name in XYZ]
    highest = np.uint64(min(2**64 * _SAMPLE // len(table), 2**64 - 1))
    parts = []
    with np.errstate(all="ignore"):
        for start in range(0, len(table), _CHUNK):
            x, y, z = (np.asarray(c[start : start + _CHUNK], np.float64) for c in columns)
            # Fibonacci hashing, of a number that differs from one point to the next.
            picked = (x + math.e * y + math.pi * z).view(np.uint64) * _GOLDEN_RATIO <= highest
            parts.append(np.column_stack([x[picked], y[picked], z[picked]]))
    points = np.concatenate(parts)
    return np.asarray(points[(abs(points) < MAX_MAGNITUDE).all(axis=1) & points.any(axis=1)])
