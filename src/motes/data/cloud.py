"""The rows of a table that are drawn. One selection serves position, colour, size and label."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from motes import checks, limits
from motes.checks import Array, Vector
from motes.data.values import as_numbers, as_series, chunks
from motes.errors import MotesError, notice
from motes.executor import Executor, Merge
from motes.readers import Dataset
from motes.readers.axes import Axes
from motes.scene.frozen import frozen_copy
from motes.scene.geometry import even_places, unit

R = TypeVar("R")
Rows = TypeVar("Rows", Array, pd.Series, pd.DataFrame)

LARGEST_SAMPLE = 131_072
_BOXED_NUMBERS = ("floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True, eq=False)
class Cloud:
    """Finite `centers` (N, 3), from the columns `axes`.

    Where rows were left out, `rows` numbers the ones that are left. In a partition, `first_row`
    and `first_point` count those of the partitions before it.
    """

    dataset: Dataset
    axes: Axes
    centers: Array
    rows: Array | None
    first_row: int = 0
    first_point: int = 0

    in_memory: ClassVar[bool] = True

    @classmethod
    def of(cls, dataset: Dataset, axes: Axes) -> "Cloud":
        """The rows with a finite position. There may be none."""
        positions, rows = dataset.positions(axes), None
        if not checks.within(positions, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
            rows = np.flatnonzero(np.isfinite(positions).all(axis=1))
            positions = checks.points("The positions", positions[rows])
        return cls(dataset, axes, frozen_copy(positions), rows)

    def __len__(self) -> int:
        return len(self.centers)

    # A cloud may stand in for one that no process holds, with that one's samples and each
    # column's extremes and labels. So a fit takes all else about the whole from these methods.

    @property
    def count(self) -> int:
        return len(self)

    @property
    def threads_per_task(self) -> int | None:
        return None

    def fold(self, label: str, work: "Callable[[Cloud], R]", merge: Merge[R]) -> R:
        """`merge` of what `work` makes of each partition that has points."""
        return work(self)

    def on(self, executor: Executor) -> Self:
        """The same cloud, folded by other workers."""
        return self

    def sample(self, most: int) -> Array:
        """The places of an even sample, of `LARGEST_SAMPLE` or fewer."""
        return even_places(len(self), most)

    def percentile(self, measure: "Callable[[Cloud], Array]", percent: float) -> float:
        """Of the finite values that `measure` gives, or 0 if there are none."""
        values = measure(self)
        known = values[np.isfinite(values)]
        return float(np.percentile(known, percent)) if len(known) else 0.0

    def check_labels(self, name: str, count: int) -> None:
        """Refuse a column with `count` labels if the whole may have others."""

    def take(self, places: Array) -> "Cloud":
        rows = places if self.rows is None else self.rows[places]
        return replace(self, centers=frozen_copy(self.centers[places]), rows=rows)

    def kept(self, array: Rows) -> Rows:
        """What is left of an array or a table with one entry for each of the table's rows."""
        return array if self.rows is None else array.take(self.rows, axis=0)

    def row_numbers(self) -> Array | None:
        """Each point's row in the whole source, or None where that is its place here."""
        if not self.first_row:
            return self.rows
        return self.first_row + (np.arange(len(self)) if self.rows is None else self.rows)

    def column(self, option: str, source: Any) -> pd.Series:
        """A column by name, or the caller's own values, which pair up with rows by position."""
        if isinstance(source, str | int | np.integer):
            values = self.dataset.column(source)  # type: ignore[arg-type]
        else:
            values = as_series(option, source)
            self.check_length(option, len(values))
        values = self.kept(values)
        # A database's decimals, or floats beside None, are no labels.
        if values.dtype == object and pd.api.types.infer_dtype(values) in _BOXED_NUMBERS:
            return pd.to_numeric(values)
        return values

    def numbers(self, option: str, source: Any) -> Array:
        values = self.column(option, source)
        if values.dtype.kind not in "biuf":
            raise MotesError(f"{option} needs numbers, and these values are {values.dtype}.")
        return as_numbers(values)

    def heights(self, up: Vector) -> pd.Series:
        heights = np.empty(len(self), self.centers.dtype)
        for part in chunks(len(self)):
            heights[part] = self.centers[part] @ unit(up)
        return pd.Series(heights, copy=False)

    def has_column(self, name: str | int) -> bool:
        try:
            self.dataset.column(name)
        except MotesError:
            return False
        return True

    def check_length(self, option: str, length: int) -> None:
        if length != (rows := len(self.dataset.table)):
            raise MotesError(f"{option} has {length:,} values for {rows:,} rows.")


def account_for(rows: int, finite: int) -> None:
    """Say how many rows have no finite position, and refuse data in which none has."""
    if rows == 0:
        raise MotesError("There are no points to draw.")
    if finite == 0:
        raise MotesError(f"None of the {rows:,} rows has a finite position.")
    if finite < rows:
        notice(f"Dropped {rows - finite:,} of {rows:,} rows with no finite position.")
