"""Envelopes: a translucent shell round the points of each category."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.values import factorize
from motes.errors import notice
from motes.plot.marks.mark import Mark, MarkContext
from motes.plot.options import Options
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import Coloring
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene import Ellipsoids, Material, Triangles
from motes.scene.rotations import quaternions_of
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# The 95% points of the chi-squared distribution, by its degrees of freedom.
CHI_SQUARED = {2: 5.991464547107979, 3: 7.814727903251179}
# Points that spread less than this share of their length along an axis do not spread along it.
_THIN = 1e-6
# A ray meets an ellipsoid once, and a hull on its way in and again on its way out.
_OPACITY, FACE_OPACITY = 0.18, 0.1
GLASS = Material(specular=0.5, shininess=40)
GREY = (0.55, 0.58, 0.62)


class _Spread(NamedTuple):
    """A group's mean, and its principal `axes` as columns, with the deviation along each.

    The widest is first. Along an axis in which the group is flat, the deviation is 0.
    """

    mean: Array
    axes: Array
    deviations: Array

    @classmethod
    def of(cls, points: Array) -> "_Spread":
        mean = points.mean(axis=0)
        offsets = points - mean
        variances, axes = np.linalg.eigh(offsets.T @ offsets / max(len(points) - 1, 1))
        deviations = np.sqrt(variances[::-1].clip(0))
        return cls(mean, axes[:, ::-1], deviations * (deviations > _THIN * deviations[0]))

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.deviations))

    @property
    def semiaxes(self) -> Array:
        return np.asarray(self.deviations * CHI_SQUARED[self.rank] ** 0.5)


@dataclass(frozen=True, eq=False)
class Envelopes(Mark):
    """A shell of one `kind` for each category of the colours, or else one for all the points.

    Each is fitted in world space to the points that are shown, so it suits a log axis, a facet and
    a step. `coloring` and `splits` are those that it is framed for. A flat figure is seen from
    where z has the sign of `above`.
    """

    kind: str
    coloring: Coloring | None = None
    splits: tuple[Any, ...] = ()
    above: float = 1.0

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        given = getattr(options, "envelope", None)
        return None if given is None else cls(given)

    @property
    def needs_all_rows(self) -> str:
        return "an envelope"

    @property
    def reaches_out(self) -> bool:
        return self.kind == "ellipsoid"

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, style = context.cloud, context.style
        groups = list(_groups(cloud, style.coloring, style.splits))
        if bare := sum(not self._has_shell(cloud, spread, places) for places, spread in groups):
            notice(
                f"{bare:,} of {len(groups):,} groups get no envelope, for their points are too few "
                "or lie along a line."
            )
        mark = replace(self, coloring=style.coloring, splits=style.splits, above=context.above)
        return mark, style.sizing

    def recolored(self, coloring: Coloring) -> Self:
        return replace(self, coloring=coloring)

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud, coloring, shells = points.cloud, points.coloring, list[ShapeArrays]()
        for places, spread in _groups(cloud, coloring, ()):
            if not self._has_shell(cloud, spread, places):
                continue
            centers = cloud.centers[places].astype(np.float64)
            owner = places[np.linalg.norm(centers - spread.mean, axis=1).argmin()]
            color = tuple(points.colors[owner]) if has_own_colors(coloring) else GREY
            # In a flat figure it lies under the points, and each a little under the one before.
            sunk = float(points.radii[owner]) * (0.5 + 0.02 * len(shells)) * (len(cloud.axes) == 2)
            lowered = np.array([0, 0, sunk * self.above])
            under = spread._replace(mean=spread.mean - lowered)
            shell = self._shell(centers - lowered, under, color).with_rows(-1)
            # It does not grow with the points, and so has only one anchor.
            anchors = [cloud.anchors[owner], *[-1] * (shell.ANCHORS - 1)]
            shells.append(shell.anchored(np.array([anchors])))
        return shells

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        assert self.coloring
        turns, heights = np.arange(400) * np.pi * (3 - 5**0.5), np.linspace(-1, 1, 400)
        rings = np.sqrt(1 - heights**2)
        sphere = np.column_stack([heights, rings * np.cos(turns), rings * np.sin(turns)])
        return [
            Balls(spread.mean + (1.01 * sphere * spread.semiaxes) @ spread.axes.T, np.zeros(400))
            for places, spread in _groups(cloud, self.coloring, self.splits)
            if self._has_shell(cloud, spread, places)
        ]

    def _has_shell(self, cloud: Cloud, spread: _Spread, places: Array) -> bool:
        """Three points in space are flat by chance, and say nothing of their spread."""
        return spread.rank >= 2 and (self.kind == "hull" or len(places) > len(cloud.axes))

    def _shell(self, centers: Array, spread: _Spread, color: Vector) -> ShapeArrays:
        if self.kind == "ellipsoid":
            turn = quaternions_of(spread.axes[None])
            return Ellipsoids([spread.mean], spread.semiaxes, turn, color, GLASS, opacity=_OPACITY)
        # Made round first, so that a thin group is as well conditioned as any.
        whitened = (
            (centers - spread.mean)
            @ spread.axes[:, : spread.rank]
            / spread.deviations[: spread.rank]
        )
        corners, faces = np.unique(_convex_hull(whitened), return_inverse=True)
        opacity = FACE_OPACITY if spread.rank == 3 else _OPACITY
        colors = np.broadcast_to(color, (len(corners), 3))
        return Triangles(centers[corners], faces.reshape(-1, 3), colors, GLASS, opacity=opacity)


def has_own_colors(coloring: Coloring) -> bool:
    """Whether each shell takes the colour of its points, and is not grey."""
    return isinstance(coloring.scale, Categories) or coloring.plain is not None


def shell_numbers(cloud: Cloud, coloring: Coloring) -> Array:
    """The shell that each point is in, or -1."""
    if isinstance(scale := coloring.scale, Categories):
        return scale.codes(coloring.read(cloud))
    return np.zeros(len(cloud), np.intp)


def _groups(
    cloud: Cloud, coloring: Coloring, splits: tuple[Any, ...]
) -> Iterator[tuple[Array, _Spread]]:
    """The places of each category's points in each facet. Rows with no category are in none."""
    codes = shell_numbers(cloud, coloring)
    keys = [codes, *(factorize(cloud.column("facet", source))[0] for source in splits)]
    for places in pd.Series(codes).groupby(keys).indices.values():
        if codes[places[0]] >= 0:
            yield np.asarray(places), _Spread.of(cloud.centers[places].astype(np.float64))


def _convex_hull(points: Array) -> Array:
    """Triangles (F, 3) of places among `points`: round those in space, or over those in a plane."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points, qhull_options="Qt Q12")
    if points.shape[1] == 3:
        return np.asarray(hull.simplices)
    first, *ring = hull.vertices
    return np.column_stack([np.full(len(ring) - 1, first), ring[:-1], ring[1:]])
