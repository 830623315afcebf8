"""Ellipsoids, and the flat ones that are discs."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.scene.color import Color
from motes.scene.frozen import frozen_copy, settle
from motes.scene.rotations import turned_axes
from motes.scene.shapes.arrays import DEFAULT_COLOR, Balls, Materials, ShapeArrays, scaled_lengths

_FEW, _RING = 256, 16


@dataclass(frozen=True, init=False, eq=False)
class Ellipsoids(ShapeArrays):
    """Ellipsoids with centres (N, 3), and three `semiaxes` for all or for each.

    The semiaxes lie along x, y and z until `orientations` turn them: quaternions (w, x, y, z) of
    any length. One semiaxis may be 0, which makes a disc. Where discs overlap in one plane, the
    earlier is seen, and none shades another. `Frame.index` is an ellipsoid's position here.
    """

    GEOMETRY: ClassVar = {
        "center": "centers",
        "semiaxes": "semiaxes",
        "orientation": "orientations",
    }

    centers: Array
    semiaxes: Array
    orientations: Array

    def __init__(
        self,
        centers: ArrayLike,
        semiaxes: ArrayLike,
        orientations: ArrayLike | None = None,
        colors: Color = DEFAULT_COLOR,
        materials: Materials = None,
        *,
        opacity: ArrayLike = 1,
    ) -> None:
        centers = frozen_copy(checks.points("centers", centers))
        super().__init__(len(centers), colors, materials, opacity)
        settle(
            self,
            centers=centers,
            semiaxes=frozen_copy(_semiaxes(semiaxes, len(centers))),
            orientations=frozen_copy(_orientations(orientations, len(centers))),
        )

    @cached_property
    def radii(self) -> Array:
        """The middle one of each ellipsoid's semiaxes."""
        a, b, c = checks.compact(self.semiaxes).T
        middle = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
        return np.broadcast_to(middle, len(self))

    @cached_property
    def longest(self) -> Array:
        """The longest of each ellipsoid's semiaxes."""
        a, b, c = checks.compact(self.semiaxes).T
        return np.broadcast_to(np.maximum(np.maximum(a, b), c), len(self))

    @cached_property
    def is_disc(self) -> Array:
        """Whether each ellipsoid is flat, or so nearly that float32 could not tell."""
        a, b, c = checks.compact(self.semiaxes).T
        shortest = np.minimum(np.minimum(a, b), c)
        return np.broadcast_to(shortest <= 1e-7 * checks.compact(self.radii), len(self))

    def balls(self) -> list[Balls]:
        return [Balls(self.centers, self.longest)]

    def hull(self) -> list[Balls]:
        """A few may be large, so each gets a ring of balls as wide as its shortest semiaxis."""
        if len(self) > _FEW:
            return self.balls()
        order = np.argsort(self.semiaxes, axis=1)
        lengths = np.take_along_axis(self.semiaxes, order, axis=1).astype(np.float64)
        axes = np.take_along_axis(
            turned_axes(self.orientations).transpose(2, 0, 1), order[..., None], axis=1
        )
        spokes = axes[:, 1:] * (lengths[:, 1:] - lengths[:, :1])[..., None] / np.cos(np.pi / _RING)
        turns = 2 * np.pi * np.arange(_RING) / _RING
        ring = self.centers[:, None] + np.column_stack([np.cos(turns), np.sin(turns)]) @ spokes
        return [Balls(ring.reshape(-1, 3), lengths[:, 0].repeat(_RING))]

    def scaled(self, factor: float) -> Self:
        return self.changed(semiaxes=scaled_lengths(self.semiaxes, factor))


def _semiaxes(value: ArrayLike, count: int) -> Array:
    semiaxes = _for_each("semiaxes", checks.points("semiaxes", value), count)
    own = checks.compact(semiaxes)
    a, b, c = np.float64(1 / limits.MAX_MAGNITUDE) > own.T
    if not checks.within(own, 0, np.inf) or (a & b | b & c | a & c).any():
        row = np.argmax((own < 0).any(axis=1) | a & b | b & c | a & c)
        raise checks.refuse(f"semiaxes[{row}]", "lengths with at most one 0", own[row].tolist())
    return semiaxes


def _orientations(value: ArrayLike | None, count: int) -> Array:
    array = checks.floats("orientations", (1, 0, 0, 0) if value is None else value)
    array = array.reshape(-1, 4) if array.shape in ((0,), (4,)) else array
    if array.ndim != 2 or array.shape[1] != 4:
        raise MotesError(f"orientations must be quaternions, shaped (N, 4), not {array.shape}.")
    own = checks.compact(array)
    lengths = np.sqrt(np.einsum("ij,ij->i", own, own, dtype=np.float64))
    if not (usable := (lengths * limits.MAX_MAGNITUDE > 1) & (lengths < np.inf)).all():
        row = np.argmin(usable)
        raise checks.refuse(f"orientations[{row}]", "finite and not all 0", own[row].tolist())
    return _for_each("orientations", array, count)


def _for_each(name: str, rows: Array, count: int) -> Array:
    if len(rows) not in (1, count):
        raise MotesError(f"There are {len(rows):,} {name} for {count:,} ellipsoids.")
    return np.broadcast_to(rows, (count, rows.shape[1]))
