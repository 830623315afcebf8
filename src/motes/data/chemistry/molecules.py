"""A source's bonds and cell along a figure's axes, which may be in another order."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from motes.checks import Array
from motes.data.chemistry.bonds import find_bonds, unwrap
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.atoms.periodic import bond_vectors
from motes.readers.axes import Axes


class BondList(NamedTuple):
    """Bonds as `rows` (M, 2), and `vectors` (M, 3) to each second atom's nearest image."""

    rows: Array
    vectors: Array


# A figure is styled again and again, and the search takes longer than the picture.
_found: WeakKeyDictionary[Dataset, dict[Axes, Array]] = WeakKeyDictionary()


def has_own_axes(dataset: Dataset, axes: Axes) -> bool:
    """Whether the axes are lengths in the space that the source's cell and unit belong to."""
    return dataset.coordinates is None or set(axes) <= set(dataset.coordinates)


def bonds_of(dataset: Dataset, axes: Axes) -> BondList:
    """A data set's bonds: the source's own full list, or else those found from distances."""
    own = _space(dataset, axes)
    positions, cell = dataset.positions(own), dataset.cell if has_own_axes(dataset, axes) else None
    if (rows := dataset.bonds) is None:
        known = _found.setdefault(dataset, {})
        if own not in known:
            known[own] = find_bonds(dataset, positions, cell)
        rows = known[own]
    rows = rows[np.isfinite(positions).all(axis=1)[rows].all(axis=1)]
    return BondList(rows, _along(bond_vectors(positions, rows, cell), own, axes))


def through_walls(dataset: Dataset, axes: Axes, rows: Array) -> tuple[Array, Array]:
    """Which of the pairs of rows (M, 2) are nearer through a periodic wall, and their vectors."""
    cell = dataset.cell
    if not (cell and any(cell.periodic) and has_own_axes(dataset, axes)):
        return np.empty(0, np.intp), np.empty((0, 3))
    own = _space(dataset, axes)
    positions = dataset.positions(own)
    direct = positions[rows[:, 1]].astype(np.float64) - positions[rows[:, 0]]
    nearest = bond_vectors(positions, rows, cell)
    lengths = (np.linalg.norm(each, axis=1) for each in (nearest, direct))
    wrapped = np.flatnonzero(next(lengths) < (1 - 1e-6) * next(lengths))
    return wrapped, _along(nearest[wrapped], own, axes)


def cell_edges(dataset: Dataset, axes: Axes) -> Array:
    """The box's edges as (12, 2, 3) starts and ends in data space, or none if no box."""
    if dataset.cell is None:
        return np.empty((0, 2, 3))
    return _along(dataset.cell.edges(), _space(dataset, axes), axes)


def unwrapped(dataset: Dataset, axes: Axes) -> Dataset:
    if dataset.cell is None:
        raise MotesError("unwrap needs a periodic box, and this data has none. Pass one as cell.")
    own = _space(dataset, axes)
    whole = unwrap(dataset, dataset.positions(own), dataset.cell)
    return replace(dataset, table=dataset.table.assign(**dict(zip(own, whole.T, strict=False))))


def _space(dataset: Dataset, axes: Axes) -> Axes:
    return dataset.coordinates if dataset.coordinates and has_own_axes(dataset, axes) else axes


def _along(vectors: Array, own: Axes, axes: Axes) -> Array:
    picked = np.zeros_like(vectors)
    picked[..., : len(axes)] = vectors[..., [own.index(name) for name in axes]]
    return picked
