"""Shapes of every kind, together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.scene.shapes.arrays import Balls, ShapeArrays
from motes.scene.shapes.cones import Cones
from motes.scene.shapes.ellipsoids import Ellipsoids
from motes.scene.shapes.segments import Segments
from motes.scene.shapes.spheres import Spheres
from motes.scene.shapes.triangles import Triangles

KINDS: tuple[type[ShapeArrays], ...] = (Spheres, Segments, Ellipsoids, Cones, Triangles)


@dataclass(frozen=True, eq=False)
class Shapes:
    """The shapes of a scene, a layer or a step. Iterating gives the kinds that it has any of.

    Renderers number the shapes in that order, and the lower number wins a tie.
    """

    spheres: Spheres = field(default_factory=Spheres.empty)
    segments: Segments = field(default_factory=Segments.empty)
    ellipsoids: Ellipsoids = field(default_factory=Ellipsoids.empty)
    cones: Cones = field(default_factory=Cones.empty)
    triangles: Triangles = field(default_factory=Triangles.empty)

    @classmethod
    def join(cls, parts: Sequence["ShapeArrays | Shapes"]) -> "Shapes":
        """Shapes of any kinds, in any order. Those of each kind keep theirs."""
        flat = [each for part in parts for each in (part if isinstance(part, Shapes) else [part])]
        joined: dict[str, Any] = {
            kind.name(): kind.concatenate([each for each in flat if isinstance(each, kind)])
            for kind in KINDS
        }
        return cls(**joined)

    @classmethod
    def of_layers(cls, layers: Sequence["Shapes"]) -> "Shapes":
        """Joined, with each shape marked by its layer's place."""
        if len(layers) == 1:
            return layers[0]
        return cls.join([each.in_layer(n) for n, layer in enumerate(layers) for each in layer])

    def __iter__(self) -> Iterator[ShapeArrays]:
        return (each for each in self.by_name().values() if len(each))

    def __len__(self) -> int:
        return sum(map(len, self))

    def by_name(self) -> dict[str, Any]:
        return {kind.name(): getattr(self, kind.name()) for kind in KINDS}

    def with_numbers(self) -> Iterator[tuple[ShapeArrays, int]]:
        """Each kind, and the number of its first shape."""
        first = 0
        for each in self:
            yield each, first
            first += len(each)

    def map(self, change: Callable[[ShapeArrays], ShapeArrays]) -> "Shapes":
        return Shapes.join([change(each) for each in self])

    def take(self, numbers: Array) -> "Shapes":
        """The shapes with these numbers."""
        return Shapes.join(
            [
                each.take(numbers[(numbers >= first) & (numbers < first + len(each))] - first)
                for each, first in self.with_numbers()
            ]
        )

    @property
    def opaque(self) -> bool:
        """Whether no ray can pass any shape."""
        return all(each.opaque for each in self)

    def balls(self) -> list[Balls]:
        """Every kind's `balls`, in at least one array."""
        return [balls for each in self for balls in each.balls()] or self.spheres.balls()

    def hull(self) -> list[Balls]:
        """Every kind's `hull`, in at least one array."""
        return [balls for each in self for balls in each.hull()] or self.spheres.hull()

    def checksum(self) -> bytes:
        return b"".join(each.checksum() for each in self)

    def identify(self, index: Array, points: Callable[[Array], Array]) -> Array:
        """Turn shapes' numbers into `Frame.index` in place, and return `Frame.layer`. -1 stays.

        `points` gives where the hits under a mask of `index` lie.
        """
        layer = np.full(index.shape, -1, np.int16)
        kinds = [(k, n, (index >= n) & (index < n + len(k))) for k, n in self.with_numbers()]
        for each, first, own in kinds:
            layers = checks.compact(each.layers)
            if isinstance(each, Spheres) and each.rows is None and len(layers) == 1:
                np.copyto(layer, layers[0], where=own)  # the usual case needs no look-up
                continue
            places = index[own] - first
            layer[own] = each.layers[places]
            index[own] = each.rows_at(places, partial(points, own))
        return layer
