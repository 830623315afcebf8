"""The Point Cloud Library's PCD files: ASCII, binary and compressed."""

import struct
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd

from motes.errors import MotesError, import_extra
from motes.readers import records
from motes.readers.dataset import Dataset
from motes.readers.scans.scan import CAMERA_UP, scan
from motes.readers.streams import (
    as_text,
    check_count,
    check_unpacked,
    check_width,
    library_errors,
    open_binary,
    read_exactly,
)

_PADDING = "_"
_HIDDEN = "\0"
"""Starts the names that padding goes by until it is dropped, for "_" may come many times."""
_FLOAT_RGB = records.Field("rgb", np.dtype("<f4"))
_TYPES = {"F4", "F8", *(kind + size for kind in "IU" for size in "1248")}

Header = dict[str, list[str]]


class _FieldGroup(NamedTuple):
    """One of a header's FIELDS, which has `length` values for each point."""

    name: str
    dtype: np.dtype[Any]
    length: int


def read(path: Path) -> Dataset:
    with open_binary(path) as stream:
        lines = list(records.header_lines(stream, "DATA"))
        header = {words[0]: words[1:] for words in lines if words}
        vectors = _vectors(header)
        height = _number(header, "HEIGHT", 1)
        count = _number(header, "POINTS", _number(header, "WIDTH", 0) * height)
        check_count(count)
        match header["DATA"]:
            case ["ascii"]:
                with as_text(stream) as text:
                    table = _ascii(records.NumberedLines(text, skipped=len(lines)), vectors, count)
            case ["binary"]:
                table = _binary(stream, vectors, count)
            case ["binary_compressed"]:
                table = _compressed(stream, vectors, count, path)
            case _:
                raise MotesError("Its DATA is not ascii, binary or binary_compressed.")
    # A depth camera's image has rows, and all that it sees lies ahead, along z.
    from_camera = height > 1 and "z" in table and not (table["z"] < 0).any()
    padding = [name for name in table.columns if name.startswith(_HIDDEN)]
    table = table.drop(columns=padding) if padding else table
    return scan(table, CAMERA_UP if from_camera else None, often_from_camera=True)


def _number(header: Header, key: str, default: int) -> int:
    return records.whole_number(" ".join(header.get(key, [str(default)])), f"the value of {key}")


def _vectors(header: Header) -> list[_FieldGroup]:
    names, kinds, sizes = (header.get(key, []) for key in ("FIELDS", "TYPE", "SIZE"))
    counts = [records.whole_number(n, "a COUNT") for n in header.get("COUNT", ["1"] * len(names))]
    if not names or not len(names) == len(kinds) == len(sizes) == len(counts):
        raise MotesError("Its FIELDS, SIZE, TYPE and COUNT lines are missing or differ in length.")
    check_width(sum(counts))
    types = [kind + size for kind, size in zip(kinds, sizes, strict=True)]
    if unknown := [code for code in types if code not in _TYPES]:
        raise MotesError(f"Its TYPE and SIZE give {unknown[0][:40]!r}, which is no PCD type.")
    names = [f"{_HIDDEN}{i}" if name == _PADDING else name for i, name in enumerate(names)]
    return list(map(_FieldGroup, names, (np.dtype(f"<{code.lower()}") for code in types), counts))


def _unpadded(vectors: list[_FieldGroup]) -> list[_FieldGroup]:
    """The fields less their padding, which some writers name and yet leave out of the data."""
    return [vector for vector in vectors if not vector.name.startswith(_HIDDEN)]


def _fields(vectors: list[_FieldGroup]) -> list[records.Field]:
    return [field for vector in vectors for field in records.vector(*vector)]


def _row_size(vectors: list[_FieldGroup]) -> int:
    return sum(vector.dtype.itemsize * vector.length for vector in vectors)


def _ascii(lines: records.NumberedLines, vectors: list[_FieldGroup], count: int) -> pd.DataFrame:
    block, fields = lines.take(count), _fields(vectors)
    if count and len(block.lines[0].split()) < len(fields):
        fields = _fields(_unpadded(vectors))
    exact = [records.Field("rgb", records.NUMBER) if f == _FLOAT_RGB else f for f in fields]
    table = records.text_rows(block, exact)
    if _FLOAT_RGB in fields and "rgb" in table:
        # Many opaque colours are NaN as floats, so PCL prints the float's bits as an integer.
        opaque = table["rgb"].between(0xFF00_0000, 0xFFFF_FFFF).all()
        with np.errstate(all="ignore"):
            table["rgb"] = table["rgb"].to_numpy().astype(np.uint32 if opaque else np.float32)
    lines.mention_surplus(count)
    return table


def _binary(stream: BinaryIO, vectors: list[_FieldGroup], count: int) -> pd.DataFrame:
    return records.binary_rows(read_exactly(stream, count * _row_size(vectors)), _fields(vectors))


def _compressed(
    stream: BinaryIO, vectors: list[_FieldGroup], count: int, path: Path
) -> pd.DataFrame:
    """Read LZF data, which holds one field for all points and then the next field."""
    lzf = import_extra("lzf", "pcd", "Reading a compressed PCD file")
    packed_size, size = struct.unpack("<II", read_exactly(stream, 8))
    if size < count * _row_size(vectors):
        vectors = _unpadded(vectors)
    if size != count * _row_size(vectors):
        raise MotesError(f"Its {size:,} bytes of data do not fit its {count:,} points.")
    check_unpacked(path, size)
    packed = bytes(read_exactly(stream, packed_size))
    columns: list[np.ndarray] = []
    offset = 0
    with library_errors("PCD"):
        content = lzf.decompress(packed, size) if size else b""
        for _, dtype, length in vectors:
            values = np.frombuffer(content, dtype, count * length, offset)
            columns.extend(values.reshape(count, length).T.copy())
            offset += values.nbytes
    return records.as_table(columns, _fields(vectors))
