"""Each atom's bonded neighbours, in whichever periodic cell they lie."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.chemistry.copies import runs
from motes.data.chemistry.molecules import bonds_of, space_of
from motes.data.chemistry.species import BondLengths, is_among, is_paired
from motes.readers import Dataset
from motes.readers.axes import Axes


class Neighbors(NamedTuple):
    """Each bond from both its ends, in the order of the rows that they start at.

    A bond goes from row `first` along `vectors` (M, 3), to row `second` moved by `shifts` (M, 3)
    edges of the cell. `counts` are those of each row of the table.
    """

    first: Array
    second: Array
    vectors: Array
    shifts: Array
    counts: Array

    @classmethod
    def of(cls, dataset: Dataset, axes: Axes, lengths: BondLengths = ()) -> "Neighbors":
        own = space_of(dataset, axes)
        rows, vectors = bonds_of(dataset, axes, lengths)
        shifts = np.zeros((len(rows), 3), np.int32)
        if dataset.cell:
            direct = np.diff(dataset.positions(own).astype(np.float64)[rows], axis=1)[:, 0]
            jumps = bonds_of(dataset, own, lengths).vectors - direct
            shifts[:] = (jumps @ np.linalg.inv(dataset.cell.vectors)).round()
        order = np.argsort(first := rows.T.ravel(), kind="stable")
        return cls(
            first[order],
            rows.T[::-1].ravel()[order],
            np.vstack([vectors, -vectors])[order],
            np.vstack([shifts, -shifts])[order],
            np.bincount(first, minlength=len(dataset.table)),
        )

    @classmethod
    def round(
        cls, centers: tuple[str, ...], dataset: Dataset, axes: Axes, lengths: BondLengths
    ) -> "Neighbors":
        """The bonds of atoms with these labels. One that `lengths` lack has its usual bonds."""
        given = tuple(label for label in centers if is_paired(label, lengths))
        usual = tuple(label for label in centers if label not in given)
        parts = [
            (every := cls.of(dataset, axes, rule)).only(is_among(dataset, labels)[every.first])
            for labels, rule in ((given, lengths), (usual, ()))
            if labels
        ]
        *bonds, _ = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(bonds[0], kind="stable")
        return cls._make([*(each[order] for each in bonds), sum(part.counts for part in parts)])

    def only(self, kept: Array) -> "Neighbors":
        counts = np.bincount(self.first[kept], minlength=len(self.counts))
        first, second, vectors, shifts = (each[kept] for each in self[:-1])
        return Neighbors(first, second, vectors, shifts, counts)

    def from_rows(self, rows: Array) -> tuple[Array, Array]:
        """For each bond of each of these rows: the row's place among them, and the bond's here."""
        owners, within = runs(self.counts[rows])
        return owners, (np.cumsum(self.counts) - self.counts)[rows][owners] + within
