"""Which periodic copy of its row each point of a crystal or a supercell is."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.readers import Dataset


@dataclass(frozen=True, eq=False)
class Copies:
    """Points that are each a row, moved by whole edges of the cell.

    A point's key is its place in a grid of rows and cells, of that `shape`, whose first cell is
    `low`. So `keys` in order have their rows in order. `uncut` are those before any were cut away.
    """

    keys: Array
    uncut: Array
    shape: tuple[int, ...]
    low: Array

    @classmethod
    def of(cls, rows: Array, cells: Array) -> "Copies":
        """Each of these rows (N,) in its cell (N, 3), once and in order."""
        low, high = cells.min(axis=0, initial=0), cells.max(axis=0, initial=0)
        shape = (int(rows.max(initial=0)) + 1, *(high - low + 1).tolist())
        keys = np.sort(np.ravel_multi_index((rows, *(cells - low).T), shape), kind="stable")
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return cls(keys, keys, shape, low)

    @property
    def rows(self) -> Array:
        return np.asarray(self.keys // np.prod(self.shape[1:]))

    @cached_property
    def cells(self) -> Array:
        """(N, 3): by how many of each edge a point is moved."""
        cells = np.column_stack(np.unravel_index(self.keys, self.shape)[1:]) + self.low
        return np.asarray(cells, np.int32)

    def take(self, places: Array) -> "Copies":
        return replace(self, keys=self.keys[places])

    def keys_of(self, rows: Array, cells: Array) -> Array:
        """The keys of these rows in these cells, or -1 outside the grid."""
        keys, is_inside = rows.astype(np.int64), rows >= 0
        for steps, low, count in zip(cells.T, self.low, self.shape[1:], strict=True):
            is_inside = is_inside & (steps >= low) & (steps < low + count)
            keys = keys * count + (steps - low)
        return np.where(is_inside, keys, -1)

    def moved(self, dataset: Dataset, own: tuple[str, ...]) -> Dataset:
        """A row for each point, with its own position in the columns `own`."""
        assert dataset.cell
        taken = replace(dataset, bonds=None, partial_bonds=None, faces=None).take(self.rows)
        positions = taken.positions(own) + self.cells @ dataset.cell.vectors
        return replace(taken, table=taken.table.assign(**dict(zip(own, positions.T, strict=False))))


def places_among(known: Array, wanted: Array) -> Array:
    """The first place of each of `wanted` in `known`, which is in order, or -1."""
    if len(known) == 0:
        return np.full_like(wanted, -1)
    places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[places] == wanted, places, -1)


def runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths, laid end to end: each item's run, and its place within that."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
