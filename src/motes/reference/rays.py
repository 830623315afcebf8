"""Rays against the scene, by brute force. Origins and unit directions are (N, 3)."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from motes.checks import Array
from motes.reference.kinds import EXACT
from motes.reference.shapes import normalize, plane_distance, sphere_distance
from motes.scene import Scene, model

_TIE = 1e-11  # a surface must be nearer by this share to be seen in place of an earlier one


class BruteForceScene:
    """A scene moved to its own middle, with a count of the rays sent into it.

    Surfaces are numbered: the shapes of each kind in turn, and then the planes.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.middle, self.size = scene.bulk
        self.kinds = [
            (EXACT[type(each)](each, self.middle), first)
            for each, first in scene.shapes.with_numbers()
        ]
        self.planes = [(p.point - self.middle, normalize(np.array(p.normal))) for p in scene.planes]
        self.first_plane = len(scene.shapes)
        self.counts: Counter[str] = Counter()

    def closest_hit(
        self,
        origins: Array,
        directions: Array,
        random: np.random.Generator | None = None,
        planes: bool = True,
    ) -> tuple[Array, Array]:
        """The distance to the nearest surface and its number, or inf and -1.

        Opacity is coverage: each ray passes a whole shape with the probability 1 - opacity.
        Without `random`, rays pass only what has no opacity at all.
        """
        nearest, surface = np.full(len(origins), np.inf), np.full(len(origins), -1)
        for number, opacity, rays, distance in self._crossings(origins, directions, planes):
            closer = (distance < nearest[rays] * (1 - _TIE)) & (opacity > 0)
            if random and opacity < 1:
                closer[closer] = random.random(closer.sum()) < opacity
            nearest[rays[closer]], surface[rays[closer]] = distance[closer], number
        return nearest, surface

    def transmittance(
        self,
        origins: Array,
        directions: Array,
        t_max: Array | float,
        ignore: Array | int = -1,
        planes: bool = True,
    ) -> Array:
        """The probability that each ray gets as far as `t_max`, ignoring one surface."""
        passed = np.ones(len(origins))
        t_max, ignore = (np.broadcast_to(each, len(origins)) for each in (t_max, ignore))
        for number, opacity, rays, distance in self._crossings(origins, directions, planes):
            passed[rays[(distance < t_max[rays]) & (ignore[rays] != number)]] *= 1 - opacity
        return passed

    def count(self, kind: str, origins: Array, directions: Array) -> None:
        """Add these rays to the field of `Stats` that is named `kind`."""
        culled = len(origins) - int(self._meets_bound(origins, directions).sum())
        self.counts.update({kind: len(origins), "culled": culled})

    def _crossings(
        self, origins: Array, directions: Array, planes: bool
    ) -> Iterator[tuple[int, float, Array, Array]]:
        """Each surface's number and opacity, the rays that may meet it, and their distances."""
        bounded = np.flatnonzero(self._meets_bound(origins, directions))
        inward = origins[bounded], directions[bounded]
        for kind, first in self.kinds if len(bounded) else []:
            for place, opacity in enumerate(kind.shapes.opacity.tolist()):
                yield first + place, opacity, bounded, kind.distance(place, *inward)
        for number, plane in enumerate(self.planes if planes else [], start=self.first_plane):
            yield number, 1, np.arange(len(origins)), plane_distance(origins, directions, *plane)

    def _meets_bound(self, origins: Array, directions: Array) -> Array:
        if not self.kinds:
            return np.zeros(len(origins), dtype=bool)
        tips, radii = map(np.concatenate, zip(*self.scene.shapes.balls(), strict=True))
        tips = tips - self.middle
        center = ((tips - radii[:, None]).min(axis=0) + (tips + radii[:, None]).max(axis=0)) / 2
        radius = (np.linalg.norm(tips - center, axis=1) + radii).max()
        return sphere_distance(origins, directions, center, radius * model.BOUND_MARGIN) < np.inf
