"""How far a cloud extends, leaving aside its far outliers."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.scene.geometry import even_sample

_SAMPLE = 16_384
# In units of the core's radius: the empty space that cuts an island off, and the most that a
# thinning tail is followed.
_GAP, _TAIL = 0.35, 2.4
# A table's tail is data. A scan's is stray returns.
_SCAN_TAIL = 1.25
# The share of a LiDAR sweep that is its dense part.
_DENSE = 0.93


@dataclass(frozen=True, eq=False)
class Extent:
    """Points within `radius` of `middle` are to be framed, and `sample` numbers some of them.

    `span` is about the height of a picture that they fill, from any side.
    """

    middle: Array
    radius: float
    sample: Array
    span: float

    @classmethod
    def of(cls, cloud: Cloud) -> "Extent":
        return cls._of(cloud, cloud.sample(_SAMPLE))

    @classmethod
    def canonical(cls, cloud: Cloud) -> "Extent":
        """The same in whatever order the rows are."""
        return cls._of(cloud, even_sample(cloud.canonical_sample, _SAMPLE))

    @classmethod
    def _of(cls, cloud: Cloud, sample: Array) -> "Extent":
        # By columns, or NumPy would reduce along a stride.
        columns = np.array(cloud.centers.take(sample, axis=0).T, np.float64, order="C")
        middle = np.median(columns, axis=1)
        distances = np.linalg.norm(columns - middle[:, None], axis=0)
        radius = _framed_radius(
            np.sort(distances), _SCAN_TAIL if cloud.dataset.kind == "scan" else _TAIL
        )
        if cloud.dataset.thins_out:
            radius = min(radius, float(np.quantile(distances, _DENSE)))
        inside = distances <= radius
        span = 0.75 * float(np.linalg.norm(np.ptp(columns.compress(inside, axis=1), axis=1)))
        if span < 1e-90:  # one place has no scale of its own
            span = max(1.0, 1e-3 * float(np.abs(middle).max()))
        return cls(middle, radius, sample[inside], span)


def _framed_radius(distances: Array, longest_tail: float) -> float:
    """`distances` from the middle are sorted."""
    last = len(distances) - 1
    core = min(distances[int(np.ceil(0.99 * last))], 5 * distances[int(0.92 * last)])
    if len(distances) < 10 or core == 0:
        return np.inf
    tail = np.append(core, distances[distances > core])
    # Leaving out an island that is this near would gain little.
    gaps = (np.diff(tail) > _GAP * core) & (tail[1:] > 1.5 * core)
    return float(
        min(tail[gaps.argmax()] + _GAP * core if gaps.any() else np.inf, longest_tail * core)
    )
