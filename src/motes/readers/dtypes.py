"""Give Arrow-backed, nullable and boxed columns the types of their NumPy twins.

Every table passes through here on its way in, so that the rest of motes knows few types.
"""

from contextlib import suppress
from typing import Any, cast

import numpy as np
import pandas as pd

_MASKED = pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray
_BOXED_NUMBERS = ("floating", "mixed-integer-float", "decimal")
_EXACT_IN_FLOATS = 2**53


def with_plain_types(table: pd.DataFrame) -> pd.DataFrame:
    """Convert a table's columns in place. Those that need no change are not copied."""
    for place, dtype in enumerate(table.dtypes):
        is_plain = isinstance(dtype, np.dtype) and dtype.kind != "O"
        if not is_plain and (twin := plain_column(column := table.iloc[:, place])) is not column:
            table.isetitem(place, twin)  # type: ignore[arg-type]
    return table


def plain_column(column: pd.Series) -> pd.Series:
    """The same values in the type that pandas would hold them in by default.

    Whole numbers with gaps become floats, unless that would round them, as it would long IDs.
    """
    dtype = column.dtype
    if isinstance(dtype, pd.ArrowDtype):
        twin = arrow_column(cast(Any, column.array).__arrow_array__())
        twin.index, twin.name = column.index, column.name
        return twin
    if isinstance(dtype, pd.SparseDtype):
        return plain_column(pd.Series(np.asarray(column), column.index, name=column.name))
    if isinstance(dtype, pd.CategoricalDtype):
        labels = pd.Series(dtype.categories)
        twins = plain_column(labels)
        return column if twins is labels else column.cat.rename_categories(pd.Index(twins))
    if isinstance(column.array, _MASKED):
        return _unmasked(column)
    return _unboxed(column) if dtype == np.dtype(object) else column


def arrow_column(values: Any) -> pd.Series:
    """An Arrow array, chunked or not, as a plain column."""
    import pyarrow as pa

    values = values.cast(_storable(values.type))
    if pa.types.is_integer(values.type) and values.null_count:
        whole = values.fill_null(0).to_pandas().to_numpy()
        return masked_integers(whole, values.is_null().to_pandas().to_numpy())
    column = pd.Series(values.to_pandas(date_as_object=False))
    return _unboxed(column) if pa.types.is_decimal(values.type) else column


def masked_integers(whole: Any, missing: Any) -> pd.Series:
    """A plain column of whole numbers, of which some are `missing`."""
    return _unmasked(pd.Series(pd.arrays.IntegerArray(np.asarray(whole), np.asarray(missing))))


def _storable(kind: Any) -> Any:
    """The nearest Arrow type that pandas has a twin for."""
    import pyarrow as pa

    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _storable(kind.value_type), kind.ordered)
    views = {"string_view": pa.large_string(), "binary_view": pa.large_binary()}
    return views.get(str(kind), kind)


def _unmasked(column: Any) -> pd.Series:
    twin, kind = column.dtype.numpy_dtype, column.dtype.kind
    if kind == "f" or not column.hasnans:
        values = column.to_numpy(twin, na_value=np.nan) if kind == "f" else column.to_numpy(twin)
    elif kind == "b":
        values = column.to_numpy(object, na_value=None)
    elif (column.astype("Float64").abs() < _EXACT_IN_FLOATS).all():
        values = column.to_numpy(np.float64, na_value=np.nan)
    else:
        return pd.Series(column)
    return pd.Series(values, column.index, name=column.name, copy=False)


def _unboxed(column: pd.Series) -> pd.Series:
    """Convert a column of Python's decimals, dates, or floats beside None, to its own type."""
    if isinstance(next(iter(column), ""), str):
        return column
    kind = pd.api.types.infer_dtype(column)
    if kind == "decimal" and all(d.as_tuple().exponent == 0 for d in column.dropna()):
        with suppress(OverflowError):  # Databases keep their IDs as decimals with no fraction.
            whole = np.array([int(d) for d in column.where(column.notna(), 0)], np.int64)
            twin = masked_integers(whole, column.isna())
            return pd.Series(twin.array, column.index, name=column.name)
    if kind in _BOXED_NUMBERS:
        return column.where(column.notna(), np.nan).astype(np.float64)
    if kind == "timedelta":
        return pd.to_timedelta(column)
    if kind not in ("date", "datetime"):
        return column
    zones = {getattr(cell, "tzinfo", None) for cell in column.dropna()}
    if zones == {None}:
        return column.astype("datetime64[us]")
    if None in zones:
        return column
    zone = column.dropna().min().tzinfo
    return column.astype("datetime64[us, UTC]").dt.tz_convert(zone)
