"""The points of a sparse reconstruction by COLMAP: points3D.txt and points3D.bin."""

import re
import struct
from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers import records
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.records import Field
from motes.readers.scans.scan import CAMERA_UP, scan
from motes.readers.streams import check_count, library_errors, open_binary, read_text, suffix_of

_FIELDS = [
    Field("id", np.dtype("<i8")),
    *(Field(name, np.dtype("<f8")) for name in XYZ),
    *(Field(name, np.dtype("u1")) for name in ("red", "green", "blue")),
    Field("error", np.dtype("<f8")),
]
_ROW_BYTES = sum(field.dtype.itemsize for field in _FIELDS)
_COUNT = struct.Struct("<Q")
_OBSERVATION_BYTES = 8


def read(path: Path) -> Dataset:
    # A model is in the frame of its cameras.
    return scan((_binary if suffix_of(path) == ".bin" else _text)(path), CAMERA_UP)


def _text(path: Path) -> pd.DataFrame:
    text = read_text(path)
    lines = text.rstrip().split("\n")
    comments = next((i for i, line in enumerate(lines) if not line.startswith("#")), len(lines))
    claim = re.search(r"Number of points: ([0-9]{1,18})", "".join(lines[:comments]))
    check_count(int(claim[1]) if claim else len(lines) - comments)
    if claim and int(claim[1]) > len(lines) - comments:
        raise MotesError(f"It is cut short of the {int(claim[1]):,} points that it counts.")
    if len(lines) > comments and len(lines[-1].split()) % 2:
        raise MotesError("It is cut short, in the middle of its last row.")
    return records.text_rows(records.LineRun(lines[comments:], comments + 1), _FIELDS, ragged=True)


def _binary(path: Path) -> pd.DataFrame:
    """Read points3D.bin. Each row is followed by a count, and that many observations."""
    rows, place = bytearray(), 0
    with open_binary(path) as stream, library_errors("COLMAP"):
        (count,) = _COUNT.unpack(stream.read(_COUNT.size))
        check_count(count)
        content = stream.read()
        for _ in range(count):
            rows += content[place : place + _ROW_BYTES]
            (track,) = _COUNT.unpack_from(content, place + _ROW_BYTES)
            place += _ROW_BYTES + _COUNT.size + track * _OBSERVATION_BYTES
    if place != len(content):
        raise MotesError("It is cut short, or is no points3D.bin of COLMAP's.")
    return records.binary_rows(rows, _FIELDS)
