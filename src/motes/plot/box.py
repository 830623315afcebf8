"""The periodic box of a simulation, or a crystal's cell, drawn as its twelve edges."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Array, Vector
from motes.data.chemistry.molecules import cell_edges, has_own_axes
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.plot import studio
from motes.plot.arguments import is_word
from motes.plot.options import Options
from motes.scene import Segments

_RADIUS = 1 / 650  # as a share of the box's diagonal
# What a cut leaves must span this share of the box, or the box would keep the view from closing in.
_WORTH_A_BOX = 0.6


@dataclass(frozen=True)
class PeriodicBox:
    """It is read from each step anew, for a box can grow and tilt."""

    radius: float
    color: Vector

    @classmethod
    def fit(cls, cloud: Cloud, options: Options) -> "PeriodicBox | None":
        cell, is_auto = cloud.dataset.cell, is_word(options.cell, "auto")
        if options.cell is False:
            return None
        if cell is None or not has_own_axes(cloud.dataset, cloud.axes):
            if is_auto:
                return None
            raise MotesError("There is no cell along these axes. Pass its edges as a 3 x 3 array.")
        diagonal = float(np.linalg.norm(np.ptp(corners(cloud), axis=0)))
        if is_auto:
            is_small = (
                cloud.rows is not None
                and np.linalg.norm(np.ptp(cloud.centers, axis=0)) < _WORTH_A_BOX * diagonal
            )
            if is_small or not any(cell.periodic) or options.log:
                return None
        if not np.isfinite(diagonal):
            raise MotesError("The cell reaches 0 or less, which has no place on a log axis.")
        shade = 0.8 if studio.is_dark(studio.page_color(options.background)) else 0.25
        return cls(_RADIUS * diagonal, (shade, shade, shade))

    def segments(self, cloud: Cloud) -> Segments:
        ends = corners(cloud)
        return Segments(ends[0::2], ends[1::2], self.radius, self.color)


def corners(cloud: Cloud) -> Array:
    """The start and the end of each edge in turn, in world space."""
    return cloud.transform.to_world(cell_edges(cloud.dataset, cloud.axes).reshape(-1, 3))
