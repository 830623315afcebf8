"""How far a cloud extends, leaving aside its far outliers."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.values import chunks, factorize, label_text
from motes.plot.presets import Preset
from motes.scene.geometry import even_sample

_SAMPLE = 16_384
# In units of the core's radius: the empty space that cuts an island off.
_GAP = 0.35
# A table's rows are all data. This share of them, or a handful, are strays if they lie this many
# times as far out as any other. A few more are if they would turn all the rest into a dot.
_STRAY_SHARE, _HANDFUL, _WRECKING = 0.001, 5, 2.0
_MOST_STRAYS, _DWARFING = 30, 20.0
# A chart leaves out only what lies so many times as far out as the next row, as -9999 may.
CHART_GAP = 50.0


@dataclass(frozen=True, eq=False)
class Extent:
    """The ball that holds the points that are to be framed, and a `sample` of their places.

    `span` is about the height of a picture that they fill, from any side. None of it depends on
    the order of the rows.
    """

    middle: Array
    radius: float
    sample: Array
    span: float

    @classmethod
    def of(cls, cloud: Cloud) -> "Extent":
        """Sizes, the pose and the frame all ask for it, and in partitions it can cost a pass."""
        return cloud.memo.once(cls, partial(cls._fit, cloud))

    @classmethod
    def _fit(cls, cloud: Cloud) -> "Extent":
        sample = even_sample(cloud.canonical_sample, _SAMPLE)
        # By columns, or NumPy would reduce along a stride.
        columns = np.array(cloud.centers.take(sample, axis=0).T, np.float64, order="C")
        middle = np.median(columns, axis=1)
        distances = np.linalg.norm(columns - middle[:, None], axis=0)
        preset, ranked = Preset.of(cloud), np.sort(distances)
        if preset.is_chart:
            radius = reach_before_gap(ranked, CHART_GAP)
        elif preset.tail:
            radius = _core_radius(ranked, preset.tail)
        else:
            radius = _radius_without_strays(ranked)
        if preset.dense_share < 1:
            radius = min(radius, float(np.quantile(distances, preset.dense_share)))
        spared = _far_categories(cloud, middle, radius)
        radius = float(np.linalg.norm(spared - middle, axis=1).max(initial=radius) * (1 + 1e-9))
        inside = distances <= radius
        framed = np.hstack([columns.compress(inside, axis=1), spared.T])
        span = span_of(framed.T)
        if span < 1e-90:  # one place has no scale of its own
            span = max(1.0, 1e-3 * float(np.abs(middle).max()))
        return cls(middle, radius, sample[inside], span)


def span_of(points: Array) -> float:
    """About the height of a picture that these points (N, 3) fill, from any side."""
    return 0.75 * float(np.linalg.norm(np.ptp(points, axis=0)))


def has_strays(cloud: Cloud) -> bool:
    """Whether any point may lie beyond the extent."""
    extent = Extent.of(cloud)
    return bool(len(_beyond(cloud, extent.middle, extent.radius)))


def reach_before_gap(distances: Array, gap: float) -> float:
    """A distance that leaves out only a few that are `gap` times the next. They are sorted."""
    last = distances[-1 - min(_MOST_STRAYS, max(len(distances) // 30, 1)) :]
    if len(distances) < 10 or not len(last := last[last > 0]):
        return np.inf
    return float(gap * last[np.append(last[1:] > gap * last[:-1], True).argmax()])


def _radius_without_strays(distances: Array) -> float:
    """`distances` from the middle are sorted."""
    count = len(distances)
    few = min(max(round(_STRAY_SHARE * count), _HANDFUL), max(count // 20, 1))
    more = max(few, min(_MOST_STRAYS, count // 30))
    if count < 10:
        return np.inf
    radii = _WRECKING * distances[-1 - few], _DWARFING * distances[-1 - more]
    return float(min(filter(None, radii), default=np.inf))


def _core_radius(distances: Array, longest_tail: float) -> float:
    """The same for a scan or a simulation, whose islands and thin tails are left out."""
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


def _far_categories(cloud: Cloud, middle: Array, radius: float) -> Array:
    """The points (N, 3) beyond the radius whose category has half of its rows there, or more."""
    spared = [np.empty((0, 3))]
    for source in cloud.groupings:
        work = partial(_census, source, middle, radius)
        totals, labels, points = cloud.fold("Framing", work, _joined)
        distances = pd.Series(np.linalg.norm(points - middle, axis=1))
        groups = distances.groupby(labels)
        is_far = 2 * groups.transform("size") >= np.array([totals[label] for label in labels])
        spared.append(points[is_far & (distances <= _WRECKING * groups.transform("median"))])
    return np.vstack(spared)


_Census = tuple[Counter[str], Array, Array]


def _census(source: Any, middle: Array, radius: float, cloud: Cloud) -> _Census:
    """How many rows each label has, and the labels and centres of those beyond the radius."""
    codes, found = factorize(cloud.column("color", source))
    names = np.array([label_text(label) for label in found], object)
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    far = _beyond(cloud, middle, radius)
    far = far[codes[far] >= 0]
    return Counter(dict(zip(names, counts, strict=True))), names[codes[far]], cloud.centers[far]


def _joined(parts: list[_Census]) -> _Census:
    totals, labels, points = zip(*parts, strict=True)
    return sum(totals, Counter[str]()), np.concatenate(labels), np.vstack(points)


def _beyond(cloud: Cloud, middle: Array, radius: float) -> Array:
    """The places of the points that are farther than that from the middle."""
    centers = cloud.centers
    # Along rows of three, NumPy is several times as slow.
    parts = (np.ascontiguousarray(centers[part].T) - middle[:, None] for part in chunks(len(cloud)))
    return np.flatnonzero(np.concatenate([x * x + y * y + z * z > radius**2 for x, y, z in parts]))
