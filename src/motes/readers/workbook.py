"""A sheet of an Excel or OpenDocument workbook, read by the rules of a text table."""

import csv
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

from motes.errors import MotesError, import_extra, notice, suggestion
from motes.readers import delimited
from motes.readers.columns import listing
from motes.readers.dataset import Dataset
from motes.readers.numerals import is_number
from motes.readers.options import ReadOptions
from motes.readers.streams import check_archive, library_errors

_SAMPLED_ROWS = 100


def read(path: Path, options: ReadOptions) -> Dataset:
    calamine = import_extra("python_calamine", "excel", "Reading a workbook")
    with library_errors("Excel"):
        check_archive(path)
        with calamine.CalamineWorkbook.from_path(path) as book:
            rows = _sheet(book, options.sheet).to_python(skip_empty_area=options.header is None)
    # Sheets have titles, units, totals and numbers stored as text, just as their CSV files do.
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [
            int(cell) if type(cell) is float and cell % 1 == 0 and abs(cell) < 1e15 else cell
            for cell in row
        ]
        for row in rows
    )
    return Dataset(delimited.parse(text.getvalue(), replace(options, sep="\t")))


def _sheet(book: Any, asked: str | int | None) -> Any:
    names = list(book.sheet_names)
    if asked is None:
        sheet = next(filter(_has_numbers, map(book.get_sheet_by_name, names)), None)
        if sheet is None:
            raise MotesError(f"None of its sheets, {listing(names)}, has rows of numbers.")
        if len(names) > 1:
            notice(f"Read the sheet {sheet.name!r}. sheet= picks one of {listing(names)}.")
        return sheet
    if asked in names:
        return book.get_sheet_by_name(asked)
    if str(asked).isdecimal() and int(asked) < len(names):
        return book.get_sheet_by_index(int(asked))
    hint = suggestion(asked, names) or f" The sheets are {listing(names)}."
    raise MotesError(f"There is no sheet {asked!r}.{hint}")


def _has_numbers(sheet: Any) -> bool:
    """A cover or a page of notes has no row with two of them."""
    rows = sheet.to_python(nrows=_SAMPLED_ROWS) if sheet.height else []
    return any(sum(is_number(str(cell)) for cell in row) > 1 for row in rows)
