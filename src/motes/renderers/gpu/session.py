"""A picture in progress on one device."""

import math
import time

import numpy as np

from motes import progress
from motes.kernels.packed_scene import COUNTS
from motes.renderers.gpu.device import BUFFER_BYTES, GpuDevice, GpuUnavailable
from motes.renderers.gpu.film import FilmShape, GpuFilm, UploadedGeometry, check_geometry
from motes.renderers.gpu.geometry import geometry_of, least_bytes
from motes.renderers.gpu.setting import Values, filters_of, pack_for_gpu, setting_of
from motes.renderers.prepared import PreparedScene
from motes.renderers.renderer import RenderSession
from motes.renderers.sampling import BLOCKS, Sampling
from motes.scene import Frame, Stats
from motes.scene.memory import FRAME_BYTES, check_memory, memory_for

_MOST_MATERIALS = 2**16  # a shape names its own in 16 bits
_PERCENT = 100


class GpuSession(RenderSession):
    """It raises `GpuUnavailable` if the device fails. A finer block starts its film afresh."""

    def __init__(
        self,
        device: GpuDevice,
        prepared: PreparedScene,
        sampling: Sampling,
        threads: int | None = None,
        buffer_bytes: int = BUFFER_BYTES,
    ) -> None:
        started, film_bytes = time.perf_counter(), 96 * device.is_software
        check_memory(sampling.width, sampling.height, 2 * FRAME_BYTES + film_bytes)
        self._device, self._prepared, self.sampling = device, prepared, sampling
        self._packed, self._buffer_bytes = pack_for_gpu(prepared, sampling, threads), buffer_bytes
        self._setting, self._geometry = setting_of(prepared, self._packed, sampling), self._upload()
        self._film: GpuFilm | None = None
        self._abandoned = False
        self._seconds = time.perf_counter() - started

    def passes(self, coarse: bool = False) -> list[tuple[int, int]]:
        return self.sampling.passes(BLOCKS if coarse else ())

    def abandon(self) -> None:
        self._abandoned = True

    def advance(self, block: int, samples: int) -> None:
        started, shown = time.perf_counter(), 0
        if self._film is None or self._film.shape.block != block:
            self._film = None  # its memory is freed first
            self._film = self._new_film(block)

        def going_on(share: float) -> bool:
            nonlocal shown
            while shown < int(share * _PERCENT):
                shown += 1
                step()
            return not self._abandoned

        with progress.bar("Tracing", _PERCENT) as step:
            self._film.expose(samples, going_on)
        self._seconds += time.perf_counter() - started

    def resolve(self) -> Frame:
        assert self._film is not None
        started, film, scene = time.perf_counter(), self._film, self._prepared.scene
        width, height, block = film.shape[:3]
        with memory_for(width, height):
            pixels, rows, distances = film.develop(self._filters(film.samples, block))
            index, depth = rows.view(np.int32).astype(np.int64), distances.view(np.float32)
            depth = np.where(depth > 0, depth * np.float64(self._prepared.space.size), np.inf)
            layer = scene.identify(index, depth, (width, height), 0, block)
            pixels, index, depth, layer = (
                np.ascontiguousarray(each.repeat(block, 0).repeat(block, 1)[:height, :width])
                for each in (pixels, index, depth, layer)
            )
        self._seconds += time.perf_counter() - started
        counts = dict(zip(COUNTS, film.counts.tolist(), strict=True))
        stats = Stats(
            pixels=index.size, spheres=len(scene.spheres), seconds=self._seconds, **counts
        )
        rgba = pixels[..., None].view(np.uint8)
        return Frame(rgba, index, depth, stats, block, film.samples, layer=layer)

    def _upload(self) -> UploadedGeometry:
        """It stays with the shapes, so that a movie's frames share it."""
        packed, shapes = self._packed, list(self._prepared.scene.shapes)
        kept = shapes[0].built if shapes else {}
        # The CPU's leaves stand for all the positions, and the other kinds for their colours.
        made_of = [self._device, packed.bvh.leaves, *shapes[1:]]
        key = self._buffer_bytes, *map(id, made_of)
        if (known := kept.get("gpu")) is None or known[0] != key:
            check_geometry(least_bytes(packed), self._buffer_bytes)
            if len(packed.materials) > _MOST_MATERIALS:
                raise GpuUnavailable(f"it takes at most {_MOST_MATERIALS:,} materials")
            geometry = geometry_of(packed)
            with self._device.in_use():
                uploaded = UploadedGeometry.of(self._device, *geometry, self._buffer_bytes)
            known = kept["gpu"] = key, uploaded, made_of  # while they are held, no id is used again
        return known[1]

    def _new_film(self, block: int) -> GpuFilm:
        floor_block = self._floor_block(block) * len(self._packed.floors)
        reach = self._filters(1, block)["floor_wide"]
        shape = FilmShape(self.sampling.width, self.sampling.height, block, floor_block, reach)
        with self._device.in_use():
            return GpuFilm(self._device, self._geometry, self._setting, shape, self._buffer_bytes)

    def _floor_block(self, block: int) -> int:
        return math.lcm(block, 2**self._packed.params.floor_shift)

    def _filters(self, samples: int, block: int) -> Values:
        sharp = self._prepared.scene.shapes.opaque and not len(self._packed.lens)
        floor_rows = math.ceil(self.sampling.height / self._floor_block(block))
        return filters_of(self._packed.params, sharp, samples, floor_rows)
