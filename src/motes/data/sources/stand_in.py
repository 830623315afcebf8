"""A small cloud that stands in for one in partitions, so that a fit comes out as for the whole."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from motes import limits
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.sampling import LARGEST_SAMPLE, hashed_places
from motes.data.selection import account_for
from motes.data.sources.rims import Rim
from motes.data.sources.statistics import ColumnStatistics, merge_statistics, statistics_of
from motes.data.transform import Transform
from motes.errors import MotesError
from motes.executor import Executor, Merge
from motes.readers import Dataset
from motes.readers.axes import Axes
from motes.readers.dataset import concatenate
from motes.scene.geometry import even_places

R = TypeVar("R")


class Partitions(Protocol):
    """The parts of a cloud, which are read anew for each piece of work on them."""

    @property
    def executor(self) -> Executor: ...

    def fold(
        self,
        label: str,
        query: Query,
        work: Callable[[int, Dataset], R],
        merge: Merge[R],
        only: list[int] | None = None,
    ) -> R: ...

    def forecast(self, query: Query) -> list[int] | None: ...

    def on(self, executor: Executor) -> "Partitions": ...


@dataclass(frozen=True, eq=False)
class PartitionReader:
    """Turns a partition into its cloud. It is small, for it goes to every worker.

    `rows` and `points` are offsets: where each partition starts, and where the last one ends.
    """

    query: Query
    axes: Axes
    transform: Transform
    rows: Array
    points: Array

    def cloud(self, number: int, dataset: Dataset) -> Cloud | None:
        """A partition's cloud, or None if it has no points."""
        expected = np.diff(self.points[number : number + 2]).sum()
        if expected == 0:
            return None
        cloud = self.query.select(self.query.narrow(dataset, self.axes), self.axes, self.transform)
        if len(cloud) != expected:
            raise MotesError(f"It had {expected:,} points before, and now has {len(cloud):,}.")
        return replace(
            cloud, first_row=int(self.rows[number]), first_point=int(self.points[number])
        )

    def fold(
        self, partitions: Partitions, label: str, work: Callable[[Cloud], R], merge: Merge[R]
    ) -> R:
        visit, merge_some = partial(self._visit, work), partial(_merge_some, merge)
        result: R | None = partitions.fold(label, self.query, visit, merge_some)
        assert result is not None
        return result

    def each(
        self, partitions: Partitions, label: str, work: Callable[[Cloud], R], only: list[int]
    ) -> dict[int, R]:
        """Run `work` on the partitions with these numbers, which have points."""
        visit = partial(_numbered, partial(self._visit, work))
        return dict(partitions.fold(label, self.query, visit, chained, only)) if only else {}

    def _visit(self, work: Callable[[Cloud], R], number: int, dataset: Dataset) -> R | None:
        cloud = self.cloud(number, dataset)
        return None if cloud is None else work(cloud)


@dataclass(frozen=True, eq=False, kw_only=True)
class PartitionedCloud(Cloud):
    """A small cloud that stands in for one in partitions.

    It holds the whole's largest even sample, which lies at `places` in it, then its extreme rows,
    and those that its canonical sample is made from. `rims` go by the partitions' numbers.
    """

    places: Array
    reader: PartitionReader
    partitions: Partitions = field(repr=False)
    rims: dict[int, Rim] = field(repr=False)
    in_memory = False

    @classmethod
    def gather(cls, partitions: Partitions, query: Query) -> "PartitionedCloud":
        """Survey the partitions, in one pass if they have as many points as was forecast."""
        forecast = partitions.forecast(query)
        survey = _Survey(query, None if forecast is None else np.cumsum([0, *forecast]))
        found, picks, rims = partitions.fold("Surveying", query, survey.of_partition, survey.merge)
        account_for(sum(found.rows), found.omitted)
        assert found.axes and found.extreme_rows
        offsets = (np.cumsum([0, *counts]) for counts in (found.rows, found.points))
        transform = Cloud.of(found.extreme_rows, found.axes).transform
        reader = PartitionReader(query, found.axes, transform, *offsets)
        total = sum(found.points)
        if picks is None or found.points != forecast:
            picks = reader.fold(partitions, "Sampling", partial(_pick, total), _join)
        places, (even, hashed) = even_places(total, LARGEST_SAMPLE), picks
        rows = concatenate([even, found.extreme_rows, hashed])
        cloud = Cloud.of(rows, found.axes).transformed(transform)
        return cls(**vars(cloud), places=places, reader=reader, partitions=partitions, rims=rims)

    def transformed(self, transform: Transform) -> Self:
        if transform == self.transform:
            return self
        reader = replace(self.reader, transform=transform)
        return replace(super().transformed(transform), reader=reader)

    @property
    def count(self) -> int:
        return int(self.reader.points[-1])

    @property
    def threads_per_task(self) -> int | None:
        return self.partitions.executor.threads_per_task

    def fold(self, label: str, work: Callable[[Cloud], R], merge: Merge[R]) -> R:
        return self.reader.fold(self.partitions, label, work, merge)

    def fold_beyond(
        self,
        directions: Array,
        heights: Array,
        label: str,
        work: Callable[[Cloud], R],
        merge: Merge[R],
    ) -> R:
        """Fold over the partitions' rims, and read only those whose rims fall short."""
        results = {
            number: work(Cloud.of(rim.rows, self.axes).transformed(self.transform))
            for number, rim in self.rims.items()
            if rim.holds_all_beyond(directions, heights, self.transform)
        }
        others = sorted(self.rims.keys() - results.keys())
        results |= self.reader.each(self.partitions, label, work, others)
        return merge([results[number] for number in sorted(results)])

    def on(self, executor: Executor) -> Self:
        return replace(self, partitions=self.partitions.on(executor))

    def sample(self, most: int) -> Array:
        assert most <= LARGEST_SAMPLE
        return np.searchsorted(self.places, even_places(self.count, most))

    def check_labels(self, name: str, count: int) -> None:
        if count >= limits.MAX_PARTITIONED_LABELS:
            raise MotesError(
                f"{name!r} has {limits.MAX_PARTITIONED_LABELS:,} labels or more, which is too "
                "many to gather from parts. Choose another column."
            )

    def percentile(self, measure: Callable[[Cloud], Array], percent: float) -> float:
        """An exact percentile, in two passes: rank the sample, then fetch what lies between."""
        marks = np.concatenate([[-np.inf], np.unique(_finite(measure, self)), [np.inf]])
        below, up_to = self.fold("Ranking", partial(_rank, measure, marks), add)
        if up_to[-1] == 0:
            return 0.0
        rank = (up_to[-1] - 1) * percent / 100
        ranks = np.array([np.floor(rank), np.ceil(rank)], np.int64)
        low = np.searchsorted(below, ranks[0], "right") - 1
        high = np.searchsorted(up_to, ranks[1], "right")
        ends = marks[[low, high]]
        between = self.fold("Ranking", partial(_between, measure, *ends), np.concatenate)
        values = np.concatenate([ends[:1], np.sort(between), ends[1:]])
        lower, upper = values.take(ranks - up_to[low] + 1, mode="clip")
        return float(lower + (upper - lower) * (rank - ranks[0]))


