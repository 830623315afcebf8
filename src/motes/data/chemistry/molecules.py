"""A source's bonds and cell along a figure's axes, which may be in another order."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.chemistry.bond_search import bonds_within, find_bonds, unwrap
from motes.data.chemistry.species import BondLengths
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.atoms.periodic import bond_vectors
from motes.readers.axes import Axes


class BondList(NamedTuple):
    """Bonds as `rows` (M, 2), and `vectors` (M, 3) to each second atom's nearest image."""

    rows: Array
    vectors: Array


def has_own_axes(dataset: Dataset, axes: Axes) -> bool:
    """Whether the axes are lengths in the space that the source's cell and unit belong to."""
    return dataset.coordinates is None or set(axes) <= set(dataset.coordinates)


def bonds_of(dataset: Dataset, axes: Axes, lengths: BondLengths = ()) -> BondList:
    """The bonds within `lengths`, or the source's own full list, or those found from distances."""
    own = space_of(dataset, axes)
    positions, cell = dataset.positions(own), dataset.cell if has_own_axes(dataset, axes) else None
    if lengths or (rows := dataset.bonds) is None:
        search = partial(bonds_within, lengths) if lengths else find_bonds
        # A figure is styled again and again, and the search takes longer than the picture.
        rows = dataset.memo.once((BondList, own, lengths), lambda: search(dataset, positions, cell))
    rows = rows[np.isfinite(positions).all(axis=1)[rows].all(axis=1)]
    return BondList(rows, along_axes(bond_vectors(positions, rows, cell), own, axes))


def through_walls(dataset: Dataset, axes: Axes, rows: Array) -> tuple[Array, Array]:
    """Which of the pairs of rows (M, 2) are nearer through a periodic wall, and their vectors."""
    cell = dataset.cell
    if not (cell and any(cell.periodic) and has_own_axes(dataset, axes)):
        return np.empty(0, np.intp), np.empty((0, 3))
    own = space_of(dataset, axes)
    positions = dataset.positions(own)
    direct = positions[rows[:, 1]].astype(np.float64) - positions[rows[:, 0]]
    nearest = bond_vectors(positions, rows, cell)
    lengths = (np.linalg.norm(each, axis=1) for each in (nearest, direct))
    wrapped = np.flatnonzero(next(lengths) < (1 - 1e-6) * next(lengths))
    return wrapped, along_axes(nearest[wrapped], own, axes)


def split_at_walls(
    dataset: Dataset, axes: Axes, starts: Array, ends: Array
) -> tuple[Array, Array, Array]:
    """Moves (M, 3) as pieces, with each piece's move.

    One that is shorter through a periodic wall goes up to it, and on from the one opposite.
    """
    cell, own = dataset.cell, space_of(dataset, axes)
    assert cell
    edges = along_axes(cell.vectors, own, axes)[list(cell.periodic)]
    dual, origin = np.linalg.pinv(edges), along_axes(cell.origin, own, axes)
    jumps = ((ends - starts) @ dual).round()
    wrapped = np.flatnonzero(jumps.any(axis=1))
    first, last = starts[wrapped], ends[wrapped]
    ways = last - first - jumps[wrapped] @ edges

    def inside(points: Array, ways: Array) -> Array:
        """The share of each way that comes before a wall."""
        shares, rates = (points - origin) @ dual, ways @ dual
        room = np.where(rates > 0, 1 - shares, shares)
        crossed = (jumps[wrapped] != 0) & (rates != 0)
        limits = np.divide(room, np.abs(rates), out=np.ones_like(room), where=crossed)
        return np.asarray(limits.min(axis=1, initial=1, keepdims=True).clip(0))

    ends = ends.copy()
    ends[wrapped] = first + inside(first, ways) * ways
    returns = last - inside(last, -ways) * ways
    places = np.append(np.arange(len(starts)), wrapped)
    return np.vstack([starts, returns]), np.vstack([ends, last]), places


def cell_edges(dataset: Dataset, axes: Axes, counts: tuple[int, ...] = (1, 1, 1)) -> Array:
    """The edges of a box of so many cells, as (12, 2, 3) starts and ends in data space, if any."""
    if (cell := dataset.cell) is None:
        return np.empty((0, 2, 3))
    box = replace(cell, vectors=cell.vectors * np.array(counts)[:, None])
    return along_axes(box.edges(), space_of(dataset, axes), axes)


def unwrapped(dataset: Dataset, axes: Axes) -> Dataset:
    if dataset.cell is None:
        raise MotesError("unwrap needs a periodic box, and this data has none. Pass one as cell.")
    own = space_of(dataset, axes)
    whole = unwrap(dataset, dataset.positions(own), dataset.cell)
    return replace(dataset, table=dataset.table.assign(**dict(zip(own, whole.T, strict=False))))


def space_of(dataset: Dataset, axes: Axes) -> Axes:
    """The columns that the cell's vectors go with, in their own order."""
    return dataset.coordinates if dataset.coordinates and has_own_axes(dataset, axes) else axes


def along_axes(vectors: Array, own: Axes, axes: Axes) -> Array:
    """Vectors (..., 3) in the order of the columns `own`, put in that of the figure's axes."""
    picked = np.zeros_like(vectors)
    picked[..., : len(axes)] = vectors[..., [own.index(name) for name in axes]]
    return picked
