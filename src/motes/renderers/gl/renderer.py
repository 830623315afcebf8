"""A scene to a `Frame`, through OpenGL if it can be had."""

import time
from dataclasses import replace

import numpy as np

from motes.errors import notice
from motes.renderers.cpu.session import CpuSession
from motes.renderers.gl.device import GlDevice, on_device
from motes.renderers.gl.film import GlFilm, TranslucentGlFilm
from motes.renderers.gl.scene import GlScene
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer, RenderSession
from motes.renderers.sampling import Sampling
from motes.scene import Frame, Stats
from motes.scene.memory import FRAME_BYTES, memory_for

_HIT_BYTES = 8  # a surface's number and its distance


class GlRenderer(Renderer):
    """Draws with the grid's shadows, whichever kind is asked for, or with none for "off".

    Without a working OpenGL it warns, and the tracer draws the same picture.
    """

    def start(self, prepared: PreparedScene, width: int, height: int, shadows: str) -> "GlSession":
        sampling = self._sampling(None, width, height, shadows)
        if shadows == "bounce":
            notice('OpenGL cannot bounce light, so the picture has shadows="volume".')
        if shadows != "off":
            sampling = replace(sampling, shadows="volume")
        return GlSession(prepared, sampling, self.options.threads)


class GlSession(RenderSession):
    """OpenGL's session. It has one pass, for a context lasts only as long as one call."""

    def __init__(self, prepared: PreparedScene, sampling: Sampling, threads: int | None) -> None:
        self._prepared, self.sampling, self._threads = prepared, sampling, threads

    def passes(self, coarse: bool = False) -> list[tuple[int, int]]:
        return [(1, self.sampling.samples)]

    def advance(self, block: int, samples: int) -> None:
        sampling, started = replace(self.sampling, samples=samples), time.perf_counter()
        with memory_for(sampling.width, sampling.height, FRAME_BYTES + _HIT_BYTES):
            frame = on_device(lambda device: self._draw(device, sampling, started))
        self._frame = frame or CpuSession(self._prepared, sampling, self._threads).finish()

    def resolve(self) -> Frame:
        return self._frame

    def abandon(self) -> None:
        """A driver cannot be interrupted."""

    def _draw(self, device: GlDevice, sampling: Sampling, started: float) -> Frame:
        scene, uploaded = (
            self._prepared.scene,
            GlScene(device, self._prepared, sampling.shadows != "off"),
        )
        film = GlFilm if scene.shapes.opaque else TranslucentGlFilm
        rgba, hits = film(uploaded, sampling).resolve()
        surfaces, t = hits[..., 0], hits[..., 1].view(np.float32)
        depth = np.where(surfaces > 0, t.astype(np.float64) * uploaded.space.size, np.inf)
        index = uploaded.shapes_numbered(surfaces)
        layer = scene.identify(index, depth, (sampling.width, sampling.height))
        stats = Stats(
            pixels=index.size,
            spheres=len(scene.spheres),
            camera_rays=index.size * sampling.samples,
            seconds=time.perf_counter() - started,
        )
        return Frame(rgba, index, depth, stats, samples=sampling.samples, layer=layer)
