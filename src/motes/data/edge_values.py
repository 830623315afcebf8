"""A number or a label for each of a graph's edges: the caller's own, or the graph's weights."""

import os
from typing import Any

import numpy as np
import pandas as pd

from motes import readers
from motes.checks import Array
from motes.data.row_pairs import as_edges
from motes.data.values import as_series
from motes.errors import MotesError, suggestion
from motes.readers import Dataset

WEIGHT = "weight"


def edge_values(option: str, source: Any, edges: Any, rows: Array, dataset: Dataset) -> pd.Series:
    """A value for each of the `rows` (M, 2) that `edge_rows` made of `edges`.

    `source` is "weight", a column of a file of edges, or a value for each edge as it was given. An
    edge that was given both ways has its first value, or the larger of its two weights.
    """
    is_file = isinstance(edges, str | os.PathLike) and edges not in dataset.graphs
    table = readers.read(edges) if is_file else None
    edges = dataset.graphs[edges]() if isinstance(edges, str) and not is_file else edges
    if table is not None:
        edges = as_edges(table.iloc[:, :2])
        source = _column(option, source, table) if isinstance(source, str) else source
    if isinstance(source, str):
        if source != WEIGHT or not _is_matrix(edges, dataset):
            raise MotesError(
                f"{option}={source!r} is not a colour or a column of a file of edges, and "
                f"{WEIGHT!r} needs a sparse matrix.\nPass a value for each edge."
            )
        return pd.Series(_weights(edges, rows), name=WEIGHT)
    if hasattr(edges, "tocoo"):
        entries = edges.tocoo()
        edges = np.column_stack([entries.row, entries.col])
    if len(values := as_series(option, source)) != len(edges):
        raise MotesError(f"{option} has {len(values):,} values for {len(edges):,} edges.")
    return values.take(first_places(edges, rows)).reset_index(drop=True)


def first_places(pairs: Array, rows: Array) -> Array:
    """Where among the `pairs` each of the `rows` first occurs, either way round."""
    width = int(pairs.max(initial=0)) + 1
    keys, first = np.unique(np.sort(pairs, axis=1).astype(np.int64) @ (width, 1), return_index=True)
    return np.asarray(first[np.searchsorted(keys, rows @ (width, 1))])


def _is_matrix(edges: Any, dataset: Dataset) -> bool:
    is_dense_graph = bool(dataset.graphs) and np.shape(edges) == (len(dataset.table),) * 2
    return hasattr(edges, "tocoo") or is_dense_graph


def _weights(matrix: Any, rows: Array) -> Array:
    matrix = matrix.tocsr() if hasattr(matrix, "tocsr") else np.asarray(matrix)
    forth, back = (np.asarray(matrix[a, b], np.float64).ravel() for a, b in (rows.T, rows.T[::-1]))
    return np.where(abs(np.nan_to_num(forth)) >= abs(np.nan_to_num(back)), forth, back)


def _column(option: str, name: str, table: pd.DataFrame) -> pd.Series:
    """In a file of three columns, the last is the weight whatever it is called."""
    if name in table:
        return table[name]
    if name == WEIGHT and table.shape[1] == 3:
        return table.iloc[:, 2].rename(
            None if str(table.columns[2]).isdecimal() else table.columns[2]
        )
    raise MotesError(
        f"{option}: the file of edges has no column {name!r}.{suggestion(name, table)}"
    )
