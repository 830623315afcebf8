"""Where rows come from: memory, partitions, or the frames of a trajectory."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from motes import checks, readers
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.roster import as_step, per_row
from motes.data.selection import AXIS_NAMES, account_for
from motes.data.sources.stand_in import PartitionedCloud, chained
from motes.data.sources.tiles import declared_rows, read_tile
from motes.data.values import as_series
from motes.errors import MotesError
from motes.executor import LOCAL, Executor, Merge
from motes.read_arguments import DECLARED, Input
from motes.readers import Dataset, File, ReadOptions
from motes.readers.dataset import NO_AXIS
from motes.readers.units import split_quantity
from motes.scene.frozen import frozen_copy

R = TypeVar("R")

_FEWEST_TO_GUESS = 8  # partitions, for reading two of them in advance to be worth the risk


class Source(ABC):
    """Anything that a cloud can be gathered from."""

    in_memory: ClassVar[bool]

    @abstractmethod
    def gather(self, query: Query) -> Cloud:
        """The cloud, or one that stands in for it. It says which rows were left out."""

    @property
    def path(self) -> File | None:
        """The one file that is read, if there is one."""
        return None

    def row_labels(self, dataset: Dataset) -> pd.Index | None:
        """The index that a caller's Series may share. A file's is the one that `read` gives."""
        is_numbered = self.path and dataset.row_labels is None
        return dataset.table.index if is_numbered else dataset.row_labels


@dataclass(frozen=True, eq=False)
class MemorySource(Source):
    """A source that one process holds whole: a file, or a copy of the caller's data.

    With no `data`, the axes are given as values.
    """

    data: object
    in_memory = True

    def gather(self, query: Query) -> Cloud:
        dataset = self._read(query)
        query = query.paired(self.row_labels(dataset) if dataset else _index_of(query.axes[0]))
        dataset, names = _with_given_axes(dataset, query)
        cloud = query.select(dataset, dataset.axes(*names))
        query.selection.mention_unknown_labels(dataset, cloud.axes)
        account_for(len(dataset.table), cloud.omitted)
        return cloud

    def _read(self, query: Query) -> Dataset | None:
        data, is_array = self.data, type(self.data) is np.ndarray and self.data.ndim > 0
        if data is None:
            return None
        if is_array:
            checks.row_count("The data", data)
            data = frozen_copy(np.asarray(data))
        dataset = readers.load(data, wanted=[*query.axes, *query.names], **query.reading)
        if self.path:
            return as_step(dataset, self.path, query.reading)
        return dataset if is_array else replace(dataset, table=dataset.table.copy())

    @property
    def path(self) -> File | None:
        if not isinstance(self.data, str | os.PathLike):
            return None
        file = readers.as_file(self.data)
        return file.expanduser().absolute() if isinstance(file, Path) else file


@dataclass(frozen=True, eq=False)
class PartitionedSource(Source):
    """A source in parts: tiles' paths, or what `executor` turns into tables."""

    partitions: Iterable[Any]
    executor: Executor = LOCAL
    in_memory = False

    def gather(self, query: Query) -> Cloud:
        if query.per_row:
            raise MotesError(
                f"{query.per_row[0]} cannot be a value for each row of a cloud in partitions, for "
                "no process holds all the rows.\nMake the values a column, and give its name."
            )
        for name in query.reading:
            if name == "frame" or Input.ANNDATA in DECLARED[name].inputs:
                raise MotesError(f"{name} is for a single file, and not a cloud in partitions.")
        return PartitionedCloud.gather(self, query)

    def fold(
        self,
        label: str,
        query: Query,
        work: Callable[[int, Dataset], R],
        merge: Merge[R],
        only: list[int] | None = None,
    ) -> R:
        """Run `work` on all the partitions, or `only` on those with these numbers, and merge."""
        task = partial(_read_and, work, query.names, query.reading)
        if only is None:
            return self.executor.fold(label, task, self.partitions, merge)
        wanted = set(only)
        some = (each for number, each in enumerate(self.partitions) if number in wanted)
        is_listed = isinstance(self.partitions, Sequence)
        return self.executor.fold(
            label, partial(_renumbered, task, only), list(some) if is_listed else some, merge
        )

    def forecast(self, query: Query) -> list[int] | None:
        """Each partition's likely number of points. A wrong guess costs only a pass.

        Tiles have it in their headers. Other partitions are often as long as the first, but for
        the last.
        """
        partitions, selection = self.partitions, query.selection
        if not isinstance(partitions, Sequence) or selection.where or any(selection.limits):
            return None
        if isinstance(partitions[0], Path):
            return declared_rows(partitions)
        if len(partitions) < _FEWEST_TO_GUESS:
            return None
        first, last = self.fold("Sizing", query, _length, chained, [0, len(partitions) - 1])
        return [first] * (len(partitions) - 1) + [last]

    def on(self, executor: Executor) -> "PartitionedSource":
        return replace(self, executor=executor)


def _with_given_axes(dataset: Dataset | None, query: Query) -> tuple[Dataset, list[Any]]:
    """Make columns of the axes that the caller gave as values, and name all axes."""
    names = dict(zip(AXIS_NAMES, query.axes, strict=True))
    given = {axis: as_series(axis, names[axis]) for axis in AXIS_NAMES if axis in query.per_row}
    if dataset is None:
        if not {"x", "y"} <= given.keys() or query.reading:
            raise MotesError("There is no data. Pass a table or a path, or values for x, y and z.")
        index = _index_of(names["x"])
        dataset = Dataset(pd.DataFrame(index=range(len(given["x"]))), row_labels=index)
        names["z"] = NO_AXIS if names["z"] is None else names["z"]
    for axis, values in given.items():
        table, values = dataset.table, per_row(dataset, axis, values).reset_index(drop=True)
        name = values.name if isinstance(values.name, str) and values.name else axis
        while name in table and not table[name].equals(values):
            name += "'"
        unit = split_quantity(names[axis])[1]
        units = {**dataset.units, name: unit} if unit else dataset.units
        dataset = replace(dataset, table=table.assign(**{name: values}), units=units)
        names[axis] = name
    return dataset, list(names.values())


def _index_of(values: Any) -> pd.Index | None:
    return values.index if isinstance(values, pd.Series) else None


def _renumbered(task: Callable[[int, Any], R], numbers: list[int], place: int, item: Any) -> R:
    return task(numbers[place], item)


def _length(number: int, dataset: Dataset) -> list[int]:
    return [len(dataset.table)]


def _read_and(
    work: Callable[[int, Dataset], R],
    names: tuple[Any, ...],
    reading: Mapping[str, Any],
    number: int,
    partition: Any,
) -> R:
    if isinstance(partition, Path):
        place, dataset = str(partition), read_tile(partition, names, ReadOptions(**reading))
    elif isinstance(partition, Dataset):
        place, dataset = f"Frame {number}", partition
    else:
        place, dataset = f"Partition {number}", readers.load(partition, **reading)
    try:
        return work(number, dataset)
    except MotesError as error:
        raise MotesError(f"{place}: {error}") from None
