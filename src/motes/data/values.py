"""A column's values as numbers or as labels.

Labels are matched as text, so that 7, 7.0 and a command line's "7" agree.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.readers import load
from motes.readers.columns import native

# Whole numbers with no more distinct values than this are taken for labels.
FEW_LABELS = 20
_CHUNK = 16_384
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def chunks(count: int) -> Iterator[slice]:
    """Pieces small enough that float64 temporaries stay in the cache, whatever the count."""
    return (slice(start, start + _CHUNK) for start in range(0, count, _CHUNK))


def as_numbers(values: pd.Series) -> Array:
    """A column as an array with NaN for what is missing; not a copy if it need not be.

    Dates count in days since 1970, as matplotlib's do, and durations in seconds.
    """
    if values.dtype.kind == "M":
        values = (values.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    elif values.dtype.kind == "m":
        values = values.dt.total_seconds()
    if isinstance(values.dtype, np.dtype):
        return values.to_numpy()
    return values.to_numpy(np.float64, na_value=np.nan)


def as_dates(values: pd.Series) -> pd.Series:
    """Dates, from dates or from ISO 8601 text. Anything else is missing."""
    if values.dtype.kind == "M":
        return values
    text = values.astype(str).where(lambda cells: cells.str.match(r"\d{4}(-\d\d|$)"))
    return pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)


def as_series(option: str, source: Any) -> pd.Series:
    """The caller's own value for each row."""
    if isinstance(source, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(source)
    # Polars and Arrow, whose categoricals would lose their order in NumPy.
    if hasattr(source, "to_frame"):
        return load(source.to_frame()).table.iloc[:, 0].rename(source.name or None)
    if hasattr(source, "dictionary_encode"):
        return pd.Series(source.to_pandas())
    try:
        if isinstance(source, list | tuple | range):
            return pd.Series(source)
        if isinstance(source, np.ma.MaskedArray):
            return pd.Series(source.ravel())
        array = native(np.asarray(source))
        if array.shape[1:] == (1,):
            array = array[:, 0]
        if array.ndim != 1 or array.dtype.kind == "V":
            raise ValueError(array.shape)
        plain = array.astype(str) if array.dtype.kind == "S" else array
        name = getattr(source, "name", None)
        return pd.Series(plain, name=name, copy=False).infer_objects()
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
    """Numbers by value, then text with its numbers by value: -1, 2, 10, a2, a10."""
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


def ordered_labels(values: pd.Series) -> list[str]:
    """A categorical's labels in its own order, and any other column's in natural order."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return list(dict.fromkeys(filter(None, map(label_text, values.cat.categories))))
    return sorted(set(distinct(values)[0]), key=natural_key)


def label_codes(values: pd.Series, labels: Sequence[str]) -> Array:
    """Each value's place among `labels`, or -1."""
    codes, found = factorize(values)
    places = {label: place for place, label in enumerate(labels)}
    table = [places.get(label_text(label), -1) for label in found]
    return np.array([*table, -1], np.min_scalar_type(-len(labels) - 1)).take(codes)
