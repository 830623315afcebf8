"""Render a movie's frames, in this process or on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motes.plot.plot import Plot
from motes.renderers.renderer import Renderer
from motes.scene import Camera, Frame, Light, Scene, Shapes
from motes.scene.shapes.arrays import ShapeArrays


class FrameState(NamedTuple):
    """What goes to whoever traces a frame, for each panel. Shapes that stay put are None."""

    cameras: tuple[Camera, ...]
    lights: tuple[tuple[Light, ...], ...]
    shapes: tuple[Shapes | None, ...]

    @classmethod
    def of(cls, plot: Plot, moving: Sequence[bool]) -> "FrameState":
        """`moving` says of each panel whether its points move."""
        pictures = plot.pictures
        return cls(
            tuple(part.view.camera for part, _ in pictures),
            tuple(part.view.lights for part, _ in pictures),
            tuple(
                p.shapes if moves else None for (_, p), moves in zip(pictures, moving, strict=True)
            ),
        )


class PanelRenderer(NamedTuple):
    """A panel's scene as the movie starts, and how it is drawn.

    Its frames keep `index` and `depth` only if it `has_names`: they are most of the bytes.
    """

    scene: Scene
    renderer: Renderer
    size: tuple[int, int]
    shadows: str
    has_names: bool


@dataclass(frozen=True, eq=False)
class FrameRenderer:
    """Renders any frame from its state. Frames share the seed too, so noise stays where it is."""

    panels: tuple[PanelRenderer, ...]

    def render(self, state: FrameState) -> list[Frame]:
        frames, prepared, none = [], None, np.empty((0, 0))
        for panel, camera, lights, shapes in zip(self.panels, *state, strict=True):
            scene = panel.scene if shapes is None else panel.scene.with_shapes(shapes)
            scene = replace(scene, camera=camera, lights=lights)
            prepared = panel.renderer.prepare(scene, like=prepared)
            frame = panel.renderer.start(prepared, *panel.size, panel.shadows).finish()
            frames.append(frame if panel.has_names else replace(frame, index=none, depth=none))
        return frames

    def fingerprint(self, state: FrameState) -> bytes:
        """It changes with anything that could change the frame."""
        moving = [shapes.checksum() for shapes in state.shapes if shapes is not None]
        return b"".join([self._shared, *moving, repr((state.cameras, state.lights)).encode()])

    @cached_property
    def _shared(self) -> bytes:
        facts: list[object] = []
        for scene, renderer, size, shadows, _ in self.panels:
            parts = (getattr(scene, field.name) for field in fields(scene))
            facts += [part.checksum() if isinstance(part, ShapeArrays) else part for part in parts]
            facts += [renderer.fingerprint(), size, shadows]
        return repr(facts).encode()
