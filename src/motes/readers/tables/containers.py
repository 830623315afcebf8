"""Wrap the containers of columns: arrays, tensors, data frames, records and dicts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes import checks
from motes.errors import MotesError, notice
from motes.readers.attrs import restore
from motes.readers.axes import usual_axes
from motes.readers.columns import listing, native, spread, tidy, unique_names
from motes.readers.dataset import Dataset
from motes.readers.dtypes import arrow_column, masked_integers, plain_column
from motes.readers.pairing import by_index
from motes.readers.streams import check_width
from motes.readers.units import split_quantity


def from_records(records: Sequence[Mapping[Any, Any]]) -> Dataset:
    """Wrap a mapping for each row. A mapping within one gives columns such as position_x."""
    is_nested = any(isinstance(value, Mapping) for value in records[0].values())
    table = (
        pd.json_normalize(list(map(dict, records)), sep="_") if is_nested else pd.DataFrame(records)
    )
    return from_mapping({name: _unnested(column) for name, column in table.items()})


def from_array(array: NDArray[Any]) -> Dataset:
    """Wrap a structured array, or an (N, 2+) one as a table without a header.

    A batch of one, (1, N, K), and an image of points, (H, W, 3), are rows too.
    """
    if array.dtype.names:
        return from_mapping({name: array.reshape(-1)[name] for name in array.dtype.names})
    if array.ndim in (3, 4) and (array.shape[:-2] == (1,) or array.shape[-1] == 3):
        array = array.reshape(-1, array.shape[-1])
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
    """Wrap columns of one length. Series that have the same labels pair up by them."""
    labels = next((each.index for each in data.values() if isinstance(each, pd.Series)), None)
    data = {name: by_index(f"column {name!r}", each, labels) for name, each in data.items()}
    for name, values in data.items():
        checks.row_count(f"Column {name!r}", values)
    quantities = {name: split_quantity(values) for name, values in data.items()}
    arrays = {name: _as_column(values, name) for name, (values, _) in quantities.items()}
    lengths = {len(array): name for name, array in arrays.items()}
    if len(lengths) > 1:
        counts = ", ".join(f"{name!r} has {length:,}" for length, name in lengths.items())
        raise MotesError(f"The columns differ in length: {counts}.")
    table = spread(arrays)
    widths = (array.shape[1] if array.ndim == 2 else 1 for array in arrays.values())
    each = (
        unit for (_, unit), n in zip(quantities.values(), widths, strict=True) for _ in range(n)
    )
    units = {name: unit for name, unit in zip(table.columns, each, strict=True) if unit}
    wide = [name for name, array in arrays.items() if array.ndim == 2 and array.shape[1] >= 3]
    if len(wide) == 1 and not usual_axes(table.columns):
        return Dataset(table, coordinates=tuple(f"{wide[0]}_{i}" for i in range(3)), units=units)
    return Dataset(table, units=units)


def from_arrow(arrow: Any) -> Dataset:
    """Wrap an Arrow table. An index that pandas stored in it comes back as columns."""
    import pyarrow

    arrow = pyarrow.table(arrow)
    # Numbers need no second conversion, unless they are whole and have gaps.
    gapped = {column.type for column in arrow.columns if column.null_count}
    plain = {kind for kind in arrow.schema.types if pyarrow.types.is_integer(kind)} - gapped
    plain |= {pyarrow.float32(), pyarrow.float64()}
    table = arrow.to_pandas(
        types_mapper=lambda kind: None if kind in plain else pd.ArrowDtype(kind)
    )
    if any(table.index.names) or not isinstance(table.index, pd.RangeIndex):
        repeats_a_column = all(name in table for name in table.index.names)
        table = table.reset_index(drop=repeats_a_column, allow_duplicates=True)
    return restore(replace(from_frame(table), row_labels=None), table.attrs)


def from_frame(frame: pd.DataFrame) -> Dataset:
    """Wrap a pandas frame, taking apart its columns of vectors, records and quantities."""
    if not any(map(_is_compound, frame.dtypes)):
        return Dataset(tidy(frame), row_labels=frame.index)
    columns: dict[str, Any] = {}
    for name, (_, column) in zip(unique_names(frame.columns), frame.items(), strict=True):
        columns |= _arrow_parts(name, column) if _is_nested(column.dtype) else {name: column}
    return replace(from_mapping(columns), row_labels=frame.index)


def _is_compound(dtype: Any) -> bool:
    return _is_nested(dtype) or type(dtype).__name__ == "PintType"


def _is_nested(dtype: Any) -> bool:
    return isinstance(dtype, pd.ArrowDtype) and dtype.pyarrow_dtype.num_fields > 0


def _arrow_parts(name: str, column: pd.Series) -> dict[str, Any]:
    """Take a nested Arrow column apart. A struct's fields become such as position_x."""
    if not _is_nested(column.dtype):
        return {name: column}
    if not str(column.dtype).startswith("struct"):
        return {name: _unnested(plain_column(column))}
    fields = column.struct.explode().items()
    return {
        k: v for field, part in fields for k, v in _arrow_parts(f"{name}_{field}", part).items()
    }


