"""Pair what a caller gives for each row with the rows of any step of a trajectory, by atom."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from motes import readers
from motes.checks import Array
from motes.errors import MotesError
from motes.readers import Dataset, File, attrs, files
from motes.readers.atoms.atom_order import ID, ids_of

Values = TypeVar("Values", Array, pd.Series)


@dataclass(frozen=True, eq=False)
class Roster:
    """The atoms of a trajectory that a caller's values for each row stand for.

    They are those of the file's first step, unless what is given suits only the step that the
    figure was made from. That one is `drawn`, and its atoms have the ids `own`.
    """

    file: File
    reading: Mapping[str, Any]
    drawn: Dataset = field(repr=False)

    @cached_property
    def has_ids(self) -> bool:
        return files.may_have_ids(self.file) and ids_of(self.drawn) is not None

    @cached_property
    def own(self) -> pd.Index:
        ids = ids_of(self.drawn)
        return pd.RangeIndex(1, len(self.drawn.table) + 1) if ids is None else ids

    @cached_property
    def first(self) -> pd.Index:
        if not (self.has_ids and self.reading.get("frame")):
            return self.own
        ids = ids_of(self._first_step)
        return self.own if ids is None else ids

    def step(self, dataset: Dataset) -> "Step":
        """Tie any step of the file to this roster. Where it has no ids, an atom is its place."""
        if len(dataset.table) and not (self.has_ids and ids_of(dataset) is not None):
            if self.has_ids or len(dataset.table) != len(self.own):
                raise MotesError(
                    f"It has {len(dataset.table):,} atoms, and no ids to tell which of the "
                    f"figure's {len(self.own):,} they are, so edges and values for each row cannot "
                    "follow them.\nName a column of the file instead."
                )
            dataset = replace(dataset, table=dataset.table.assign(**{ID: self.own}))
        held = {each.name: getattr(dataset, each.name) for each in fields(Dataset)}
        return Step(**held, roster=self)

    def for_values(self, values: Any) -> pd.Index:
        """The ids that `values` are for, by their number or by the step in their attrs."""
        if len(values) != len(self.first) or self.first.equals(self.own):
            return self.own
        if len(self.first) != len(self.own):
            return self.first
        step = getattr(values, "attrs", {}).get(attrs.KEY, {}).get("step")
        if step is None or (step == self._first_step.step) == (step == self.drawn.step):
            raise MotesError(
                "This frame has as many atoms as the first, but other ones, so values for each row "
                "could be of either.\nMake them a column of read(path, frame=...), and pass that."
            )
        return self.own if step == self.drawn.step else self.first

    @cached_property
    def _first_step(self) -> Dataset:
        return next(readers.frames(self.file, **{**self.reading, "frame": 0}))


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Dataset):
    """Atoms of a trajectory, whose rows need not be those that the caller counted."""

    roster: Roster


def as_step(dataset: Dataset, file: File | None, reading: Mapping[str, Any]) -> Dataset:
    """Tie a figure's frame to its roster, as it may have other atoms than the first."""
    if file is None or not reading.get("frame"):
        return dataset
    roster = Roster(file, reading, dataset)
    return roster.step(dataset) if roster.has_ids else dataset


def point_ids(dataset: Dataset, file: File | None) -> Array | None:
    """The id of each row's atom, where the file tells its atoms by one."""
    if file is None or (ids := ids_of(dataset)) is None:
        return None
    return ids.to_numpy() if files.may_have_ids(file) else None


def row_count(dataset: Dataset, values: Any) -> int:
    """How many entries there should be in `values`, which has one for each row."""
    if isinstance(dataset, Step):
        return len(dataset.roster.for_values(values))
    return len(dataset.table)


def per_row(dataset: Dataset, option: str, values: Values) -> Values:
    """The caller's values, one for each row of the table. An atom that came later has none."""
    if len(values) != (count := row_count(dataset, values)):
        raise MotesError(f"{option} has {len(values):,} values for {count:,} rows.")
    if not isinstance(dataset, Step):
        return values
    rows = dataset.roster.for_values(values).get_indexer(pd.Index(dataset.table.get(ID, [])))
    if (rows >= 0).all():
        return values.take(rows, axis=0)
    if isinstance(values, np.ndarray):
        return np.where((rows >= 0)[:, None], values[rows], np.nan)
    # NumPy's integers and booleans cannot be missing, and a sphere cannot do without a radius.
    able = values.convert_dtypes() if values.dtype.kind in "biu" else values
    fill = values.min() if option == "radius" else None
    return pd.Series(able.array.take(rows, allow_fill=True, fill_value=fill), name=values.name)


def edge_atoms(dataset: Dataset, edges: Any) -> pd.Index | None:
    """The ids of the atoms whose rows `edges` count, or None if they count the table's own."""
    if not isinstance(dataset, Step):
        return None
    roster = dataset.roster
    if hasattr(edges, "tocoo"):
        return roster.first if edges.shape[0] == len(roster.first) else roster.own
    return roster.first if edges.max(initial=0) < len(roster.first) else roster.own


def rows_of(dataset: Dataset, atoms: pd.Index | None, pairs: Array) -> Array:
    """The table's rows for pairs of places among `atoms`, with -1 for an atom that has gone.

    None stands for the atoms of the step that the figure was made from.
    """
    if not isinstance(dataset, Step):
        return pairs
    atoms = dataset.roster.own if atoms is None else atoms
    return np.asarray(pd.Index(dataset.table[ID]).get_indexer(atoms)[pairs])
