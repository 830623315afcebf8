"""A sheet of an Excel or OpenDocument workbook, read by the rules of a text table."""

import csv
import io
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.errors import MotesError, import_extra, notice, suggestion
from motes.readers.columns import listing
from motes.readers.dataset import Dataset
from motes.readers.dtypes import plain_column
from motes.readers.numerals import MISSING, is_number
from motes.readers.options import ReadOptions
from motes.readers.streams import check_archive, library_errors
from motes.readers.tables import inference, rows
from motes.readers.tables.headers import COMMENT_MARKS, TOP_LINES, Layout, find_layout

_SAMPLED_ROWS = 100
_SEPARATOR = "\t"


def read(path: Path, options: ReadOptions) -> Dataset:
    calamine = import_extra("python_calamine", "excel", "Reading a workbook")
    with library_errors("Excel"):
        check_archive(path)
        with calamine.CalamineWorkbook.from_path(path) as book:
            grid = _sheet(book, options.sheet).to_python(skip_empty_area=options.header is None)
    grid = [list(map(_value, row)) for row in grid]
    layout = _layout(grid, options.header)
    body = [row for row in grid[layout.first_line - 1 :] if not _is_comment(row)]
    marks, names = inference.Marks(_SEPARATOR, options.decimal), layout.column_names
    table = pd.DataFrame(body, columns=range(layout.width), dtype=object)
    table = rows.data_rows(table.dropna(how="all"), marks, names)
    own = {i: column for i in table if (column := _of_one_type(table[i])) is not None}
    others = inference.typed(_loose(table.drop(columns=list(own))), marks, names)
    columns = {i: own[i] if i in own else others[i] for i in table}
    return Dataset(rows.named(pd.DataFrame(columns), layout, options.dayfirst))


def _value(cell: Any) -> Any:
    """A cell as it is meant: a workbook has floats for whole numbers, and text for gaps."""
    if type(cell) is float:
        return int(cell) if cell % 1 == 0 and abs(cell) < 1e15 else cell
    return None if type(cell) is str and not cell.strip() else cell


def _layout(grid: list[list[Any]], header: bool | int | None) -> Layout:
    """Find a sheet's titles, header and units as those of its CSV file would be found."""

    def line(row: list[Any]) -> str:
        text = io.StringIO()
        shown = ("" if cell is None else " ".join(str(cell).split()) for cell in row)
        csv.writer(text, delimiter=_SEPARATOR, lineterminator="\n").writerow(shown)
        return text.getvalue()

    return find_layout(list(map(line, grid[:TOP_LINES])), _SEPARATOR, header)


def _is_comment(row: list[Any]) -> bool:
    return str(row[0]).startswith(COMMENT_MARKS[0]) and all(cell is None for cell in row[1:])


def _of_one_type(column: pd.Series) -> pd.Series | None:
    """A column of numbers alone, or one of dates, durations or flags with text only for gaps."""
    if pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float"):
        return pd.to_numeric(column)
    typed = column[[isinstance(cell, date | timedelta | bool) for cell in column]]
    rest = column.drop(typed.index).dropna()
    if typed.empty or not all(str(cell).strip().lower() in MISSING for cell in rest):
        return None
    return plain_column(typed.reindex(column.index)).infer_objects()


def _loose(table: pd.DataFrame) -> pd.DataFrame:
    """A table in which every cell is a number, text or a gap."""

    def loose(cell: Any) -> Any:
        return np.nan if cell is None else cell if type(cell) in (int, float) else str(cell)

    return pd.DataFrame({i: list(map(loose, table[i])) for i in table}, table.index, dtype=object)


def _sheet(book: Any, asked: str | int | None) -> Any:
    names = list(book.sheet_names)
    if asked is None:
        names = [each.name for each in book.sheets_metadata if _is_visible(each)]
        sheet = next(filter(_has_numbers, map(book.get_sheet_by_name, names)), None)
        if sheet is None:
            raise MotesError(f"None of its visible sheets, {listing(names)}, has rows of numbers.")
        if len(names) > 1:
            notice(f"Read the sheet {sheet.name!r}. sheet= picks one of {listing(names)}.")
        return sheet
    if asked in names:
        return book.get_sheet_by_name(asked)
    if str(asked).isdecimal() and int(asked) < len(names):
        return book.get_sheet_by_index(int(asked))
    hint = suggestion(asked, names) or f" The sheets are {listing(names)}."
    raise MotesError(f"There is no sheet {asked!r}.{hint}")


def _is_visible(metadata: Any) -> bool:
    return bool(metadata.visible == type(metadata.visible).Visible)


def _has_numbers(sheet: Any) -> bool:
    """Whether a row has two numbers, as none on a cover or a page of notes does."""
    rows = sheet.to_python(nrows=_SAMPLED_ROWS) if sheet.height else []
    return any(sum(is_number(str(cell)) for cell in row) > 1 for row in rows)
