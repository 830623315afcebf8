"""Lines: rows joined in order, as tubes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.cloud import Cloud
from motes.data.row_pairs import consecutive_rows
from motes.errors import MotesError
from motes.plot.marks.dashes import dashes
from motes.plot.marks.mark import Mark, MarkContext, Symbol, take
from motes.plot.marks.tubes import THINNEST, inked_radius, tubes
from motes.plot.options import LineOptions, ShapeOptions
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene.shapes import ShapeArrays

_THICKEST = 1 / 130  # as a share of a picture's height
_OF_POINT = 0.3  # the same, as a share of the radius of the points that it is laid over


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """A line through the rows of each `group`. A piece goes when either of its rows does."""

    group: Any = None
    dashed: bool = False

    @classmethod
    def asked(cls, options: LineOptions) -> Self:
        if name := next(iter(ShapeOptions.of(options).given()), None):
            raise MotesError(
                f"{name} is for points, and lines are tubes. Overlay the two for both."
            )
        return cls(options.group, options.dashed)

    @property
    def symbol(self) -> Symbol:
        return "dashes" if self.dashed else "line"

    @property
    def needs_all_rows(self) -> str:
        return "lines"

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """An automatic line is thinner where there is more of it, so that its turns stay apart."""
        cloud, extent, sizing = context.cloud, context.extent, context.style.sizing
        if sizing.is_given:
            return self, sizing
        _, places = cloud.pairs_of(self._rows(cloud, context.style.splits))
        if not len(places):
            notice_absence("No two rows that are drawn follow each other, so the lines are dots.")
        thickest = min(_THICKEST, _OF_POINT * (context.beside or np.inf) / extent.span)
        share = max(min(inked_radius(cloud, places, extent), thickest), THINNEST)
        return self, replace(sizing, radius=extent.span * float(share))

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """A piece changes colour at its middle. A row with no neighbour is a dot."""
        cloud, centers = points.cloud, points.cloud.centers
        _, pairs = cloud.pairs_of(self._rows(cloud, points.splits))
        alone = np.flatnonzero(np.bincount(pairs.ravel(), minlength=len(cloud)) == 0)
        first, second = np.vstack([pairs, np.column_stack([alone, alone])]).T
        if self.dashed:
            pairs = np.column_stack([first, second])
            rows, starts, ends = dashes(centers, pairs, float(points.radii.max()))
            pieces = tubes(points, starts, ends, take(points.radii, rows[:, 0]), rows[:, 0])
            return [pieces.anchored(cloud.anchors[rows])]
        differs = (points.colors[first] != points.colors[second]).any(axis=1)
        # Where the halves of a piece that rays can pass meet, there would be a darker bead.
        halved = np.flatnonzero(differs & (points.opacity[first] == 1))
        ends = centers[second]
        ends[halved] = (ends[halved] + centers[first[halved]]) / 2
        owners, others = np.append(first, second[halved]), np.append(second, first[halved])
        ends, radii = np.vstack([ends, ends[halved]]), take(points.radii, owners)
        pieces = tubes(points, centers[owners], ends, radii, owners)
        return [pieces.anchored(points.cloud.anchors[np.column_stack([owners, others])])]

    def _rows(self, cloud: Cloud, splits: Sequence[Any]) -> Array:
        """The pairs of rows (M, 2) to join. Each facet and each step has lines of its own."""
        table = replace(cloud, rows=None, copies=None)
        groups = None if self.group is None else table.column("group", self.group)
        others = [table.column("facet", source) for source in splits]
        return consecutive_rows(len(cloud.dataset.table), groups, others)
