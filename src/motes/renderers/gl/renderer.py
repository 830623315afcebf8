"""A scene to a `Frame`, through OpenGL if it can be had."""

import time
from dataclasses import replace

import numpy as np

from motes.errors import notice
from motes.renderers.cpu.session import RenderSession
from motes.renderers.gl.device import GlDevice, on_device
from motes.renderers.gl.film import GlFilm, TranslucentGlFilm
from motes.renderers.gl.scene import GlScene
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer
from motes.scene import Frame, Scene, Stats
from motes.scene.memory import FRAME_BYTES, memory_for

_HIT_BYTES = 8  # a surface's number and its distance


class GlRenderer(Renderer):
    """Draws with the grid's shadows, whichever kind is asked for, or with none for "off".

    Without a working OpenGL it warns, and the tracer draws the same picture.
    """

    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame:
        started, prepared = time.perf_counter(), PreparedScene(scene, self.domain)
        settings = self.options.settings(width, height, shadows)
        if shadows == "bounce":
            notice('OpenGL cannot bounce light, so the picture has shadows="volume".')
        if shadows != "off":
            settings = replace(settings, shadows="volume")

        def draw(device: GlDevice) -> Frame:
            uploaded = GlScene(device, prepared, shadows != "off")
            film = GlFilm if scene.shapes.opaque else TranslucentGlFilm
            rgba, hits = film(uploaded, settings).resolve()
            numbers, t = hits[..., 0], hits[..., 1].view(np.float32)
            depth = np.where(numbers > 0, t.astype(np.float64) * uploaded.space.size, np.inf)
            index = uploaded.shapes_numbered(numbers)
            layer = scene.identify(index, depth, (width, height))
            stats = Stats(
                pixels=index.size,
                spheres=len(scene.spheres),
                camera_rays=index.size * settings.samples,
                seconds=time.perf_counter() - started,
            )
            return Frame(rgba, index, depth, stats, samples=settings.samples, layer=layer)

        with memory_for(width, height, FRAME_BYTES + _HIT_BYTES):
            frame = on_device(draw)
        return frame or RenderSession(prepared, settings, self.options.threads).finish()
