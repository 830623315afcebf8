"""Segments, which are drawn as capsules."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.scene.color import Color
from motes.scene.frozen import frozen_copy, settle
from motes.scene.shape_arrays import DEFAULT_COLOR, Materials, ShapeArrays


@dataclass(frozen=True, init=False, eq=False)
class Segments(ShapeArrays):
    """Capsules: all that lies within a radius of the segments from `starts` to `ends`, (N, 3).

    The other arguments are one for all, or one each, as for `Spheres`. A segment of no length is
    a sphere.
    """

    starts: Array
    ends: Array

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
        starts, ends = checks.points("starts", starts), checks.points("ends", ends)
        if len(starts) != len(ends):
            raise MotesError(f"There are {len(starts):,} starts for {len(ends):,} ends.")
        super().__init__(len(starts), radii, colors, materials, opacity)
        settle(self, starts=frozen_copy(starts), ends=frozen_copy(ends))
