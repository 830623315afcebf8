"""Keep each atom in its row from step to step. LAMMPS lists a step's atoms in any order."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.dataset import Dataset

ID = "id"


def ids_of(dataset: Dataset) -> pd.Index | None:
    """The atoms' ids, or None unless each has one of its own."""
    if not dataset.is_simulated or ID not in dataset.table:
        return None
    ids = pd.Index(dataset.table[ID].to_numpy())
    return ids if ids.dtype.kind in "iuf" and ids.is_unique else None


def ordered_rows(ids: Array, known: pd.Index | None) -> Array | None:
    """The rows in the order of the `known` ids, and after them any others, by id.

    None says to leave them: they are in that order, or the ids do not tell the atoms apart.
    """
    if known is None or ids.dtype.kind not in "iuf" or np.array_equal(ids, known):
        return None
    places = known.get_indexer(pd.Index(ids))
    slots, new = np.full(len(known) + 1, -1), np.flatnonzero(places < 0)
    slots[places] = np.arange(len(ids))
    rows = np.append(slots[:-1][slots[:-1] >= 0], new[np.argsort(ids[new], kind="stable")])
    return rows if len(rows) == len(ids) else None


def in_order(dataset: Dataset, order: Callable[[], pd.Index | None]) -> Dataset:
    """Sort a step's atoms as `ordered_rows` does. `order` is called only if they have ids."""
    if not dataset.is_simulated or ID not in dataset.table:
        return dataset
    rows = ordered_rows(dataset.table[ID].to_numpy(), order())
    return dataset if rows is None else dataset.take(rows)


def in_first_order(frames: Iterator[Callable[[], Dataset]]) -> Iterator[Callable[[], Dataset]]:
    """Each frame with its atoms in the order that the first one has them in."""
    for first in frames:
        yield first
        order = cache(partial(_order_of, first))
        yield from (partial(_parse_in_order, parse, order) for parse in frames)


def _order_of(parse: Callable[[], Dataset]) -> pd.Index | None:
    dataset = parse()
    return ids_of(dataset) if len(dataset.table) else pd.RangeIndex(0)


def _parse_in_order(parse: Callable[[], Dataset], order: Callable[[], pd.Index | None]) -> Dataset:
    return in_order(parse(), order)
