"""Step through the headers of XTC, TRR and DCD files, and hold their claims against the file.

chemfiles trusts them: a false one can crash the process, and a last frame that is cut goes unsaid.
"""

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import MotesError

_XTC_MAGIC, _TRR_MAGIC = 1995, 1993
_MOST_UNCOMPRESSED = 9
_XTC_SMALL_INDICES = range(9, 73)
_DCD_HEADER_BYTES, _DCD_CELL_BYTES, _TITLE_BYTES = 84, 48, 80


class FrameHeader(NamedTuple):
    """What a frame's header claims of its positions and its time."""

    has_positions: bool = True
    bounds: Array | None = None
    """The least and the greatest position (2, 3) in ångströms, which a compressed frame states."""
    rounding: float = 0.0
    time: str = ""
    """In picoseconds, with no more digits than were stored."""

    def fits(self, positions: Array) -> bool:
        """Whether positions have the claimed bounds, as those of a damaged frame seldom do."""
        if self.bounds is None:
            return True
        found = [[column.min(), column.max()] for column in positions.T]
        return np.allclose(found, self.bounds.T, atol=1.5 * self.rounding)


class FrameIndex(NamedTuple):
    """The headers of a file's frames, and whether its last frame is cut short."""

    headers: dict[int, FrameHeader]
    """By number, for the whole frames that have positions."""
    is_cut: bool


def index_frames(path: Path, format: str) -> FrameIndex:
    """Walk the headers of a file whose `format` is "XTC", "TRR" or "DCD"."""
    size, headers = path.stat().st_size, dict[int, FrameHeader]()
    with path.open("rb") as file:
        try:
            for number, header in enumerate(_WALKS[format](file, size)):
                if file.tell() > size:
                    return FrameIndex(headers, True)
                if header.has_positions:
                    headers[number] = header
        except struct.error:
            return FrameIndex(headers, True)
        except _Unsound:
            raise MotesError(
                f"It is damaged, or is no {format} file: see the header near byte {file.tell():,}."
            ) from None
    return FrameIndex(headers, False)


class _Unsound(Exception):
    pass


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise _Unsound


def _take(file: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _xtc(file: BinaryIO, size: int) -> Iterator[FrameHeader]:
    usual = None
    while file.tell() < size:
        magic, atoms, time, again = _take(file, ">ii4xf36xi")
        usual = usual or atoms
        _require(magic == _XTC_MAGIC, 0 < atoms == again == usual)
        length, header = 12 * atoms, FrameHeader()
        if atoms > _MOST_UNCOMPRESSED:
            precision, *bounds, small, length = _take(file, ">f6iii")
            spans = (high - low for low, high in zip(bounds[:3], bounds[3:], strict=True))
            _require(precision > 0, small in _XTC_SMALL_INDICES, atoms <= 8 * length)
            _require(*(0 <= span < 2**31 - 1 for span in spans))
            header = FrameHeader(True, np.reshape(bounds, (2, 3)) * 10 / precision, 10 / precision)
        file.seek(length + -length % 4, os.SEEK_CUR)
        yield header._replace(time=str(np.float32(time)))


def _trr(file: BinaryIO, size: int) -> Iterator[FrameHeader]:
    while file.tell() < size:
        magic, name_bytes, *lengths, atoms = _take(file, ">i4xi12x10ii8x")
        box, (positions, velocities, forces) = lengths[2], lengths[7:]
        _require(magic == _TRR_MAGIC, name_bytes == 12, atoms > 0, min(lengths) >= 0)
        real = box // 9 or max(positions, velocities, forces) // (3 * atoms)
        _require(real in (4, 8), {positions, velocities, forces} <= {0, 3 * atoms * real})
        (time,) = _take(file, ">f" if real == 4 else ">d")
        file.seek(real + sum(lengths), os.SEEK_CUR)
        yield FrameHeader(positions > 0, time=str(np.float32(time) if real == 4 else time))


def _dcd(file: BinaryIO, size: int) -> Iterator[FrameHeader]:
    """Walk a DCD, whose Fortran records each lie between two copies of their length."""
    start = file.read(12)
    openings = {m: struct.pack(m, _DCD_HEADER_BYTES) + b"CORD" for m in ("<i", ">i", "<q", ">q")}
    marker = next((m for m, opening in openings.items() if start.startswith(opening)), "")
    _require(marker)
    order, markers = marker[0], 2 * struct.calcsize(marker)

    def record() -> bytes:
        (length,) = _take(file, marker)
        _require(0 <= length <= size)
        content = file.read(length)
        _require(_take(file, marker) == (length,))
        return content

    file.seek(0)
    control = struct.unpack(f"{order}4x20i", record())
    title = record()
    (lines,), (atoms,) = (
        struct.unpack_from(f"{order}i", title),
        struct.unpack(f"{order}i", record()),
    )
    fixed, is_charmm = control[8], control[19] != 0
    _require(0 <= fixed < atoms, 0 <= lines <= len(title) // _TITLE_BYTES)
    if fixed:
        free = struct.unpack(f"{order}{atoms - fixed}i", record())
        _require(min(free) > 0, max(free) <= atoms)
    cell = _DCD_CELL_BYTES + markers if is_charmm and control[10] else 0
    axes, moving = 4 if is_charmm and control[11] else 3, atoms
    while file.tell() < size:
        file.seek(cell + axes * (4 * moving + markers), os.SEEK_CUR)
        moving = atoms - fixed
        yield FrameHeader()


_WALKS = {"XTC": _xtc, "TRR": _trr, "DCD": _dcd}
