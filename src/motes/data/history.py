"""Where each of a cloud's points was at earlier steps: in a file's frames, or in a table's rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.chemistry.molecules import unwrapped
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.roster import point_ids
from motes.data.sources.frame_reader import FrameReader
from motes.data.values import factorize, label_codes, ordered_labels
from motes.errors import MotesError, without_notices
from motes.readers import Dataset, File
from motes.readers.axes import Axes

# In any case, and with or without "_", " " and ".". Trackpy has particle, and TrackMate track_id.
_ID_NAMES = ("trackid", "particleid", "agentid", "atomid", "track", "particle", "agent", "id")
_TIME_NAMES = ("time", "t", "frame", "step", "timestep", "timestamp", "datetime", "date", "year")


class FileHistory:
    """A trajectory's frames. An atom is its id or, in a file that has none, its place."""

    def __init__(self, path: File, query: Query, steps: int) -> None:
        self._path, self._query, self._steps = path, query, steps
        self._reader = FrameReader(path, {**query.reading, "frame": 0})
        self._recent = lru_cache(steps + 1)(self._positions)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileHistory, (self._path, self._query, self._steps)

    def before(self, cloud: Cloud) -> Iterator[Array]:
        """Where the points' rows were (N, 3) at each earlier step, the latest first, or NaN."""
        frame = cloud.dataset.frame
        if frame is None:
            frame = self._query.reading.get("frame", 0)
            frame += self._reader.count if frame < 0 else 0
        ids, count = point_ids(cloud.dataset, self._path), len(cloud.dataset.table)
        frames = range(max(frame - self._steps, 0), frame)
        for dataset, known in reversed([self._recent(each, cloud.axes) for each in frames]):
            if ids is not None and known is not None:
                rows = known.get_indexer(pd.Index(cloud.kept(ids)))
            elif len(dataset.table) == count:
                rows = cloud.kept(np.arange(count))
            else:
                return
            yield _at(cloud.transform.positions(dataset, cloud.axes), rows)

    def _positions(self, frame: int, axes: Axes) -> tuple[Dataset, pd.Index | None]:
        """A frame with only those columns, and its ids."""
        with without_notices():
            dataset = self._reader.read(frame)
            if dataset.table.empty:
                return Dataset(pd.DataFrame(columns=list(axes), dtype=float)), pd.Index([])
            dataset = replace(dataset, cell=self._query.cell or dataset.cell)
            dataset = unwrapped(dataset, axes) if self._query.unwrap else dataset
        ids = point_ids(dataset, self._path)
        table = pd.DataFrame({name: dataset.column(name) for name in axes})
        return replace(dataset, table=table), None if ids is None else pd.Index(ids)


@dataclass(frozen=True, eq=False)
class TableHistory:
    """A table with a row for each id at each time. `previous` is that id's row before, or -1."""

    previous: Array
    steps: int

    @classmethod
    def of(
        cls, dataset: Dataset, steps: int, time: Any, groups: Sequence[pd.Series]
    ) -> "TableHistory":
        """Link each row to its id's row before.

        With no `time`, it is a column with a usual name, or else an id's rows are in order. An id
        in one of the `groups` is not that id in another, unless they are the times.
        """
        if (name := _named(dataset, _ID_NAMES)) is None:
            raise MotesError(
                "trails needs a trajectory file, or a table with a row for each particle at each "
                "time, and a column called id, track or particle."
            )
        time = _named(dataset, _TIME_NAMES) if time is None else time
        ids = factorize(dataset.column(name))[0]
        if time is None:
            ticks = pd.Series(ids).groupby(ids).cumcount().to_numpy()
        else:
            times = dataset.column(time)
            ticks = label_codes(times, ordered_labels(times, as_times=True)).astype(np.intp)
        others = [factorize(each)[0] for each in groups if time is None or each.name != times.name]
        keys = np.array([ids, *others])
        order = np.lexsort([ticks, *keys])
        order = order[(ids[order] >= 0) & (ticks[order] >= 0)]
        earlier, later = order[:-1], order[1:]
        is_same = (keys[:, earlier] == keys[:, later]).all(axis=0)
        earlier, later = earlier[is_same], later[is_same]
        for row in later[ticks[earlier] == ticks[later]][:1]:
            raise MotesError(
                f"trails needs one row for each {name} at each {time}, and {name} "
                f"{dataset.column(name).iloc[row]} has more at {time} {times.iloc[row]}."
            )
        previous = np.full(len(ids), -1)
        previous[later] = earlier
        return cls(previous, steps)

    def before(self, cloud: Cloud) -> Iterator[Array]:
        positions = cloud.transform.positions(cloud.dataset, cloud.axes)
        rows = takewhile(lambda rows: (rows >= 0).any(), self._rows(cloud.kept(self.previous)))
        return (_at(positions, each) for each in rows)

    def _rows(self, rows: Array) -> Iterator[Array]:
        for _ in range(self.steps):
            yield rows
            rows = np.where(rows < 0, -1, self.previous[rows])


History = FileHistory | TableHistory


def _named(dataset: Dataset, usual: Sequence[str]) -> str | None:
    plain = {re.sub("[_ .]", "", name.lower()): name for name in dataset.table.columns}
    return next((plain[name] for name in usual if name in plain), None)


def _at(positions: Array, rows: Array) -> Array:
    found = np.full((len(rows), 3), np.nan)
    found[rows >= 0] = positions[rows[rows >= 0]]
    return found
