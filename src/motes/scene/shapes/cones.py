"""Cones, cut off flat at both ends."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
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
class Cones(ShapeArrays):
    """Solid cones with flat ends, from `starts` to `ends`, (N, 3), and a radius at each.

    Equal radii make a cylinder, and a radius of 0 a tip. One of no length, or of no width, is not
    seen. The other arguments are one for all, or one each. `Frame.index` is -1 on them.
    """

    GEOMETRY: ClassVar = {
        "start": "starts",
        "end": "ends",
        "start_radius": "start_radii",
        "end_radius": "end_radii",
    }

    starts: Array
    ends: Array
    start_radii: Array
    end_radii: Array

    def __init__(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        start_radii: ArrayLike,
        end_radii: ArrayLike,
        colors: Color = DEFAULT_COLOR,
        materials: Materials = None,
        *,
        opacity: ArrayLike = 1,
    ) -> None:
        starts, ends = checked_ends(starts, ends)
        super().__init__(len(starts), colors, materials, opacity)
        settle(
            self,
            starts=starts,
            ends=ends,
            start_radii=_radii("start_radii", start_radii, len(starts)),
            end_radii=_radii("end_radii", end_radii, len(starts)),
            rows=self.default_rows(),
        )

    @cached_property
    def radii(self) -> Array:
        """The larger of each cone's two."""
        larger = np.maximum(checks.compact(self.start_radii), checks.compact(self.end_radii))
        return np.broadcast_to(larger, len(self))

    def balls(self) -> list[Balls]:
        return [Balls(self.starts, self.start_radii), Balls(self.ends, self.end_radii)]

    def scaled(self, factor: float) -> Self:
        return self.changed(
            start_radii=scaled_lengths(self.start_radii, factor),
            end_radii=scaled_lengths(self.end_radii, factor),
        )

    def default_rows(self) -> Array:
        return np.broadcast_to(np.int64(-1), len(self))


def _radii(name: str, value: ArrayLike, count: int) -> Array:
    radii = checks.per_point(name, value, count)
    if not checks.within(checks.compact(radii), 0, limits.MAX_MAGNITUDE):
        raise checks.refuse(name, "finite, and 0 or more", value)
    return frozen_copy(radii)
