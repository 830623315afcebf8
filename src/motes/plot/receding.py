"""How small points must be for others to be seen through them."""

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.coloring import Coloring
from motes.plot.extent import Extent

# The optical depth that the points are thinned to, where they are deeper.
_VEIL = 0.5
_CELLS = 24


def veil_shrink(cloud: Cloud, radii: Array, share: float = 1.0) -> float:
    """The factor on the radii that thins a `share` of the points until they are a veil.

    It measures how many points deep the cloud is, seen along each axis or, if flat, from above.
    """
    extent = Extent.of(cloud)
    cells = np.floor((cloud.centers[extent.sample] - extent.middle) / extent.span * _CELLS)
    sharing = []
    for axis in range(3) if len(cloud.axes) == 3 else [2]:
        key = np.delete(cells, axis, axis=1) @ (1, 1024)
        _, cell, counts = np.unique(key, return_inverse=True, return_counts=True)
        sharing.append(np.quantile(counts[cell], 0.75))
    per_cell = share * np.median(sharing) * cloud.count / len(cells)
    depth = per_cell * np.pi * (np.median(radii[extent.sample]) / extent.span * _CELLS) ** 2
    return float(np.sqrt(_VEIL / max(depth, _VEIL)))


def blank_shrink(cloud: Cloud, coloring: Coloring, radii: Array) -> float:
    """The factor for points whose colour says nothing: missing values, and a gene's zeros."""
    if (receding := coloring.receding(cloud)) is None:
        return 1.0
    share = float(receding[cloud.sample(16_384)].mean())
    if receding.all():
        return 1.0
    # Where they far outnumber the others, even a thin veil of them would be most of the picture.
    return float(
        np.clip(min(veil_shrink(cloud, radii, share), 1.6 * (1 - share) ** 0.5), 0.25, 0.6)
    )
