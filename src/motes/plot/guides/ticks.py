"""Round values between two ends, and their labels."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from importlib import import_module
from typing import Any

import numpy as np

from motes.checks import Array

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SECONDS_IN = {"d": 86_400, "h": 3600, "min": 60, "s": 1}
# In days: the years 1 and 10,000 from 1970, a year, and the 400 after which a calendar repeats.
_CALENDAR, _YEAR, _ERA = (-719_162, 2_932_897 - 1e-5), 365.2425, 146_097


def number_ticks(
    low: float, high: float, most: int, written: Callable[[Array], Array] | None = None
) -> tuple[Array, list[str]]:
    """Labels are whole values, with no shared offset or factor for a reader to miss.

    `written` gives the numbers to show, where those are not the ticks' own.
    """
    from matplotlib.ticker import MaxNLocator

    values = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high))
    step = values[1] - values[0]
    values = values[(values >= low - 1e-9 * step) & (values <= high + 1e-9 * step)]
    last_digit = math.floor(math.log10(step) + 1e-6)
    first_digit = math.floor(math.log10(max(abs(low), abs(high), step)))
    if first_digit > -5 and last_digit < 6 and first_digit < 12:
        form = f"z.{max(-last_digit, 0)}f"
    else:
        form = f"z.{max(first_digit - last_digit, 0)}e"
    shown = written(values) if written else values
    return values, [format(value, form).replace("-", "\N{MINUS SIGN}") for value in shown]


def log_ticks(low: float, high: float, most: int) -> tuple[Array, list[str]]:
    """Powers of ten, with 2 and 5 or 3 times them where there is room."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))

    def within(steps: tuple[int, ...], stride: int = 1) -> list[tuple[int, int]]:
        pairs = ((s, p) for p in range(first, last + 1) if p % stride == 0 for s in steps)
        return [(s, p) for s, p in pairs if low * (1 - 1e-9) <= s * 10.0**p <= high * (1 + 1e-9)]

    choices = [within((1, 2, 5)), within((1, 3))]
    if len(choices[0]) < 3:
        return number_ticks(low, high, most)
    choices += [within((1,), stride) for stride in range(1, last - first + 2)]
    pairs = next(choice for choice in choices if len(choice) <= max(most, 2))
    is_short = all(-4 <= power <= 4 for _, power in pairs)

    def label(step: int, power: int) -> str:
        if is_short:
            return f"{step * 10.0**power:.{max(-power, 0)}f}"
        return f"{step}\N{MULTIPLICATION SIGN}" * (step > 1) + f"10{_raised(power)}"

    return np.array([step * 10.0**power for step, power in pairs]), [label(*p) for p in pairs]


def date_ticks(
    low: float, high: float, most: int, zone: tzinfo | None = None
) -> tuple[Array, list[str]]:
    """The ends are days since 1970. Labels stop at the last part in which the dates differ."""
    dates: Any = import_module("matplotlib.dates")
    low, high = np.clip([low, max(high, low + 1e-4)], *_CALENDAR)
    if high - low > 10 * _YEAR:
        years = number_ticks(1970 + low / _YEAR, 1970 + high / _YEAR, most)[0].astype(int)
        years = years[(years >= 1) & (years <= 9999)]
        days = (years - 1970).astype("datetime64[Y]").astype("datetime64[D]").astype(float)
        within = (days >= low) & (days <= high)
        return days[within], list(map(str, years[within]))
    # Near the ends of Python's calendar, the locator is given the same days 400 years off.
    eras = int(low < _CALENDAR[0] + _ERA) - int(high > _CALENDAR[1] - _ERA)
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    ends = ((epoch + timedelta(end + eras * _ERA)).astimezone(zone or UTC) for end in (low, high))
    locator = dates.AutoDateLocator(zone or UTC, minticks=2, maxticks=max(most, 3) + 2)
    moments = dates.num2date(locator.tick_values(*ends), zone or UTC)
    days = {(each - epoch) / timedelta(1) - eras * _ERA: each for each in moments}
    values = np.array(sorted(day for day in days if low <= day <= high))
    values = values[:: math.ceil(len(values) / (most + 1)) or 1]
    labels = [f"{days[day].year - 400 * eras:04}{days[day]:-%m-%d %H:%M:%S}" for day in values]
    for ending in (":00", " 00:00", "-01", "-01"):
        if not all(label.endswith(ending) for label in labels):
            break
        labels = [label.removesuffix(ending) for label in labels]
    return values, labels


def duration_ticks(low: float, high: float, most: int) -> tuple[Array, list[str]]:
    """The ends are seconds."""
    unit = next((name for name, size in _SECONDS_IN.items() if high - low >= 2 * size), "s")
    values, labels = number_ticks(low / _SECONDS_IN[unit], high / _SECONDS_IN[unit], most)
    return values * _SECONDS_IN[unit], [f"{label} {unit}" for label in labels]


def three_values(low: float, high: float, whole: bool) -> tuple[Array, list[str]]:
    """A low, a middle and a high value from within a range, each as round as can be.

    There are fewer only if the range has no more: one value, or two `whole` numbers.
    """

    def roundest(start: float, stop: float, target: float) -> float:
        top = math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
        for step in (m * 10.0**p for p in range(top, top - 17, -1) for m in (1, 0.5)):
            first, last = math.ceil(start / step - 1e-9), math.floor(stop / step + 1e-9)
            if whole and step < 1:
                break
            if first <= last:
                return step * min(max(round(target / step), first), last)
        return min(max(round(target), math.ceil(low)), math.floor(high)) if whole else target

    shares = (0, 0.2, 0), (0.3, 0.62, 0.45), (0.72, 1, 1)
    found = (roundest(*(low + share * (high - low) for share in each)) for each in shares)
    values = np.unique([float(f"{value:.15g}") for value in found])
    return values, [f"{value:z,.15g}".replace("-", "\N{MINUS SIGN}") for value in values]


def _raised(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)
