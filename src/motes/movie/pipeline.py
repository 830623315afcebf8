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
from motes.movie.frame_renderer import FrameRenderer, FrameState, PanelRenderer
from motes.movie.plan import MoviePlan, is_numbered
from motes.movie.sequence import PngSequence
from motes.movie.timeline import Reel, Timeline
from motes.movie.video import CRF, SPARING_CRF, TURNING_CRF, check_size, write_video
from motes.page.page_layout import Footage, PageLayout
from motes.page.size import PageSize
from motes.plot.names import has_names
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.plot.time.tracks import LightSweep, Turntable
from motes.renderers.choice import choose_renderer
from motes.renderers.ray_log import RayLog
from motes.renderers.renderer import Renderer
from motes.renderers.sampling import video_samples
from motes.renderers.tour import Tour
from motes.scene import Frame, Shapes, Stats
from motes.scene.geometry import even_places
from motes.scene.settings import RenderOptions
from motes.signals import unwinding_on_termination

_VIEWS = 8  # from along a movie, that decide its samples
_BRISK_TURN = 120  # frames, at the most


@unwinding_on_termination()
def save_movie(
    plot: Plot, plan: MoviePlan, size: PageSize, options: RenderOptions, executor: Executor
) -> None:
    check_size(plan.path, *size.pixels)
    if any(panel.partitioned for _, panel in plot.pictures):  # their workers share each frame
        executor = LOCAL
    options = replace(options, threads=options.threads or executor.threads_per_task)
    timeline = Timeline.of(plot, plan)
    layout = PageLayout.lay_out(timeline.plot, size, Footage(timeline.previews(), timeline.flies))
    is_mp4 = plan.path.suffix.lower() == ".mp4"
    renderer = _frame_renderer(timeline, layout, options, is_mp4)
    with progress.bar("Frames", timeline.count) as step:
        pipeline = _FramePipeline(timeline, layout, renderer, executor, options.threads, step)
        if is_numbered(plan.path):
            _write_sequence(pipeline, plan)
        else:
            with closing(pipeline.pages(timeline)) as pages:
                transparent = plot.view.background == "transparent"
                write_video(plan.path, pages, plan.fps, transparent, _crf(timeline, renderer))


def _crf(timeline: Timeline, renderer: FrameRenderer) -> float:
    if any(panel.renderer.default_samples for panel in renderer.panels):
        return SPARING_CRF
    return TURNING_CRF if all(map(_turns_briskly, timeline.reels)) else CRF


def _turns_briskly(reel: Reel) -> bool:
    return reel.count <= _BRISK_TURN and any(isinstance(each, Turntable) for each in reel.tracks)


def _frame_renderer(
    timeline: Timeline, layout: PageLayout, options: RenderOptions, is_mp4: bool
) -> FrameRenderer:
    panels: list[PanelRenderer] = []
    for reel, panel in ((r, p) for r in timeline.reels for p in r.plot.panels):
        plot = reel.plot
        if reel.playback:  # each state brings its own shapes
            scene, renderer = plot.scene(Shapes(), panel), choose_renderer(options, plot.domain)
        else:
            scene, renderer = (
                plot.scene(panel.shapes, panel),
                _reusing(plot.renderer(panel, options), reel),
            )
        scene = replace(scene, background="transparent") if layout.shows_through else scene
        size = layout.windows[len(panels)].picture.pixels
        if is_mp4:
            renderer = _sparing(renderer, reel, panel, size)
        panels.append(PanelRenderer(scene, renderer, size, plot.view.shadows, has_names(panel)))
    return FrameRenderer(tuple(panels))


def _reusing(renderer: Renderer, reel: Reel) -> Renderer:
    """Shapes that stay put are occluded alike in every frame, and from one view are hit alike."""
    if all(isinstance(track, LightSweep) for track in reel.tracks):
        return replace(renderer, log=RayLog())
    return replace(renderer, tour=Tour.of(lambda frame: reel.moment(frame).view.camera, reel.count))


def _sparing(renderer: Renderer, reel: Reel, panel: Panel, size: tuple[int, int]) -> Renderer:
    """The renderer, without the samples that an MP4 would lose. All frames take as many.

    The encoder keeps what stands still or creeps almost whole, so only a brisk turn has any.
    """
    is_fixed = renderer.options.samples or renderer.options.backend == "gl" or panel.partitioned
    if is_fixed or not _turns_briskly(reel):
        return renderer
    scene, frames = reel.plot.scene(panel.shapes, panel), even_places(reel.count, _VIEWS).tolist()
    views = [replace(scene, camera=reel.moment(frame).view.camera) for frame in frames]
    return replace(renderer, default_samples=video_samples(views, *size, reel.plot.view.shadows))


@dataclass(frozen=True, eq=False)
class _FramePipeline:
    timeline: Timeline
    layout: PageLayout
    renderer: FrameRenderer
    executor: Executor
    threads: int | None
    step: Callable[[], None]

    def state(self, plot: Plot) -> FrameState:
        return FrameState.of(
            plot, [bool(reel.playback) for reel in self.timeline.reels for _ in reel.plot.panels]
        )

    def pages(self, plots: Iterable[Plot]) -> Generator[Array, None, None]:
        """Text is drawn here, with this process's fonts, wherever the points are traced."""
        under_way: deque[Plot] = deque()

        def states() -> Iterator[FrameState]:
            for plot in plots:
                under_way.append(plot)
                yield self.state(plot)

        with closing(self.executor.map(self.renderer.render, states())) as results:
            for frames in results:
                yield self.layout.seeing(under_way.popleft()).compose(frames, self.threads)
                self.step()


def _write_sequence(pipeline: _FramePipeline, plan: MoviePlan) -> None:
    layout, count = pipeline.layout, pipeline.timeline.count
    blanks = [_blank(*window.picture.pixels) for window in layout.windows]
    sequence = PngSequence.open(plan.path, count, layout.compose(blanks, pipeline.threads))
    due: deque[tuple[int, str]] = deque()

    def missing() -> Iterator[Plot]:
        for number, plot in enumerate(pipeline.timeline):
            words = replace(layout, plot=plot).fingerprint()
            stamp = sequence.stamp(pipeline.renderer.fingerprint(pipeline.state(plot)) + words)
            if sequence.has(number, stamp):
                pipeline.step()
            else:
                due.append((number, stamp))
                yield plot

    kept = count
    with closing(pipeline.pages(missing())) as pictures:
        for picture in pictures:
            sequence.write(*due.popleft(), picture, pipeline.threads)
            kept -= 1
    if kept:
        notice(f"Kept {kept:,} of {count:,} frames from a run with the same settings.")


def _blank(width: int, height: int) -> Frame:
    rgba, index = np.zeros((height, width, 4), np.uint8), np.full((height, width), -1)
    return Frame(rgba, index, np.empty(0), Stats(pixels=index.size, spheres=0), layer=index)
