"""Work out from the top of a text table how it is separated, and where its header and data are."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_high, mode
from typing import NamedTuple

from motes.errors import MotesError, notice
from motes.readers.axes import usual_axes
from motes.readers.numerals import is_number, is_number_or_missing
from motes.readers.tables.inference import plain
from motes.readers.units import is_unit

TOP_LINES = 1000
"""How much of a table its layout is worked out from."""
WHITESPACE = " "
COMMENT_MARKS = ("#", "//", "%")
_SEPARATORS = ("\t", ";", "|", ",", WHITESPACE)
_SAMPLED_ROWS = 100
_SAMPLED_CELLS = 64
_INTEGER = re.compile(r"[0-9]+")


class Row(NamedTuple):
    """A row of a text table, split into cells."""

    line: int
    """Where the row starts, counting from 1."""
    cells: list[str]

    @property
    def numbers(self) -> int:
        return len(list(islice(filter(is_number_or_missing, self.filled), _SAMPLED_CELLS)))

    @property
    def is_worded(self) -> bool:
        """Whether the row could be a header. A few names may look missing, as Na and Nd do."""
        return 2 * self.numbers <= len(self.filled) - (self.numbers > 1) and not any(
            map(is_number, self.filled[:_SAMPLED_CELLS])
        )

    @property
    def next_line(self) -> int:
        return self.line + 1 + sum(cell.count("\n") for cell in self.cells)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """Whether the row is a comment. Data can start with a label such as #ff0000, too."""
        return self.cells[0].startswith(COMMENT_MARKS) and (
            self.numbers < 3 or self.cells[0].partition(" ")[0] in COMMENT_MARKS
        )


@dataclass(frozen=True)
class Layout:
    """How a text table is separated, what its columns are called, and where its rows start."""

    separator: str
    names: list[str] | None
    """One for each cell of a row, or None without a header."""
    width: int
    first_line: int
    """The first line after the titles and the header, counting from 1."""
    count: int | None = None
    """The number of rows, if a line states it, as CloudCompare's can."""

    @property
    def column_names(self) -> list[str]:
        return self.names or list(map(str, range(self.width)))


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows that have any content, with their cells stripped."""
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            row = Row(line, [cell.strip() for cell in cells])
            if any(row.cells):
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise MotesError(
            f"Line {line} has a quote that is never closed, or a huge cell."
        ) from error


def find_layout(lines: list[str], separator: str | None, header: bool | int | None) -> Layout:
    """Read the layout from a table's first lines. What is None is found out."""
    samples = {mark: _sample(lines, mark) for mark in ([separator] if separator else _SEPARATORS)}
    separator = max(samples, key=lambda mark: _fitness(samples[mark], mark))
    rows = samples[separator]
    if not rows:
        raise MotesError("It holds no rows, or a quote near its top is never closed.")
    if header is None:
        return _found_layout(lines, rows, separator)
    if header is False:
        return Layout(separator, None, mode(len(row.cells) for row in rows), rows[0].line)
    if header is not True:
        shown = [""] * header + [line.lstrip("#/% ") for line in lines[header : header + 1]]
        rows = _sample(shown + lines[header + 1 :], separator)
    if len(rows) < 2 or (header is not True and rows[0].line != header + 1):
        raise MotesError(f"header={header} points at no names with rows below them.")
    width = mode(len(row.cells) for row in rows[1:])
    return Layout(separator, _names(rows[0], rows[1:], width), width, rows[0].next_line)


def _found_layout(lines: list[str], rows: list[Row], separator: str) -> Layout:
    if not any(row.numbers for row in rows):
        raise MotesError(
            f"It has no rows of numbers below {' '.join(rows[0].filled)[:60]!r}. "
            "If an unusual mark separates its cells, pass sep=."
        )
    enough = max(1, min(3, median_high(row.numbers for row in rows)))
    start = next((i for i, row in enumerate(rows) if row.numbers >= enough), len(rows) - 1)
    width = mode(len(row.cells) for row in rows[start:])
    if _is_numbered_header(rows[start], rows[start + 1 :]):
        start += 1
        header: Row | None = rows[start - 1]
    else:
        above = [_unquoted(row, width, separator) for row in rows[:start]]
        header = _header_among(above, width, separator)

    if header:
        top, first_line = header.line, header.next_line
        below = [row for row in rows if row.line >= first_line]
        if len(below) > 1 and _is_units(below[0], below[1:]):
            notice(f"Skipped line {below[0].line}, below the header, as a row of units.")
            first_line = below[0].next_line
    else:
        top = first_line = next((r for r in rows[:start] if _is_data(r, width)), rows[start]).line
        header = _commented_header(lines[: top - 1], width, separator)
    titles, count = [row for row in rows if row.line < top], None
    if titles and lines[0].startswith("//") and _INTEGER.fullmatch("".join(titles[-1].filled)):
        count = int(titles.pop().filled[0][:18])
    if titles:
        notice(f"Skipped {len(titles)} line(s) above the table, from {titles[0].filled[0][:40]!r}.")
    names = (
        _names(header, [r for r in rows[start:] if r.line >= first_line], width) if header else None
    )
    return Layout(separator, names, width, first_line, count)


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows = (row for row in split_rows(lines, separator) if not row.is_comment)
    try:
        return list(islice(rows, _SAMPLED_ROWS))
    except MotesError:
        return []


