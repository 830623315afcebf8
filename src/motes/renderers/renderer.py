"""The interface that everything which draws goes through."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from motes.renderers.prepared import Domain
from motes.scene import Frame, Scene
from motes.scene.settings import RenderOptions


@dataclass(frozen=True, eq=False)
class Renderer(ABC):
    """Draws scenes. It can be pickled, and used from several threads at once.

    Scenes with the same shapes share a BVH and a density grid, whatever their camera, lights and
    colours. Scenes whose shapes differ, as a movie's steps do, are drawn alike in one `domain`.
    """

    options: RenderOptions
    domain: Domain | None = None

    @abstractmethod
    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame: ...

    def fingerprint(self) -> bytes:
        """It changes with anything but the arguments of `render` that could change a frame."""
        options, domain = self.options, self.domain and self.domain.fingerprint()
        return repr((type(self).__name__, options.samples, options.seed, domain)).encode()
