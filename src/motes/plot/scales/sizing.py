"""How large the points are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.data.sampling import LARGEST_SAMPLE
from motes.data.sources.stand_in import add
from motes.data.values import factorize
from motes.errors import notice
from motes.plot.extent import Extent
from motes.plot.given import is_word
from motes.plot.options import Encodings
from motes.plot.presets import Preset
from motes.plot.scales.by_label import ByLabel
from motes.plot.scales.coloring import Coloring
from motes.scene.geometry import even_sample
from motes.scene.overlap import heavy_overlap

_NEIGHBOURS = 16
_PROBES = 384
_MANY = 300  # points; fewer may be a little larger
_FEWEST_CLOSING = 2000  # points; fewer close no surface, however large, and only crowd it
# As shares of the picture's height. Below the first, points turn to grain at any usual size.
_SMALLEST, _LARGEST, _LARGEST_FLAT = 1 / 750, 1 / 60, 1 / 100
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
    least: float
    most: float
    whole: bool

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
        least, whole = float(known.min(initial=most)), np.array_equal(known, known.round())
        title = cloud.column("size", source).name
        return cls("" if title is None else str(title), source, zero, mean, least, most, whole)

    @property
    def legible(self) -> tuple[float, float]:
        """The range of the values that can be told from their size."""
        scales = np.array([_LEAST_SCALE, _MOST_SCALE])
        low, high = (self.zero + scales**2 * (self.mean - self.zero)).clip(self.least, self.most)
        return float(low), float(high)

    def scales(self, values: Array) -> Array:
        areas = np.where(np.isfinite(values), (values - self.zero) / (self.mean - self.zero), 0)
        return np.asarray(np.sqrt(areas.clip(_LEAST_SCALE**2, _MOST_SCALE**2)))


@dataclass(frozen=True, eq=False)
class Sizing:
    """The scale for sizes: a `radius`, times the `areas` of a column, times one `size`.

    `radius` is a number, values, or None for the data's own, which are multiplied by `ball` and
    are no less than `least`. One that `is_given` is in the data's unit. Labels in `by_label` have
    radii of their own. All else is fitted before `size`, which then scales every mark alike.
    """

    radius: Any
    areas: Areas | None = None
    size: float = 1.0
    by_label: ByLabel | None = None
    ball: float = 1.0
    least: float = 0.0
    is_given: bool = False

    @classmethod
    def fit(cls, cloud: Cloud, coloring: Coloring, encodings: Encodings) -> "Sizing":
        """An automatic radius is left at 1, for it depends on what is drawn at a time."""
        size, radius, by_label = encodings.size, encodings.radius, None
        if isinstance(radius, Mapping):
            by_label, radius = ByLabel.fit("radius", radius, cloud, coloring), "auto"
        if not (is_given := not is_word(radius, "auto")):
            has_own = cloud.dataset.radii is not None and cloud.transform.aspect != "cube"
            radius = None if has_own else 1.0
        areas = None if isinstance(size, float | None) else Areas.fit(cloud, size)
        # Radii that the source states are true sizes. Those of elements are a convention.
        is_stated = (rule := cloud.dataset.radius_rule) and rule.meaning != "element"
        ball = 1.0 if is_stated else Preset.of(cloud).ball
        size = size if isinstance(size, float) else 1.0
        return cls(radius, areas, size, by_label, ball, is_given=is_given)

    @property
    def is_free(self) -> bool:
        """Whether the radius is one that motes chose, and so means nothing."""
        return not (self.is_given or self.by_label or self.radius is None)

    def at_most(self, cloud: Cloud, radius: float) -> "Sizing":
        """The scale with radii no larger than about that, unless the caller chose them."""
        if self.is_given:
            return self
        if self.radius is not None:
            return replace(self, radius=min(self.radius, radius))
        large = float(np.quantile(_sampled_radii(cloud), 0.9))
        return replace(self, ball=min(self.ball, radius / large))

    def with_balls(self, cloud: Cloud, radius: float, most: float) -> "Sizing":
        """The scale with atoms of about that radius, unless the caller chose theirs.

        Atoms with radii of their own keep their proportions, and have at `most` that share of them.
        """
        if self.radius is None:
            return replace(self, ball=min(most, radius / float(np.median(_sampled_radii(cloud)))))
        return self if self.is_given else replace(self, radius=radius)

    def for_splats(self, cloud: Cloud, extent: Extent) -> "Sizing":
        """Splats are sized to overlap by the million. A thinned file's would be invisible."""
        least = automatic_radius(cloud, extent)
        if np.median(_sampled_radii(cloud)) > least / 2:
            return self
        notice(f"Most splats are too small to see, so each has a radius of at least {least:.2g}.")
        return replace(self, least=least)

    def radii(self, cloud: Cloud) -> Array:
        """(N,) in world units. One radius for all takes no memory."""
        radii = self.unscaled_radii(cloud)
        if self.size == 1:
            return radii
        return checks.radii("radius times size", checks.compact(radii) * self.size, len(cloud))

    def unscaled_radii(self, cloud: Cloud) -> Array:
        """The radii (N,) in world units with a `size` of 1."""
        radius, areas = self.radius, self.areas
        if radius is None:
            radius = (cloud.kept(np.asarray(cloud.dataset.radii)) * self.ball).clip(self.least)
        elif self.is_given:
            radius = cloud.lengths("radius", radius)
        if self.by_label:
            radius = self.by_label.values(cloud, otherwise=radius)
        radius = checks.compact(checks.radii("radius", radius, len(cloud)))
        scale = areas.scales(cloud.numbers("size", areas.source)) if areas else 1.0
        return checks.radii("radius times size", radius * scale, len(cloud))


