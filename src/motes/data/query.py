"""What a plot asks of a source."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.chemistry.molecules import unwrapped
from motes.data.chemistry.supercell import Supercell
from motes.data.cloud import Cloud
from motes.data.selection import AXIS_NAMES, Selection
from motes.data.transform import Transform
from motes.readers import Cell, Dataset
from motes.readers.axes import Axes, usual_axes
from motes.readers.pairing import by_index


@dataclass(frozen=True, eq=False)
class Query:
    """What a plot asks of a source: the `axes` as given, other columns, and which rows.

    `required` columns must exist, and `optional` names may stand for something else, such as a
    colour. With `any_column`, those that are not named may matter too. `per_row` names the options
    that hold the caller's own value for each row. `reading` holds the fields of `ReadOptions` that
    were given, and `cell` takes the place of the source's own.
    """

    axes: tuple[Any, Any, Any] = None, None, None
    required: tuple[Any, ...] = ()
    optional: tuple[str, ...] = ()
    any_column: bool = True
    per_row: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    selection: Selection = field(default_factory=Selection)
    cell: Cell | None = None
    unwrap: bool = False
    supercell: Supercell = field(default_factory=Supercell)
    # What a summary of partitions must keep besides: every distinct number, and extreme heights.
    numbers_are_labels: bool = False
    up: Vector | None = None
    # The directions (N, 3) in which framing is likely to look for the outermost points.
    outward: Array = field(default_factory=lambda: np.empty((0, 3)))

    @property
    def names(self) -> tuple[Any, ...]:
        return *self.required, *self.optional

    def paired(self, labels: pd.Index | None) -> "Query":
        """The query with the axes and the mask that came as Series in these row labels' order."""
        x, y, z = map(by_index, AXIS_NAMES, self.axes, [labels] * 3)
        where = by_index("where", self.selection.where, labels)
        return replace(self, axes=(x, y, z), selection=replace(self.selection, where=where))

    def select(self, dataset: Dataset, axes: Axes, transform: Transform | None = None) -> Cloud:
        """The rows to draw, with no word about those that are left out."""
        for name in self.required:
            dataset.column(name)
        dataset = dataset.along(axes)
        if self.cell:
            dataset = replace(dataset, cell=self.cell)
        if self.unwrap:
            dataset = unwrapped(dataset, axes)
        if copies := self.supercell.copies(dataset, axes):
            return self.selection.among_copies(copies, dataset, axes, transform)
        return self.selection.cloud(dataset, axes, transform)

    def among(
        self, present: Collection[Any], axes: Sequence[str] | None = None
    ) -> list[Any] | None:
        """The columns among `present` that are needed, or None if all may be."""
        if self.any_column or not all(isinstance(name, str) for name in present):
            return None
        if axes is None:
            unnamed = all(name is None for name in self.axes)
            usual = usual_axes(present) if unnamed else [list(self.axes)]
            if len(usual) != 1:
                return None
            axes = usual[0]
        names = [*axes, *self.required, *(name for name in self.optional if name in present)]
        wanted = list(dict.fromkeys(names))
        return wanted if all(name in present for name in wanted) else None

    def narrow(self, dataset: Dataset, axes: Sequence[str]) -> Dataset:
        """Drop unneeded columns. A named index becomes one, since joining tables loses it."""
        table = dataset.table
        if wanted := self.among(table.columns, axes):
            table = dataset.keep_columns(wanted).table
        else:
            for name in self.required:
                if name not in table:
                    column = dataset.column(name)
                    table = table.assign(**{str(column.name): column})
        return replace(dataset, table=table, row_labels=None)
