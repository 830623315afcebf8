"""Read columns of dates in their usual spellings, with their zones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timezone
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError
from motes.readers.numerals import MISSING

_ISO = "ISO8601"
_ISO_DATE = re.compile(r"\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d.*)?")
_ISO_MONTH = re.compile(r"\d{4}-\d\d")
_ZONE = r" ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)"
_ZONED = re.compile(rf".*:\d\d(?:\.\d+)?(?: ?[AP]M)?{_ZONE}", re.IGNORECASE)
_CLOCK = rf"(,? \d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?({_ZONE})?)?"
_YEAR, _DAY, _MONTH = r"(?P<year>\d{4}|\d\d)", r"\d\d?", r"[A-Z][a-z]{2,8}"
_DAY_FIRST, _MONTH_FIRST = "%d_%m_Y", "%m_%d_Y"
_EITHER = [_DAY_FIRST, _MONTH_FIRST]
# A pattern, and the formats that it may have. In those, _ is the pattern's mark and Y its year.
_SPELLINGS = {
    rf"(?P<year>\d{{4}})(?P<mark>[/.]){_DAY}(?P=mark){_DAY}": ["Y_%m_%d"],
    rf"{_DAY}(?P<mark>\.){_DAY}\.(?P<year>\d{{4}}|(?<=\d\d\.\d\d\.)\d\d)": _EITHER,
    rf"{_DAY}(?P<mark>/){_DAY}/{_YEAR}": _EITHER,
    rf"{_DAY}(?P<mark>-){_DAY}-(?P<year>\d{{4}})": _EITHER,
    rf"{_DAY}(?P<mark>[-/ ]){_MONTH}(?P=mark){_YEAR}": ["%d_%b_Y", "%d_%B_Y"],
    rf"{_MONTH} {_DAY}(?P<mark>,? )(?P<year>\d{{4}})": ["%b %d_Y", "%B %d_Y"],
}


class AmbiguousDatesError(MotesError):
    """Raised for text that could be read as more than one set of dates."""


class _Spelling(NamedTuple):
    """One way to read a date, as a format for each spelling of its time.

    `dayfirst` is None where the day and the month cannot be mistaken for each other.
    """

    formats: list[str]
    dayfirst: bool | None = None


class _DateText(NamedTuple):
    """A column of dates as text: its distinct `cells`, their `codes`, and possible `readings`.

    A reading is in UTC if the cells have zones, and goes by its `dayfirst`.
    """

    column: pd.Series
    codes: Array
    cells: pd.Index
    readings: dict[bool | None, pd.DatetimeIndex]
    has_short_years: bool

    @classmethod
    def of(cls, column: pd.Series) -> "_DateText | None":
        """Parse a column in every way that fits it, or return None unless every value is a date."""
        first = next(filter(_is_filled, column), None)
        if not (isinstance(first, str) and (spellings := list(_spellings(first)))):
            return None
        codes, labels = pd.factorize(column.astype(str).where(column.notna(), ""))
        cells = labels.where(~labels.str.lower().isin(MISSING), None)
        found = ((each.dayfirst, _parsed(cells, each.formats)) for each in spellings)
        readings = {order: dates for order, dates in found if dates is not None}
        is_short = "%y" in spellings[0].formats[0]
        return cls(column, codes, cells, readings, is_short) if readings else None

    @property
    def proven_order(self) -> bool | None:
        """Whether the day is first, if a day after the 12th shows it."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    def dates(self, dayfirst: bool | None) -> pd.Series:
        """The column as dates. `dayfirst` settles an order that the column leaves open."""
        dates, *others = self.readings.values()
        example = str(self.cells.dropna()[0])
        if others and not dates.equals(others[0]):
            if dayfirst is None and not re.match(r"\d+\.", example):
                raise self._doubt(
                    f"Dates such as {self.cells[(dates != others[0]) & dates.notna()][0]!r}",
                    "could have the day or the month first.\nPass dayfirst=True or dayfirst=False.",
                )
            dates = self.readings[dayfirst is not False]  # those who write dots put the day first
        if self.has_short_years and dates.min().year < 2000 <= dates.max().year:
            first, last = self.cells[[int(dates.argmin()), int(dates.argmax())]]
            raise self._doubt(
                f"The years of {first!r} and {last!r}",
                "could be in one century or in two.\nWrite them with four digits.",
            )
        return pd.Series(
            self._zoned(dates).take(self.codes), self.column.index, name=self.column.name
        )

    def _zoned(self, dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """Give dates their zone. Where the clocks change, the earliest date's offset serves."""
        zoned = {bool(_ZONED.fullmatch(cell)) for cell in _forms(self.cells)}
        if zoned == {False}:
            return dates
        if len(zoned) > 1:
            raise self._doubt("Some times", "have a zone, and others none.\nGive each its zone.")
        earliest = int(dates.argmin())
        offset = re.search(r"([-+])(\d\d):?(\d\d)?$", str(self.cells[earliest]))
        if offset is None:
            return dates.tz_localize(UTC)
        sign, hours, minutes = offset.groups("0")
        ahead = pd.Timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
        return dates.tz_localize(UTC).tz_convert(timezone(ahead.to_pytimedelta()))

    def _doubt(self, subject: str, predicate: str) -> AmbiguousDatesError:
        place = "" if self.column.name is None else f" in {self.column.name!r}"
        return AmbiguousDatesError(f"{subject}{place} {predicate}")


def with_dates(table: pd.DataFrame, dayfirst: bool | None = None) -> pd.DataFrame:
    """Convert, in place, each column of text in which every value is a date.

    One order of day and month holds for the whole table. What is left in doubt stays text.
    """
    texts = (table[name] for name, dtype in table.dtypes.items() if _is_text(dtype))
    found = list(filter(None, map(_DateText.of, texts)))
    proven = {each.proven_order for each in found} - {None}
    if dayfirst is not None and (not dayfirst) in proven:
        name = next(each.column.name for each in found if each.proven_order is (not dayfirst))
        first = "month" if dayfirst else "day"
        raise MotesError(f"dayfirst={dayfirst}, but the dates in {name!r} have the {first} first.")
    order = proven.pop() if len(proven) == 1 else dayfirst
    for each in found:
        with suppress(AmbiguousDatesError):
            table[each.column.name] = each.dates(order)
    return table


def text_dates(column: pd.Series) -> pd.Series | None:
    """The dates that a column of text holds, or None if some cell is no date.

    Raises `AmbiguousDatesError` where the column alone does not say what they are.
    """
    if _ISO_MONTH.fullmatch(str(next(filter(_is_filled, column), ""))):
        column = column.astype(object).map(lambda month: f"{month}-01", na_action="ignore")
    found = _DateText.of(column)
    return found.dates(None) if found else None


def _is_text(dtype: Any) -> bool:
    return dtype.kind == "O" and not isinstance(dtype, pd.CategoricalDtype)


def _is_filled(cell: object) -> bool:
    return cell.lower() not in MISSING if isinstance(cell, str) else pd.isna(cell) is not True


def _forms(cells: pd.Index) -> set[str]:
    """The distinct ways in which the cells are written, with 0 for every digit."""
    text = "\n".join(cells.dropna().tolist())
    return set(text.translate(str.maketrans("123456789", "0" * 9)).split("\n"))


def _spellings(cell: str) -> Iterator[_Spelling]:
    """The ways to read dates that are written like this one."""
    if _ISO_DATE.fullmatch(cell):
        yield _Spelling([_ISO])
    for pattern, formats in _SPELLINGS.items():
        if match := re.fullmatch(pattern + _CLOCK, cell, re.IGNORECASE):
            year = "%Y" if len(match["year"]) == 4 else "%y"
            seconds = ["", ":%S", ":%S.%f"]
            zones = ["%z", " %z", " %Z"] if _ZONED.fullmatch(cell) else [""]
            forms = product([" ", ", "], ["%H:%M{}", "%I:%M{} %p", "%I:%M{}%p"], seconds, zones)
            clocks = ["", *(gap + clock.format(s) + zone for gap, clock, s, zone in forms)]
            for format in formats:
                day = format.replace("Y", year).replace("_", match["mark"])
                order = {_DAY_FIRST: True, _MONTH_FIRST: False}.get(format)
                yield _Spelling([day + clock for clock in clocks], order)


def _parsed(cells: pd.Index, formats: list[str]) -> pd.DatetimeIndex | None:
    """Parse cells that each fit one of the formats, or return None. Zoned times become UTC."""
    dates, left = np.full(len(cells), "NaT", "datetime64[us]"), np.flatnonzero(cells.notna())
    for format in formats:
        with suppress(ValueError, OverflowError):
            found = pd.to_datetime(cells[left], format=format, errors="coerce", utc=True)
            dates[left] = found.tz_localize(None).as_unit("us")
            left = left[np.isnat(dates[left])]
        if len(left) == 0:
            break
    # pandas 2 parses to nanoseconds, and so only the years 1678 to 2261.
    for place in left.tolist():
        if (date := _parsed_by_python(cells[place], formats)) is None:
            return None
        ahead = np.timedelta64(date.utcoffset() or 0, "us")
        dates[place] = np.datetime64(date.replace(tzinfo=None)) - ahead
    return pd.DatetimeIndex(dates)


def _parsed_by_python(cell: str, formats: list[str]) -> datetime | None:
    for format in formats:
        with suppress(ValueError):
            if format == _ISO:
                return datetime.fromisoformat(re.sub(" ?(UTC|GMT)$", "Z", cell))
            return datetime.strptime(cell, format)
    return None
