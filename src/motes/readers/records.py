"""Read the header lines and the fixed rows that PLY, PCD, XYZ and LAMMPS files share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, notice
from motes.limits import MAX_HEADER_BYTES
from motes.readers.columns import spread, tidy
from motes.readers.numerals import is_float, to_float
from motes.readers.streams import check_count, check_width

LABEL = np.dtype(object)
NUMBER = np.dtype(np.float64)
INTEGER = np.dtype(np.int64)


class Field(NamedTuple):
    """A column of fixed rows, with its type."""

    name: str
    dtype: np.dtype[Any]


class LineRun(NamedTuple):
    """Rows of text, and the number of the line that holds the first."""

    lines: list[str]
    start: int


class NumberedLines:
    """Lines of text that know their numbers, for messages."""

    def __init__(self, stream: Iterable[str], skipped: int = 0) -> None:
        self._stream = iter(stream)
        self._ahead: list[str] = []
        self.number = skipped

    def next_filled(self) -> str:
        """Return the next line that is not blank, stripped, or "" at the end."""
        ahead, self._ahead = self._ahead, []
        for line in chain(ahead, self._stream):
            self.number += 1
            if content := line.strip("\x1a \t\r\n"):
                return content
        return ""

    def mention_surplus(self, count: int, due: str = "$") -> None:
        """Say so if the rows that were counted are followed by a line that does not match `due`."""
        if line := self.next_filled():
            self._ahead, self.number = [line], self.number - 1
            if not re.match(due, line):
                notice(f"Read the {count:,} points that the header counts. More lines follow.")

    def next_line(self) -> str:
        """Return the next line, or "" at the end."""
        line = next(self._stream, "")
        self.number += bool(line)
        return line

    def take(self, count: int) -> LineRun:
        block = LineRun(list(islice(self._stream, count)), self.number + 1)
        self.number += len(block.lines)
        if len(block.lines) < count:
            raise MotesError(
                f"It is cut short: {count:,} line(s) are due from line {block.start:,}, "
                f"and {len(block.lines):,} are left."
            )
        return block


def header_lines(stream: BinaryIO, last: str, cr_alone: bool = False) -> Iterator[list[str]]:
    """Yield each line's words, up to the line that starts with `last`, and read no further."""
    room = MAX_HEADER_BYTES
    while line := _through_cr(stream, room) if cr_alone else stream.readline(room):
        room -= len(line)
        words = line.decode("utf-8-sig", errors="replace").split()
        yield words
        if words[:1] == [last]:
            return
    hint = "" if cr_alone else ", or ends its lines with CR alone"
    raise MotesError(f"Its header has no {last} line{hint}.")


def _through_cr(stream: BinaryIO, room: int) -> bytes:
    line = bytearray()
    while len(line) < room and not line.endswith(b"\r") and (byte := stream.read(1)):
        line += byte
    return bytes(line)


def ends_within_a_number(text: str) -> bool:
    """Whether the last row has no line end, and lacks decimals that the others all have."""
    *rows, last = text[-4096:].split("\n")
    others = [row[row.rfind(".") :] for row in rows[1:][-20:]]
    if len(others) < 5 or not all(re.fullmatch(r"\.[0-9]{3,}", end) for end in others):
        return False
    cut = re.search(r"[0-9](\.[0-9]*)?$", last)
    return bool(cut and len(set(map(len, others))) == 1 and len(cut[1] or "") < len(others[0]))


def whole_number(text: str, meaning: str) -> int:
    """Read a count that a file claims."""
    if not (text.isascii() and text.isdecimal() and len(text) < 30):
        raise MotesError(f"{text[:40]!r} stands where {meaning} should.")
    return int(text)


def point_count(text: str, meaning: str) -> int:
    count = whole_number(text, meaning)
    check_count(count)
    return count


def vector(name: str, dtype: np.dtype[Any], length: int) -> list[Field]:
    """Return one field for each component."""
    check_width(length)
    return [Field(name if length == 1 else f"{name}_{i}", dtype) for i in range(length)]


def fields_like(names: Iterable[str], row: str) -> list[Field]:
    """Type the columns of a format that declares no types, from one row."""
    labels = {i for i, cell in enumerate(row.split()) if not is_float(cell)}
    return [Field(name, LABEL if i in labels else NUMBER) for i, name in enumerate(names)]


def as_table(columns: Iterable[NDArray[Any]], fields: Sequence[Field]) -> pd.DataFrame:
    return tidy(spread(dict(enumerate(columns))), [field.name for field in fields])


def binary_rows(content: bytearray, fields: Sequence[Field]) -> pd.DataFrame:
    row = _row_type([field.dtype for field in fields])
    rows = np.frombuffer(content, row)
    return as_table((rows[name] for name in row.names or ()), fields)


def text_rows(block: LineRun, fields: Sequence[Field], *, ragged: bool = False) -> pd.DataFrame:
    """Parse rows of cells between spaces. If `ragged`, cells past the fields are passed over."""
    columns = text_columns(block, fields, ragged=ragged)
    return as_table(columns, fields) if block.lines else pd.DataFrame()


def text_columns(
    block: LineRun, fields: Sequence[Field], *, ragged: bool = False
) -> list[NDArray[Any]]:
    """As `text_rows`, but an array for each field, or none if there are no rows."""
    row = _row_type([LABEL if field.dtype == LABEL else NUMBER for field in fields])
    used = range(len(fields)) if ragged else None
    if not block.lines:
        return []
    slowly: Any = {i: to_float for i, field in enumerate(fields) if field.dtype != LABEL}
    for converters in (None, slowly) if block.lines[0].strip() else ():
        with suppress(ValueError):
            rows = np.loadtxt(
                block.lines, row, comments=None, converters=converters, usecols=used, ndmin=1
            )
            if len(rows) < len(block.lines):  # It passes over blank lines.
                break
            columns = zip(row.names or (), fields, strict=True)
            return [_narrowed(rows[name], field.dtype) for name, field in columns]
    raise MotesError(_first_fault(block, fields, ragged))


def _row_type(dtypes: Sequence[np.dtype[Any]]) -> np.dtype[np.void]:
    check_width(len(dtypes))
    if not dtypes:
        raise MotesError("Its header names no columns.")
    return np.dtype([("", dtype) for dtype in dtypes])


def _narrowed(values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Give a column its declared type, unless that is an integer too small for its values."""
    with np.errstate(all="ignore"):
        narrow = values.astype(dtype)
    return values if dtype.kind in "iu" and (narrow != values).any() else narrow


def _first_fault(block: LineRun, fields: Sequence[Field], ragged: bool) -> str:
    for number, line in enumerate(block.lines, block.start):
        cells = line.split()
        if len(cells) < len(fields) or (len(cells) > len(fields) and not ragged):
            return f"Line {number:,} has {len(cells)} cell(s) where {len(fields)} are due."
        for cell, field in zip(cells, fields, strict=False):
            if field.dtype != LABEL and not is_float(cell):
                return f"Line {number:,} has {cell[:40]!r} where {field.name!r} needs a number."
    return f"The rows from line {block.start:,} are malformed."
