"""Rendering a scene, at once or pass by pass."""

from collections.abc import Iterable, Iterator

from motes import checks
from motes.renderers.cpu.session import CpuSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import BLOCKS, Sampling
from motes.scene import Frame, Scene
from motes.scene.overlap import mention_overlapping
from motes.threads import thread_count


def render(
    scene: Scene,
    width: int,
    height: int,
    shadows: str = "hard",
    samples: int | None = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Frame:
    """Trace a scene. `shadows` is "hard", "soft", "bounce", "volume" or "off".

    `samples` rays go through each pixel: with 1, through its centre, and with None, enough that
    no noise shows. The picture is the same for any number of `threads`.
    """
    checks.instance("scene", scene, Scene)
    sampling = Sampling.for_tracer(width, height, shadows, samples, seed, scene)
    mention_overlapping(scene.spheres)
    return CpuSession(PreparedScene(scene), sampling, threads).finish()


def render_progressive(
    scene: Scene,
    width: int,
    height: int,
    shadows: str = "hard",
    samples: int | None = 1,
    seed: int = 0,
    threads: int | None = None,
    *,
    blocks: Iterable[int] = BLOCKS,
) -> Iterator[Frame]:
    """Yield a whole picture after each pass: `blocks` of pixels, every pixel, then more samples.

    No sample is traced twice, and `stats` are totals so far. The last frame is `render`'s.
    """
    checks.instance("scene", scene, Scene)
    sampling = Sampling.for_tracer(width, height, shadows, samples, seed, scene)
    threads, schedule = thread_count(threads), sampling.passes(blocks)
    mention_overlapping(scene.spheres)

    def frames() -> Iterator[Frame]:
        session = CpuSession(PreparedScene(scene), sampling, threads)
        for block, so_far in schedule:
            session.advance(block, so_far)
            yield session.resolve()

    return frames()
