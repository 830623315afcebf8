"""The vertices of a PLY file, in ASCII or either byte order."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers import records
from motes.readers.dataset import Dataset
from motes.readers.records import Field
from motes.readers.scans import scan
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
    name: str
    count: int
    properties: list[Field] = field(default_factory=list)
    lengths: dict[int, np.dtype[Any]] = field(default_factory=dict)
    """For the properties that are lists, by position: the type of their length."""

    @property
    def scalars(self) -> list[Field]:
        return [scalar for i, scalar in enumerate(self.properties) if i not in self.lengths]


def read(path: Path) -> Dataset:
    with open_binary(path) as stream:
        start = stream.readline(16).lower()
    if b"ply" not in start:
        raise MotesError('It is no PLY file: those start with the line "ply".')
    # The format's description ends lines with CR. Most writers use LF, or both.
    cr_alone = b"\r" in start and b"\n" not in start
    with open_binary(path) as stream:
        header = list(records.header_lines(stream, "end_header", cr_alone))
        encoding = next((w[1] for w in header if len(w) > 1 and w[0] == "format"), "")
        if encoding not in _ORDERS:
            raise MotesError(f"Its format is {encoding[:40]!r}, not one of {', '.join(_ORDERS)}.")
        *before, vertices = _elements_to_vertices(header, _ORDERS[encoding])
        if encoding == "ascii":
            with as_text(stream) as text:
                lines = records.Lines(text, skipped=len(header))
                for element in before:
                    lines.take(element.count)
                table = _ascii_vertices(lines.take(vertices.count), vertices)
                if sum(words[:1] == ["element"] for words in header) == len(before) + 1:
                    lines.mention_surplus(vertices.count)
        else:
            table = _binary_vertices(stream, before, vertices)
    return scan(table)


def _elements_to_vertices(header: list[list[str]], order: str) -> list[_Element]:
    """Return the elements in the file's order, ending on the vertices."""
    elements: list[_Element] = []
    for words in header:
        match words:
            case ["element" | "end_header", *_] if elements and elements[-1].name == "vertex":
                return elements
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
    raise MotesError("It has no vertex element.")


def _dtype(name: str, order: Any) -> np.dtype[Any]:
    if _OLD_NAMES.get(name, name) not in _TYPES:
        raise MotesError(f"{name[:40]!r} is no PLY type.")
    return np.dtype(_OLD_NAMES.get(name, name)).newbyteorder(order)


def _ascii_vertices(block: records.LineRun, vertices: _Element) -> pd.DataFrame:
    if vertices.lengths:
        for row, line in enumerate(block.lines):
            cells = line.split()
            for earlier, position in enumerate(vertices.lengths):
                at = position - earlier
                meaning = f"the length of a list on line {block.start + row:,}"
                del cells[at : at + 1 + records.whole_number("".join(cells[at : at + 1]), meaning)]
            block.lines[row] = " ".join(cells)
    return records.text_rows(block, vertices.scalars)


def _binary_vertices(stream: BinaryIO, before: list[_Element], vertices: _Element) -> pd.DataFrame:
    for element in before:
        _scalar_bytes(stream, element)
    return records.binary_rows(_scalar_bytes(stream, vertices), vertices.scalars)


def _scalar_bytes(stream: BinaryIO, element: _Element) -> bytearray:
    """Read an element's rows, less their lists."""
    if not element.lengths:
        row_size = sum(scalar.dtype.itemsize for scalar in element.properties)
        return read_exactly(stream, element.count * row_size)
    content = bytearray()
    for _ in range(element.count):
        for position, (name, dtype) in enumerate(element.properties):
            if (length_type := element.lengths.get(position)) is None:
                content += read_exactly(stream, dtype.itemsize)
                continue
            (length,) = np.frombuffer(read_exactly(stream, length_type.itemsize), length_type)
            items = records.whole_number(str(length), f"the length of the list {name!r}")
            read_exactly(stream, items * dtype.itemsize)
    return content
