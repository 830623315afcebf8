"""How large the points are."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.cloud import LARGEST_SAMPLE, Cloud
from motes.data.partitioned import add
from motes.errors import notice
from motes.plot.arguments import is_word
from motes.plot.extent import Extent
from motes.plot.options import Options
from motes.scene.geometry import even_sample

_NEIGHBOURS = 16
_PROBES = 384
# As shares of the picture's height. Below the first, points turn to grain at any usual size.
_SMALLEST, _LARGEST = 1 / 750, 1 / 60
# As shares of the spacing: spheres close a surface, or stand apart in a volume.
_CLOSING, _APART = 0.38, 0.24
# Points that fill fewer dimensions than this lie on a surface.
_SURFACE = 2.28
# How far a size column can scale a radius.
_LEAST_SCALE, _MOST_SCALE = 0.25, 4.0


@dataclass(frozen=True, eq=False)
class Areas:
    """A point's area follows how far its value is above `zero`, and is usual at the `mean`."""

    title: str
    source: Any
    zero: float
    mean: float
    most: float

    @classmethod
    def fit(cls, cloud: Cloud, source: Any) -> "Areas":
        values = cloud.numbers("size", source)
        known = values[np.isfinite(values)]
        count, total = cloud.fold("Adding up", partial(_count_and_sum, source), add).tolist()
        if missing := cloud.count - int(count):
            notice(f"{missing:,} points have no value for size, and are drawn smallest.")
        zero = float(known.min(initial=0))
        most = float(known.max(initial=zero))
        checks.number("Each value of size", max(-zero, most))
        mean = total / count if most > zero else zero + 1
        title = cloud.column("size", source).name
        return cls("" if title is None else str(title), source, zero, mean, most)

    @property
    def ceiling(self) -> float:
        """The largest value that can be told from its size."""
        return min(self.most, self.zero + _MOST_SCALE**2 * (self.mean - self.zero))

    def scales(self, values: Array) -> Array:
        areas = np.where(np.isfinite(values), (values - self.zero) / (self.mean - self.zero), 0)
        return np.asarray(np.sqrt(areas.clip(_LEAST_SCALE**2, _MOST_SCALE**2)))


@dataclass(frozen=True, eq=False)
class Sizing:
    """A `radius` (a number, values, or None for the data's own) times a `size`."""

    radius: Any
    size: float | Areas

    @classmethod
    def fit(cls, cloud: Cloud, options: Options) -> "Sizing":
        size = 1.0 if options.size is None else options.size
        radius = fit_radius(cloud, Extent.of(cloud), options)
        return cls(radius, size if isinstance(size, float) else Areas.fit(cloud, size))

    def radii(self, cloud: Cloud) -> Array:
        """(N,) in data units. One radius for all takes no memory."""
        radius, size = self.radius, self.size
        if radius is None:
            radius = cloud.kept(np.asarray(cloud.dataset.radii))
        elif not isinstance(radius, float):
            radius = cloud.numbers("radius", radius)
        radius = checks.compact(checks.radii("radius", radius, len(cloud)))
        scale = size.scales(cloud.numbers("size", size.source)) if isinstance(size, Areas) else size
        return checks.radii("radius times size", radius * scale, len(cloud))


def fit_radius(cloud: Cloud, extent: Extent, options: Options) -> Any:
    """A `Sizing.radius` for the points that are drawn at a time, in a picture of that extent."""
    if not is_word(options.radius, "auto"):
        return options.radius
    return automatic_radius(cloud, extent) if cloud.dataset.radii is None else None


def _count_and_sum(source: Any, cloud: Cloud) -> Array:
    values = cloud.numbers("size", source)
    known = values[np.isfinite(values)]
    return np.array([len(known), known.sum(dtype=np.float64)])


def automatic_radius(cloud: Cloud, extent: Extent) -> float:
    """Large enough that a surface closes, and small enough that a cluster shows single points."""
    count = cloud.count
    spacing, dimension = _spacing(cloud, extent) if count > 2 * _NEIGHBOURS else (1, 3)
    largest = _LARGEST
    if cloud.dataset.kind == "scan" or dimension < _SURFACE:
        radius, largest = _CLOSING * spacing, min(largest, 1.6 / count**0.5)
    else:
        radius, largest = _APART * spacing, min(largest, 0.19 / count ** (1 / 3))
    if cloud.dataset.kind != "scan":  # tight clusters must not shrink their points to dust
        radius = max(radius, 0.12 / count ** (1 / 3))
    return extent.span * max(min(radius, largest), _SMALLEST)


def _spacing(cloud: Cloud, extent: Extent) -> tuple[float, float]:
    """How far the 16th neighbour usually is, in spans, and the dimension that the points fill."""
    from motes.kernels.neighbours import nearest_distances

    def scaled(points: Array) -> Array:
        return np.asarray(((points - extent.middle) / extent.span).clip(-1e6, 1e6), np.float32)

    candidates = scaled(cloud.centers[cloud.sample(LARGEST_SAMPLE)])
    distances = nearest_distances(even_sample(candidates, _PROBES), candidates, _NEIGHBOURS)
    distances = distances[np.isfinite(distances[:, -1])]
    if len(distances) == 0:
        return 1.0, 3.0
    # The count within a distance grows as its power. Four times the count tells the exponent.
    near, far = distances[:, 2:6].mean(axis=1), distances[:, -1]
    dimension = np.log(_NEIGHBOURS / 4.3) / np.median(np.log(far / near)).clip(0.1)
    dimension = float(np.clip(dimension, 1, 3))
    thinning = (len(candidates) / cloud.count) ** (1 / max(dimension, 2))
    return float(np.quantile(far, 0.75)) * thinning, dimension
