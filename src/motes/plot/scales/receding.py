"""How far points must shrink for others to be seen through them."""

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.extent import Extent
from motes.plot.scales.coloring import Coloring
from motes.plot.scales.ramp import Ramp

# Optical depths that points are thinned to. A veil hardly hides anything. Zeros are data, and the
# eye reads their share of the picture, so they stay as deep as still lets the middle show.
_VEIL, _ZEROS = 0.5, 3.0
_CELLS = 24


def veil_shrink(cloud: Cloud, radii: Array, share: float = 1.0) -> float:
    """The factor on the radii that thins a `share` of the points until they are a veil."""
    depth = share * np.median(_depths(cloud, radii))
    return float(np.sqrt(_VEIL / max(depth, _VEIL)))


def blank_shrink(cloud: Cloud, coloring: Coloring, radii: Array) -> float:
    """The factor on the radii of missing values and a gene's zeros. A flat figure has no inside."""
    receding = coloring.receding(cloud) if len(cloud.axes) == 3 else None
    if receding is None or receding.all():
        return 1.0
    share = float(receding[cloud.sample(16_384)].mean())
    if isinstance(coloring.scale, Ramp) and coloring.scale.zeros_recede:
        depth = share * _depths(cloud, radii).min()
        return max(float(np.sqrt(_ZEROS / max(depth, _ZEROS))), 0.25)
    # Where they far outnumber the others, even a thin veil of them would be most of the picture.
    shrink = min(veil_shrink(cloud, radii, share), 1.6 * (1 - share) ** 0.5)
    return float(np.clip(shrink, 0.25, 0.6))


def _depths(cloud: Cloud, radii: Array) -> Array:
    """The optical depth of the cloud's thick parts, along each axis or, if flat, from above."""
    extent = Extent.of(cloud)
    cells = np.floor((cloud.centers[extent.sample] - extent.middle) / extent.span * _CELLS)
    sharing = []
    for axis in range(3) if len(cloud.axes) == 3 else [2]:
        key = np.delete(cells, axis, axis=1) @ (1, 1024)
        _, cell, counts = np.unique(key, return_inverse=True, return_counts=True)
        sharing.append(np.quantile(counts[cell] - 1, 0.75))  # a point does not hide itself
    cross_section = np.pi * (np.median(radii[extent.sample]) / extent.span * _CELLS) ** 2
    return np.asarray(np.multiply(sharing, cross_section * cloud.count / len(cells)))
