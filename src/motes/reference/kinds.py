"""Each kind of shape, plainly: where rays meet one, and what they find there."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.reference import shapes as meet
from motes.reference.shapes import dot, normalize
from motes.scene import Cones, Ellipsoids, Segments, Spheres, Triangles


class SurfacePoints(NamedTuple):
    """A row for each hit."""

    normal: Array  # of the geometry, to either side
    color: Array  # sRGB
    smooth: Array | None = None  # the shading normal, on the ray's side, if it is another
    lift: Array | float = 0  # from the hit to where its light is gathered


class ExactShapes(ABC):
    """The shapes of one kind, in float64, about the scene's `middle`."""

    def __init__(self, shapes: Any, middle: Array) -> None:
        self.shapes, self.middle = shapes, middle

    @abstractmethod
    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        """How far each ray goes to one shape, or inf."""

    @abstractmethod
    def normals(self, places: Array, points: Array) -> Array: ...

    def surface(self, places: Array, points: Array, directions: Array) -> SurfacePoints:
        return SurfacePoints(self.normals(places, points), self.shapes.colors[places])


class ExactSpheres(ExactShapes):
    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        center, radius = self.shapes.centers[place] - self.middle, float(self.shapes.radii[place])
        return meet.sphere_distance(origins, directions, center, radius)

    def normals(self, places: Array, points: Array) -> Array:
        return normalize(points - (self.shapes.centers[places] - self.middle))


class ExactCapsules(ExactShapes):
    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        radius = float(self.shapes.radii[place])
        return meet.capsule_distance(origins, directions, *self._ends(place), radius)

    def normals(self, places: Array, points: Array) -> Array:
        return normalize(points - meet.nearest_on_segments(points, *self._ends(places)))

    def _ends(self, places: Array | int) -> tuple[Array, Array]:
        return self.shapes.starts[places] - self.middle, self.shapes.ends[places] - self.middle


class ExactCones(ExactCapsules):
    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        radii = float(self.shapes.start_radii[place]), float(self.shapes.end_radii[place])
        return meet.cone_distance(origins, directions, *self._ends(place), *radii)

    def normals(self, places: Array, points: Array) -> Array:
        """The normal of the side or of an end, whichever the point is nearer to."""
        starts, ends = self._ends(places)
        first, last = (
            np.float64(1) * r[places] for r in (self.shapes.start_radii, self.shapes.end_radii)
        )
        axes, lengths = normalize(ends - starts), np.linalg.norm(ends - starts, axis=1)
        heights, slopes = dot(points - starts, axes), (last - first) / lengths
        outward = points - starts - heights[:, None] * axes
        away = np.linalg.norm(outward, axis=1)
        to_side = np.abs(away - first - slopes * heights) / np.hypot(1, slopes)
        on_end = np.minimum(np.abs(heights), np.abs(lengths - heights)) < to_side
        side = outward / np.maximum(away, 1e-300)[:, None] - slopes[:, None] * axes
        return normalize(np.where(on_end[:, None], axes, side))


class ExactEllipsoids(ExactShapes):
    def __init__(self, shapes: Ellipsoids, middle: Array) -> None:
        super().__init__(shapes, middle)
        self.centers, self.semiaxes = shapes.centers - middle, shapes.semiaxes.astype(np.float64)
        turns = normalize(shapes.orientations.astype(np.float64))[:, None]
        real, imaginary = turns[..., :1], turns[..., 1:]
        twice = 2 * np.cross(imaginary, np.eye(3))
        self.axes = np.eye(3) + real * twice + np.cross(imaginary, twice)  # as rows

    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        find = meet.disc_distance if self.shapes.is_disc[place] else meet.ellipsoid_distance
        turn = self.axes[place].T
        return find((origins - self.centers[place]) @ turn, directions @ turn, self.semiaxes[place])

    def normals(self, places: Array, points: Array) -> Array:
        axes, semiaxes = self.axes[places], self.semiaxes[places]
        local = dot(axes, (points - self.centers[places])[:, None])
        shares = (semiaxes / semiaxes.max(axis=1, keepdims=True)).clip(1e-30)
        flat = np.eye(3)[semiaxes.argmin(axis=1)]
        gradients = np.where(self.shapes.is_disc[places, None], flat, local / shares**2)
        return normalize((axes * gradients[..., None]).sum(axis=1))


class ExactTriangles(ExactShapes):
    def __init__(self, shapes: Triangles, middle: Array) -> None:
        super().__init__(shapes, middle)
        self.corners = shapes.vertices[shapes.faces] - middle

    def distance(self, place: int, origins: Array, directions: Array) -> Array:
        return meet.triangle_distance(origins, directions, *self.corners[place])

    def normals(self, places: Array, points: Array) -> Array:
        a, b, c = self.corners[places].swapaxes(0, 1)
        return normalize(np.cross(b - a, c - a))

    def surface(self, places: Array, points: Array, directions: Array) -> SurfacePoints:
        mesh, normal = self.shapes, self.normals(places, points)
        offsets = self.corners[places] - points[:, None]
        areas = dot(np.cross(offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]]), normal[:, None])
        weights = (areas / areas.sum(axis=1, keepdims=True))[..., None]
        color = mesh.colors[places]
        if mesh.corner_colors is not None:
            color = (weights * mesh.corner_colors[places]).sum(axis=1)
        if mesh.normals is None:
            return SurfacePoints(normal, color)

        facing = (normal * np.where(dot(normal, directions) > 0, -1, 1)[:, None])[:, None]
        given = mesh.normals[places].astype(np.float64)
        corners = normalize(np.where(given.any(axis=2, keepdims=True), given, facing))
        corners *= np.where(dot(corners, facing) < 0, -1, 1)[..., None]
        smooth = (weights * corners).sum(axis=1)
        smooth -= 1.001 * dot(smooth, directions).clip(0)[:, None] * directions
        # Up to the corners' tangent planes, or the facets would shade the smooth surface.
        lift = (weights * dot(offsets, corners).clip(0)[..., None] * corners).sum(axis=1)
        return SurfacePoints(normal, color, normalize(smooth), lift)


EXACT: dict[type, type[ExactShapes]] = {
    Spheres: ExactSpheres,
    Segments: ExactCapsules,
    Ellipsoids: ExactEllipsoids,
    Cones: ExactCones,
    Triangles: ExactTriangles,
}
