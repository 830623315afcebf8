"""Lidar in LAS and LAZ files, COPC among them."""

import os
import struct
from pathlib import Path
from typing import Any, BinaryIO

from motes.errors import MotesError, import_extra
from motes.limits import MAX_HEADER_BYTES
from motes.readers.dataset import Dataset
from motes.readers.scans.las_meaning import from_las
from motes.readers.streams import check_count, check_unpacked, library_errors

_RECORD_HEADER_BYTES = 54
_EXTENDED_RECORD = struct.Struct("<2x16s2xQ32x")
# The record that says how points are packed ends in a list of items: type, size, version.
_CHUNK_SIZE = struct.Struct("<12xI")
_ITEM = struct.Struct("<HH2x")
_ITEMS_START = 34
_ANY_SIZE = 2**32 - 1
_LAYERS = {6: 9, 7: 10, 8: 11, 9: 10, 10: 12}
"""How many separately compressed parts a point has, in the formats that split it."""


def read(path: Path) -> Dataset:
    laspy = import_extra("laspy", "las", "Reading LAS and LAZ")
    size = path.stat().st_size
    with path.open("rb") as stream, library_errors("LAS"):
        _check_records(stream, size)
        # The parallel decompressor's thread pool would hang a process that is forked later.
        reader = laspy.open(stream, laz_backend=laspy.LazBackend.Lazrs, read_evlrs=False)
        header = reader.header
        check_count(header.point_count)
        unpacked = header.point_count * header.point_format.size
        if header.are_points_compressed:
            _check_items(header, import_extra("lazrs", "las", "Reading LAZ"))
            check_unpacked(path, unpacked)
            _check_chunks(stream, header, size)
        elif header.offset_to_point_data + unpacked > size:
            raise MotesError(f"It is cut short of the {header.point_count:,} points it counts.")
        points = reader.read_points(header.point_count)
        _read_projection(stream, header, size)
        return from_las(header, points)


def declared_rows(path: Path) -> int:
    laspy = import_extra("laspy", "las", "Reading LAS and LAZ")
    with path.open("rb") as stream, library_errors("LAS"):
        _check_records(stream, path.stat().st_size)
        check_count(rows := int(laspy.LasHeader.read_from(stream).point_count))
    return rows


def _read_projection(stream: BinaryIO, header: Any, size: int) -> None:
    """Read only the extended records of the projection. Others may hold gigabytes."""
    from laspy.vlrs.vlrlist import VLRList

    header.evlrs, place = VLRList(), header.start_of_first_evlr
    for _ in range(header.number_of_evlrs):
        stream.seek(min(place, size))
        user, length = _EXTENDED_RECORD.unpack(stream.read(_EXTENDED_RECORD.size))
        if user.startswith(b"LASF_Projection") and length < MAX_HEADER_BYTES:
            stream.seek(place)
            header.evlrs.extend(VLRList.read_from(stream, 1, extended=True))
        place += _EXTENDED_RECORD.size + length


def _check_records(stream: BinaryIO, size: int) -> None:
    """Refuse a header that claims more records than fit, which laspy would try to read."""
    signature, points_start, records = struct.unpack("<4s92xII", stream.read(104))
    if signature != b"LASF":
        raise MotesError('It is no LAS file: those start with "LASF".')
    if not records * _RECORD_HEADER_BYTES <= points_start <= size:
        raise MotesError("It is cut short, or its header claims more than the file holds.")
    stream.seek(0)


def _check_items(header: Any, lazrs: Any) -> None:
    """Refuse compression that does not suit the point format, on which lazrs would panic."""
    layout = header.point_format
    due = lazrs.LazVlr.new_for_compression(layout.id, layout.num_extra_bytes).record_data()
    found, expected = (list(_ITEM.iter_unpack(r[_ITEMS_START:])) for r in (_packing(header), due))
    if found != expected:
        raise MotesError("It is damaged: its compression does not fit its point format.")


def _packing(header: Any) -> bytes:
    return bytes(header.vlrs.get("LasZipVlr")[0].record_data)


def _check_chunks(stream: BinaryIO, header: Any, size: int) -> None:
    """Refuse false counts of chunks. lazrs aborts the process if it cannot make room."""
    start = header.offset_to_point_data
    stream.seek(start)
    (table,) = struct.unpack("<q", stream.read(8))
    if table <= start:  # A writer that cannot seek puts the table's place last.
        stream.seek(size - 8)
        (table,) = struct.unpack("<q", stream.read(8))
    if not start < table <= size - 8:
        raise MotesError("It is cut short, or damaged: its table of chunks is missing.")
    stream.seek(table)
    _, chunks = struct.unpack("<II", stream.read(8))
    if chunks > size // header.point_format.size:
        raise MotesError(f"It claims {chunks:,} compressed chunks, more than it can hold.")
    if header.point_format.id in _LAYERS:
        stream.seek(start + 8)
        _check_layers(stream, header, size)
    stream.seek(start)


def _check_layers(stream: BinaryIO, header: Any, size: int) -> None:
    """Refuse false sizes of a chunk's layers, which follow its first point and count."""
    layout = header.point_format
    opening = struct.Struct(f"<{layout.size}xI{_LAYERS[layout.id] + layout.num_extra_bytes}I")
    (each,) = _CHUNK_SIZE.unpack_from(_packing(header))
    left = header.point_count
    while left > 0:
        points, *layers = opening.unpack(stream.read(opening.size))
        if stream.seek(sum(layers), os.SEEK_CUR) > size:
            raise MotesError("It is cut short, or a chunk claims more than the file holds.")
        if each != _ANY_SIZE and min(points, left) != min(each, left):
            raise MotesError(f"It is damaged: a chunk has {points:,} points, not {each:,}.")
        left -= points
