"""A WebGPU device with the tracer compiled for it, held to the limits that every device has."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, import_extra
from motes.renderers.gpu import program

Handle = Any  # an object of wgpu's, which is imported only when it is needed

BUFFER_BYTES = 2**27
# WebGPU's defaults. With no more than these, what would fail on a small device fails on any.
_LIMITS = {
    "max-storage-buffer-binding-size": BUFFER_BYTES,
    "max-buffer-size": 2**28,
    "max-storage-buffers-per-shader-stage": 8,
    "max-uniform-buffer-binding-size": 2**16,
    "max-compute-invocations-per-workgroup": 256,
    "max-compute-workgroups-per-dimension": 2**16 - 1,
}


class GpuUnavailable(Exception):
    """Why the GPU cannot do the job."""


class Dispatch(NamedTuple):
    pipeline: Handle
    bindings: Handle
    workgroups: tuple[int, ...]


class GpuDevice:
    """The fastest adapter, which may be a software one. It is used inside `in_use`."""

    def __init__(self) -> None:
        try:
            self._wgpu = import_extra("wgpu", "gpu", "it")
        except MotesError as error:
            raise GpuUnavailable(error) from error
        self._lock = threading.RLock()
        self._pipelines: dict[tuple[str, int], Handle] = {}
        self.has_failed = False
        with self.in_use("no adapter could be had"):
            adapter = self._wgpu.gpu.request_adapter_sync(power_preference="high-performance")
            self.handle = adapter.request_device_sync(required_limits=_LIMITS)
        self.name: str = adapter.info["device"]
        self.is_software: bool = adapter.info["adapter_type"] == "CPU"
        with self.in_use("the driver rejected the tracer"):
            self._module = self.handle.create_shader_module(code=program.source())

    @contextmanager
    def in_use(self, trouble: str = "the driver failed") -> Iterator[None]:
        """One thread at a time. A failure that wgpu cannot name is a RuntimeError."""
        with self._lock:
            try:
                yield
            except (self._wgpu.GPUError, self._wgpu.GPUPipelineError, RuntimeError) as error:
                self.has_failed = True
                is_full = isinstance(error, self._wgpu.GPUOutOfMemoryError)
                reason = "it has too little memory" if is_full else f"{trouble}: {error}"
                raise GpuUnavailable(reason) from error

    def buffer(self, size: int, usage: str = "STORAGE") -> Handle:
        """Of zeros. It is freed when it is no longer referred to."""
        return self.handle.create_buffer(size=size, usage=f"{usage} | COPY_SRC | COPY_DST")

    def upload(self, data: Array, usage: str = "STORAGE") -> Handle:
        buffer = self.buffer(data.nbytes, usage)
        self.write(buffer, data)
        return buffer

    def write(self, buffer: Handle, data: Array) -> None:
        self.handle.queue.write_buffer(buffer, 0, data)

    def read(self, buffer: Handle, size: int) -> Array:
        """The first `size` bytes as uint32, once all that has been submitted is done."""
        return np.frombuffer(self.handle.queue.read_buffer(buffer, 0, size), np.uint32)

    def dispatch(
        self, entry: str, buffers: Mapping[str, Handle], *workgroups: int, page_bits: int = 0
    ) -> Dispatch:
        if (entry, page_bits) not in self._pipelines:
            stage = {"module": self._module, "entry_point": entry}
            self._pipelines[entry, page_bits] = self.handle.create_compute_pipeline(
                layout="auto", compute=stage | {"constants": {"PAGE_BITS": page_bits}}
            )
        pipeline, numbers = self._pipelines[entry, page_bits], program.binding_numbers()
        entries = [
            {"binding": numbers[name], "resource": {"buffer": buffers[name]}}
            for name in program.BINDINGS[entry]
        ]
        layout = pipeline.get_bind_group_layout(0)
        bindings = self.handle.create_bind_group(layout=layout, entries=entries)
        return Dispatch(pipeline, bindings, workgroups)

    def submit(self, dispatches: Sequence[Dispatch], clear: Handle = None) -> None:
        encoder = self.handle.create_command_encoder()
        if clear:
            encoder.clear_buffer(clear)
        commands = encoder.begin_compute_pass()
        for pipeline, bindings, workgroups in dispatches:
            commands.set_pipeline(pipeline)
            commands.set_bind_group(0, bindings)
            commands.dispatch_workgroups(*workgroups)
        commands.end()
        self.handle.queue.submit([encoder.finish()])
