"""Segments between rows: lines, edges and bonds. Each goes when either of its rows does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.chemistry.molecules import bonds_of
from motes.data.cloud import Cloud
from motes.data.edges import consecutive_rows, edge_rows
from motes.data.roster import rows_of
from motes.errors import notice
from motes.plot.extent import Extent
from motes.scene import Material, Segments
from motes.scene.frozen import freeze
from motes.scene.geometry import even_sample

_SAMPLE = 4096
# The share of a picture that lines of an automatic radius cover, and the radius's bounds as shares
# of its height.
_INK, _THINNEST, _THICKEST = 0.5, 1 / 1100, 1 / 130
# The thickest edge, as a share of a point's radius. An edge's colour is this much a neutral grey.
_EDGE, _MUTED, _GREY = 0.26, 0.4, 0.66
# A stick's radius, as a share of a bond's length, and at most of the smallest ball's radius.
_STICK, _STICK_IN_BALL = 0.11, 0.5


class StyledPoints(NamedTuple):
    """A cloud with a value for each point. `factors` say how far each radius was changed from
    its usual one, as by a highlight. `splits` are the columns that deal rows to facets and steps.
    """

    cloud: Cloud
    radii: Array
    factors: Array
    colors: Array
    opacity: Array
    material: Material
    splits: tuple[Any, ...] = ()

    def places(self, rows: Array) -> tuple[Array, Array]:
        """Which of the pairs of rows (M, 2) have both their points, and the places of those."""
        places = self.cloud.places_of(rows)
        whole = np.flatnonzero(((places >= 0) & (places < len(self.cloud))).all(axis=1))
        return whole, places[whole]

    def segments(self, starts: Array, ends: Array, radii: Any, owners: Array) -> Segments:
        """Each in the colour and with the opacity of the point at its place among `owners`."""
        colors, opacity = (_take(each, owners) for each in (self.colors, self.opacity))
        return Segments(freeze(starts), freeze(ends), radii, colors, self.material, opacity=opacity)


class Linked(NamedTuple):
    segments: Segments
    rows: Array


@dataclass(frozen=True, eq=False)
class Polylines:
    """Rows joined in order within each `group`. They take the place of the points."""

    group: Any

    def radius(self, cloud: Cloud, extent: Extent, splits: Sequence[Any]) -> float:
        """Thinner where there is more line, so that its turns can be told apart."""
        places = cloud.places_of(self._rows(cloud, splits))
        if not (places >= 0).all(axis=1).any():
            notice("No two rows that are drawn follow each other, so the lines are dots.")
        return extent.span * float(np.clip(_inked(cloud, places, extent), _THINNEST, _THICKEST))

    def link(self, points: StyledPoints) -> Linked:
        """A piece changes colour at its middle. A row with no neighbour is a dot."""
        cloud, centers = points.cloud, points.cloud.centers
        _, pairs = points.places(self._rows(cloud, points.splits))
        alone = np.flatnonzero(np.bincount(pairs.ravel(), minlength=len(cloud)) == 0)
        first, second = np.vstack([pairs, np.column_stack([alone, alone])]).T
        differs = (points.colors[first] != points.colors[second]).any(axis=1)
        # Where the halves of a piece that rays can pass meet, there would be a darker bead.
        halved = np.flatnonzero(differs & (points.opacity[first] == 1))
        ends = centers[second]
        ends[halved] = (ends[halved] + centers[first[halved]]) / 2
        owners, others = np.append(first, second[halved]), np.append(second, first[halved])
        segments = points.segments(
            centers[owners], np.vstack([ends, ends[halved]]), _take(points.radii, owners), owners
        )
        places = np.column_stack([owners, others])
        return Linked(segments, places if cloud.rows is None else cloud.rows[places])

    def _rows(self, cloud: Cloud, splits: Sequence[Any]) -> Array:
        """Each facet and each step has lines of its own."""
        table = replace(cloud, rows=None)
        groups = None if self.group is None else table.column("group", self.group)
        others = [table.column("facet", source) for source in splits]
        return consecutive_rows(len(cloud.dataset.table), groups, others)


@dataclass(frozen=True, eq=False)
class Edges:
    """`thickness` is a share of the radius of the smaller of the two points.

    In a trajectory, the `rows` may be places among the ids of some `atoms`.
    """

    rows: Array
    thickness: float
    atoms: pd.Index | None = None

    @classmethod
    def fit(cls, given: Any, cloud: Cloud, radii: Array) -> "Edges":
        (rows, atoms), extent = edge_rows(given, cloud.dataset), Extent.of(cloud)
        own = rows_of(cloud.dataset, atoms, rows)
        if not np.array_equal(own, rows):
            notice(
                "Atoms have gone since the first step, whose rows edges counts. To count those of "
                "this step, pass read(path, frame=...) as the data."
            )
        radius = extent.span * max(_inked(cloud, cloud.places_of(own), extent), _THINNEST / 2)
        usual = float(np.median(even_sample(radii, _SAMPLE)))
        return cls(rows, min(_EDGE, radius / usual), atoms)

    def link(self, points: StyledPoints) -> Linked:
        rows = rows_of(points.cloud.dataset, self.atoms, self.rows)
        whole, pairs = points.places(rows)
        first, second = pairs.T
        starts, ends = (freeze(points.cloud.centers.take(end, axis=0)) for end in (first, second))
        radii, opacity = (
            np.minimum(_take(each, first), _take(each, second))
            for each in (points.radii, points.opacity)
        )
        between = (_take(points.colors, first) + _take(points.colors, second)) / 2
        colors = (1 - _MUTED) * between + _MUTED * _GREY
        segments = Segments(
            starts, ends, self.thickness * radii, colors, points.material, opacity=opacity
        )
        return Linked(segments, rows[whole])


@dataclass(frozen=True, eq=False)
class Bonds:
    """Sticks of one `radius`, each half from its own atom."""

    radius: float

    @staticmethod
    def usual_length(cloud: Cloud) -> float | None:
        """In world units, or None if there are no bonds between the points."""
        rows, vectors = bonds_of(cloud.dataset, cloud.axes)
        places = cloud.places_of(rows)
        whole = (places >= 0).all(axis=1)
        starts = cloud.positions[places[whole, 0]]
        spans = cloud.transform.to_world(starts + vectors[whole]) - cloud.centers[places[whole, 0]]
        lengths = np.linalg.norm(spans, axis=1)
        if (lengths > 0).any():
            return float(np.median(lengths[lengths > 0]))
        if cloud.dataset.bonds is None and len(rows) == 0:
            notice("No atoms are near enough to each other to be bonded.")
        return None

    @classmethod
    def fit(cls, length: float, radii: Array) -> "Bonds":
        return cls(min(_STICK * length, _STICK_IN_BALL * float(checks.compact(radii).min())))

    def link(self, points: StyledPoints) -> Linked:
        """Across a periodic boundary, the halves point out of the box on opposite sides."""
        cloud = points.cloud
        rows, vectors = bonds_of(cloud.dataset, cloud.axes)
        whole, pairs = points.places(rows)
        owners, halves = pairs.T.ravel(), np.vstack([vectors[whole], -vectors[whole]]) / 2
        middles = cloud.transform.to_world(cloud.positions[owners] + halves)
        radii = self.radius * _take(points.factors, owners)
        segments = points.segments(cloud.centers[owners], middles, radii, owners)
        return Linked(segments, np.vstack([rows[whole], rows[whole, ::-1]]))


Link = Polylines | Edges | Bonds


def _take(values: Array, places: Array) -> Array:
    """One value for all stays one."""
    one = checks.compact(values)
    return one if len(one) == 1 else values.take(places, axis=0)


def _inked(cloud: Cloud, places: Array, extent: Extent) -> float:
    """The radius, in spans, at which segments between these points cover `_INK` of a picture."""
    places = places[(places >= 0).all(axis=1)]
    first, second = even_sample(places, _SAMPLE).T
    lengths = np.linalg.norm(cloud.centers[first] - cloud.centers[second].astype(float), axis=1)
    total = lengths.clip(max=extent.span).sum() / extent.span * len(places) / max(len(first), 1)
    return float(_INK / (2 * total)) if total else np.inf
