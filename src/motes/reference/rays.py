"""Rays against the scene, by brute force. Origins and unit directions are (N, 3)."""

from collections import Counter

import numpy as np

from motes.checks import Array
from motes.scene import Scene, model


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i", a, b))


def normalize(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(dot(vectors, vectors))[..., None])


def sphere_distance(origins: Array, directions: Array, center: Array, radius: float) -> Array:
    """The distance to the first crossing of the surface ahead, or inf."""
    along = dot(center - origins, directions)
    across = center - origins - along[:, None] * directions
    with np.errstate(invalid="ignore"):
        half_chord = np.sqrt(radius**2 - dot(across, across))
    distance = np.where(along > half_chord, along - half_chord, along + half_chord)
    return np.where(distance > 0, distance, np.inf)


def plane_distance(origins: Array, directions: Array, point: Array, normal: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = dot(point - origins, normal) / dot(directions, normal)
    return np.where(distance > 0, distance, np.inf)


class World:
    """A scene about its own middle, with a count of the rays sent into it.

    Surfaces are numbered: the spheres first, then the planes.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.middle, self.size = scene._bulk
        self.centers = scene.spheres.centers - self.middle
        self.radii = scene.spheres.radii.astype(np.float64)
        self.planes = [(p.point - self.middle, normalize(np.array(p.normal))) for p in scene.planes]
        self.counts: Counter[str] = Counter()

    def trace(
        self,
        kind: str,
        origins: Array,
        directions: Array,
        ignore: Array | int = -1,
        planes: bool = True,
    ) -> tuple[Array, Array]:
        """The distance to the nearest surface and its number, or inf and -1."""
        nearest, surface = np.full(len(origins), np.inf), np.full(len(origins), -1)

        def meet(number: int, rays: Array, distance: Array) -> None:
            closer = (distance < nearest[rays]) & (ignored[rays] != number)
            nearest[rays[closer]], surface[rays[closer]] = distance[closer], number

        ignored = np.broadcast_to(ignore, len(origins))
        bounded = np.flatnonzero(self._meets_bound(origins, directions))
        self.counts.update({kind: len(origins), "culled": len(origins) - len(bounded)})
        inward = origins[bounded], directions[bounded]
        for number, sphere in enumerate(zip(self.centers, self.radii, strict=True)):
            meet(number, bounded, sphere_distance(*inward, *sphere))
        for number, plane in enumerate(self.planes if planes else [], start=len(self.centers)):
            meet(number, np.arange(len(origins)), plane_distance(origins, directions, *plane))
        return nearest, surface

    def _meets_bound(self, origins: Array, directions: Array) -> Array:
        if len(self.centers) == 0:
            return np.zeros(len(origins), dtype=bool)
        low = (self.centers - self.radii[:, None]).min(axis=0)
        high = (self.centers + self.radii[:, None]).max(axis=0)
        center = (low + high) / 2
        radius = (np.linalg.norm(self.centers - center, axis=1) + self.radii).max()
        return sphere_distance(origins, directions, center, radius * model.BOUND_MARGIN) < np.inf
