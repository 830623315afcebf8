"""The one transform between data space and world space, made of a scale for each axis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.values import as_dates, as_numbers, distinct, label_codes, ordered_labels
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.dataset import coordinate_numbers
from motes.readers.numerals import is_number


@dataclass(frozen=True)
class AxisScale:
    """From a column to one world coordinate.

    A column is first encoded as numbers: dates in days, durations in seconds, and categories by
    their place among `labels`. The world coordinate is that number, or its logarithm, times
    `factor`, plus `offset`.
    """

    kind: Literal["numbers", "dates", "durations", "categories"] = "numbers"
    labels: tuple[str, ...] = ()
    log: bool = False
    factor: float = 1.0
    offset: float = 0.0

    @classmethod
    def of(cls, column: pd.Series) -> "AxisScale":
        """Text that is mostly numbers is numbers, so that a stray word is named as a mistake."""
        kind = column.dtype.kind
        if kind != "O":
            return cls("dates" if kind == "M" else "durations" if kind == "m" else "numbers")
        cells = column.dropna().head(100).astype(str)
        if 2 * sum(is_number(cell.strip("()-% ")) for cell in cells) >= len(cells):
            return cls()
        if as_dates(cells).notna().all() and as_dates(column).count() == column.count():
            return cls("dates")
        return cls("categories")

    @property
    def is_linear(self) -> bool:
        return self.kind == "numbers" and not self.log

    def relabelled(self, column: pd.Series) -> "AxisScale":
        if self.kind != "categories":
            return self
        present = set(distinct(column)[0])
        return replace(self, labels=tuple(n for n in ordered_labels(column) if n in present))

    def encode(self, values: pd.Series) -> Array:
        """Float64, with NaN for what is missing."""
        if self.kind == "categories":
            codes = label_codes(values, self.labels)
            return np.where(codes < 0, np.nan, codes.astype(np.float64))
        if self.kind == "dates":
            return as_numbers(as_dates(values))
        if self.kind == "durations":
            return as_numbers(pd.to_timedelta(values, errors="coerce"))
        return coordinate_numbers(values).to_numpy(np.float64, na_value=np.nan)

    def to_world(self, numbers: Any) -> Array:
        numbers = np.asarray(numbers, np.float64)
        if self.log:
            numbers = np.log10(np.where(numbers > 0, numbers, np.nan))
        return np.asarray(numbers * self.factor + self.offset)

    def to_data(self, coordinates: Any) -> Array:
        numbers = (np.asarray(coordinates, np.float64) - self.offset) / self.factor
        return 10 ** numbers.clip(-300, 300) if self.log else numbers


@dataclass(frozen=True)
class Transform:
    """Three scales, of which a figure in two dimensions leaves the last alone.

    `aspect` is the value of the option that gives this transform, with "auto" resolved.
    """

    scales: tuple[AxisScale, ...] = (AxisScale(),) * 3
    aspect: str | tuple[float, ...] = "equal"

    @classmethod
    def of(cls, columns: Sequence[pd.Series]) -> "Transform":
        """It encodes these columns, and scales nothing."""
        return cls((*map(AxisScale.of, columns), AxisScale())[:3]).relabelled(columns)

    @property
    def is_identity(self) -> bool:
        """Whether encoded positions are world coordinates already."""
        return all((s.log, s.factor, s.offset) == (False, 1, 0) for s in self.scales)

    def relabelled(self, columns: Iterable[pd.Series]) -> "Transform":
        """With the categories that occur in these columns."""
        scales = tuple(map(AxisScale.relabelled, self.scales, columns))
        return replace(self, scales=scales + self.scales[len(scales) :])

    def encodes_like(self, other: "Transform") -> bool:
        pairs = zip(self.scales, other.scales, strict=True)
        return all((a.kind, a.labels) == (b.kind, b.labels) for a, b in pairs)

    def positions(self, dataset: Dataset, axes: Sequence[str]) -> Array:
        """(N, 3) encoded positions for all the rows, with NaN for what is missing."""
        if all(scale.kind == "numbers" for scale in self.scales):
            return dataset.positions(axes)
        return self._encode([dataset.column(name) for name in axes])

    def to_world(self, positions: Array) -> Array:
        if self.is_identity:
            return positions
        return np.column_stack(list(map(AxisScale.to_world, self.scales, positions.T)))

    def to_data(self, points: Array) -> Array:
        if self.is_identity:
            return points
        return np.column_stack(list(map(AxisScale.to_data, self.scales, points.T)))

    def place(self, name: str, points: Any, dimensions: int = 3) -> Array:
        """The world coordinates (N, 3) of a caller's points, which may hold dates and labels."""
        is_numeric = all(scale.kind == "numbers" for scale in self.scales)
        try:
            rows = checks.floats(name, points) if is_numeric else np.asarray(points, object)
        except ValueError:
            raise checks.refuse(name, "rows of coordinates", points) from None
        if dimensions == 2 and rows.shape[-1:] == (2,):
            rows = np.column_stack([rows.reshape(-1, 2), np.zeros(rows.size // 2)])
        if not is_numeric and rows.shape[-1:] == (3,):
            columns = [pd.Series(column).infer_objects() for column in rows.reshape(-1, 3).T]
            rows = self._encode(columns)
        world = self.to_world(checks.triples(name, rows))
        if not (self.is_identity and is_numeric) and (lost := np.isnan(world).any(axis=1)).any():
            raise MotesError(f"{name}[{lost.argmax()}] has no place on the figure's axes.")
        return checks.points(name, world)

    def _encode(self, columns: Sequence[pd.Series]) -> Array:
        encoded = list(map(AxisScale.encode, self.scales, columns))
        return np.column_stack([*encoded, np.zeros(len(columns[0]))][:3])
