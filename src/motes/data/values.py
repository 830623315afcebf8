"""A column's values as numbers or as labels.

Labels are matched as text, so that 7, 7.0 and a command line's "7" agree.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.readers import load
from motes.readers.columns import native
from motes.readers.dates import text_dates
from motes.readers.dtypes import arrow_column, plain_column
from motes.readers.units import split_quantity

# Whole numbers with no more distinct values than this are taken for labels.
FEW_LABELS = 20
_CHUNK = 16_384
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_ANY_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|inf)")


def chunks(count: int) -> Iterator[slice]:
    """Slices of `count` items, so small that float64 temporaries stay in the cache."""
    return (slice(start, start + _CHUNK) for start in range(0, count, _CHUNK))


def as_numbers(values: pd.Series) -> Array:
    """A column as an array with NaN for what is missing; not a copy if it need not be.

    Dates count in days since 1970, as matplotlib's do, and in UTC if they have a zone. Durations
    count in seconds.
    """
    if values.dtype.kind == "M":
        instants = (values.dt.tz_convert(None) if values.dt.tz else values).to_numpy()
        return np.asarray((instants - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    if values.dtype.kind == "m":
        values = values.dt.total_seconds()
    if isinstance(values.dtype, np.dtype):
        return values.to_numpy()
    return values.to_numpy(np.float64, na_value=np.nan)


def as_dates(values: pd.Series) -> pd.Series | None:
    """A column of dates, or of text that spells them, as dates. Any other is None."""
    if values.dtype.kind != "O":
        return values if values.dtype.kind == "M" else None
    if not pd.api.types.is_string_dtype(values):
        values = plain_column(values.astype(object))
    return values if values.dtype.kind == "M" else text_dates(values)


def as_days(dates: pd.Series, zone: tzinfo | None) -> Array:
    """Days since 1970 on an axis in that zone. Dates that have none are read on its clocks."""
    if zone is None:
        return as_numbers(dates.dt.tz_localize(None))
    if dates.dt.tz is None:
        summer = np.ones(len(dates), bool)
        dates = dates.dt.tz_localize(zone, ambiguous=summer, nonexistent="shift_forward")
    return as_numbers(dates)


def day_number(date: Any, zone: tzinfo | None) -> float:
    """Days since 1970 for one date, or its ISO 8601 text. Anything else is NaN."""
    if isinstance(date, float | int) and not isinstance(date, bool):
        date = label_text(date)  # a year, as a command line gives it
    if isinstance(date, str) and not re.match(r"\d{4}(-\d|$)", date):
        return np.nan
    try:
        moment = pd.Timestamp(date)
        kind = pd.DatetimeTZDtype("us", moment.tz) if moment.tz else "datetime64[us]"
        return float(as_days(pd.Series([moment], dtype=kind), zone)[0])
    except (TypeError, ValueError):
        return np.nan


def as_series(option: str, source: Any) -> pd.Series:
    """The caller's own value for each row. Of a quantity, these are its bare numbers."""
    name, source = getattr(source, "name", None), split_quantity(source)[0]
    if isinstance(source, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        values = plain_column(pd.Series(source))
        values.attrs = getattr(source, "attrs", {})  # They tell a trajectory's step.
        return values
    # Polars and Arrow, whose categoricals would lose their order in NumPy.
    if hasattr(source, "to_frame"):
        return load(source.to_frame()).table.iloc[:, 0].rename(source.name or None)
    if hasattr(source, "dictionary_encode"):
        return arrow_column(source)
    try:
        if isinstance(source, list | tuple | range):
            return plain_column(pd.Series(source))
        if isinstance(source, np.ma.MaskedArray):
            return pd.Series(source.ravel(), name=name)
        array = native(np.asarray(source))
        if array.shape[1:] == (1,):
            array = array[:, 0]
        if array.ndim != 1 or array.dtype.kind == "V":
            raise ValueError(array.shape)
        plain = array.astype(str) if array.dtype.kind == "S" else array
        return plain_column(pd.Series(plain, name=name, copy=False).infer_objects())
    except (TypeError, ValueError):
        raise checks.refuse(option, "a column's name, or one value for each row", source) from None


def label_text(label: Any) -> str:
    if (
        isinstance(label, float | np.floating)
        and float(label).is_integer()
        and -1e15 < float(label) < 1e15
    ):
        return str(int(label))
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def natural_key(label: str) -> tuple[Any, ...]:
    """A key that sorts numbers by value, and then text: -1, 2, 10, a2, a10."""
    if _NUMBER.fullmatch(label):
        return 0, float(label), label
    parts = re.split(r"(\d+)", label.casefold())
    return 1, [float(part) if place % 2 else part for place, part in enumerate(parts)], label


def factorize(values: pd.Series) -> tuple[Array, Any]:
    """Codes, with -1 for a missing value, and the values that they stand for."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.codes.to_numpy(), values.cat.categories
    try:
        if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iufO":
            # Only a plain array heeds the hint. Without it the hash table starts at 30 MB.
            return pd.factorize(values.to_numpy(), size_hint=1024)
        return pd.factorize(values)
    except TypeError:
        raise MotesError("To colour by them, values must be single numbers or labels.") from None


def distinct(values: pd.Series) -> tuple[list[str], bool]:
    """The labels that occur, and whether any value is missing, as an empty label is."""
    codes, found = factorize(values)
    seen = np.zeros(len(found) + 1, dtype=bool)
    seen[codes] = True
    labels = [label_text(label) for label in found[seen[:-1]]]
    return list(filter(None, labels)), bool(seen[-1]) or "" in labels


def ordered_labels(values: pd.Series, as_times: bool = False) -> list[str]:
    """A column's labels in order: a categorical's own, numbers by value, dates by their instants.

    Other text is in natural order. So are dates that could be read two ways, which `as_times`
    refuses instead.
    """
    if isinstance(values.dtype, pd.CategoricalDtype):
        found = values.cat.categories
    elif values.dtype.kind in "iufmM":
        found = (found := factorize(values)[1])[found.argsort()]
    else:
        labels = sorted(set(distinct(values)[0]), key=natural_key)
        ranks = _numbers_spelt(labels, as_times)
        return labels if ranks is None else [labels[n] for n in np.argsort(ranks, kind="stable")]
    return list(dict.fromkeys(filter(None, map(label_text, found))))


def _numbers_spelt(labels: list[str], as_times: bool) -> Array | None:
    """The numbers or the instants that the labels stand for, if they all do."""
    if all(map(_ANY_NUMBER.fullmatch, labels)):
        return np.array(labels, float)
    try:
        dates = text_dates(pd.Series(labels, dtype=object))
    except MotesError:
        if as_times:
            raise
        return None
    return None if dates is None else as_numbers(dates)


def label_codes(values: pd.Series, labels: Sequence[str]) -> Array:
    """Each value's place among `labels`, or -1."""
    codes, found = factorize(values)
    places = {label: place for place, label in enumerate(labels)}
    table = [places.get(label_text(label), -1) for label in found]
    return np.array([*table, -1], np.min_scalar_type(-len(labels) - 1)).take(codes)
