"""Rendering a scene, at once or pass by pass."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from motes import checks, limits
from motes.renderers.cpu.session import RenderSession
from motes.renderers.prepared import PreparedScene
from motes.scene import Frame, Scene
from motes.scene.overlap import mention_overlapping
from motes.scene.settings import Settings
from motes.threads import thread_count

BLOCKS = (24, 12, 6, 3)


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
    settings = Settings.checked(width, height, shadows, samples, seed, scene)
    mention_overlapping(scene.spheres)
    return RenderSession(PreparedScene(scene), settings, threads).finish()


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
    settings = Settings.checked(width, height, shadows, samples, seed, scene)
    threads, schedule = thread_count(threads), passes(settings.samples, blocks)
    mention_overlapping(scene.spheres)

    def frames() -> Iterator[Frame]:
        session = RenderSession(PreparedScene(scene), settings, threads)
        for block, so_far in schedule:
            session.advance(block, so_far)
            yield session.resolve()

    return frames()


def passes(samples: int, blocks: Iterable[int] = BLOCKS) -> list[tuple[int, int]]:
    """Each pass's block size, and the samples that its pixels have when it ends."""
    if not isinstance(blocks, Iterable):
        raise checks.refuse("blocks", "a list of sizes", blocks)
    sizes = [checks.whole("Each of blocks", size, 1, limits.MAX_SIDE) for size in blocks]
    if any(coarse <= fine or coarse % fine for coarse, fine in pairwise(sizes)):
        raise checks.refuse("blocks", "sizes that each divide the one before", sizes)
    doubling = [2**power for power in range(samples.bit_length()) if 2**power < samples]
    return [(size, 1) for size in sizes if size > 1] + [(1, n) for n in [*doubling, samples]]
