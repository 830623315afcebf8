"""Where rows come from: memory, partitions, or the frames of a trajectory."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from motes import readers
from motes.data.cloud import Cloud, account_for
from motes.data.partitioned import PartitionedCloud
from motes.data.query import Query
from motes.data.tiles import read_tile
from motes.errors import MotesError
from motes.executor import LOCAL, Executor, Merge
from motes.readers import Dataset
from motes.scene.frozen import frozen_copy

R = TypeVar("R")


class Source(ABC):
    in_memory: ClassVar[bool]

    @abstractmethod
    def gather(self, query: Query) -> Cloud:
        """The cloud, or one that stands in for it. It says which rows were left out."""

    @property
    def path(self) -> Path | None:
        """The one file that is read, if there is one."""
        return None


@dataclass(frozen=True, eq=False)
class MemorySource(Source):
    """A file, or a copy of the caller's data, which later changes to that data do not reach."""

    data: object
    in_memory = True

    def gather(self, query: Query) -> Cloud:
        data, is_array = self.data, type(self.data) is np.ndarray and self.data.ndim > 0
        wanted = [*query.axes, *query.names]
        dataset = readers.load(
            frozen_copy(np.asarray(data)) if is_array else data,
            frame=query.frame,
            basis=query.basis,
            wanted=wanted,
        )
        if not (is_array or self.path):
            dataset = replace(dataset, table=dataset.table.copy())
        cloud = query.select(dataset)
        account_for(len(dataset.table), len(cloud))
        return cloud

    @property
    def path(self) -> Path | None:
        is_path = isinstance(self.data, str | os.PathLike)
        return Path(self.data).expanduser().absolute() if is_path else None  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class PartitionedSource(Source):
    """`partitions` are tiles' paths, or what `executor` turns into tables. Each fold reads anew."""

    partitions: Iterable[Any]
    executor: Executor = LOCAL
    in_memory = False

    def gather(self, query: Query) -> Cloud:
        if query.per_row:
            raise MotesError(
                f"{query.per_row[0]} cannot be a value for each row of a cloud in partitions, for "
                "no process holds all the rows.\nMake the values a column, and give its name."
            )
        if query.frame != 0 or query.basis is not None:
            raise MotesError(
                "frame and basis are for a single file, and not a cloud in partitions."
            )
        return PartitionedCloud.gather(self, query)

    def fold(
        self, label: str, query: Query, work: Callable[[int, Dataset], R], merge: Merge[R]
    ) -> R:
        task = partial(_read_and, work, query.names)
        return self.executor.fold(label, task, self.partitions, merge)

    def on(self, executor: Executor) -> "PartitionedSource":
        return replace(self, executor=executor)


@dataclass(frozen=True, eq=False)
class TrajectorySource(Source):
    """A file's frames, as the partitions of one cloud."""

    file: Path
    in_memory = False

    def __iter__(self) -> Iterator[Dataset]:
        return readers.frames(self.file)

    def gather(self, query: Query) -> PartitionedCloud:
        if query.per_row:
            raise MotesError(
                f"{query.per_row[0]} has a value for each row of one frame, and a file's other "
                "frames may order their rows differently.\nName a column of the file instead."
            )
        return PartitionedCloud.gather(PartitionedSource(self), query)


def _read_and(
    work: Callable[[int, Dataset], R], names: tuple[Any, ...], number: int, partition: Any
) -> R:
    if isinstance(partition, Path):
        place, dataset = str(partition), read_tile(partition, names)
    elif isinstance(partition, Dataset):
        place, dataset = f"Frame {number}", partition
    else:
        place, dataset = f"Partition {number}", readers.load(partition)
    try:
        return work(number, dataset)
    except MotesError as error:
        raise MotesError(f"{place}: {error}") from None
