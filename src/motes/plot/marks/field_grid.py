"""Average a crowd's vectors over a grid, until there are few enough to read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.extent import Extent

# How many cells should hold points, in two dimensions and in three, where arrows hide each other.
_CELLS = {2: 170, 3: 200}
_FINEST = 24  # cells to a picture's height
# A cell with less than this share of the median cell's points has too noisy a mean to draw. Most
# cells may be slivers at the cloud's edge, so it also needs that share of the mean, or else enough.
_LEAST_MASS, _ENOUGH = 0.2, 20


class Means(NamedTuple):
    """For each cell: its points' middle, their mean vector, and the place of the nearest point."""

    middles: Array
    offsets: Array
    owners: Array


@dataclass(frozen=True, eq=False)
class FieldGrid:
    """Cubes of one `side` in world space, with a corner at `origin`."""

    origin: Array
    side: float

    @classmethod
    def fit(cls, cloud: Cloud, extent: Extent) -> "FieldGrid":
        """The finest grid in which the points fill no more cells than can be read."""
        sample, most = cloud.centers[extent.sample], min(_CELLS[len(cloud.axes)], len(cloud) / 4)
        grid = cls(extent.middle, extent.span / _FINEST)
        while grid._cells(sample).max() >= most:
            grid = cls(extent.middle, grid.side * 1.1)
        return grid

    def average(self, centers: Array, offsets: Array) -> Means:
        known = np.flatnonzero(np.isfinite(offsets).all(axis=1))
        if not len(known):
            return Means(centers[known], offsets[known], known)
        centers, cells = centers[known], self._cells(centers[known])
        counts = np.bincount(cells)
        middles, means = (
            np.column_stack([np.bincount(cells, each) for each in values.T]) / counts[:, None]
            for values in (centers, offsets[known])
        )
        distances = pd.Series(np.linalg.norm(centers - middles[cells], axis=1))
        owners = known[distances.groupby(cells).idxmin()]
        least = max(_LEAST_MASS * np.median(counts), min(_LEAST_MASS * counts.mean(), _ENOUGH))
        full = counts >= least
        return Means(middles[full], means[full], owners[full])

    def _cells(self, centers: Array) -> Array:
        """Each point's cell, numbered from 0 in the order of their places."""
        x, y, z = (np.floor((centers - self.origin) / self.side).clip(-1e6, 1e6).astype(np.int64)).T
        return np.asarray(pd.factorize((x << 42) + (y << 21) + z, sort=True)[0])
