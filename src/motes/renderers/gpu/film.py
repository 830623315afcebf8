"""A film on the GPU, in bands of rows that each fit a buffer, and the dispatches that fill it."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.film.denoise import _RADIUS as RADIUS
from motes.kernels.packed_scene import COUNTS
from motes.renderers.gpu.device import GpuDevice, GpuUnavailable, Handle
from motes.renderers.gpu.program import PAGES, WORD, WORKGROUP, encode, struct
from motes.renderers.gpu.setting import Values

# Invocations in a dispatch: enough to fill a large card, or a processor's cores.
LANES, SOFTWARE_LANES = 2**16, 2**11
# An invocation's budget, in turns of a loop. Mesa's software driver cuts a shader short after
# 65,535 turns of its eight lanes together, so more effort than the most takes several dispatches.
MOST_BUDGET = 4096
LEAST_WORK = 2**23  # all invocations' budgets together, before a device's pace is known
MOST_DISPATCHES = 32  # in one submission
_PACE = 0.1  # seconds for a submission. Windows resets a driver that is busy for two.
_TILE = 8  # the side of the filters' workgroups


class UploadedGeometry(NamedTuple):
    pages: dict[str, Handle]
    page_bits: int  # 0 if there is one page
    trees: list[Values]

    @classmethod
    def of(
        cls, device: GpuDevice, words: Array, trees: list[Values], buffer_bytes: int
    ) -> "UploadedGeometry":
        check_geometry(words.nbytes, buffer_bytes)
        bits = (buffer_bytes // WORD).bit_length() - 1
        pages = [device.upload(words[at:][: 2**bits]) for at in range(0, len(words), 2**bits)]
        named = {f"page_{n}": pages[n % len(pages)] for n in range(PAGES)}
        return cls(named, bits if len(pages) > 1 else 0, trees)


def check_geometry(size: int, buffer_bytes: int) -> None:
    if size > PAGES * buffer_bytes:
        most = PAGES * buffer_bytes / 2**20
        raise GpuUnavailable(f"the shapes take more than the {most:.3g} MiB that it can trace")


class FilmShape(NamedTuple):
    """The picture in pixels, and how many of them lie along a cell of it and of its floor."""

    width: int
    height: int
    block: int
    floor_block: int  # 0 for no floor
    floor_reach: int  # how many cells the floor's filter may read on each side


@dataclass
class _Band:
    work: Values
    buffers: dict[str, Handle]
    cells: int  # of the picture and of the floor


class GpuFilm:
    def __init__(
        self,
        device: GpuDevice,
        geometry: UploadedGeometry,
        setting: Values,
        shape: FilmShape,
        buffer_bytes: int,
    ) -> None:
        self._device, self._page_bits, self.shape = device, geometry.page_bits, shape
        self.samples, self.counts = 0, np.zeros(len(COUNTS), np.int64)
        works = list(_bands(shape, buffer_bytes // struct("Sums").size // 2))
        most = max(_cells(work["picture"]) + _cells(work["floor"]) for work in works)
        lanes = min(SOFTWARE_LANES if device.is_software else LANES, most)
        self._effort = self._least = min(LEAST_WORK >> (lanes - 1).bit_length(), MOST_BUDGET)
        self._workgroups = math.ceil(lanes / WORKGROUP)
        pool = struct("Tally").size + self._workgroups * WORKGROUP * struct("Lane").size
        setting = setting | {"trees": geometry.trees, "tree_count": len(geometry.trees)}
        self._shared = geometry.pages | {
            "setting": device.upload(encode("Setting", setting), "UNIFORM"),
            "work": device.buffer(struct("Work").size, "UNIFORM"),
            "pool": device.buffer(pool),
            "picture": device.buffer(12 * max(_cells(work["picture"]) for work in works)),
        }
        self._bands = list(map(self._band, works))

    def expose(self, samples: int, going_on: Callable[[float], bool]) -> None:
        """Bring every cell up to `samples`. `going_on` is told the share that is done."""
        for number, band in enumerate(self._bands):
            for share in self._fill(band, band.work | {"start": self.samples, "stop": samples}):
                if not going_on((number + share) / len(self._bands)):
                    return
        self.samples = samples

    def develop(self, filters: Values) -> Array:
        """uint32 (3, rows, columns) of cells, as `shaders/resolve.wgsl` writes them."""
        device, parts = self._device, []
        for band in self._bands:
            work, (top, bottom) = band.work, band.work["own"]
            width, floor = work["picture"]["width"], work["floor"]
            sizes = {
                "denoise_floor": (floor["width"], floor["rows"]),
                "resolve": (width, bottom - top),
            }
            with device.in_use():
                values = work | {"filters": filters, "stop": self.samples}
                device.write(self._shared["work"], encode("Work", values))
                for entry, size in sizes.items():
                    workgroups = (math.ceil(side / _TILE) for side in size)
                    device.submit([device.dispatch(entry, band.buffers, *workgroups)])
                planes = device.read(self._shared["picture"], 12 * width * (bottom - top))
            parts.append(planes.reshape(3, -1, width))
        return np.concatenate(parts, axis=1)

    def _band(self, work: Values) -> _Band:
        picture, floor = _cells(work["picture"]), _cells(work["floor"])
        films = {
            "film": self._device.buffer(picture * struct("Sums").size),
            "floor_film": self._device.buffer(max(floor, 1) * struct("FloorCell").size),
        }
        return _Band(work, self._shared | films, picture + floor)

    def _fill(self, band: _Band, work: Values) -> Iterator[float]:
        """Submit until a band's pass is done, with as much effort each time as keeps the pace."""
        device, pool, effort = self._device, self._shared["pool"], self._effort
        counted = np.zeros(len(COUNTS), np.uint32)
        with device.in_use():
            trace = device.dispatch(
                "trace", band.buffers, self._workgroups, page_bits=self._page_bits
            )
            device.submit([], clear=pool)
        while True:
            with device.in_use():
                started, budget = time.perf_counter(), min(effort, MOST_BUDGET)
                device.write(self._shared["work"], encode("Work", work | {"budget": budget}))
                device.submit([trace] * (effort // budget))
                tally = device.read(pool, 4 * (2 + len(COUNTS)))
                seconds = time.perf_counter() - started
            (taken, finished), counts = tally[:2].tolist(), tally[2:]
            if not taken or finished > band.cells:
                raise GpuUnavailable("the driver did not run the tracer as it is written")
            self.counts += counts - counted  # which is right even if they have wrapped round
            if finished == band.cells:
                return
            counted, effort = counts, max(_paced(effort, seconds), self._least)
            if taken < band.cells:  # the last cells leave lanes idle, and say little of the pace
                self._effort = effort
            yield finished / band.cells


def _paced(effort: int, seconds: float) -> int:
    factor = 2 if seconds < _PACE / 2 else 0.5 if seconds > 2 * _PACE else 1
    return min(int(effort * factor), MOST_BUDGET * MOST_DISPATCHES)


def _bands(shape: FilmShape, cells: int) -> Iterator[Values]:
    """The sheets of each band of about so many cells, with the rows that its filters read."""

    def sheet(block: int, first: int, stop: int) -> Values:
        width, height = -(-shape.width // block), -(-shape.height // block)
        top, bottom = max(first, 0), min(stop, height)
        return {"block": block, "width": width, "height": height, "top": top, "rows": bottom - top}

    whole, spacing = sheet(shape.block, 0, 0), shape.floor_block // shape.block
    rows, reach = max(cells // whole["width"], 1), shape.floor_reach
    for top in range(0, whole["height"], rows):
        bottom, floor = min(top + rows, whole["height"]), whole
        if spacing:
            floor = sheet(shape.floor_block, top // spacing - reach, bottom // spacing + 2 + reach)
        picture = sheet(shape.block, top - RADIUS, bottom + RADIUS)
        yield {"own": (top, bottom), "picture": picture, "floor": floor}


def _cells(sheet: Values) -> int:
    return int(sheet["width"] * sheet["rows"])
