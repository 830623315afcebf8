"""The copies of its atoms that make a crystal's cell whole, or repeat any periodic box."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from motes import limits
from motes.checks import Array
from motes.data.chemistry.copies import Copies, runs
from motes.data.chemistry.molecules import bonds_of, has_own_axes, space_of
from motes.data.chemistry.neighbors import Neighbors
from motes.data.chemistry.species import BondLengths
from motes.errors import MotesError
from motes.readers import Cell, Dataset
from motes.readers.atoms.periodic import join_molecules
from motes.readers.axes import Axes

Repeat = tuple[int, ...] | int | None
"""Cells along each edge, or along all that are periodic. False is one cell, not made whole."""

# An atom lies on a wall within this share of an edge. Files round positions to about 1e-4.
_ON_WALL = 5e-4


@dataclass(frozen=True)
class Supercell:
    """What is asked: cells to `repeat`, and the labels of the `centers` of polyhedra.

    A crystal's centres get all their neighbours by `lengths`, even those beyond its walls.
    """

    repeat: Repeat = None
    centers: tuple[str, ...] = ()
    lengths: BondLengths = ()

    def copies(self, dataset: Dataset, axes: Axes) -> Copies | None:
        """The points to draw, or None where they are just the rows."""
        cell = dataset.cell if has_own_axes(dataset, axes) else None
        if not (cell and any(cell.periodic)):
            if self.repeat:
                raise MotesError(
                    "repeat needs a periodic box along these axes, and there is none. "
                    "Pass one as cell."
                )
            return None
        if not (self.repeat or dataset.is_crystal):
            return None
        own, is_whole = space_of(dataset, axes), dataset.is_crystal and self.repeat is not False
        counts = cell_counts(self.repeat, cell)
        if (total := len(dataset.table) * math.prod(counts)) > limits.MAX_COPIES:
            raise MotesError(
                f"repeat would make {total:,} atoms, and the limit is {limits.MAX_COPIES:,}."
            )
        shares = cell.fractional(_anchors(dataset, own) if is_whole else dataset.positions(own))
        is_inside = (np.abs(shares - 0.5) <= 0.5 + _ON_WALL)[:, list(cell.periodic)].all(axis=1)
        has_twin = np.outer(is_inside & is_whole, cell.periodic)
        at_start, at_end = has_twin & (shares <= _ON_WALL), has_twin & (shares >= 1 - _ON_WALL)
        sides = np.where(np.isfinite(shares), np.add(counts, at_start | at_end), 1)
        rows, number = runs(sides.prod(axis=1))
        cells = np.empty((len(rows), 3), np.int32)
        for edge in (2, 1, 0):
            number, cells[:, edge] = np.divmod(number, sides[rows, edge])
        cells -= at_end[rows]
        if is_whole and self.centers:
            ligands = Neighbors.round(self.centers, dataset, own, self.lengths)
            owners, bonds = ligands.from_rows(rows)
            rows = np.append(rows, ligands.second[bonds])
            cells = np.vstack([cells, cells[owners] + ligands.shifts[bonds]])
        return Copies.of(rows, cells)


def cell_counts(repeat: Repeat, cell: Cell) -> tuple[int, ...]:
    """How many cells lie along each of the three edges."""
    if not isinstance(repeat, tuple):
        return tuple((repeat or 1) if is_periodic else 1 for is_periodic in cell.periodic)
    for edge, count, is_periodic in zip("abc", repeat, cell.periodic, strict=True):
        if count > 1 and not is_periodic:
            raise MotesError(f"repeat must be 1 along {edge}, where the cell is not periodic.")
    return repeat


def _anchors(dataset: Dataset, own: Axes) -> Array:
    """The point that decides whether each atom is on a wall: its own, or its molecule's middle.

    A molecule is copied whole or not at all, unless the walls cut it already.
    """
    assert dataset.cell
    positions = dataset.positions(own)
    molecules, moves, endless = join_molecules(positions, bonds_of(dataset, own).rows, dataset.cell)
    is_cut = np.isin(molecules, molecules[endless | (np.abs(moves) > 1e-6).any(axis=1)])
    middles = pd.DataFrame(positions).groupby(molecules).transform("mean").to_numpy()
    return np.where(is_cut[:, None], positions, middles)
