"""The vertices of meshes in OBJ, OFF and STL files."""

import io
import re
import struct
from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError, import_extra
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.formats import suffix_of
from motes.readers.objects import from_trimesh
from motes.readers.records import ends_within_a_number
from motes.readers.scans import scan
from motes.readers.streams import check_count, library_errors, open_binary

_STL_HEADER_BYTES, _STL_FACET_BYTES = 84, 50


def read(path: Path) -> Dataset:
    with open_binary(path) as stream:
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
    kind = suffix_of(path)[1:]
    if kind == "obj":
        return _obj(content)
    if kind == "off" or b"endsolid" in content[-1024:].lower():
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    trimesh = import_extra("trimesh", "mesh", "Reading OFF and STL")
    with library_errors(kind.upper()):
        (_check_stl if kind == "stl" else _check_off)(content)
        mesh = trimesh.load_mesh(io.BytesIO(content), kind, process=False)
        table = from_trimesh(mesh).table
    # An STL file repeats a vertex in each triangle that meets there.
    return scan(table.drop_duplicates(list(XYZ), ignore_index=True) if kind == "stl" else table)


def _obj(content: bytes) -> Dataset:
    """Mesh libraries split and drop vertices to suit the faces, so NumPy gets their rows alone."""
    rows = re.findall(rb"[\n\r][ \t]*v[ \t]([^\r\n]*)", b"\n" + content)
    if not rows:
        raise MotesError("It has no vertices.")
    check_count(len(rows))
    if ends_within_a_number(content[-4096:].decode(errors="replace").replace("\r", "")):
        raise MotesError("It is cut short, in the middle of a number.")
    with library_errors("OBJ"):
        values = np.loadtxt(rows, ndmin=2)
        names = [*XYZ, *(("red", "green", "blue") if values.shape[1] >= 6 else ())]
        return scan(pd.DataFrame(values[:, : len(names)], columns=names))


def _check_stl(content: bytes) -> None:
    """trimesh gives what it could read of a file that is cut short."""
    if b"endsolid" in content[-1024:].lower():
        return
    (facets,) = struct.unpack_from("<I", content, _STL_HEADER_BYTES - 4)
    if len(content) != _STL_HEADER_BYTES + facets * _STL_FACET_BYTES:
        raise MotesError("It is cut short, or is no STL file.")
    check_count(3 * facets)


def _check_off(content: bytes) -> None:
    rows = re.findall(rb"(?m)^[ \t]*[^\s#].*", content.partition(b"OFF")[2])
    counts = list(map(int, rows[0].split()[:2]))
    check_count(counts[0])
    if len(rows) <= sum(counts):
        raise MotesError("It is cut short of the vertices and faces that it counts.")
