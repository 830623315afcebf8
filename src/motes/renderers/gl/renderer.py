"""A scene to a `Frame`, through OpenGL if it can be had."""

import time
from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.renderers.cpu.session import RenderSession
from motes.renderers.gl.device import Device, on_device
from motes.renderers.gl.film import Film
from motes.renderers.gl.stage import Stage
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer
from motes.scene import Frame, Scene, Stats


class GlRenderer(Renderer):
    """Draws with the grid's shadows, whichever kind is asked for, or with none for "off".

    Without a working OpenGL it warns, and the tracer draws the same picture.
    """

    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame:
        started, prepared = time.perf_counter(), PreparedScene(scene, self.domain)
        settings = self.options.settings(width, height, shadows)
        if shadows != "off":
            settings = replace(settings, shadows="volume")

        def draw(device: Device) -> Frame:
            stage = Stage(device, prepared, shadows != "off")
            rgba, hits = Film(stage, settings).develop()
            index, depth = _read_hits(hits, stage)
            layer = scene.spheres._identify(index)
            stats = Stats(
                pixels=index.size,
                spheres=len(scene.spheres),
                camera_rays=index.size * settings.samples,
                seconds=time.perf_counter() - started,
            )
            return Frame(rgba, index, depth, stats, samples=settings.samples, layer=layer)

        return on_device(draw) or RenderSession(prepared, settings, self.options.threads).finish()


def _read_hits(hits: Array, stage: Stage) -> tuple[Array, Array]:
    """The places of the spheres that are hit, and distances in the scene's units."""
    number, reach = hits[..., 0], hits[..., 1].view(np.float32)
    index = np.concatenate([[-1], stage.order, np.full(len(stage.scene.planes), -1)])[number]
    return index, np.where(number > 0, reach.astype(np.float64) * stage.world.size, np.inf)