class _Findings(NamedTuple):
    """The first pass's results. `picks` are the two samples' rows, if the forecast held."""

    statistics: ColumnStatistics
    picks: list[Dataset] | None
    rims: dict[int, Rim]


@dataclass(frozen=True, eq=False)
class _Survey:
    """The first pass. `offsets` are where the partitions' points are expected to start."""

    query: Query
    offsets: Array | None

    def of_partition(self, number: int, dataset: Dataset) -> _Findings:
        query, offsets, cloud = self.query, self.offsets, None
        if not dataset.table.empty:
            axes = dataset.axes(*query.axes)
            cloud = query.select(query.narrow(dataset, axes), axes)
        statistics = statistics_of(query, cloud)
        if not cloud:
            return _Findings(statistics, None, {})
        picks = None
        if offsets is not None and len(cloud) == offsets[number + 1] - offsets[number]:
            picks = _pick(int(offsets[-1]), replace(cloud, first_point=int(offsets[number])))
        return _Findings(statistics, picks, {number: Rim.of(cloud, query.outward)})

    def merge(self, found: list[_Findings]) -> _Findings:
        statistics, picks, rims = zip(*found, strict=True)
        return _Findings(
            merge_statistics(self.query, list(statistics)),
            _merge_some(_join, list(picks)),
            dict(chained([list(each.items()) for each in rims])),
        )


def add(results: list[Any]) -> Any:
    return sum(results)


def _merge_some(merge: Merge[R], results: list[R | None]) -> R | None:
    some = [result for result in results if result is not None]
    return merge(some) if len(some) > 1 else next(iter(some), None)


def _numbered(work: Callable[[int, Dataset], Any], number: int, dataset: Dataset) -> list[Any]:
    return [(number, work(number, dataset))]


def chained(lists: list[list[Any]]) -> list[Any]:
    return [item for items in lists for item in items]


def _pick(total: int, cloud: Cloud) -> list[Dataset]:
    places = even_places(total, LARGEST_SAMPLE)
    start, stop = np.searchsorted(places, [cloud.first_point, cloud.first_point + len(cloud)])
    hashed = hashed_places(cloud.positions, total) if total > LARGEST_SAMPLE else places[:0]
    return [cloud.rows_at(places[start:stop] - cloud.first_point), cloud.rows_at(hashed)]


def _join(picks: list[list[Dataset]]) -> list[Dataset]:
    return [concatenate(parts) for parts in zip(*picks, strict=True)]


def _finite(measure: Callable[[Cloud], Array], cloud: Cloud) -> Array:
    values = measure(cloud).astype(np.float64)
    return np.asarray(values[np.isfinite(values)])


def _rank(measure: Callable[[Cloud], Array], marks: Array, cloud: Cloud) -> Array:
    values = np.sort(_finite(measure, cloud))
    return np.array([values.searchsorted(marks, "left"), values.searchsorted(marks, "right")])


def _between(measure: Callable[[Cloud], Array], low: float, high: float, cloud: Cloud) -> Array:
    values = _finite(measure, cloud)
    return np.asarray(values[(low < values) & (values < high)])
