"""Wrap arrays, data frames and dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, notice
from motes.readers.attrs import restore
from motes.readers.axes import usual_axes
from motes.readers.columns import listing, native, spread, tidy
from motes.readers.dataset import Dataset
from motes.readers.options import ANNDATA_OPTIONS, ReadOptions
from motes.readers.streams import check_width


def load(data: Any, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    """Tell the kinds of data apart by what they offer, so that no library has to be imported."""
    if hasattr(type(data), "obsm"):
        from motes.readers.annotated import from_anndata

        options.allow(ANNDATA_OPTIONS)
        return from_anndata(data, options, wanted)
    options.allow(())
    if isinstance(data, pd.DataFrame):
        return restore(Dataset(tidy(data), row_labels=data.index), data.attrs)
    if isinstance(data, Mapping):
        return from_mapping(data)
    if hasattr(data, "get_columns"):
        return from_mapping({column.name: _polars_column(column) for column in data.get_columns()})
    if hasattr(data, "column_names"):
        return from_arrow(data)
    if isinstance(data, list | tuple) and data and all(isinstance(r, Mapping) for r in data):
        return Dataset(tidy(pd.DataFrame(data)))
    if isinstance(data, list | tuple) or hasattr(data, "__array__"):
        return from_array(_as_array(data, "The data"))
    raise MotesError(
        f"Cannot draw a {type(data).__name__}. Pass a path, an (N, 3) array, a data frame, "
        "a dict of columns or an AnnData."
    )


def from_array(array: NDArray[Any]) -> Dataset:
    """Wrap a structured array, or an (N, 2+) one as a table without a header."""
    if array.dtype.names:
        return from_mapping({name: array.reshape(-1)[name] for name in array.dtype.names})
    if array.ndim != 2 or array.shape[1] < 2:
        turn = " Transpose it." if array.ndim == 2 and len(array) == 3 else ""
        if array.ndim == 1:
            turn = " Give separate arrays as dict(x=xs, y=ys, z=zs)."
        raise MotesError(f"Points need the shape (N, 3), and this array has {array.shape}.{turn}")
    if len(array) in (2, 3) and array.shape[1] > 100:
        raise MotesError(f"Points need the shape (N, 3), not {array.shape}. Transpose the array.")
    if len(array) == 3 and array.shape[1] > 4:
        notice(f"An array of {array.shape} is 3 points. If it is x, y and z, transpose it.")
    check_width(array.shape[1])
    table = pd.DataFrame(native(array), copy=False)
    table = tidy(table.infer_objects() if array.dtype == object else table)
    is_position = array.shape[1] <= 3 and array.dtype.kind in "iuf"
    return Dataset(table, coordinates=tuple(table.columns) if is_position else None)


def from_mapping(data: Mapping[Any, Any]) -> Dataset:
    """Wrap columns of one length. Rows pair up by position, whatever index a Series has."""
    arrays = {name: _as_column(values, name) for name, values in data.items()}
    lengths = {len(array): name for name, array in arrays.items()}
    if len(lengths) > 1:
        counts = ", ".join(f"{name!r} has {length:,}" for length, name in lengths.items())
        raise MotesError(f"The columns differ in length: {counts}.")
    table = spread(arrays)
    wide = [name for name, array in arrays.items() if array.ndim == 2 and array.shape[1] >= 3]
    if len(wide) == 1 and not usual_axes(table.columns):
        return Dataset(table, coordinates=tuple(f"{wide[0]}_{i}" for i in range(3)))
    return Dataset(table)


def from_arrow(arrow: Any) -> Dataset:
    """Wrap an Arrow table. An index that pandas stored in it comes back as columns."""
    table = arrow.to_pandas()
    if any(table.index.names) or not isinstance(table.index, pd.RangeIndex):
        repeats_a_column = all(name in table for name in table.index.names)
        table = table.reset_index(drop=repeats_a_column, allow_duplicates=True)
    table = tidy(table)
    return from_mapping({name: _unnested(table[name]) for name in table.columns})


def _unnested(column: pd.Series) -> pd.Series | NDArray[Any]:
    """Turn a column of equally long vectors into an (N, K) array."""
    if len(column) and all(isinstance(cell, np.ndarray) for cell in column):
        vectors = list(column)
        if len({vector.shape for vector in vectors}) == 1 and vectors[0].dtype.kind in "iuf":
            return np.stack(vectors)
    return column


def _polars_column(column: Any) -> Any:
    """Convert without `to_pandas`, which needs pyarrow."""
    if hasattr(column.dtype, "categories") and hasattr(column.dtype.categories, "to_list"):
        return pd.Categorical(column.to_numpy(), column.dtype.categories.to_list())
    return column.to_numpy()


def _as_column(values: Any, name: object) -> pd.Series | NDArray[Any]:
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values).reset_index(drop=True)
    array = _as_array(values, f"Column {name!r}")
    if array.ndim not in (1, 2) or array.dtype.names:
        raise MotesError(
            f"Column {listing([name])} needs one value or vector for each point, "
            f"but has the shape {array.shape}."
        )
    if array.ndim == 1 and array.dtype == object:
        return _unnested(pd.Series(array).infer_objects())
    return array


def _as_array(values: Any, subject: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray) and not values.dtype.names:
        gaps = values.astype(float if values.dtype.kind in "iuf" else object)
        return np.asarray(np.ma.filled(gaps, np.nan))
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise MotesError(f"{subject} has rows of different lengths.") from error
    except (TypeError, RuntimeError) as error:
        raise MotesError(f"{subject} cannot become a NumPy array: {error}") from error
    # NumPy makes text of every number in a list that also holds a label.
    mixed = array.dtype.kind == "U" and not isinstance(values, np.ndarray)
    return np.array(values, dtype=object) if mixed else array
