"""Tracing a viewer's picture in the background, pass by pass, until it moves."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from motes.errors import MotesError
from motes.images import encode_png
from motes.plot.plot import Plot
from motes.renderers.prepared import PreparedScene
from motes.renderers.ray_log import RayLog
from motes.renderers.renderer import RenderSession
from motes.scene import Frame
from motes.scene.settings import RenderOptions
from motes.viewer.annotations import names_message
from motes.viewer.points import scene_of
from motes.viewer.wire import Message


@dataclass
class TraceRequest:
    """A picture to trace. `header` goes out with each pass, and `blocks` makes the first coarse."""

    header: Message
    plot: Plot
    panel: int
    size: tuple[int, int]
    options: RenderOptions
    blocks: bool
    session: RenderSession | None = None
    cancelled: bool = False


class BackgroundRender:
    """Traces one job at a time. A new job cancels the one before it for the same panel."""

    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send = send
        self._worker = ThreadPoolExecutor(1, "motes-viewer")
        self._jobs: dict[int, TraceRequest] = {}
        self._prepared: dict[int, PreparedScene] = {}  # the latest of each panel
        self._logs: defaultdict[int, RayLog] = defaultdict(RayLog)

    def start(self, job: TraceRequest) -> None:
        self.cancel(job.panel)
        self._jobs[job.panel] = job
        self._worker.submit(self._run, job)

    def cancel(self, panel: int) -> None:
        if job := self._jobs.pop(panel, None):
            job.cancelled = True
            if session := job.session:
                session.abandon()

    def close(self) -> None:
        for panel in list(self._jobs):
            self.cancel(panel)
        self._worker.shutdown(wait=False)

    def _run(self, job: TraceRequest) -> None:
        try:
            self._trace(job)
        except MotesError as error:
            self._send({"type": "error", "text": f"Tracing failed. {error}"})
        except Exception as error:  # this thread has nobody else to tell
            self._send({"type": "error", "text": f"Tracing failed: {error!r}"})
        finally:
            job.session = None

    def _trace(self, job: TraceRequest) -> None:
        if job.cancelled:
            return
        plot = job.plot
        renderer = plot.renderer(plot.panels[job.panel], job.options)
        renderer = replace(renderer, log=self._logs[job.panel])
        scene = scene_of(plot, plot.panels[job.panel])
        if plot.page.axes:  # their grid lies behind the picture
            scene = replace(scene, background="transparent")
        names = names_message(plot, plot.panels[job.panel], job.size[0] / job.size[1])
        prepared = self._prepared[job.panel] = renderer.prepare(scene, self._like(job.panel))
        session = job.session = renderer.start(prepared, *job.size, plot.view.shadows)
        schedule = session.passes(coarse=job.blocks)
        for number, (block, samples) in enumerate(schedule, start=1):
            if not job.cancelled:
                session.advance(block, samples)
            if job.cancelled:
                return
            progress = {"pass": number, "passes": len(schedule), "names": names}
            self._send(job.header | progress | _picture(session.resolve()))

    def _like(self, panel: int) -> PreparedScene | None:
        """A scene whose BVH may serve again, as it does when only the colours have changed."""
        return self._prepared.get(panel) or self._prepared.get(panel - 1)


def _picture(frame: Frame) -> Message:
    """A pass as a PNG, in which a block is one pixel. The last is the figure's own render."""
    png = encode_png(np.ascontiguousarray(frame.rgba[:: frame.block, :: frame.block]))
    return {
        "png": np.frombuffer(png, np.uint8),
        "block": frame.block,
        "samples": frame.samples,
        "raysPerPixel": frame.stats.rays_per_pixel,
        "culled": frame.stats.culled_share,
    }
