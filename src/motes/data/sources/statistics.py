"""Count the rows of partitions, and keep those that show each column's range."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes import limits
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.longitudes import holds_longitudes, sectors
from motes.data.query import Query
from motes.data.values import FEW_LABELS, as_numbers, factorize
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.axes import Axes
from motes.readers.dataset import concatenate

_MOST_SECTORS = 100
_EARLY = 16_384  # rows, among which each label has usually occurred


class ColumnStatistics(NamedTuple):
    """A summary of partitions: each one's `rows`, and its `points` not `omitted`.

    Among the `extreme_rows` are each column's least and greatest value, each of its labels, and a
    missing value if it has one. So a fit finds in them what it would in the whole.
    """

    rows: list[int]
    points: list[int]
    omitted: Counter[str]
    axes: Axes | None = None
    extreme_rows: Dataset | None = None


def statistics_of(query: Query, cloud: Cloud | None) -> ColumnStatistics:
    """Summarise one partition's cloud. None stands for a partition with no rows."""
    if cloud is None:
        return ColumnStatistics([0], [0], Counter())
    rows = len(cloud.dataset.table)
    extreme_rows = _extreme_rows(query, cloud) if len(cloud) else None
    return ColumnStatistics([rows], [len(cloud)], cloud.omitted, cloud.axes, extreme_rows)


def merge_statistics(query: Query, parts: list[ColumnStatistics]) -> ColumnStatistics:
    rows = [count for part in parts for count in part.rows]
    points = [count for part in parts for count in part.points]
    axes = list(dict.fromkeys(part.axes for part in parts if part.axes))
    if len(axes) > 1:
        first, second = (", ".join(names) for names in axes[:2])
        raise MotesError(f"Some parts have their positions in {first}, and others in {second}.")
    extreme_rows = None
    if found := [part.extreme_rows for part in parts if part.extreme_rows]:
        extreme_rows = _extreme_rows(query, Cloud.of(concatenate(found), axes[0]))
    omitted = sum((part.omitted for part in parts), Counter[str]())
    return ColumnStatistics(rows, points, omitted, axes[0] if axes else None, extreme_rows)


def _extreme_rows(query: Query, cloud: Cloud) -> Dataset:
    places, few = [], FEW_LABELS + 2
    for name in cloud.dataset.table.columns:
        values = cloud.column(name, name)
        numeric = values.dtype.kind in "iufMm"
        if numeric:
            places.append(_extremes(values))
        if not numeric or (query.numbers_are_labels and name in query.names):
            places.append(_labels(values, limits.MAX_PARTITIONED_LABELS + 1))
        else:
            # Numbers are labels if they are few, so it is enough to show that they are not.
            early = _labels(values.head(4096), few)
            places.append(early if len(early) == few else _labels(values, few))
    for name, encoded in zip(cloud.axes, cloud.positions.T, strict=False):
        if cloud.dataset.table[name].dtype.kind == "O":  # dates or numbers, written as text
            places.append(_extremes(pd.Series(encoded)))
        if holds_longitudes(cloud.dataset, name):
            places.append(_labels(pd.Series(sectors(encoded)), _MOST_SECTORS))
    if query.up:
        places.append(_extremes(cloud.heights(query.up)))
    return cloud.rows_at(np.unique(np.concatenate(places)))


def _extremes(values: pd.Series) -> Array:
    """The places of the least value and the greatest, and of one that is missing or infinite."""
    if values.dtype.kind in "Mm":
        known, numbers = values.notna().to_numpy(), np.asarray(values.values).view(np.int64)
    else:
        numbers = as_numbers(values)
        known = np.isfinite(numbers)
    if known.all():
        return np.array([numbers.argmin(), numbers.argmax()])
    places, missing = np.flatnonzero(known), [known.argmin(), values.isna().argmax()]
    ends = [numbers[places].argmin(), numbers[places].argmax()] if len(places) else []
    return np.append(places[ends], missing)


def _labels(values: pd.Series, most: int) -> Array:
    """Where each of the first `most` distinct values first occurs. A missing value is one."""
    with suppress(MotesError):  # a column of lists has no labels
        codes, labels = factorize(values)
        early = _firsts(codes[:_EARLY])
        is_all = len(early) == len(labels) + (codes.min() < 0)
        return (early if is_all else _firsts(codes))[:most]
    return np.zeros(1, np.int64)


def _firsts(codes: Array) -> Array:
    return np.flatnonzero(~pd.Series(codes).duplicated())
