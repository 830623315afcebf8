"""Read columns of dates in their usual spellings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd

from motes.errors import notice
from motes.readers.numerals import MISSING

_ISO = re.compile(r"\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d.*)?")
_CLOCK = r"(,? \d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?)?"
_YEAR, _DAY, _MONTH = r"(?P<year>\d{4}|\d\d)", r"\d\d?", r"[A-Z][a-z]{2,8}"
# A pattern, and the formats that it may have. In those, _ is the pattern's mark and Y its year.
_SPELLINGS = {
    rf"(?P<year>\d{{4}})(?P<mark>[/.]){_DAY}(?P=mark){_DAY}": ["Y_%m_%d"],
    rf"{_DAY}(?P<mark>\.){_DAY}\.(?P<year>\d{{4}}|(?<=\d\d\.\d\d\.)\d\d)": ["%d_%m_Y"],
    rf"{_DAY}(?P<mark>/){_DAY}/{_YEAR}": ["%m_%d_Y", "%d_%m_Y"],
    rf"{_DAY}(?P<mark>-){_DAY}-(?P<year>\d{{4}})": ["%m_%d_Y", "%d_%m_Y"],
    rf"{_DAY}(?P<mark>[-/ ]){_MONTH}(?P=mark){_YEAR}": ["%d_%b_Y", "%d_%B_Y"],
    rf"{_MONTH} {_DAY}(?P<mark>,? )(?P<year>\d{{4}})": ["%b %d_Y", "%B %d_Y"],
}


def with_dates(table: pd.DataFrame) -> pd.DataFrame:
    """Convert, in place, each column of text in which every value is a date."""
    for name in [name for name, dtype in table.dtypes.items() if dtype.kind == "O"]:
        if (dates := _dates(table[name])) is not None:
            table[name] = dates
    return table


def _dates(column: pd.Series) -> pd.Series | None:
    filled = (cell for cell in column if isinstance(cell, str) and cell.lower() not in MISSING)
    if not (spellings := list(_formats(first := next(filled, "")))):
        return None
    codes, labels = pd.factorize(column.astype(str).where(column.notna(), ""))
    cells = labels.where(~labels.str.lower().isin(MISSING), None)
    readings = [dates for formats in spellings if (dates := _parsed(cells, formats)) is not None]
    if not readings:
        return None
    if not readings[0].equals(readings[-1]):
        notice(
            f"Dates such as {first!r} in {column.name!r} were read with the month first. If the "
            "day is first, write them as 28.12.2023 or 2023-12-28."
        )
    return pd.Series(readings[0].take(codes), column.index)


def _formats(cell: str) -> Iterator[list[str]]:
    """For each way to read dates like this one, its formats with each spelling of a time."""
    if _ISO.fullmatch(cell):
        yield ["ISO8601"]
    for pattern, formats in _SPELLINGS.items():
        if match := re.fullmatch(pattern + _CLOCK, cell, re.IGNORECASE):
            year = "%Y" if len(match["year"]) == 4 else "%y"
            seconds = ["", ":%S", ":%S.%f"]
            forms = product([" ", ", "], ["%H:%M{}", "%I:%M{} %p", "%I:%M{}%p"], seconds)
            clocks = ["", *(gap + clock.format(second) for gap, clock, second in forms)]
            for format in formats:
                day = format.replace("Y", year).replace("_", match["mark"])
                yield [day + clock for clock in clocks]


def _parsed(cells: pd.Index, formats: list[str]) -> pd.DatetimeIndex | None:
    """None unless every cell fits one of the formats. Times with an offset become UTC."""
    dates, left = pd.Series(pd.NaT, range(len(cells)), "datetime64[us]"), np.asarray(cells.notna())
    for format in formats:
        with suppress(ValueError, OverflowError):
            found = pd.to_datetime(cells[left], format=format, errors="coerce", utc=True)
            dates[left] = found.tz_localize(None).as_unit("us")
            left = left & dates.isna().to_numpy()
        if not left.any():
            return pd.DatetimeIndex(dates)
    return None
