"""A partition's outermost rows, kept so that framing seldom has to read it again."""

from itertools import product
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.transform import Transform
from motes.readers import Dataset
from motes.scene.geometry import even_sample

# Eight times the share of a cloud that usually stands higher than the sample that frames it.
_SHARE, _SAMPLE = 1 / 2048, 65_536


class Rim(NamedTuple):
    """A partition's outermost `rows`: all that pass `heights` in any of the `directions`.

    All is in encoded positions. `bounds` (2, 3) hold the whole partition.
    """

    rows: Dataset
    directions: Array
    heights: Array
    bounds: Array
    encoding: Transform

    @classmethod
    def of(cls, cloud: Cloud, directions: Array) -> "Rim":
        from motes.kernels.survey import pick_higher

        positions, sides = np.ascontiguousarray(cloud.positions), np.ascontiguousarray(directions)
        sampled = sides @ even_sample(positions, _SAMPLE).astype(np.float64).T
        heights = np.quantile(sampled, 1 - _SHARE, axis=1, method="lower")
        places, bounds = np.empty(len(cloud), np.int64), np.outer((1, -1), np.full(3, np.inf))
        count = pick_higher(positions, sides, heights, places, bounds)
        rows = cloud.rows_at(np.union1d(places[:count], [0]))  # so that there is a row
        return cls(rows, directions, heights, bounds, cloud.transform)

    def holds_all_beyond(self, directions: Array, heights: Array, transform: Transform) -> bool:
        """Whether no other row stands higher than `heights`, which are in world space."""
        is_labelled = any(scale.kind == "categories" for scale in transform.scales)
        if is_labelled or not transform.encodes_like(self.encoding):
            return False  # a partition encodes its rows for itself
        corners = transform.to_world(np.array(list(product(*self.bounds.T)), np.float64))
        highest = (directions @ corners.T).max(axis=1)
        if transform.is_identity and np.array_equal(directions, self.directions):
            highest = np.minimum(highest, self.heights)
        return bool((highest <= heights).all())
