"""The shapes of a layer, a panel or a step."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from motes.checks import Array
from motes.scene import Scene, Segments, Spheres


@dataclass(frozen=True, eq=False)
class Shapes:
    """For one layer's segments, `joined` (M, 2) holds the rows of the table that each one joins.

    They are -1 for the edges of a box.
    """

    spheres: Spheres = field(default_factory=lambda: Spheres([], 1))
    segments: Segments = field(default_factory=lambda: Segments([], [], 1))
    joined: Array | None = None

    @classmethod
    def of(cls, scene: Scene) -> "Shapes":
        return cls(scene.spheres, scene.segments)

    @classmethod
    def of_layers(cls, layers: Sequence["Shapes"]) -> "Shapes":
        """Each shape remembers the place of its layer."""
        if len(layers) == 1:
            return layers[0]
        return cls(
            Spheres._concatenate([each.spheres._in_layer(n) for n, each in enumerate(layers)]),
            Segments._concatenate([each.segments._in_layer(n) for n, each in enumerate(layers)]),
        )

    def placed_in(self, scene: Scene) -> Scene:
        return replace(scene, spheres=self.spheres, segments=self.segments)

    def checksum(self) -> bytes:
        return self.spheres._checksum() + self.segments._checksum()
