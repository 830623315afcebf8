"""What a plot asks of a source."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from motes.checks import Vector
from motes.data.cloud import Cloud
from motes.readers import Dataset
from motes.readers.axes import Axes, usual_axes


@dataclass(frozen=True, eq=False)
class Query:
    """The `axes` as they were given, and the other columns that matter.

    `required` columns must exist, and `optional` names may stand for something else, such as a
    colour. With `any_column`, those that are not named may matter too. `per_row` names the
    options that hold the caller's own value for each row.
    """

    axes: tuple[Any, Any, Any] = None, None, None
    required: tuple[Any, ...] = ()
    optional: tuple[str, ...] = ()
    any_column: bool = True
    per_row: tuple[str, ...] = ()
    frame: int = 0
    basis: str | None = None
    # What a summary of partitions must keep besides: every distinct number, and extreme heights.
    numbers_are_labels: bool = False
    up: Vector | None = None

    @property
    def names(self) -> tuple[Any, ...]:
        return *self.required, *self.optional

    def select(self, dataset: Dataset, axes: Axes | None = None) -> Cloud:
        """The rows to draw, with no word about those that are left out."""
        axes = axes or dataset.axes(*self.axes)
        for name in self.required:
            dataset.column(name)
        return Cloud.of(dataset, axes)

    def among(
        self, present: Collection[Any], axes: Sequence[str] | None = None
    ) -> list[Any] | None:
        """Those of `present` that are needed, or None if all may be."""
        if self.any_column or not all(isinstance(name, str) for name in present):
            return None
        if axes is None:
            unnamed = all(name is None for name in self.axes)
            usual = usual_axes(present) if unnamed else [list(self.axes)]
            if len(usual) != 1 or len(usual[0]) != 3:
                return None
            axes = usual[0]
        names = [*axes, *self.required, *(name for name in self.optional if name in present)]
        wanted = list(dict.fromkeys(names))
        return wanted if all(name in present for name in wanted) else None

    def narrow(self, dataset: Dataset, axes: Sequence[str]) -> Dataset:
        """An index that was named becomes a column, since joining tables loses it."""
        table = dataset.table
        if wanted := self.among(table.columns, axes):
            table = table if len(wanted) == table.shape[1] else table[wanted]
        else:
            for name in self.required:
                if name not in table:
                    column = dataset.column(name)
                    table = table.assign(**{str(column.name): column})
        return replace(dataset, table=table, row_labels=None)
