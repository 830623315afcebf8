"""CSV, TSV and whitespace tables, as people save them."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError, notice
from motes.limits import MAX_HEADER_BYTES
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.records import ends_within_a_number
from motes.readers.streams import check_width, read_text
from motes.readers.tables import inference, rows, slides
from motes.readers.tables.headers import (
    COMMENT_MARKS,
    TOP_LINES,
    WHITESPACE,
    Layout,
    find_layout,
    split_rows,
)

# Starting on the zero lets the search skip ahead, which makes it several times faster.
_LEADING_ZERO = re.compile(r'0(?<![^\s,;|"]0)[0-9]')
# pandas 2 crashes on a label such as the hash 81e3104049863b72, unless Python parses its floats.
_HUGE_EXPONENTS = [re.compile(letter + r"[-+]?[0-9]{9}") for letter in "eE"]
_PANDAS_2 = pd.__version__.startswith("2.")
_MALFORMED = "It has a quote that is never closed, or a malformed row."


def read(path: Path, options: ReadOptions) -> Dataset:
    text = read_text(path, options.encoding)
    table = parse(text, options)
    if ends_within_a_number(text):
        notice(f"{path.name} ends in the middle of a number, and may be cut short.")
    if text.startswith("//X"):  # as CloudCompare writes it
        return Dataset(table, "scan", up="z")
    return slides.of_spots(table) or Dataset(table)


def parse(text: str, options: ReadOptions | None = None) -> pd.DataFrame:
    """Read a table. Without a header, its columns are named "0", "1" and so on."""
    options = options or ReadOptions()
    text = text.rstrip("\x1a")
    top = text.split("\n", TOP_LINES)[:TOP_LINES]
    if max(map(len, top)) > MAX_HEADER_BYTES:
        raise MotesError(f"It has a line of more than {MAX_HEADER_BYTES:,} characters, the limit.")
    layout = find_layout([line + "\n" for line in top], options.sep, options.header)
    check_width(layout.width)
    above = top[: layout.first_line - 1]
    body = _without_comments(text[sum(len(line) + 1 for line in above) :], layout)
    if above and above[-1].startswith('"') and re.search(r'NA(?![\w"])', body):
        body = _without_missing_of_r(body, layout)

    table = _split(body, layout)
    _check_rows(table, body, layout)
    if layout.count is not None and len(table) < layout.count:
        raise MotesError(
            f"It is cut short: it counts {layout.count:,} rows and has {len(table):,}."
        )
    marks = inference.Marks(layout.separator, options.decimal)
    names = layout.column_names
    doubtful = [i for i in table if inference.could_be_numbers(table[i])]
    # An empty row, or one of totals, leaves floats in the place of whole numbers.
    spoilt = rows.may_hold_other_rows(table)
    if (
        spoilt
        or options.decimal == ","
        or any(inference.doubts_the_point(table[i]) for i in doubtful)
    ):
        data = rows.data_rows(_split(body, layout, list(table)), marks, names)
        return rows.named(inference.typed(data, marks, names), layout, options.dayfirst)
    codes = [i for i in table if inference.could_be_codes(table[i])]
    if codes and _LEADING_ZERO.search(body):
        doubtful += codes
    typed: Any = inference.typed(_split(body, layout, doubtful), marks, names) if doubtful else {}
    columns = {i: typed[i] if i in typed else inference.stripped(table[i]) for i in table}
    return rows.named(pd.DataFrame(columns, copy=False), layout, options.dayfirst)


def _split(body: str, layout: Layout, as_text: list[Any] | None = None) -> pd.DataFrame:
    """Read all columns with the types that pandas gives them, or some of them as text."""
    risky = _PANDAS_2 and not as_text and any(exponent.search(body) for exponent in _HUGE_EXPONENTS)
    options: Any = {"float_precision": "round_trip"} if risky else {}
    try:
        table: pd.DataFrame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if layout.separator == WHITESPACE else layout.separator,
            header=None,
            usecols=as_text,
            dtype=object if as_text else None,
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )
    except pd.errors.EmptyDataError as error:
        raise MotesError("It holds no points.") from error
    except (pd.errors.ParserError, OverflowError) as error:
        if "out of memory" in str(error):
            raise MemoryError from error
        _check_widths(body, layout)
        raise MotesError(_MALFORMED) from error
    return table


def _check_rows(table: pd.DataFrame, body: str, layout: Layout) -> None:
    if table.shape[1] != layout.width:
        _check_widths(body, layout)
        raise MotesError(_MALFORMED)
    # pandas fills up short rows, which then look as if their last cell were empty.
    if table.iloc[:, -1].hasnans and not _has_every_separator(table, body, layout.separator):
        _check_widths(body, layout)
    if '"' in body and len(table) < body.count("\n"):
        _check_quotes(body, layout)


def _has_every_separator(table: pd.DataFrame, body: str, separator: str) -> bool:
    labels = _text_columns(table) if '"' in body else []
    quoted = sum("".join(map(str, table[i].tolist())).count(separator) for i in labels)
    return separator != WHITESPACE and body.count(separator) - quoted == table.size - len(table)


def _text_columns(table: pd.DataFrame) -> list[Any]:
    return [i for i, dtype in table.dtypes.items() if dtype.kind == "O"]


def _check_widths(body: str, layout: Layout) -> None:
    for row in split_rows(io.StringIO(body), layout.separator):
        if len(row.cells) != layout.width:
            raise MotesError(
                f"Line {row.line + layout.first_line - 1} has {len(row.cells)} cell(s) where the "
                f"table has {layout.width}: {layout.separator.join(row.cells)[:60]!r}."
            )


def _check_quotes(body: str, layout: Layout) -> None:
    """Refuse two stray quotes, which make one cell of all the rows between them."""
    for row in split_rows(io.StringIO(body), layout.separator):
        for cell in row.cells:
            if "\n" in cell and cell.count(layout.separator) >= layout.width - 1:
                inner = split_rows(cell.replace('"', "").split("\n"), layout.separator)
                if sum(part.numbers for part in inner) >= 3:
                    line = row.line + layout.first_line - 1
                    raise MotesError(f"A stray quote on line {line} swallows the rows after it.")


def _without_comments(body: str, layout: Layout) -> str:
    """Blank the comment lines, which keeps the numbers of the others. None lies within quotes."""

    def unless_comment(line: re.Match[str]) -> str:
        if not line[0].startswith("#"):
            return line[0]
        row = next(split_rows([line[0]], layout.separator))
        spaced = layout.separator == WHITESPACE and row.cells[0] in COMMENT_MARKS
        return line[0] if len(row.cells) == layout.width and row.numbers and not spaced else ""

    if not body.startswith("#") and "\n#" not in body:
        return body
    gap = r"\s" if layout.separator == WHITESPACE else layout.separator
    quoted = rf'(?<![^{gap}\n]) ?"[^"]*+(?:""[^"]*+)*+"'
    return re.sub(rf"(?m)^#.*|{quoted}", unless_comment, body)


def _without_missing_of_r(body: str, layout: Layout) -> str:
    """Empty R's missing cells. It quotes every label, so a bare NA is no label."""
    if '"' not in body:
        return body
    inside = f"[^{layout.separator}\n]"
    return re.sub(rf'("[^"]*")|(?<!{inside})NA(?!{inside})', lambda m: m[1] or '""', body)
