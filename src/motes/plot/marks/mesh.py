"""Meshes: the faces between rows, shaded smoothly."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.smoothing import corner_normals
from motes.data.stated_shapes import stated_faces
from motes.data.values import as_numbers
from motes.data.vectors import Vectors
from motes.errors import MotesError, notice
from motes.plot.given import is_word
from motes.plot.marks.mark import Mark, MarkContext, Symbol, take
from motes.plot.marks.oriented import world_normals
from motes.plot.options import MeshOptions
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Sizing, automatic_radius
from motes.plot.style import StyledPoints
from motes.readers.shape_columns import normalized
from motes.scene import Triangles
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# Colours are blended across a face. Over more than this share of a colour map, the blend would
# leave the map, so faces are divided first, though into no more than this many in all.
_BLENDED, _MOST_PIECES = 1 / 12, 200_000


@dataclass(frozen=True, eq=False)
class Mesh(Mark):
    """The triangles whose three rows are all shown, smoothed by `given` normals or by their own."""

    # In degrees. An edge at which faces turn by more stays sharp.
    CREASE: ClassVar[float] = 40

    given: Any = None
    normals: Vectors | None = None

    @property
    def symbol(self) -> Symbol:
        return "patch"

    @classmethod
    def asked(cls, options: MeshOptions) -> Self:
        return cls(options.normals)

    @property
    def reaches_out(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """The radius is only how near the pointer must come to pick a vertex."""
        cloud = context.cloud
        if not len(_faces(cloud)):
            raise MotesError("No face is left to draw, for each has a corner that is left out.")
        if context.encodings.size is not None or not is_word(context.encodings.radius, "auto"):
            notice("A mesh has no points to size, so radius and size have no effect.")
        normals = None if self.given is None else Vectors.fit("normals", self.given, cloud)
        return replace(self, normals=normals), Sizing(automatic_radius(cloud, context.extent))

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud = points.cloud
        if not len(faces := _faces(cloud)):
            return []
        opacity = take(points.opacity, faces.ravel())
        opacity = opacity if len(opacity) == 1 else opacity.reshape(-1, 3).mean(axis=1)
        look = points.colors, points.material
        mesh = Triangles(
            cloud.centers, faces, *look, normals=self._normals(cloud, faces), opacity=opacity
        )
        mesh = mesh.with_rows(points.rows).anchored(points.cloud.anchors[faces])
        return [_along_the_map(mesh, points)]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        """A far vertex is no stray."""
        return [Balls(cloud.centers, np.zeros(len(cloud)))]

    def _normals(self, cloud: Cloud, faces: Array) -> Array:
        if self.normals is None:
            return corner_normals(cloud.centers, faces, self.CREASE)
        return np.nan_to_num(world_normals(normalized(self.normals.along_axes(cloud)), cloud))


@dataclass(frozen=True, eq=False)
class HeightField(Mesh):
    """A mesh over a grid. It samples a smooth function, so only a cliff's edge is sharp."""

    CREASE = 70
    is_sheet = True


def _faces(cloud: Cloud) -> Array:
    faces = stated_faces(cloud)
    return np.empty((0, 3), np.intp) if faces is None else faces


def _along_the_map(mesh: Triangles, points: StyledPoints) -> Triangles:
    """With large faces divided, so that it is the values that are blended, and then painted."""
    ramp, most = points.coloring.scale, math.isqrt(_MOST_PIECES // len(mesh))
    if not isinstance(ramp, Ramp) or most < 2:
        return mesh
    values = points.coloring.read(points.cloud)
    if values.dtype.kind not in "iuf" or not np.array_equal(ramp.paint(values), points.colors):
        return mesh  # dates, or faded by a highlight
    numbers = as_numbers(values).astype(np.float64)
    spans = np.ptp(np.clip(ramp.shares(numbers), 0, 1)[mesh.faces], axis=1)
    if (cuts := min(most, math.ceil(np.nan_to_num(spans).max() / _BLENDED))) < 2:
        return mesh
    weights, pieces = _lattice(cuts)

    def blended(corners: Array) -> Array:
        """Term by term, so that two faces get the very same points along the edge they share."""
        a, b, c = (weights[:, n, None] * corners[:, None, n] for n in range(3))
        return np.concatenate(a + b + c)

    assert mesh.normals is not None and mesh.rows is not None
    corners = mesh.vertices[mesh.faces].astype(np.float64)
    vertices, owners = blended(corners), np.repeat(np.arange(len(mesh)), len(pieces))
    offsets = vertices.reshape(len(mesh), -1, 1, 3) - corners[:, None]
    nearest = np.linalg.norm(offsets, axis=3).argmin(axis=2)
    fine = Triangles(
        vertices,
        np.tile(pieces, (len(mesh), 1)) + owners[:, None] * len(weights),
        ramp.paint(pd.Series(blended(numbers[mesh.faces, None])[:, 0])),
        points.material,
        normals=blended(mesh.normals).astype(np.float32),
        opacity=take(mesh.opacity, owners),
    )
    rows = np.take_along_axis(mesh.rows, nearest, axis=1).ravel()
    return fine.with_rows(rows).anchored(mesh.anchors[owners])


def _lattice(cuts: int) -> tuple[Array, Array]:
    """The barycentric weights (P, 3) of the points that divide a triangle, and their faces."""
    steps = [(i, j) for i in range(cuts + 1) for j in range(cuts + 1 - i)]
    number = {step: n for n, step in enumerate(steps)}
    upright = [((i, j), (i + 1, j), (i, j + 1)) for i, j in steps if i + j < cuts]
    inverted = [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in steps if i + j < cuts - 1]
    faces = [[number[corner] for corner in face] for face in upright + inverted]
    return np.array([(cuts - i - j, i, j) for i, j in steps]) / cuts, np.array(faces)
