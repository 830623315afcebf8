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
_LIMIT = re.compile(r"[<>≤≥]=? ?[-+.,0-9]")
_SIGN = re.compile(r"-?([%$€£¥]?)[^%$€£¥]*([%$€£¥]?)")
_FRACTION = re.compile(r"[.,][0-9]{2}")
# More distinct whole numbers than there are chromosomes are measurements.
_MOST_CODES, _STRAY_SHARE = 50, 0.05
_SECOND_MARK = re.compile(r",|\.[0-9]+\.")


class Marks(NamedTuple):
    separator: str
    decimal: str | None
    """None leaves it to the cells."""


def could_be_numbers(column: pd.Series) -> bool:
    """Say whether a column that pandas left as text may hold numbers in another spelling."""
    if column.dtype.kind != "O":
        return False
    top = [_bare(str(cell).strip()) for cell in column.head(_SAMPLED)]
    return 2 * sum(is_number_or_missing(c) or bool(_LIMIT.match(c)) for c in top) > len(top)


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


def typed(text: pd.DataFrame, given: Marks, names: Sequence[str]) -> pd.DataFrame:
    """Convert numbered columns that were read as text. One decimal mark holds for all of them."""
    columns: dict[Any, pd.Series] = {i: stripped(text[i]) for i in text.columns}
    bare = {i: _measurements(column) for i, column in columns.items()}
    values = {i: _values(column) for i, (column, _) in bare.items()}
    marks = {name: _marks_that_fit(cells) for name, cells in values.items()}
    mark = given.decimal or _decimal_mark(values.values(), marks.values(), given.separator)
    for name, column in columns.items():
        if mark in marks[name] and (values[name] or column.nunique() < 2):
            # Whole numbers too long for 64 bits are IDs, which floats would merge.
            with suppress(OverflowError):
                columns[name] = bare[name][0].map(_numbers(values[name], mark))
                if len(words := bare[name][1]):
                    notice(
                        f"{len(words):,} cell(s) of {names[name]!r} are no numbers, and count as "
                        f"missing: {listing(words.unique().tolist()[:5])}."
                    )
        elif values[name] and all(cell.lower() in _TRUTH for cell in values[name]):
            columns[name] = column.str.lower().map(_TRUTH)
    return pd.DataFrame(columns, index=text.index)


def _measurements(column: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Take from a column of numerals its sign of percent or money, and the cells that are words.

    Returns what is left, and the words. Labels such as 1, 2 and X, or <18 and 19, stay whole.
    """
    cells = _values(column)
    odd = [cell for cell in cells if not is_number(cell)] if could_be_numbers(column) else []
    words = {cell for cell in odd if not is_number(_bare(cell))}
    is_word = column.isin(words)
    if not odd or len({_SIGN.sub(r"\1\2", cell) for cell in odd if cell not in words}) > 1:
        return column, column[:0]
    numerals = [_bare(cell) for cell in cells if cell not in words]
    is_measured = len(numerals) > _MOST_CODES or any(map(_FRACTION.search, numerals))
    strays = column.isin([word for word in words if not _LIMIT.match(word)]).sum()
    if words and not (is_measured and strays <= _STRAY_SHARE * len(column)):
        return column, column[:0]
    return column.mask(is_word).map(_bare, na_action="ignore"), column[is_word]


def _bare(cell: str) -> str:
    return cell.strip("%$€£¥ ").replace("-$", "-")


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
    """Codes such as 007 are labels: as numbers they would lose their zeros, and could merge."""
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
