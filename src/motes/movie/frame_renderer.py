"""Render a movie's frames, in this process or on a worker."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motes.plot.plot import Plot
from motes.renderers.renderer import Renderer
from motes.scene import Camera, Frame, Light, Scene, Shapes
from motes.scene.shapes.arrays import ShapeArrays


@dataclass(frozen=True, eq=False)
class FrameState:
    """What goes to whoever traces a frame. It has each panel's `shapes` only if they move."""

    camera: Camera
    lights: tuple[Light, ...]
    shapes: tuple[Shapes, ...] | None

    @classmethod
    def of(cls, plot: Plot, has_steps: bool) -> "FrameState":
        shapes = tuple(panel.shapes for panel in plot.panels) if has_steps else None
        return cls(plot.view.camera, plot.view.lights, shapes)

    def scene(self, panel: int, still: Scene) -> Scene:
        scene = still if self.shapes is None else still.with_shapes(self.shapes[panel])
        return replace(scene, camera=self.camera, lights=self.lights)


class PanelRenderer(NamedTuple):
    """A panel's scene as the movie starts, with what draws it and at what size."""

    scene: Scene
    renderer: Renderer
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class FrameRenderer:
    """Renders any frame from its state. Frames share the seed too, so noise stays where it is."""

    panels: tuple[PanelRenderer, ...]
    shadows: str

    def render(self, state: FrameState) -> list[Frame]:
        """A frame for each panel, with no `index` or `depth`: they are most of its bytes."""
        frames, prepared = [], None
        for number, (scene, renderer, size) in enumerate(self.panels):
            prepared = renderer.prepare(state.scene(number, scene), like=prepared)
            frames.append(renderer.start(prepared, *size, self.shadows).finish())
        return [replace(frame, index=np.empty((0, 0)), depth=np.empty((0, 0))) for frame in frames]

    def fingerprint(self, state: FrameState) -> bytes:
        """It changes with anything that could change the frame."""
        moving = [shapes.checksum() for shapes in state.shapes or ()]
        return b"".join([self._shared, *moving, repr((state.camera, state.lights)).encode()])

    @cached_property
    def _shared(self) -> bytes:
        facts: list[object] = [self.shadows]
        for scene, renderer, size in self.panels:
            parts = (getattr(scene, field.name) for field in fields(scene))
            facts += [part.checksum() if isinstance(part, ShapeArrays) else part for part in parts]
            facts += [renderer.fingerprint(), size]
        return repr(facts).encode()
