"""From a figure to a movie file, a frame at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from motes import progress
from motes.checks import Array
from motes.cluster.workers import Client, check_client
from motes.errors import notice
from motes.movie.plan import Plan, is_numbered
from motes.movie.sequence import Sequence
from motes.movie.shots import Script, Shot, Subject
from motes.movie.studio import Studio
from motes.movie.video import check_size, write_video
from motes.plot.page import Page
from motes.renderers.choice import choose_renderer
from motes.scene import Camera, Frame, Stats
from motes.scene.settings import RenderOptions


def save_movie(
    subject: Subject,
    plan: Plan,
    size: tuple[int, int],
    shadows: str,
    effort: RenderOptions,
    client: Client | None,
) -> None:
    """`size` is that of the whole page, of which the points get the panel."""
    check_size(plan.path, *size)
    threads = effort.threads
    if subject.whole:  # its workers share each frame
        client = None
    elif client is not None:
        check_client(client)
        threads = threads or 1  # Dask has a task for each of a worker's threads
    script = Script.write(subject, plan)
    page = Page.lay_out(script.style, script.scene.camera, *size)
    whole = subject.whole
    domain = whole.setting.domain if whole else script.domain
    renderer = choose_renderer(
        replace(effort, threads=threads), domain, whole.shapes if whole else None
    )
    studio = Studio(page.prepare(script.scene), renderer, page.panel, shadows)
    with progress.bar("Frames", script.count) as step:
        crew = _Crew(script, page, studio, client, step)
        if is_numbered(plan.path):
            _write_sequence(crew, plan)
        else:
            with closing(crew.pictures(script.shots)) as pictures:
                write_video(plan.path, pictures, plan.fps, script.scene._transparent)


@dataclass(frozen=True, eq=False)
class _Crew:
    script: Script
    page: Page
    studio: Studio
    client: Client | None
    step: Callable[[], None]

    def pictures(self, shots: Iterable[Shot]) -> Generator[Array, None, None]:
        """Text is drawn here, with this process's fonts, wherever the points are traced."""
        cameras: deque[Camera] = deque()

        def noted() -> Iterator[Shot]:
            for shot in shots:
                cameras.append(shot.camera)
                yield shot

        with closing(self._frames(noted())) as frames:
            for frame in frames:
                page, camera = self.page, cameras.popleft()
                if self.script.style and camera != self.script.scene.camera:
                    page = page.seen_from(self.script.style, camera)
                yield page.compose(frame)
                self.step()

    def _frames(self, shots: Iterator[Shot]) -> Generator[Frame, None, None]:
        if self.client is None:
            yield from map(self.studio.render, shots)
        else:
            from motes.cluster.spreading import spread

            yield from spread(self.client, self.studio.render, shots)


def _write_sequence(crew: _Crew, plan: Plan) -> None:
    sequence = Sequence.open(plan.path, crew.page.compose(_blank(*crew.page.panel)))
    due: deque[tuple[int, str]] = deque()

    def missing() -> Iterator[Shot]:
        for number, shot in enumerate(crew.script.shots):
            stamp = sequence.stamp(crew.studio.fingerprint(shot))
            if sequence.has(number, stamp):
                crew.step()
            else:
                due.append((number, stamp))
                yield shot

    kept = crew.script.count
    with closing(crew.pictures(missing())) as pictures:
        for picture in pictures:
            sequence.write(*due.popleft(), picture)
            kept -= 1
    if kept:
        notice(f"Kept {kept:,} of {crew.script.count:,} frames from a run with the same settings.")
    sequence.mention_leftovers(crew.script.count)


def _blank(width: int, height: int) -> Frame:
    rgba, index = np.zeros((height, width, 4), np.uint8), np.full((height, width), -1)
    return Frame(rgba, index, np.empty(0), Stats(pixels=index.size, spheres=0))
