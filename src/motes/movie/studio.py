"""Render a movie's shots, in this process or on a worker."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from motes.movie.shots import Shot
from motes.renderers.renderer import Renderer
from motes.scene import Frame, Scene


@dataclass(frozen=True, eq=False)
class Studio:
    """All that the frames share. They share the seed too, so noise stays where it is."""

    scene: Scene
    renderer: Renderer
    size: tuple[int, int]
    shadows: str

    def render(self, shot: Shot) -> Frame:
        frame = self.renderer.render(shot.of(self.scene), *self.size, self.shadows)
        return replace(frame, index=frame.index.clip(max=0).astype(np.int8), depth=np.empty(0))

    def fingerprint(self, shot: Shot) -> bytes:
        scene = shot.of(self.scene)
        facts = [getattr(scene, f.name) for f in fields(scene) if f.name != "spheres"]
        moving = b"" if shot.spheres is None else shot.spheres._checksum()
        return self._shared + moving + repr([facts, self.size, self.shadows]).encode()

    @cached_property
    def _shared(self) -> bytes:
        return self.scene.spheres._checksum() + self.renderer.fingerprint()
