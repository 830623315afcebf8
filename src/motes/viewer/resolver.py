"""Tracing a viewer's picture in the background, pass by pass, until it moves."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from motes.images import encode_png
from motes.renderers.cpu.session import RenderSession
from motes.renderers.prepared import PreparedScene
from motes.scene import Frame, Scene
from motes.scene.settings import Settings
from motes.viewer.wire import Message


@dataclass
class Job:
    """`header` goes out with each of the `passes`, which are as `tracer.rendering.passes` has."""

    header: Message
    scene: Scene
    settings: Settings
    passes: list[tuple[int, int]]
    session: RenderSession | None = None
    cancelled: bool = False


class Resolver:
    """Traces one job at a time. A new job cancels the one before."""

    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send = send
        self._worker = ThreadPoolExecutor(1, "motes-viewer")
        self._job: Job | None = None

    def start(self, job: Job) -> None:
        self.cancel()
        self._job = job
        self._worker.submit(self._run, job)

    def cancel(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancelled = True
            if session := job.session:
                session.abandon()

    def close(self) -> None:
        self.cancel()
        self._worker.shutdown(wait=False)

    def _run(self, job: Job) -> None:
        try:
            self._trace(job)
        except Exception as error:  # this thread has nobody else to tell
            self._send({"type": "error", "text": f"Tracing failed: {error!r}"})
        finally:
            job.session = None

    def _trace(self, job: Job) -> None:
        if job.cancelled:
            return
        session = job.session = RenderSession(PreparedScene(job.scene), job.settings, None)
        for number, (block, samples) in enumerate(job.passes, start=1):
            if not job.cancelled:
                session.advance(block, samples)
            if job.cancelled:
                return
            progress = {"pass": number, "passes": len(job.passes)}
            self._send(job.header | progress | _picture(session.resolve()))


def _picture(frame: Frame) -> Message:
    """Lossless, so that the last pass is the figure's own render. A block travels as one pixel."""
    png = encode_png(np.ascontiguousarray(frame.rgba[:: frame.block, :: frame.block]))
    return {
        "png": np.frombuffer(png, np.uint8),
        "block": frame.block,
        "samples": frame.samples,
        "raysPerPixel": frame.stats.rays_per_pixel,
        "culled": frame.stats.culled_share,
    }
