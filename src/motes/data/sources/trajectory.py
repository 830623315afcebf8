"""The steps of a trajectory file, as the source of a figure that was made from one of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import pandas as pd

from motes import readers
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.roster import Roster, Step, per_row
from motes.data.selection import AXIS_NAMES
from motes.data.sources.source import PartitionedSource, Source
from motes.data.sources.stand_in import PartitionedCloud
from motes.data.values import as_series
from motes.errors import MotesError
from motes.readers import Dataset, File


@dataclass(frozen=True, eq=False)
class TrajectorySource(Source):
    """A file's frames, as the partitions of one cloud.

    With a `roster`, the caller's edges and values for each row follow the atoms. `given_axes` are
    the coordinates among those values, by the names of their columns. With `only`, which is in
    order, it holds just those frames.
    """

    file: File
    reading: Mapping[str, Any] = field(default_factory=dict)
    roster: Roster | None = None
    given_axes: Mapping[str, pd.Series] = field(default_factory=dict)
    only: tuple[int, ...] | None = None
    in_memory = False

    @classmethod
    def following(cls, file: File, cloud: Cloud, query: Query) -> "TrajectorySource":
        """A source whose steps are tied to a roster. `cloud` is the step that is shown."""
        drawn = cloud.dataset
        roster = drawn.roster if isinstance(drawn, Step) else Roster(file, query.reading, drawn)
        axes = zip(AXIS_NAMES, cloud.axes, query.axes, strict=False)
        given = {name: as_series(a, values) for a, name, values in axes if a in query.per_row}
        return cls(file, query.reading, roster, given)

    def __iter__(self) -> Iterator[Dataset]:
        parsers = readers.frame_parsers(self.file, **{**self.reading, "frame": 0})
        for number, parse in enumerate(islice(parsers, self.only[-1] + 1 if self.only else None)):
            if self.only and number not in self.only:
                continue
            dataset = parse()
            try:
                yield self.step(dataset)
            except MotesError as error:
                raise MotesError(f"Frame {number}: {error}") from None

    def step(self, frame: Dataset) -> Dataset:
        """One of the file's frames, with what the caller gave for its atoms."""
        if self.roster is None:
            return frame
        step = self.roster.step(frame)
        given = {name: per_row(step, name, each).array for name, each in self.given_axes.items()}
        return replace(step, table=step.table.assign(**given)) if given else step

    def gather(self, query: Query) -> PartitionedCloud:
        names = iter(self.given_axes)
        x, y, z = (
            next(names) if axis in query.per_row else asked
            for axis, asked in zip(AXIS_NAMES, query.axes, strict=True)
        )
        return PartitionedCloud.gather(PartitionedSource(self), replace(query, axes=(x, y, z)))
