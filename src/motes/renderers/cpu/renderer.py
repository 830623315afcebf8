"""The tracer as a `Renderer`."""

from motes.renderers.cpu.session import CpuSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer


class CpuRenderer(Renderer):
    def start(self, prepared: PreparedScene, width: int, height: int, shadows: str) -> CpuSession:
        sampling = self._sampling(prepared.scene, width, height, shadows)
        return CpuSession(prepared, sampling, self.options.threads)
