"""Pairs of rows to join: a caller's edges, or the rows that follow each other on a line."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, readers
from motes.checks import Array
from motes.data.roster import edge_atoms
from motes.data.values import factorize
from motes.errors import MotesError
from motes.readers import Dataset, graphs

_FORMS = "(M, 2) row numbers, a sparse matrix, or the name of a graph"


def as_edges(value: Any) -> Any:
    """Check the form of `edges`. A name and a matrix wait for the data."""
    if isinstance(value, str | os.PathLike):
        return value
    if hasattr(value, "tocoo"):
        return value.copy()
    try:
        pairs = np.asarray(value if hasattr(value, "__array__") else list(value))
    except (TypeError, ValueError):
        raise checks.refuse("edges", _FORMS, value) from None
    if pairs.size == 0:
        return np.empty((0, 2), np.int64)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        turn = " Transpose it." * (pairs.ndim == 2 and len(pairs) == 2)
        raise MotesError(f"edges must be {_FORMS}, not an array of {pairs.shape}.{turn}")
    is_whole = pairs.dtype.kind in "iuf" and checks.within(pairs, -(2**62), 2**62)
    if not is_whole or (pairs.dtype.kind == "f" and (pairs % 1).any()):
        raise checks.refuse("edges", "pairs of whole row numbers", value)
    return pairs.astype(np.int64, copy=False)


def edge_rows(edges: Any, dataset: Dataset) -> tuple[Array, pd.Index | None]:
    """(M, 2) rows, each edge once, and in a trajectory the ids of the atoms that the rows count.

    `edges` came from `as_edges`.
    """
    if isinstance(edges, str | os.PathLike):
        if edges in dataset.graphs or not os.path.isfile(edges):  # noqa: PTH113
            return dataset.graph(str(edges)), None
        edges = as_edges(readers.read(edges).iloc[:, :2])
    atoms = edge_atoms(dataset, edges)
    return _checked_rows(edges, len(dataset.table if atoms is None else atoms)), atoms


def _checked_rows(edges: Any, rows: int) -> Array:
    if hasattr(edges, "tocoo"):
        if edges.shape != (rows, rows):
            raise MotesError(f"edges is a matrix of {edges.shape}, and there are {rows:,} rows.")
        return graphs.pairs(edges)
    if not checks.within(edges, 0, rows - 1):
        place, end = np.argwhere((edges < 0) | (edges >= rows))[0]
        raise MotesError(
            f"edges[{place}] names row {edges[place, end]}, and the rows are 0 to {rows - 1}."
        )
    return graphs.undirected(edges)


def consecutive_rows(
    rows: int, groups: pd.Series | None, splits: Sequence[pd.Series] = ()
) -> Array:
    """Pair each row with the next of its group that has the same values in `splits`.

    Rows with no group are on no line.
    """
    codes = np.zeros(rows, np.int8) if groups is None else factorize(groups)[0]
    keys = np.array([codes, *(factorize(values)[0] for values in splits)])
    order = np.lexsort(keys)
    first, second = order[:-1], order[1:]
    is_joined = (keys[:, first] == keys[:, second]).all(axis=0) & (codes[first] >= 0)
    return np.column_stack([first[is_joined], second[is_joined]])