def _count_and_sum(source: Any, cloud: Cloud) -> Array:
    values = cloud.numbers("size", source)
    known = values[np.isfinite(values)]
    return np.array([len(known), known.sum(dtype=np.float64)])


def automatic_radius(cloud: Cloud, extent: Extent) -> float:
    """Large enough that a surface closes, and small enough that a cluster shows single points."""
    count, cell = cloud.count, cloud.dataset.cell
    if count <= 2 * _NEIGHBOURS and cell and any(cell.periodic) and cloud.transform.is_identity:
        # The picture is of the box, in which a few particles may be huddled.
        return _LARGEST * max(extent.span, 0.75 * float(np.linalg.norm(cell.vectors)))
    spacing, dimension = _spacing(cloud, extent) if count > 2 * _NEIGHBOURS else (1, 3)
    preset = Preset.of(cloud)
    is_surface, fewness = preset.is_surface, max(_MANY / count, 1) ** 0.15
    largest = min(preset.largest_radius * fewness, _LARGEST)
    if len(cloud.axes) == 2 and not is_surface:  # a plot, and no surface to close
        radius, largest = _APART * spacing, min(_LARGEST_FLAT * min(fewness, 4 / 3), 1 / count**0.5)
        return extent.span * max(min(max(radius, 0.09 / count ** (1 / 3)), largest), _SMALLEST)
    if is_surface or dimension < _SURFACE:
        largest = _LARGEST if count >= _FEWEST_CLOSING else largest
        radius, largest = _CLOSING * spacing, min(largest, 1.6 / count**0.5)
    else:
        radius, largest = _APART * spacing, min(largest, 0.19 / count ** (1 / 3))
    if not is_surface:  # tight clusters must not shrink their points to dust
        radius = max(radius, 0.12 / count ** (1 / 3))
    return min(extent.span * max(min(radius, largest), _SMALLEST), _packed_radius(cloud))


def mention_overlap(cloud: Cloud, radii: Array, extent: Extent) -> None:
    """Say so before the wait, if the spheres are far larger than the gaps between them."""
    sample = cloud.sample(LARGEST_SAMPLE)
    if problem := heavy_overlap(cloud.centers[sample], radii[sample], cloud.count):
        notice(f"{problem} Try radius={automatic_radius(cloud, extent):.2g}, with a size near 1.")


def facet_growth(cloud: Cloud, facet: Any) -> float:
    """A facet has fewer points, in a smaller picture, and so they can be larger."""
    if facet is None:
        return 1.0
    codes = factorize(cloud.column("facet", facet).iloc[cloud.canonical_sample])[0]
    return min(2.0, float(len(codes) / np.bincount(codes.astype(np.intp) + 1).max()) ** 0.5)


def _packed_radius(cloud: Cloud) -> float:
    """Particles that have left their periodic box are still no larger than would fit in it."""
    cell = cloud.dataset.cell
    if not (cell and all(cell.periodic) and cloud.transform.is_identity):
        return np.inf
    if not has_own_axes(cloud.dataset, cloud.axes):
        return np.inf
    count = max(0 if cloud.copies else cloud.count, len(cloud.dataset.table))
    return 0.5 * float(abs(np.linalg.det(cell.vectors)) / count) ** (1 / 3) or np.inf


def nearest_distance(cloud: Cloud, extent: Extent) -> float:
    """How far a point's second nearest neighbour usually is, or 0 if all are at one place."""
    distances = _neighbour_distances(cloud, extent)[:, :2]
    known = np.where(np.isfinite(distances), distances, 0).max(axis=1)
    thinning = min(1, LARGEST_SAMPLE / cloud.count) ** (1 / len(cloud.axes))
    return float(np.median(known) * thinning * extent.span)


def _neighbour_distances(cloud: Cloud, extent: Extent) -> Array:
    """From some points to their nearest neighbours in the canonical sample, in spans."""
    from motes.kernels.neighbours import nearest_distances

    points = cloud.centers.take(cloud.canonical_sample, axis=0)
    columns = np.array(points.T, np.float64, order="C") - extent.middle[:, None]
    candidates = np.asarray((columns / extent.span).clip(-1e6, 1e6), np.float32).T
    return nearest_distances(even_sample(candidates, _PROBES), candidates, _NEIGHBOURS)


def _spacing(cloud: Cloud, extent: Extent) -> tuple[float, float]:
    """How far the 16th neighbour usually is, in spans, and the dimension that the points fill."""
    distances = _neighbour_distances(cloud, extent)
    distances = distances[np.isfinite(distances[:, -1])]
    if len(distances) == 0:
        return 1.0, 3.0
    # The count within a distance grows as its power. Four times the count tells the exponent.
    near, far = distances[:, 2:6].mean(axis=1), distances[:, -1]
    dimension = np.log(_NEIGHBOURS / 4.3) / np.median(np.log(far / near)).clip(0.1)
    dimension = float(np.clip(dimension, 1, 3))
    thinning = min(1, LARGEST_SAMPLE / cloud.count) ** (1 / max(dimension, 2))
    return float(np.quantile(far, 0.75)) * thinning, dimension


def _sampled_radii(cloud: Cloud) -> Array:
    """A sample of the radii that the source states."""
    return np.asarray(cloud.kept(np.asarray(cloud.dataset.radii))[cloud.canonical_sample])
