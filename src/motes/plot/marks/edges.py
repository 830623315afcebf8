"""Edges: a graph's links between rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.chemistry.molecules import through_walls
from motes.data.edges import edge_rows
from motes.data.roster import rows_of
from motes.errors import notice
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.marks.tubes import SAMPLE, THINNEST, inked_radius
from motes.plot.options import PlotOptions
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene import Segments
from motes.scene.frozen import freeze
from motes.scene.geometry import even_sample
from motes.scene.shapes import ShapeArrays

# The thickest edge, as a share of the usual point's radius and of the smallest one's.
_OF_USUAL, _OF_SMALLEST = 0.26, 0.7
# An edge's colour is this much a neutral grey.
_MUTED, _GREY = 0.4, 0.66


@dataclass(frozen=True, eq=False)
class Edges(Mark):
    """Segments of one `radius` between pairs of `rows`, which are worked out from what was `given`.

    In a trajectory, the rows may be places among the ids of some `atoms`.
    """

    given: Any
    rows: Array | None = None
    atoms: pd.Index | None = None
    radius: float = 1.0

    @classmethod
    def asked(cls, options: PlotOptions) -> Self | None:
        given = getattr(options, "edges", None)
        return None if given is None else cls(given)

    @property
    def arguments(self) -> dict[str, Any]:
        return {"edges": self.given}

    @property
    def needs_all_rows(self) -> str:
        return "edges"

    @property
    def counts_rows(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, extent, sizing = context.cloud, context.extent, context.style.sizing
        rows, atoms = edge_rows(self.given, cloud.dataset)
        own = rows_of(cloud.dataset, atoms, rows)
        if not np.array_equal(own, rows):
            notice(
                "Atoms have gone since the first step, whose rows edges counts. To count those of "
                "this step, pass read(path, frame=...) as the data."
            )
        inked = extent.span * max(inked_radius(cloud, cloud.places_of(own), extent), THINNEST / 2)
        radii = checks.compact(sizing.unscaled_radii(cloud))
        usual = float(np.median(even_sample(radii, SAMPLE)))
        radius = min(inked, _OF_USUAL * usual, _OF_SMALLEST * float(radii.min()))
        return replace(self, rows=rows, atoms=atoms, radius=radius), sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """An edge that is shorter through a periodic wall is two halves, as a bond is."""
        assert self.rows is not None
        cloud = points.cloud
        rows = rows_of(cloud.dataset, self.atoms, self.rows)
        whole, pairs = points.places(rows)
        wrapped, vectors = through_walls(cloud.dataset, cloud.axes, rows[whole])
        first, second = np.vstack([pairs, pairs[wrapped, ::-1]]).T
        starts, ends = (cloud.centers.take(end, axis=0) for end in (first, second))
        if len(wrapped):
            halves = np.append(wrapped, np.arange(len(pairs), len(first)))
            middles = cloud.positions[first[halves]] + np.vstack([vectors, -vectors]) / 2
            ends[halves] = cloud.transform.to_world(middles)
        emphasis, opacity = (
            np.minimum(take(each, first), take(each, second))
            for each in (points.emphasis, points.opacity)
        )
        between = (take(points.colors, first) + take(points.colors, second)) / 2
        look = self.radius * emphasis, (1 - _MUTED) * between + _MUTED * _GREY, points.material
        edges = Segments(freeze(starts), freeze(ends), *look, opacity=opacity)
        return [edges.anchored(points.rows[np.column_stack([first, second])])]
