"""Decide which columns of text are numbers, and read them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from motes.errors import MotesError, notice
from motes.readers.columns import listing
from motes.readers.numerals import (
    MISSING,
    NUMERAL,
    TO_PLAIN,
    ZERO_PADDED,
    is_number,
    is_number_or_missing,
)

_SAMPLED = 100
_TRUTH = {"true": True, "false": False}
_LIMIT = re.compile(r"^[<>≤≥]=? ?")
_SIGN = re.compile(r"-?([%$€£¥]?)[^%$€£¥]*([%$€£¥]?)")
_FRACTION = re.compile(r"[.,][0-9]{2}|[0-9][eE]-[0-9]")
# More distinct whole numbers than there are chromosomes are measurements.
_MOST_CODES, _STRAY_SHARE = 50, 0.05
_SECOND_MARK = re.compile(r",|\.[0-9]+\.")


class Marks(NamedTuple):
    """The marks that part a text table's cells, and its numbers' decimals."""

    separator: str
    decimal: str | None
    """None leaves it to the cells."""


def could_be_numbers(column: pd.Series) -> bool:
    """Say whether a column that pandas left as text may hold numbers in another spelling."""
    if column.dtype.kind != "O":
        return False
    top = [_bare(str(cell).strip()) for cell in column.head(_SAMPLED)]
    return 2 * sum(map(is_number_or_missing, top)) > len(top)


def doubts_the_point(column: pd.Series) -> bool:
    """Say whether a column of numerals suggests that a point might not mark decimals."""
    return _SECOND_MARK.search(" ".join(_labels(column))) is not None


def could_be_codes(column: pd.Series) -> bool:
    """Say whether a column that pandas read as numbers may have been 007, 008 and so on."""
    top = column.head(_SAMPLED).to_numpy()
    return column.dtype.kind in "iuf" and not (np.floor(top) < top).any()


def stripped(column: pd.Series) -> pd.Series:
    """Make labels that look alike be alike, whatever their padding and their way with accents."""
    if column.dtype.kind != "O":
        return column
    labels = _labels(column)
    if plain(joined := "|".join(labels)) == joined and list(map(str.strip, labels)) == labels:
        return column
    cleaned = column.map(lambda cell: plain(cell) if isinstance(cell, str) else cell)
    return cleaned.mask(cleaned == "")


def plain(label: str) -> str:
    return unicodedata.normalize("NFC", label).replace("\xa0", " ").strip()


def typed(cells: pd.DataFrame, given: Marks, names: Sequence[str]) -> pd.DataFrame:
    """Convert numbered columns of text, under one decimal mark for all of them.

    A cell that is a number already, as a workbook's may be, stays that number.
    """
    columns: dict[Any, pd.Series] = {i: stripped(cells[i]) for i in cells.columns}
    measured = {i: _Measurements.of(column) for i, column in columns.items()}
    values = {i: _values(each.bare) for i, each in measured.items()}
    marks = {i: _marks_that_fit(texts) for i, texts in values.items()}
    mark = given.decimal or _decimal_mark(values.values(), marks.values(), given.separator)
    for i, column in columns.items():
        is_number = _is_number_cell(column)
        if mark in marks[i] and (values[i] or is_number.any() or column.nunique() < 2):
            # Whole numbers too long for 64 bits are IDs, which floats would merge.
            with suppress(OverflowError):
                numbers = measured[i].bare.map(_numbers(values[i], mark))
                columns[i] = _with_own_numbers(numbers, column, is_number)
                measured[i].mention(names[i])
        elif values[i] and all(cell.lower() in _TRUTH for cell in values[i]):
            columns[i] = column.str.lower().map(_TRUTH)
        elif is_number.any():
            columns[i] = column.mask(is_number, column.astype(str))
    return pd.DataFrame(columns, index=cells.index)


class _Measurements(NamedTuple):
    """A column of measurements, split into `bare` numerals, stray `words` and `bounds`."""

    bare: pd.Series
    words: pd.Series
    bounds: pd.Series

    @classmethod
    def of(cls, column: pd.Series) -> "_Measurements":
        """Split a column, unless it is labels, such as 1, 2 and X, or <18 and 19."""
        whole, cells = cls(column, column[:0], column[:0]), _values(column)
        odd = [cell for cell in cells if not is_number(cell)] if could_be_numbers(column) else []
        words = {cell for cell in odd if not is_number(_bare(cell))}
        bounds = {cell for cell in odd if cell not in words and _LIMIT.match(cell)}
        signs = {_SIGN.sub(r"\1\2", cell) for cell in odd if cell not in words} - {""}
        if not odd or len(signs) > 1:
            return whole
        exact = [cell for cell in cells if cell not in words and cell not in bounds]
        exact += map(str, column[_is_number_cell(column)].unique())
        is_measured = len(exact) > _MOST_CODES or any(map(_FRACTION.search, [*exact, *bounds]))
        is_word = column.isin(words)
        if (words or bounds) and not (exact and is_measured and is_word.mean() <= _STRAY_SHARE):
            return whole
        bare = column.mask(is_word).map(lambda cell: _bare(cell) if type(cell) is str else cell)
        return cls(bare, column[is_word], column[column.isin(bounds)])

    def mention(self, name: str) -> None:
        for cells, what in (
            (self.words, "are no numbers, and count as missing"),
            (self.bounds, "are bounds, and count as the number that they name"),
        ):
            if len(cells):
                examples = listing(cells.unique().tolist()[:5])
                notice(f"{len(cells):,} cell(s) of {name!r} {what}: {examples}.")


def _is_number_cell(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) in ("string", "empty"):
        return pd.Series(False, column.index)
    return column.map(type).isin([int, float]) & column.notna()


def _with_own_numbers(parsed: pd.Series, column: pd.Series, is_number: pd.Series) -> pd.Series:
    if not is_number.any():
        return parsed
    merged = pd.to_numeric(column.where(is_number, parsed.astype(object)))
    is_whole = not (merged % 1 != 0).any() and merged.abs().max() < 2**53
    return merged.astype(np.int64) if is_whole else merged


def _bare(cell: str) -> str:
    """A cell without the sign of a bound, of percent or of money."""
    return _LIMIT.sub("", cell, 1).strip("%$€£¥ ").replace("-$", "-")


def _numbers(cells: list[str], mark: str) -> pd.Series:
    spelt = "\n".join(cells).translate(TO_PLAIN[mark]).splitlines()
    try:
        return pd.Series(np.array(list(map(int, spelt)), np.int64), cells)
    except ValueError:
        return pd.Series(list(map(float, spelt)), cells)


def _labels(column: pd.Series) -> list[str]:
    return [label for label in column.unique().tolist() if isinstance(label, str)]


def _values(column: pd.Series) -> list[str]:
    return [cell for cell in map(str.strip, _labels(column)) if cell.lower() not in MISSING]


def _marks_that_fit(cells: list[str]) -> set[str]:
    """The decimal marks under which every cell is a number. Codes such as 007 are not."""
    if any(map(ZERO_PADDED.fullmatch, cells)):
        return set()
    return {mark for mark, numeral in NUMERAL.items() if all(map(numeral.fullmatch, cells))}


def _decimal_mark(values: Iterable[list[str]], marks: Iterable[set[str]], separator: str) -> str:
    fits = list(marks)
    points, commas = fits.count({"."}), fits.count({","})
    either = [cell for cells, fit in zip(values, fits, strict=True) if fit for cell in cells]
    # A quoted "1,0" beside columns of 1.234 is a label, as scanpy writes for a subcluster.
    if separator == "," and commas < 2 and any("." in cell for cell in either):
        return "."
    if points or commas:
        return "." if points >= commas else ","
    doubtful = next((cell for cell in either if "," in cell), None)
    if doubtful and separator != ";":
        raise MotesError(
            f"The comma in {doubtful!r} could mark decimals or thousands. "
            "Pass decimal=',' for the first, or decimal='.' for the second."
        )
    return "," if doubtful else "."
