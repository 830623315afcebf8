"""Triangles that share vertices: a mesh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.scene.color import Color
from motes.scene.frozen import freeze, frozen_copy, settle
from motes.scene.shapes.arrays import DEFAULT_COLOR, Balls, Materials, ShapeArrays, checked_colors


@dataclass(frozen=True, init=False, eq=False)
class Triangles(ShapeArrays):
    """Two-sided triangles: `faces` (F, 3) number the `vertices` (V, 3) at their corners.

    `colors` are one for all, one for each vertex, or else one for each face. With `normals`, one
    for each vertex, shading is smooth. Either may also be (F, 3, 3), for each corner of each face.
    `materials` and `opacity` are one for all, or one for each face. `Frame.index` is the nearest
    corner's vertex. A triangle of no area is not seen.

    Once made, `colors` are by face, and `corner_colors`, `normals` and `rows` are by corner.
    """

    GEOMETRY: ClassVar = {"vertices": "vertices", "faces": "faces"}
    ANCHORS: ClassVar = 3

    vertices: Array
    faces: Array
    corner_colors: Array | None
    normals: Array | None  # 0 where shading is flat

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        colors: Color = DEFAULT_COLOR,
        materials: Materials = None,
        *,
        normals: ArrayLike | None = None,
        opacity: ArrayLike = 1,
    ) -> None:
        vertices = frozen_copy(checks.points("vertices", vertices))
        faces = frozen_copy(_faces(faces, len(vertices)), np.int64)
        colors = _colors(colors, faces, len(vertices))
        varied = colors.shape[1] > 1 and bool((colors != colors[:, :1]).any())
        means = colors.mean(axis=1, dtype=np.float64) if varied else colors[:, 0]
        super().__init__(len(faces), means, materials, opacity)
        settle(
            self,
            vertices=vertices,
            faces=faces,
            corner_colors=frozen_copy(colors) if varied else None,
            normals=None if normals is None else _normals(normals, faces, len(vertices)),
        )

    @cached_property
    def radii(self) -> Array:
        """Half the mean length of each triangle's first two edges."""
        a, b, c = (self.vertices.take(corner, axis=0) for corner in self.faces.T)
        lengths = (np.sqrt(np.einsum("ij,ij->i", v, v, dtype=np.float64)) for v in (b - a, c - b))
        return np.asarray(sum(lengths) / 4)

    def balls(self) -> list[Balls]:
        return [Balls(self._used_vertices, np.broadcast_to(0.0, len(self._used_vertices)))]

    def positions(self, places: Array) -> Array:
        return np.asarray(self.vertices[self.faces[places, 0]])

    def scaled(self, factor: float) -> Self:
        """A surface has no thickness."""
        return self

    def geometry(self) -> list[Array]:
        """A BVH holds what is interpolated over a triangle, too."""
        corners = (self.corner_colors, self.normals)
        return super().geometry() + [np.empty(0) if each is None else each for each in corners]

    def default_rows(self) -> Array:
        return self.faces

    def with_rows(self, rows: ArrayLike) -> Self:
        """A copy for which `Frame.index` reports these rows, one for all or one for each vertex."""
        by_vertex = np.asarray(rows, np.int64)
        by_corner = by_vertex[self.faces] if by_vertex.ndim == 1 else by_vertex
        return self.changed(rows=frozen_copy(np.broadcast_to(by_corner, self.faces.shape)))

    def rows_at(self, places: Array, points: Callable[[], Array]) -> Array:
        offsets = self.vertices[self.faces[places]] - points()[:, None]
        nearest = np.einsum("ijk,ijk->ij", offsets, offsets).argmin(axis=1)
        return np.asarray((self.faces if self.rows is None else self.rows)[places, nearest])

    @classmethod
    def _aligned(cls, parts: Sequence[Self]) -> list[Self]:
        vertices = freeze(np.concatenate([part.vertices for part in parts]))
        firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        varied = any(part.corner_colors is not None for part in parts)
        smooth = any(part.normals is not None for part in parts)
        aligned = []
        for part, first in zip(parts, firsts, strict=False):
            changes, corners = (
                {"vertices": vertices, "faces": part.faces + first},
                (len(part), 3, 3),
            )
            if varied and part.corner_colors is None:
                changes["corner_colors"] = np.broadcast_to(part.colors[:, None], corners)
            if smooth and part.normals is None:
                changes["normals"] = np.broadcast_to(np.float32(0), corners)
            aligned.append(part.numbered().changed(**changes))
        return aligned

    def _by_shape(self) -> dict[str, Any]:
        return {name: array for name, array in self.arrays().items() if name != "vertices"}

    @cached_property
    def _used_vertices(self) -> Array:
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        return self.vertices if used.all() else self.vertices[used]


def _faces(value: ArrayLike, vertices: int) -> Array:
    checks.row_count("faces", value)
    try:
        faces = np.asarray(value)
    except ValueError:
        raise checks.refuse("faces", "three whole numbers each", value) from None
    faces = faces.reshape(-1, 3) if faces.shape in ((0,), (3,)) else faces
    if faces.ndim != 2 or faces.shape[1] != 3:
        raise MotesError(f"faces must have the shape (F, 3), not {faces.shape}.")
    if len(faces) and faces.dtype.kind not in "iu":
        raise checks.refuse("faces", "whole numbers", value)
    if not checks.within(faces, 0, vertices - 1):
        row = np.argmax(((faces < 0) | (faces >= vertices)).any(axis=1))
        expected = f"among the {vertices:,} vertices, counted from 0"
        raise checks.refuse(f"faces[{row}]", expected, faces[row].tolist())
    return faces


def _colors(value: Any, faces: Array, vertices: int) -> Array:
    """float32, (1 or F, 1 or 3, 3)."""
    if isinstance(value, np.ndarray) and value.shape in ((len(faces), 1, 3), (len(faces), 3, 3)):
        rows = value.reshape(-1, 3)
        return checked_colors(rows, len(rows), "corners").astype(np.float32).reshape(value.shape)
    if isinstance(value, str | Sequence) and any(isinstance(item, str) for item in value):
        given = 1 if isinstance(value, str) else len(value)
    else:
        given = len(checks.points("colors", value))
    if given not in (1, vertices, len(faces)):
        raise MotesError(
            f"There are {given:,} colors for {vertices:,} vertices and {len(faces):,} faces."
        )
    own = checks.compact(checked_colors(value, given, "colors")).astype(np.float32)
    return own[faces] if len(own) == vertices > 1 else own[:, None]


def _normals(value: ArrayLike, faces: Array, vertices: int) -> Array:
    normals = checks.floats("normals", value)
    if normals.shape not in ((vertices, 3), (len(faces), 3, 3)):
        raise MotesError(
            f"normals must have the shape ({vertices}, 3), for each vertex, or "
            f"({len(faces)}, 3, 3), for each corner, not {normals.shape}."
        )
    checks.points("normals", normals.reshape(-1, 3))
    return frozen_copy(normals) if normals.ndim == 3 else freeze(normals.take(faces, axis=0))
