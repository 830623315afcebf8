"""Boxes: the outline of a box round each row, as a detector gives them."""

from dataclasses import dataclass, replace
from itertools import product
from numbers import Real
from typing import Any, Self

import numpy as np

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.vectors import Vectors
from motes.errors import MotesError, notice
from motes.plot.extent import span_of
from motes.plot.marks.mark import Mark, MarkContext, NamePlaces, take
from motes.plot.marks.tubes import tubes
from motes.plot.options import BoxOptions
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene.geometry import unit
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = np.array([(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit])
_FLAT_EDGES = _EDGES[(_EDGES % 2 == 0).all(axis=1)]
# An automatic outline's radius: as shares of the picture's height, and of a usual box's diagonal.
_THINNEST, _THICKEST, _OF_BOX = 1 / 900, 1 / 420, 1 / 45


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Boxes centred on the rows, of the `given` lengths, which `yaw` turns about `up`.

    The layer's radius is that of their outlines.
    """

    given: Any
    yaw: Any = 0.0
    extents: Vectors | None = None
    up: Vector = (0.0, 0.0, 1.0)

    symbol = "line"
    has_lengths = True

    @classmethod
    def asked(cls, options: BoxOptions) -> Self:
        if options.extents is None:
            raise MotesError("boxes needs extents: columns, their prefix, or an (N, 3) array.")
        return cls(options.extents, options.yaw)

    @property
    def needs_all_rows(self) -> str:
        return "boxes"

    @property
    def reaches_out(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, sizing = context.whole, context.style.sizing
        extents = Vectors.fit("extents", self.given, cloud)
        if (extents.of(cloud) < 0).any():
            raise MotesError("extents are the lengths of a box's sides, and cannot be negative.")
        mark = replace(self, extents=extents, up=context.style.up)
        drawn, corners = mark._corners(cloud)
        if not len(drawn):
            raise MotesError("No box has finite extents and a finite yaw, on these axes.")
        if lost := len(cloud) - len(drawn):
            notice(f"{lost:,} boxes have no finite extents or yaw on these axes, and are left out.")
        if sizing.is_given:
            return mark, sizing
        span = (
            max(span_of(corners.reshape(-1, 3)), context.extent.span if context.beside else 0)
            or 1.0
        )
        usual = float(np.median(np.linalg.norm(corners[:, 7] - corners[:, 0], axis=1)))
        radius = float(np.clip(_OF_BOX * usual, _THINNEST * span, _THICKEST * span))
        return mark, replace(sizing, radius=radius)

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        drawn, corners = self._corners(points.cloud)
        edges = _EDGES if len(points.cloud.axes) == 3 else _FLAT_EDGES
        starts, ends = (corners[:, end].reshape(-1, 3) for end in edges.T)
        owners = np.repeat(drawn, len(edges))
        outlines = tubes(points, starts, ends, take(points.radii, owners), owners)
        return [outlines.with_rows(points.rows[owners]).anchored(points.cloud.anchors[owners])]

    def name_places(self, points: StyledPoints) -> NamePlaces:
        """Over the middle of each box's top, or in a flat figure, of its far side."""
        drawn, corners = self._corners(cloud := points.cloud)
        way = unit(self.up) if len(cloud.axes) == 3 else np.array([0, self.up[2], 0])
        places = cloud.centers.astype(np.float64)
        places[drawn] += np.outer(((corners - places[drawn, None]) @ way).max(axis=1), way)
        return NamePlaces(places, points.radii, np.broadcast_to(way, places.shape))

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        drawn, corners = self._corners(cloud)
        return [Balls(corners.reshape(-1, 3), np.repeat(sizing.radii(cloud)[drawn], 8))]

    def _corners(self, cloud: Cloud) -> tuple[Array, Array]:
        """The places of the boxes that can be drawn, and their corners (M, 8, 3) in world space."""
        assert self.extents
        offsets, up = self.extents.along_axes(cloud)[:, None] * _CORNERS, unit(self.up)
        up = up if len(cloud.axes) == 3 else abs(up)  # from x to y, whichever way y points
        yaw = np.asarray(self.yaw if isinstance(self.yaw, Real) else cloud.numbers("yaw", self.yaw))
        cos, sin = (turn(yaw.reshape(-1, 1, 1)) for turn in (np.cos, np.sin))
        # Rodrigues' formula.
        turned = (
            offsets * cos + np.cross(up, offsets) * sin + (offsets @ up)[..., None] * up * (1 - cos)
        )
        corners = cloud.transform.to_world((cloud.positions[:, None] + turned).reshape(-1, 3))
        drawn = np.flatnonzero(np.isfinite(corners.reshape(-1, 24)).all(axis=1))
        return drawn, corners.reshape(-1, 8, 3)[drawn]