def _fitness(rows: list[Row], separator: str) -> tuple[int, bool]:
    """Score a separator by the numbers that it sets free, up to three: spaces split "Digit 2"."""
    if not rows:
        return -1, False
    last = rows[len(rows) // 2 :][-9:]
    numbers, width = median_high(row.numbers for row in last), len(rows[-1].cells)
    # Tabs are seldom there by chance, so they win even if one column is not numbers.
    return min(3, numbers + (separator == "\t" and width >= 3)), width > 1


def _is_data(row: Row, width: int) -> bool:
    whole = len(row.cells) == width and row.numbers > 0
    return whole or row.numbers == len(row.filled) > 1


def _is_units(row: Row, below: list[Row]) -> bool:
    """Whether a row has units or dashes above the numbers, and no label like those below."""
    above_numbers = []
    for cell, *under in zip(row.cells, *(other.cells for other in below), strict=False):
        if any(map(is_number, under)):
            above_numbers += [cell] * bool(cell)
        elif cell not in ("", "-") and _form(cell) in map(_form, under):
            return False
    if any(re.match(r"\W*\d[^/]*$", cell) for cell in row.cells):
        return False
    return len(above_numbers) > 1 and (
        any(map(is_unit, above_numbers)) or {*above_numbers} == {"-"}
    )


def _form(label: str) -> str:
    """A label's pattern of letters and digits, which A1 and B27 have in common."""
    return re.sub("[A-Z]", "A", re.sub("[a-z]+", "a", re.sub("[0-9]+", "0", label)))


def _is_numbered_header(row: Row, below: list[Row]) -> bool:
    """Recognise the ",0,1,2" that pandas writes for an array, and "country,2019,2020,2021"."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    if not below or not numbers or not all(map(_INTEGER.fullmatch, numbers)):
        return False
    if any(usual_axes(row.cells)):
        return True
    steps = {float(b) - float(a) for a, b in pairwise(numbers)}
    if len(numbers) < 3 or steps != {1}:
        return False
    numbers_below = [cell for other in below for cell in other.cells if is_number(cell)]
    fractions_below = 2 * sum(bool(set(c) & set(".,")) for c in numbers_below) > len(numbers_below)
    word_above_numbers = any(
        not is_number(cell) and all(is_number(other.cells[i]) for other in below if other.cells[i:])
        for i, cell in enumerate(row.cells)
    )
    named = numbers[0] == "0" or len(numbers) < len(row.cells)
    return word_above_numbers or (named and fractions_below)


def _header_among(rows: list[Row], width: int, separator: str) -> Row | None:
    """The header among the rows above the data. The rest are titles, or data with gaps."""
    if named := [row for row in rows if usual_axes(row.cells)]:
        fitting = [row for row in named if abs(len(row.cells) - width) <= 1]
        return (fitting or named)[-1]
    worded = [row for row in rows if row.is_worded and len(row.filled) >= min(3, width)]
    if separator == WHITESPACE:
        # Any title splits at its spaces, so only the count tells it from a header.
        worded = [row for row in worded if len(row.cells) in (width - 1, width)]
    # Under the names may come units, or a row whose measurements all failed.
    while len(worded) > 1 and _is_subordinate(worded[-1], worded[-2]):
        worded.pop()
    return worded[-1] if worded else None


def _is_subordinate(row: Row, above: Row) -> bool:
    repeats = len(set(row.filled)) < len(row.filled)
    is_units = 2 * sum(map(is_unit, row.filled)) > len(row.filled)
    return (repeats or is_units) and len(set(above.filled)) >= len(row.filled)


def _unquoted(row: Row, width: int, separator: str) -> Row:
    """Split a header that a spreadsheet took for one cell, and saved within quotes."""
    inner = next(split_rows(row.filled, separator), row) if len(row.filled) == 1 else row
    is_whole = len(inner.cells) == width > 1 and separator != WHITESPACE
    return Row(row.line, inner.cells) if is_whole else row


def _commented_header(lines: list[str], width: int, separator: str) -> Row | None:
    """Find the "# x y z" of numpy.savetxt, or the "//X,Y,Z" of CloudCompare."""
    comments = [line.lstrip("#/% ") for line in lines if line.startswith(COMMENT_MARKS)]
    for row in split_rows(comments[-1:], separator):
        if len(row.cells) == width and row.numbers == 0:
            return row
    return None


def _names(header: Row, rows: list[Row], width: int) -> list[str]:
    names = [" ".join(plain(name).split()) for name in header.cells]
    if len(names) >= width and not any(names[width:]):
        return names[:width]
    if len(names) < width and not any(any(row.cells[len(names) :]) for row in rows):
        return names + [""] * (width - len(names))
    # R's write.table gives no name to the row names, which are unique and never fractions.
    row_names = {row.cells[0] for row in rows}
    fractions = any(is_number(name) and not _INTEGER.fullmatch(name) for name in row_names)
    if len(names) == width - 1 and len(row_names) == len(rows) and not fractions:
        notice("The header is one name short, so the first column is read as row names.")
        return ["", *names]
    raise MotesError(
        f"The header on line {header.line} has {len(names)} names, but the rows have {width} cells."
        "\nA name, a label or a decimal comma may need quotes. Else pass sep= or header=."
    )
