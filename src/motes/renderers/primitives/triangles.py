"""Triangles."""

import math
from typing import Any

import numpy as np

from motes.checks import Array
from motes.kernels.shapes import kinds, triangle
from motes.renderers.binning import add_triangles
from motes.renderers.bvh import Space
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives.primitive import (
    Attributes,
    LightProbes,
    Pieces,
    Primitive,
    numbered_within,
    ratios,
)
from motes.scene import Triangles, model

_TINY = 0.25  # cells. A smaller triangle is lit at its middle alone.
# A mesh has no more probes than this, and this many more for each triangle.
_MOST_PROBES = 2**19, 6


class TrianglePrimitive(Primitive):
    KIND, CODE, PROGRAM = Triangles, kinds.TRIANGLE, "triangle"

    def pieces(self, space: Space, threads: int | None) -> Pieces:
        mesh, vertices = self.shapes, space.coordinates(self.shapes.vertices)
        fields = triangle.NORMALS if mesh.normals is None else triangle.TINTS
        fields = fields if mesh.corner_colors is None else triangle.TRIANGLE_FIELDS

        def make(part: slice) -> list[Any]:
            corners = np.array([vertices.take(each, axis=1) for each in mesh.faces[part].T])
            low, high = corners.min(axis=0), corners.max(axis=0)
            center, normal = (low + high) / 2, _face_normals(corners)
            radius = np.where(normal.any(axis=0), _lengths(corners - center).max(axis=0), np.nan)
            longest = _lengths(corners - corners[[1, 2, 0]]).max(axis=0)
            longest += 1e-5 * (longest + np.abs(center).max(axis=0) + 1)  # for rounding
            # The corner that is nearest the middle has the most digits.
            height = (corners * normal).sum(axis=1)[
                _lengths(corners).argmin(axis=0), np.arange(len(radius))
            ]
            columns = [
                *center,
                radius,
                *(high - center),
                *corners.reshape(9, -1),
                *normal,
                height,
                longest,
            ]
            if fields > triangle.NORMALS:
                columns += list(self._corner_normals(part, normal).reshape(9, -1))
            if fields > triangle.TINTS:
                columns += list(self._tints(part).reshape(-1, 9).T)
            return columns

        return self._whole_pieces(fields, make, threads)

    def deposit(self, sums: Array, layout: GridLayout) -> None:
        add_triangles(sums, layout, self.shapes.vertices, self.shapes.faces, self.shapes.opacity)

    def probe_sides(self, layout: GridLayout) -> Array:
        """A sliver has fewer than its length asks for, as they would crowd its width."""
        a, b, c = self._corners() / layout.cell
        longest = _lengths(np.array([b - a, c - b, a - c])).max(axis=0)
        size = np.minimum(longest, 4 * np.sqrt(_lengths(_cross(b - a, c - a)) / 2))
        each = _MOST_PROBES[0] / len(self.whole) + _MOST_PROBES[1]
        most = min(int(math.sqrt(2 * each)), model.MAX_SEGMENT_PROBES)
        sides = (np.ceil(size / model.PROBE_SPACING) + 1).clip(2, most)
        return np.where(longest < _TINY, 1, sides).astype(np.int32)

    def probe_counts(self, sides: Array) -> Array:
        return np.asarray(sides * (sides + 1) // 2)

    def probes(self, layout: GridLayout, sides: Array) -> LightProbes:
        """The probes, in rows from the first corner to the second that near the third."""
        of_row, rows = numbered_within(sides)
        in_row, columns = numbered_within(sides[of_row] - rows)
        owners = of_row[in_row]
        gaps, (a, b, c) = sides[owners] - 1, self._corners().take(owners, axis=2)
        along, across = np.where(gaps > 0, ratios(np.array([columns, rows[in_row]]), gaps), 1 / 3)
        return LightProbes((a + along * (b - a) + across * (c - a)).T, np.zeros(len(owners)))

    def attributes(self, space: Space) -> Attributes:
        mesh, vertices = self.shapes, space.coordinates(self.shapes.vertices)
        corners = np.array([vertices.take(each, axis=1) for each in mesh.faces.T])
        normal, smooth = _face_normals(corners), mesh.normals is not None
        normals = self._corner_normals(slice(None), normal) if smooth else None
        tints = None if mesh.corner_colors is None else self._tints(slice(None))
        return (
            {"a_radius": np.asarray(normal.any(axis=0), np.float32)}
            | {f"a_corner_{n}": corners[n].T for n in range(3)}
            | {
                f"a_normal_{n}": None if normals is None else _shorts(normals[n].T)
                for n in range(3)
            }
            | {f"a_tint_{n}": None if tints is None else _shorts(tints[:, n]) for n in range(2)}
        )

    def _corners(self) -> Array:
        """In world space: (3 corners, 3 coordinates, N)."""
        return np.asarray(self.shapes.vertices[self.shapes.faces].transpose(1, 2, 0), np.float64)

    def _corner_normals(self, part: slice, normal: Array) -> Array:
        """Unit, on the side of the face's own `normal`, which stands in for any that is 0."""
        if self.shapes.normals is None:
            return np.array([normal] * 3)
        given = np.array(self.shapes.normals[part].transpose(1, 2, 0), np.float64, order="C")
        lengths = _lengths(given)[:, None]
        sides = np.where((given * normal).sum(axis=1, keepdims=True) < 0, -1, 1)
        return np.where(lengths > 0, ratios(given * sides, lengths), normal)

    def _tints(self, part: slice) -> Array:
        """(N, 3 corners, 3 channels)."""
        return np.asarray(self.shapes.corner_colors[part] - self.shapes.colors[part, None])


def _face_normals(corners: Array) -> Array:
    """Unit, or 0 for a triangle with no area beyond what rounding gives it."""
    first, second = corners[1] - corners[0], corners[2] - corners[0]
    normal = _cross(first, second)
    twice = _lengths(normal)
    return ratios(normal, twice * (twice > 1e-14 * _lengths(first) * _lengths(second)))


def _cross(a: Array, b: Array) -> Array:
    return np.array(
        [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
    )


def _lengths(vectors: Array) -> Array:
    """Of vectors (..., 3, N)."""
    return np.asarray(np.sqrt(np.einsum("...ij,...ij->...j", vectors, vectors)))


def _shorts(vectors: Array) -> Array:
    """Vectors (N, 3) within -1..1 in half the bytes. Drivers need a multiple of four."""
    return np.pad(np.round(vectors * 32767).astype(np.int16), ((0, 0), (0, 1)))
