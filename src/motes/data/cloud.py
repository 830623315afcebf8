"""The rows of a table that are drawn. One selection serves position, colour, size and label."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.chemistry.copies import Copies, places_among, runs
from motes.data.chemistry.molecules import space_of
from motes.data.roster import per_row
from motes.data.sampling import canonical_places
from motes.data.transform import Transform
from motes.data.values import as_numbers, as_series, chunks
from motes.errors import MotesError
from motes.executor import Executor, Merge
from motes.readers import Dataset
from motes.readers.axes import Axes
from motes.readers.dataset import Name
from motes.readers.units import Unit, in_unit, split_quantity
from motes.scene.frozen import Memo, freeze, frozen_copy
from motes.scene.geometry import even_places, unit

R = TypeVar("R")
Rows = TypeVar("Rows", Array, pd.Series, pd.DataFrame)


@dataclass(frozen=True, eq=False)
class Cloud:
    """The points to draw: finite `positions` (N, 3) in data space, from the columns `axes`.

    Where rows were left out, `rows` numbers the ones that are left, in order, and `omitted` counts
    the others by reason. In a partition, `first_row` and `first_point` count those of the
    partitions before it. `groupings` are the columns whose categories must all be in the frame.
    In a crystal or a supercell a row may come many times, and `copies` tell those points apart.
    """

    dataset: Dataset
    axes: Axes
    positions: Array
    rows: Array | None
    transform: Transform
    omitted: Counter[str] = field(default_factory=Counter)
    first_row: int = 0
    first_point: int = 0
    groupings: tuple[Any, ...] = ()
    copies: Copies | None = None

    in_memory: ClassVar[bool] = True

    @classmethod
    def of(cls, dataset: Dataset, axes: Axes) -> "Cloud":
        """A cloud of all of a data set's rows, which are known to have positions."""
        transform = Transform.of(dataset, axes)
        return cls(dataset, axes, frozen_copy(transform.positions(dataset, axes)), None, transform)

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def centers(self) -> Array:
        """The positions in world space."""
        centers = self.transform.to_world(self.positions)
        return centers if centers is self.positions else freeze(centers)

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    def transformed(self, transform: Transform) -> Self:
        """The same rows under another transform."""
        if transform == self.transform:
            return self
        positions = self.positions
        if not transform.encodes_like(self.transform):
            encoded = transform.positions(self._moved or self.dataset, self.axes)
            positions = freeze(encoded if self.copies else self.kept(encoded))
        return replace(self, positions=positions, transform=transform)

    # A cloud may stand in for one that no process holds, with that one's samples and each
    # column's extremes and labels. So a fit takes all else about the whole from these methods.

    @property
    def count(self) -> int:
        return len(self)

    @property
    def threads_per_task(self) -> int | None:
        return None

    def fold(self, label: str, work: "Callable[[Cloud], R]", merge: Merge[R]) -> R:
        """Run `work` on each partition that has points, and `merge` the results."""
        return work(self)

    def fold_beyond(
        self,
        directions: Array,
        heights: Array,
        label: str,
        work: "Callable[[Cloud], R]",
        merge: Merge[R],
    ) -> R:
        """Fold work that ignores the points no higher than `heights` in all `directions`."""
        return self.fold(label, work, merge)

    def on(self, executor: Executor) -> Self:
        """The same cloud, folded by other workers."""
        return self

    def sample(self, most: int) -> Array:
        """The places of an even sample, of `LARGEST_SAMPLE` or fewer."""
        return even_places(len(self), most)

    @cached_property
    def canonical_sample(self) -> Array:
        """The places of a sample that does not depend on the order of the rows."""
        return canonical_places(self.positions, self.count)

    def percentile(self, measure: "Callable[[Cloud], Array]", percent: float) -> float:
        """A percentile of the finite values that `measure` gives, or 0 if there are none."""
        values = measure(self)
        known = values[np.isfinite(values)]
        return float(np.percentile(known, percent)) if len(known) else 0.0

    def check_labels(self, name: str, count: int) -> None:
        """Refuse a column with `count` labels if the whole may have others."""

    def place(self, name: str, points: object) -> Array:
        """The world coordinates (N, 3) of points that the caller gave in the data's own."""
        return self.transform.place(name, points, len(self.axes))

    def rows_at(self, places: Array) -> Dataset:
        if self.copies:
            return self.copies.take(places).moved(self.dataset, space_of(self.dataset, self.axes))
        return self.dataset.take(places if self.rows is None else self.rows[places])

    def take(self, places: Array) -> "Cloud":
        rows = places if self.rows is None else self.rows[places]
        copies = self.copies and self.copies.take(places)
        return replace(self, positions=freeze(self.positions[places]), rows=rows, copies=copies)

    @property
    def _moved(self) -> Dataset | None:
        """A row for each copy."""
        return self.rows_at(np.arange(len(self))) if self.copies else None

    def kept(self, array: Rows) -> Rows:
        """Select the drawn points' entries from an array or a table with one for each row."""
        return array if self.rows is None else array.take(self.rows, axis=0)

    def row_numbers(self) -> Array | None:
        """Each point's row in the whole source, or None where that is its place here."""
        if not self.first_row:
            return self.rows
        return self.first_row + (np.arange(len(self)) if self.rows is None else self.rows)

    def places_of(self, rows: Array) -> Array:
        """The places of the points that these rows of the table are, not their copies, or -1."""
        if self.copies:
            return self.places_at(self.copies.keys_of(rows, np.zeros(3, int)))
        return self.places_at(rows)

    def pairs_of(self, rows: Array) -> tuple[Array, Array]:
        """The points that pairs of rows (M, 2) join: each pair's number, and its places (K, 2).

        A pair that lacks a point is left out. In a supercell, a pair comes once for each cell.
        """
        if self.copies:
            starts, stops = np.searchsorted(self.copies.rows, [rows[:, 0], rows[:, 0] + 1])
            numbers, within = runs(stops - starts)
            first = starts[numbers] + within
            keys = self.copies.keys_of(rows[numbers, 1], self.copies.cells[first])
            places = np.column_stack([first, self.places_at(keys)])
        else:
            numbers, places = np.arange(len(rows)), self.places_of(rows)
        whole = ((places >= 0) & (places < len(self))).all(axis=1)
        return numbers[whole], places[whole]

    @property
    def anchors(self) -> Array:
        """A number for each point that it keeps when others go: its row, or its key as a copy."""
        if self.copies:
            return self.copies.keys
        return np.arange(len(self)) if self.rows is None else self.rows

    def places_at(self, anchors: Array) -> Array:
        """The places of the points with these anchors, or -1."""
        return anchors if self.rows is None else places_among(self.anchors, anchors)

    def column(self, option: str, source: Any) -> pd.Series:
        """A column by name, or the caller's own values, which pair up with rows by position."""
        if isinstance(source, str | int | np.integer):
            values = self.dataset.column(source)
            if values.name in space_of(self.dataset, self.axes) and (moved := self._moved):
                return moved.column(str(values.name))
        else:
            values = per_row(self.dataset, option, as_series(option, source))
        return self.kept(values)

    def unit_of(self, source: Any) -> Unit | None:
        """The unit of what `column` returns, if it came as a quantity."""
        if isinstance(source, str | int | np.integer):
            return self.dataset.units.get(str(self.dataset.column(source).name))
        return split_quantity(source)[1]

    def lengths(self, option: str, source: Any) -> Any:
        """A length in the data's unit, or one for each point, in the unit of the figure's axes."""
        own, shown = self.dataset.unit_of(self.axes[0]), self.transform.scales[0].unit
        is_one = not isinstance(source, str) and np.ndim(split_quantity(source)[0]) == 0
        numbers = split_quantity(source)[0] if is_one else self.numbers(option, source)
        if (unit := self.unit_of(source) or own) and shown:
            return unit.convert(numbers, shown, option)
        return in_unit(source, None, option) if is_one else numbers

    def in_axis_unit(self, lengths: Array) -> Array:
        """Lengths in the source's own unit, converted to that of the figure's axes."""
        own, shown = self.dataset.unit_of(self.axes[0]), self.transform.scales[0].unit
        return np.asarray(own.convert(lengths, shown, "A length")) if own and shown else lengths

    def numbers(self, option: str, source: Any) -> Array:
        values = self.column(option, source)
        if values.dtype.kind not in "biuf":
            raise MotesError(f"{option} needs numbers, and these values are {values.dtype}.")
        return as_numbers(values)

    def heights(self, up: Vector) -> pd.Series:
        heights = np.empty(len(self), self.positions.dtype)
        for part in chunks(len(self)):
            heights[part] = self.positions[part] @ unit(up)
        return pd.Series(heights, copy=False)

    def has_column(self, name: Name) -> bool:
        try:
            self.dataset.column(name)
        except MotesError:
            return False
        return True
