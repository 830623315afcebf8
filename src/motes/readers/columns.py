"""Give a table's columns usable names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes import checks
from motes.errors import notice
from motes.readers.dtypes import with_plain_types
from motes.readers.streams import check_width

INDEX = "index"
UNNAMED = ("", "Unnamed: 0")
XYZ = ("x", "y", "z")
_MOST_LISTED = 30


def tidy(table: pd.DataFrame, names: Iterable[object] | None = None) -> pd.DataFrame:
    """Return the same data in plain types, under unique `str` names and a `RangeIndex`."""
    checks.row_count("The data", table)
    table = table.copy(deep=False)
    table.columns = pd.Index(unique_names(table.columns if names is None else names))
    table.index = pd.RangeIndex(len(table))
    table.attrs = {}
    return with_plain_types(table)


def spread(arrays: Mapping[Any, NDArray[Any] | pd.Series]) -> pd.DataFrame:
    """Build a table in which an (N, K) array "a" becomes the columns a_0, a_1 and so on."""
    names, columns = [], []
    for name, array in arrays.items():
        if not isinstance(array, pd.Series):
            array = native(array)
            if array.dtype.kind == "S":
                array = array.astype(str)
        if array.ndim == 1:
            names.append(name)
            columns.append(array)
        else:
            check_width(len(names) + array.shape[1])
            names.extend(f"{name}_{i}" for i in range(array.shape[1]))
            columns.extend(array.T)
    return tidy(pd.DataFrame(dict(enumerate(columns)), copy=False), names)


def named_columns(names: Sequence[str], rows: Any) -> dict[str, NDArray[Any]]:
    """The first columns of (N, K) rows, under these names."""
    return dict(zip(names, np.asarray(rows).T, strict=False))


def native(array: NDArray[Any]) -> NDArray[Any]:
    """Return an array in this machine's byte order, the only one that pandas works with."""
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def labels_of(cells: NDArray[np.bytes_]) -> NDArray[Any]:
    """Turn cells of up to 8 bytes into stripped text, decoding each distinct one only once."""
    codes, distinct = pd.factorize(cells.astype("S8").view(np.uint64))
    texts = [cell.decode(errors="replace").strip() for cell in distinct.view("S8")]
    labels: NDArray[Any] = np.array(texts, object)[codes]
    return labels


def listing(names: Sequence[object]) -> str:
    """Join names for a message, cutting a long list short."""
    shown = ", ".join(repr(str(name)[:40]) for name in names[:_MOST_LISTED]) or "none"
    hidden = len(names) - _MOST_LISTED
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def unique_names(labels: Iterable[object]) -> list[str]:
    names = ["_".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in labels]
    if names and names[0] in UNNAMED and INDEX not in names:
        names[0] = INDEX
    taken: dict[str, None] = {}
    for position, name in enumerate(names):
        unique = name or f"Unnamed: {position}"
        while unique in taken:
            unique = f"{unique}.{position}"
        if name and unique != name:
            notice(f"Two columns are named {name!r}. The later one is now {unique!r}.")
        taken[unique] = None
    return list(taken)
