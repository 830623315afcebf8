"""The GPU's tracer as a `Renderer`, with the CPU's to fall back on."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass

from motes.errors import notice
from motes.renderers.cpu.session import CpuSession
from motes.renderers.gpu.device import BUFFER_BYTES, GpuDevice, GpuUnavailable
from motes.renderers.gpu.self_test import check_device
from motes.renderers.gpu.session import GpuSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import Renderer, RenderSession
from motes.scene import Frame


class DeviceKeeper:
    """Opens a device and tests it, once. One that fails later is replaced."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._device: GpuDevice | None = None
        self._refusal: str | None = None
        self._owner: int | None = None  # the process that started the driver's threads

    def device(self) -> GpuDevice:
        if self._owner not in (None, os.getpid()):
            raise GpuUnavailable("its driver does not survive a fork")
        self._owner = os.getpid()
        with self._lock:
            if self._refusal is not None:
                raise GpuUnavailable(self._refusal)
            if self._device is None or self._device.has_failed:
                try:
                    check_device(device := GpuDevice())
                except GpuUnavailable as reason:
                    self._refusal = str(reason)
                    raise
                self._device = device
            return self._device


KEEPER = DeviceKeeper()


@dataclass(frozen=True, eq=False)
class GpuRenderer(Renderer):
    """Geometry and films are split into buffers of at most about `buffer_bytes`, a power of two."""

    buffer_bytes: int = BUFFER_BYTES

    def start(
        self, prepared: PreparedScene, width: int, height: int, shadows: str
    ) -> RenderSession:
        sampling, threads = (
            self._sampling(prepared.scene, width, height, shadows),
            self.options.threads,
        )

        def on_cpu() -> CpuSession:
            return CpuSession(prepared, sampling, threads)

        try:
            if shadows == "volume":
                raise GpuUnavailable('it traces every kind of shadows but "volume"')
            on_gpu = GpuSession(KEEPER.device(), prepared, sampling, threads, self.buffer_bytes)
        except GpuUnavailable as reason:
            _give_notice(reason)
            return on_cpu()
        return GuardedSession(on_gpu, on_cpu)


class GuardedSession(RenderSession):
    """If the GPU fails, a `spare` session catches up with it and takes over."""

    def __init__(self, session: RenderSession, spare: Callable[[], RenderSession]) -> None:
        self._session, self._spare, self.sampling = session, spare, session.sampling
        self._abandoned = False

    def passes(self, coarse: bool = False) -> list[tuple[int, int]]:
        return self._session.passes(coarse)

    def advance(self, block: int, samples: int) -> None:
        self._latest = block, samples
        try:
            self._session.advance(block, samples)
        except GpuUnavailable as reason:
            self._hand_over(reason)

    def resolve(self) -> Frame:
        try:
            return self._session.resolve()
        except GpuUnavailable as reason:
            self._hand_over(reason)
        return self._session.resolve()

    def abandon(self) -> None:
        self._abandoned = True
        self._session.abandon()

    def _hand_over(self, reason: GpuUnavailable) -> None:
        _give_notice(reason)
        self._session = self._spare()
        if not self._abandoned:
            self._session.advance(*self._latest)


def _give_notice(reason: GpuUnavailable) -> None:
    notice(f"Using the CPU, not the GPU: {' '.join(str(reason).split())[:300]}")
