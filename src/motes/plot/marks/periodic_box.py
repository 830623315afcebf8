"""The periodic box of a simulation, or a crystal's cell, drawn as its twelve edges."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motes.checks import Array, Vector
from motes.data.chemistry.molecules import cell_edges, has_own_axes
from motes.data.chemistry.supercell import Repeat, cell_counts
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.plot import studio
from motes.plot.given import is_word
from motes.plot.marks.mark import Mark, MarkContext
from motes.plot.options import Options
from motes.plot.scales.sizing import Sizing
from motes.scene import Segments
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

_RADIUS = 1 / 650  # as a share of the box's diagonal
# A long box or a slab is drawn larger than a cube is, so its edges are thinner, down to this share.
_THINNEST = 0.5
# What a cut leaves must span this share of the box, or the box would keep the view from closing in.
_WORTH_A_BOX = 0.6


@dataclass(frozen=True, eq=False)
class PeriodicBox(Mark):
    """Edges of one `radius`, or none where no box is worth drawing, unless it is `wanted`.

    It is read from each step anew, for a box can grow and tilt. It holds all the cells of `repeat`.
    """

    wanted: bool = False
    repeat: Repeat = None
    radius: float | None = None
    color: Vector = (0.0, 0.0, 0.0)

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        is_wanted = not is_word(options.cell, "auto")
        return None if options.cell is False else cls(is_wanted, options.repeat)

    @property
    def reaches_out(self) -> bool:
        return self.radius is not None

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """The box is the same in every step, so it is fitted to all the layer's rows."""
        shade = 0.8 if studio.is_dark(context.style.page) else 0.25
        fitted = replace(self, radius=self._radius(context.whole), color=(shade, shade, shade))
        return fitted, context.style.sizing

    def fixtures(self, cloud: Cloud) -> list[ShapeArrays]:
        if self.radius is None:
            return []
        ends = self._corners(cloud)
        return [Segments(ends[0::2], ends[1::2], self.radius, self.color)]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        return [Balls(corners := self._corners(cloud), np.zeros(len(corners)))]

    def _radius(self, cloud: Cloud) -> float | None:
        cell = cloud.dataset.cell
        if cell is None or not has_own_axes(cloud.dataset, cloud.axes):
            if not self.wanted:
                return None
            raise MotesError("There is no cell along these axes. Pass its edges as a 3 x 3 array.")
        sides = np.ptp(self._corners(cloud), axis=0)
        diagonal = float(np.linalg.norm(sides))
        if not self.wanted:
            is_cut = len(cloud) < len(cloud.copies.uncut if cloud.copies else cloud.dataset.table)
            is_small = (
                is_cut and np.linalg.norm(np.ptp(cloud.centers, axis=0)) < _WORTH_A_BOX * diagonal
            )
            if is_small or not any(cell.periodic) or any(s.log for s in cloud.transform.scales):
                return None
        if not np.isfinite(diagonal):
            raise MotesError("The cell reaches 0 or less, which has no place on a log axis.")
        squatness = 3**0.5 * float(np.prod(sides / diagonal)) ** (1 / 3)
        return _RADIUS * diagonal * max(squatness, _THINNEST)

    def _corners(self, cloud: Cloud) -> Array:
        """The start and the end of each edge in turn, in world space."""
        cell = cloud.dataset.cell
        counts = cell_counts(self.repeat, cell) if cell else (1, 1, 1)
        return cloud.transform.to_world(
            cell_edges(cloud.dataset, cloud.axes, counts).reshape(-1, 3)
        )