def _unnested(column: pd.Series) -> pd.Series | NDArray[Any]:
    """Turn a column of equally long vectors into an (N, K) array. A missing vector is NaN."""
    if column.dtype != object:
        return column
    known = column.notna().to_numpy()
    if known.any() and all(isinstance(cell, np.ndarray | list) for cell in column[known]):
        with suppress(ValueError, TypeError):
            vectors = np.array(list(column[known]))
            vectors = vectors.astype(float) if vectors.dtype == object else vectors
            if vectors.ndim == 2 and vectors.dtype.kind in "iuf":
                if known.all():
                    return vectors
                whole = np.full(
                    (len(column), vectors.shape[1]), np.nan, np.result_type(vectors, "f")
                )
                whole[known] = vectors
                return whole
    return column


def frame_columns(data: Any) -> dict[str, Any] | None:
    """The columns of any data frame that narwhals knows, without `to_pandas`, which needs Arrow."""
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    return dict(part for column in frame.iter_columns() for part in _parts(column.name, column))


def _parts(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    """A narwhals column by its name, with what NumPy alone would lose of it."""
    import narwhals as nw

    kind = column.dtype
    if isinstance(kind, nw.Struct):
        for field in kind.fields:
            yield from _parts(f"{name}_{field.name}", column.struct.field(field.name))
    elif isinstance(kind, nw.Enum):
        yield name, pd.Categorical(column.to_numpy(), kind.categories)
    elif isinstance(kind, nw.Datetime) and kind.time_zone:
        instants = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
        yield name, pd.Series(instants).dt.tz_localize("UTC").dt.tz_convert(kind.time_zone)
    elif kind.is_integer() and column.null_count():
        yield name, masked_integers(column.fill_null(0).to_numpy(), column.is_null().to_numpy())
    else:
        yield name, column.to_numpy()


def _as_column(values: Any, name: object) -> pd.Series | NDArray[Any]:
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values).reset_index(drop=True)
    if hasattr(values, "dictionary_encode"):
        return arrow_column(values)
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "iu" and values.ndim == 1:
        return masked_integers(native(np.ma.getdata(values)), np.ma.getmaskarray(values))
    array = to_array(values, f"Column {name!r}")
    if array.ndim not in (1, 2) or array.dtype.names:
        raise MotesError(
            f"Column {listing([name])} needs one value or vector for each point, "
            f"but has the shape {array.shape}."
        )
    if array.ndim == 1 and array.dtype == object:
        return _unnested(pd.Series(array).infer_objects())
    return array


def to_array(values: Any, subject: str) -> NDArray[Any]:
    """Convert a list, or any library's array or tensor. `subject` starts a message about it."""
    if isinstance(values, np.ma.MaskedArray) and not values.dtype.names:
        gaps = values.astype(float if values.dtype.kind in "iuf" else object)
        return np.asarray(np.ma.filled(gaps, np.nan))
    try:
        if hasattr(values, "detach"):  # PyTorch's tensor may have a gradient, or be on a GPU.
            values = values.detach().cpu()
            values = values.float() if "bfloat" in str(values.dtype) else values
        is_cupy = type(values).__module__.startswith("cupy")
        array = np.asarray(values.get() if is_cupy else values)
        if "float" in array.dtype.name and array.dtype.kind == "V":  # JAX's bfloat16 and float8.
            array = array.astype(np.float32)
    except ValueError as error:
        raise MotesError(f"{subject} has rows of different lengths.") from error
    except (TypeError, RuntimeError) as error:
        raise MotesError(f"{subject} cannot become a NumPy array: {error}") from error
    # NumPy makes text of every number in a list that also holds a label.
    mixed = array.dtype.kind == "U" and not isinstance(values, np.ndarray)
    return np.array(values, dtype=object) if mixed else array
