"""The interface that everything which draws goes through."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from motes.renderers.prepared import Domain, PreparedScene
from motes.renderers.ray_log import RayLog
from motes.renderers.sampling import Sampling
from motes.renderers.tour import Tour
from motes.scene import Frame, Scene
from motes.scene.settings import RenderOptions


class RenderSession(ABC):
    """One picture in progress. It is taken through its `passes`, and can be resolved after each."""

    sampling: Sampling

    @abstractmethod
    def passes(self, coarse: bool = False) -> list[tuple[int, int]]:
        """The arguments of each `advance`. If `coarse`, the first may be of blocks of pixels."""

    @abstractmethod
    def advance(self, block: int, samples: int) -> None:
        """Bring every `block`-th pixel up to `samples`. `block` divides the one before."""

    @abstractmethod
    def resolve(self) -> Frame:
        """The picture so far."""

    @abstractmethod
    def abandon(self) -> None:
        """Cut the running pass short if that can be done, from any thread. Nothing may follow."""

    def finish(self) -> Frame:
        """Do all that is left, and return the picture."""
        self.advance(1, self.sampling.samples)
        return self.resolve()


@dataclass(frozen=True, eq=False)
class Renderer(ABC):
    """Draws scenes. It can be pickled, and used from several threads at once.

    Scenes whose shapes differ, as a movie's steps do, are drawn alike in one `domain`. With a
    `log`, a renderer may draw its latest view faster under another light or in other colours. With
    a `tour`, it may work occlusion out once for all the frames of a moving camera.
    """

    options: RenderOptions
    domain: Domain | None = None
    log: RayLog | None = field(default=None, kw_only=True)
    tour: Tour | None = field(default=None, kw_only=True)
    default_samples: int | None = field(default=None, kw_only=True)  # in place of a still's

    def prepare(self, scene: Scene, like: PreparedScene | None = None) -> PreparedScene:
        """A scene, ready for `start`. It shares what it can with one that is `like` it."""
        return PreparedScene(scene, self.domain, like)

    @abstractmethod
    def start(
        self, prepared: PreparedScene, width: int, height: int, shadows: str
    ) -> RenderSession: ...

    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame:
        return self.start(self.prepare(scene), width, height, shadows).finish()

    def fingerprint(self) -> bytes:
        """Bytes that stand for all that could change a frame, but the arguments of `render`."""
        options, domain = self.options, self.domain and self.domain.fingerprint()
        tour = self.tour and self.tour.cameras
        return repr((type(self).__name__, self._samples, options.seed, domain, tour)).encode()

    @property
    def _samples(self) -> int | None:
        return self.options.samples or self.default_samples

    def _sampling(self, scene: Scene | None, width: int, height: int, shadows: str) -> Sampling:
        return Sampling.checked(width, height, shadows, self._samples, self.options.seed, scene)
