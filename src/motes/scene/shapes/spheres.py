"""Spheres."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.scene.color import Color
from motes.scene.frozen import frozen_copy, settle
from motes.scene.shapes.arrays import DEFAULT_COLOR, Balls, Materials, ShapeArrays, scaled_lengths


@dataclass(frozen=True, init=False, eq=False)
class Spheres(ShapeArrays):
    """Spheres with centres (N, 3). The other arguments are one for all, or one each.

    Colours are sRGB, and a material is a `Material` or a finish's name. A ray passes a sphere with
    the probability 1 - `opacity`. `rows` gives the number that `Frame.index` reports for each
    sphere, where that is not its position here.
    """

    GEOMETRY: ClassVar = {"center": "centers", "radius": "radii"}

    centers: Array
    radii: Array

    def __init__(
        self,
        centers: ArrayLike,
        radii: ArrayLike,
        colors: Color = DEFAULT_COLOR,
        materials: Materials = None,
        *,
        rows: ArrayLike | None = None,
        opacity: ArrayLike = 1,
    ) -> None:
        centers = frozen_copy(checks.points("centers", centers))
        super().__init__(len(centers), colors, materials, opacity)
        settle(
            self,
            centers=centers,
            radii=frozen_copy(checks.radii("radii", radii, len(centers))),
            rows=None if rows is None else _rows(rows, len(centers)),
        )

    def balls(self) -> list[Balls]:
        return [Balls(self.centers, self.radii)]

    def scaled(self, factor: float) -> Self:
        return self.changed(radii=scaled_lengths(self.radii, factor))


def _rows(value: ArrayLike, count: int) -> Array:
    try:
        rows = np.asarray(value)
    except ValueError:
        raise checks.refuse("rows", "numbers", value) from None
    whole = rows.dtype.kind in "iu" or count == 0
    if rows.shape != (count,) or not whole or not checks.within(rows, 0, 2**63 - 1):
        raise checks.refuse("rows", f"{count:,} whole numbers, 0 or more", value)
    return frozen_copy(rows, np.int64)
