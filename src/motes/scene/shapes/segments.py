"""Segments, which are drawn as capsules."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.scene.color import Color
from motes.scene.frozen import frozen_copy, settle
from motes.scene.shapes.arrays import (
    DEFAULT_COLOR,
    Balls,
    Materials,
    ShapeArrays,
    checked_ends,
    scaled_lengths,
)


@dataclass(frozen=True, init=False, eq=False)
class Segments(ShapeArrays):
    """Capsules: all that lies within a radius of the segments from `starts` to `ends`, (N, 3).

    The other arguments are one for all, or one each, as for `Spheres`. A segment of no length is
    a sphere. `Frame.index` is -1 on them.
    """

    GEOMETRY: ClassVar = {"start": "starts", "end": "ends", "radius": "radii"}

    starts: Array
    ends: Array
    radii: Array

    def __init__(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        radii: ArrayLike,
        colors: Color = DEFAULT_COLOR,
        materials: Materials = None,
        *,
        opacity: ArrayLike = 1,
    ) -> None:
        starts, ends = checked_ends(starts, ends)
        super().__init__(len(starts), colors, materials, opacity)
        radii = frozen_copy(checks.radii("radii", radii, len(starts)))
        settle(self, starts=starts, ends=ends, radii=radii, rows=self.default_rows())

    def balls(self) -> list[Balls]:
        return [Balls(self.starts, self.radii), Balls(self.ends, self.radii)]

    def scaled(self, factor: float) -> Self:
        return self.changed(radii=scaled_lengths(self.radii, factor))

    def default_rows(self) -> Array:
        return np.broadcast_to(np.int64(-1), len(self))
