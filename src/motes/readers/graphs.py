"""Edges between rows, as (M, 2) row numbers."""

from typing import Any

import numpy as np

from motes.checks import Array
from motes.errors import MotesError


def pairs(matrix: Any) -> Array:
    """The edges of a square matrix, sparse or dense: each once, and none from a row to itself."""
    shape = np.shape(matrix)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise MotesError(f"A graph needs a square matrix, and this one has the shape {shape}.")
    if not hasattr(matrix, "tocoo"):
        return undirected(np.argwhere(np.nan_to_num(matrix)))
    entries = matrix.tocsr().tocoo()  # The way through CSR adds up repeated entries.
    return undirected(np.column_stack([entries.row, entries.col])[np.nan_to_num(entries.data) != 0])


def undirected(edges: Any) -> Array:
    """Each edge once, sorted and with its lower row first. Loops are left out."""
    first, second = np.asarray(edges, np.int64).reshape(-1, 2).T
    low, high = np.minimum(first, second), np.maximum(first, second)
    width = high.max(initial=0) + 1
    keys = np.sort((low * width + high)[low != high])
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) != 0], width))


def among(edges: Array, rows: Array, count: int) -> Array:
    """The edges whose ends are both among `rows` of `count`, numbered by their places in it."""
    places = np.full(count, -1, np.int64)
    places[rows] = np.arange(len(rows))
    moved: Array = places[edges]
    kept: Array = moved[(moved >= 0).all(axis=1)]
    return kept
