"""From a plot to a movie file, a frame at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from motes import progress
from motes.checks import Array
from motes.errors import notice
from motes.executor import LOCAL, Executor
from motes.movie.frames import FrameRenderer, PanelRenderer
from motes.movie.plan import MoviePlan, is_numbered
from motes.movie.sequence import PngSequence
from motes.movie.timeline import FrameState, Timeline
from motes.movie.video import check_size, write_video
from motes.plot.layout import PageLayout
from motes.plot.plot import Plot
from motes.renderers.choice import choose_renderer
from motes.scene import Frame, Spheres, Stats
from motes.scene.settings import RenderOptions


def save_movie(
    plot: Plot, plan: MoviePlan, size: tuple[int, int], options: RenderOptions, executor: Executor
) -> None:
    """`size` is that of the whole page."""
    check_size(plan.path, *size)
    if any(panel.partitioned for panel in plot.panels):  # their workers share each frame
        executor = LOCAL
    options = replace(options, threads=options.threads or executor.threads_per_task)
    timeline = Timeline.of(plot, plan)
    layout = PageLayout.lay_out(timeline.plot, *size)
    renderer = _frame_renderer(timeline, layout, options)
    with progress.bar("Frames", timeline.count) as step:
        pipeline = _FramePipeline(timeline, layout, renderer, executor, step)
        if is_numbered(plan.path):
            _write_sequence(pipeline, plan)
        else:
            with closing(pipeline.pages(timeline.states)) as pages:
                write_video(plan.path, pages, plan.fps, plot.view.background == "transparent")


def _frame_renderer(
    timeline: Timeline, layout: PageLayout, options: RenderOptions
) -> FrameRenderer:
    plot, panels = timeline.plot, []
    for panel in plot.panels:
        if timeline.has_steps:  # each state brings its own spheres
            scene, renderer = plot.scene(Spheres([], 1)), choose_renderer(options, plot.domain)
        else:
            scene, renderer = plot.scene(panel.spheres), plot.renderer(panel, options)
        scene = replace(scene, background="transparent") if layout.axes else scene
        panels.append(PanelRenderer(scene, renderer, layout.panel))
    return FrameRenderer(tuple(panels), plot.view.shadows)


@dataclass(frozen=True, eq=False)
class _FramePipeline:
    timeline: Timeline
    layout: PageLayout
    renderer: FrameRenderer
    executor: Executor
    step: Callable[[], None]

    def pages(self, states: Iterable[FrameState]) -> Generator[Array, None, None]:
        """Text is drawn here, with this process's fonts, wherever the points are traced."""
        under_way: deque[FrameState] = deque()

        def noted() -> Iterator[FrameState]:
            for state in states:
                under_way.append(state)
                yield state

        plot = self.timeline.plot
        with closing(self.executor.map(self.renderer.render, noted())) as results:
            for frames in results:
                layout, camera = self.layout, under_way.popleft().camera
                if camera != plot.view.camera:
                    layout = layout.seen_from(plot.with_view(plot.view.with_camera(camera)))
                yield layout.compose(frames[0])
                self.step()


def _write_sequence(pipeline: _FramePipeline, plan: MoviePlan) -> None:
    sequence = PngSequence.open(plan.path, pipeline.layout.compose(_blank(*pipeline.layout.panel)))
    count = pipeline.timeline.count
    due: deque[tuple[int, str]] = deque()

    def missing() -> Iterator[FrameState]:
        for number, state in enumerate(pipeline.timeline.states):
            stamp = sequence.stamp(pipeline.renderer.fingerprint(state))
            if sequence.has(number, stamp):
                pipeline.step()
            else:
                due.append((number, stamp))
                yield state

    kept = count
    with closing(pipeline.pages(missing())) as pictures:
        for picture in pictures:
            sequence.write(*due.popleft(), picture)
            kept -= 1
    if kept:
        notice(f"Kept {kept:,} of {count:,} frames from a run with the same settings.")
    sequence.mention_leftovers(count)


def _blank(width: int, height: int) -> Frame:
    rgba, index = np.zeros((height, width, 4), np.uint8), np.full((height, width), -1)
    return Frame(rgba, index, np.empty(0), Stats(pixels=index.size, spheres=0))
