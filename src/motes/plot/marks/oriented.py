"""What discs and ellipsoids share: each row's own axes, from the caller or from the source."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.stated_shapes import StatedShapes
from motes.data.vectors import Vectors
from motes.plot.marks.points import Points
from motes.plot.options import ShapeOptions
from motes.plot.style import StyledPoints
from motes.readers.shape_columns import normalized
from motes.scene import Ellipsoids
from motes.scene.frozen import freeze
from motes.scene.rotations import facing, turned_axes

UNTURNED = np.array([1.0, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class ShapeSources:
    """Where a layer finds its normals, semiaxes and orientations. None stands for the source's."""

    given_normals: Vectors | None = None
    given_semiaxes: Vectors | None = None
    given_orientations: Vectors | None = None

    @classmethod
    def fit(cls, asked: ShapeOptions, cloud: Cloud) -> "ShapeSources":
        def found(option: str, given: Any, width: int | None) -> Vectors | None:
            return None if given is None else Vectors.fit(option, given, cloud, width)

        return cls(
            found("normals", asked.normals, None),
            found("semiaxes", asked.semiaxes, 3 if len(cloud.axes) == 3 else None),
            found("orientation", asked.orientation, 4),
        )

    def normals(self, cloud: Cloud) -> Array | None:
        """(N, 3) of length 1 in world space, or NaN. An orientation turns z into the normal."""
        normals = (
            None if self.given_orientations and not self.given_normals else self._normals(cloud)
        )
        if normals is None and (turns := self._orientations(cloud)) is not None:
            normals = turned_axes(turns)[2].T
        return None if normals is None else world_normals(normals, cloud)

    def semiaxes(self, cloud: Cloud) -> Array | None:
        """(N, 3) in data space. A row of the caller's may be unusable."""
        if self.given_semiaxes is None:
            return StatedShapes.of(cloud).semiaxes
        lengths = self.given_semiaxes.lengths(cloud)  # two will do in a flat figure
        return np.pad(lengths, ((0, 0), (0, 3 - lengths.shape[1])))

    def orientations(self, cloud: Cloud) -> Array:
        """Quaternions (N, 4) in data space. With only a normal, z is turned along it."""
        turns = (
            None
            if self.given_normals and not self.given_orientations
            else self._orientations(cloud)
        )
        if turns is None and (normals := self._normals(cloud)) is not None:
            turns = np.where(np.isnan(normals[:, :1]), UNTURNED, facing(normals))
        return np.broadcast_to(UNTURNED, (len(cloud), 4)) if turns is None else turns

    def _normals(self, cloud: Cloud) -> Array | None:
        if self.given_normals is None:
            return StatedShapes.of(cloud).normals
        return normalized(self.given_normals.along_axes(cloud))

    def _orientations(self, cloud: Cloud) -> Array | None:
        if self.given_orientations is None:
            return StatedShapes.of(cloud).orientations
        turns = normalized(self.given_orientations.of(cloud))
        return np.where(np.isnan(turns[:, :1]), UNTURNED, turns)


@dataclass(frozen=True, eq=False)
class Oriented(Points):
    """Points that are drawn as `Ellipsoids`."""

    draws_spheres = False

    stated: ShapeSources = field(default_factory=ShapeSources)


def world_normals(normals: Array, cloud: Cloud) -> Array:
    """A normal shrinks along an axis that stretches, and so stays square to its surface."""
    if cloud.transform.is_identity:
        return normals
    return normalized(normals / cloud.transform.slopes(cloud.positions))


def ellipsoids_at(
    points: StyledPoints, centers: Array, semiaxes: Array, turns: Array
) -> Ellipsoids:
    """One for each point, in its colour, which reports its row and comes and goes with it."""
    look, rows = (points.colors, points.material), points.cloud.row_numbers()
    shapes = Ellipsoids(
        freeze(centers), freeze(semiaxes), freeze(turns), *look, opacity=points.opacity
    )
    return (shapes if rows is None else shapes.with_rows(rows)).anchored(points.cloud.anchors)
