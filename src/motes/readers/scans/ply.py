"""The vertices of a PLY file, in ASCII or either byte order."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError
from motes.readers import records
from motes.readers.dataset import Dataset
from motes.readers.records import Field
from motes.readers.scans.packed_splats import PACKED, unpacked_splats
from motes.readers.scans.scan import scan
from motes.readers.streams import as_text, open_binary, read_exactly

_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_OLD_NAMES = {
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "float": "float32",
    "uchar": "uint8",
    "ushort": "uint16",
    "uint": "uint32",
    "double": "float64",
}
_TYPES = {*_OLD_NAMES.values(), "int64", "uint64", "float16"}


@dataclass
class _Element:
    """One of the tables that a header declares, such as the vertices or the faces."""

    name: str
    count: int
    properties: list[Field] = field(default_factory=list)
    lengths: dict[int, np.dtype[Any]] = field(default_factory=dict)
    """For the properties that are lists, by position: the type of their length."""

    @property
    def scalars(self) -> list[Field]:
        return [scalar for i, scalar in enumerate(self.properties) if i not in self.lengths]


def read(path: Path) -> Dataset:
    with _opened(path) as (stream, header, elements):
        elements = elements[: _place_of("vertex", elements) + 1]
        if _encoding(header) == "ascii":
            with as_text(stream) as text:
                lines = records.NumberedLines(text, skipped=len(header))
                runs = [lines.take(element.count) for element in elements]
                if sum(words[:1] == ["element"] for words in header) == len(elements):
                    lines.mention_surplus(elements[-1].count)
            rows = [partial(_ascii_rows, *pair) for pair in zip(runs, elements, strict=True)]
        else:
            rows = [
                partial(records.binary_rows, _binary_rows(stream, each)[0], each.scalars)
                for each in elements
            ]
    table = rows[-1]()
    if all(name in table for name in PACKED):
        table = unpacked_splats(rows[_place_of("chunk", elements)](), table)
    return scan(table)


def binary_polygons(path: Path) -> list[Array] | None:
    """The corners of each face, read one by one, or None if the file is text."""
    with _opened(path) as (stream, header, elements):
        if _encoding(header) == "ascii":
            return None
        for element in elements[: _place_of("face", elements) + 1]:
            lists = _binary_rows(stream, element)[1]
    return lists.get("vertex_indices") or lists.get("vertex_index", [])


def face_count(path: Path) -> int:
    with _opened(path) as (_, _, elements):
        return sum(element.count for element in elements if element.name == "face")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, list[list[str]], list[_Element]]]:
    """The file, read as far as its data, with the words of its header and its elements."""
    with open_binary(path) as stream:
        start = stream.readline(16).lower()
    if b"ply" not in start:
        raise MotesError('It is no PLY file: those start with the line "ply".')
    # The format's description ends lines with CR. Most writers use LF, or both.
    cr_alone = b"\r" in start and b"\n" not in start
    with open_binary(path) as stream:
        header = list(records.header_lines(stream, "end_header", cr_alone))
        yield stream, header, _elements(header, _ORDERS[_encoding(header)])


def _encoding(header: list[list[str]]) -> str:
    encoding = next((words[1] for words in header if len(words) > 1 and words[0] == "format"), "")
    if encoding not in _ORDERS:
        raise MotesError(f"Its format is {encoding[:40]!r}, not one of {', '.join(_ORDERS)}.")
    return encoding


def _elements(header: list[list[str]], order: str) -> list[_Element]:
    elements: list[_Element] = []
    for words in header:
        match words:
            case ["element", name, count]:
                elements.append(_Element(name, records.point_count(count, "an element's count")))
            case ["property", "list", length, item, name] if elements:
                elements[-1].lengths[len(elements[-1].properties)] = _dtype(length, order)
                elements[-1].properties.append(Field(name, _dtype(item, order)))
            case ["property", scalar, name, *more] if elements:
                elements[-1].properties.append(
                    Field(" ".join([name, *more]), _dtype(scalar, order))
                )
            case ["element" | "property", *_]:
                raise MotesError(f"The header line {' '.join(words)[:60]!r} is malformed.")
    return elements


def _place_of(name: str, elements: list[_Element]) -> int:
    names = [element.name for element in elements]
    if name not in names:
        raise MotesError(f"It has no {name} element.")
    return names.index(name)


def _dtype(name: str, order: Any) -> np.dtype[Any]:
    if _OLD_NAMES.get(name, name) not in _TYPES:
        raise MotesError(f"{name[:40]!r} is no PLY type.")
    return np.dtype(_OLD_NAMES.get(name, name)).newbyteorder(order)


def _ascii_rows(block: records.LineRun, element: _Element) -> pd.DataFrame:
    if element.lengths:
        for row, line in enumerate(block.lines):
            cells = line.split()
            for earlier, position in enumerate(element.lengths):
                at = position - earlier
                meaning = f"the length of a list on line {block.start + row:,}"
                del cells[at : at + 1 + records.whole_number("".join(cells[at : at + 1]), meaning)]
            block.lines[row] = " ".join(cells)
    return records.text_rows(block, element.scalars)


def _binary_rows(stream: BinaryIO, element: _Element) -> tuple[bytearray, dict[str, list[Array]]]:
    """Read an element: the bytes of its rows' scalars, and their lists by name."""
    if not element.lengths:
        row_size = sum(scalar.dtype.itemsize for scalar in element.properties)
        return read_exactly(stream, element.count * row_size), {}
    content, lists = bytearray(), defaultdict(list)
    for _ in range(element.count):
        for position, (name, dtype) in enumerate(element.properties):
            if (length_type := element.lengths.get(position)) is None:
                content += read_exactly(stream, dtype.itemsize)
                continue
            (length,) = np.frombuffer(read_exactly(stream, length_type.itemsize), length_type)
            items = records.whole_number(str(length), f"the length of the list {name!r}")
            lists[name].append(np.frombuffer(read_exactly(stream, items * dtype.itemsize), dtype))
    return content, lists
