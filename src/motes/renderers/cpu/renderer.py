"""The tracer as a `Renderer`."""

from motes.renderers.cpu.session import RenderSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer
from motes.scene import Frame, Scene


class CpuRenderer(Renderer):
    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame:
        return self.start(scene, width, height, shadows).finish()

    def start(self, scene: Scene, width: int, height: int, shadows: str) -> RenderSession:
        """A render that the caller takes through its passes."""
        settings = self.options.settings(width, height, shadows, scene)
        return RenderSession(PreparedScene(scene, self.domain), settings, self.options.threads)
