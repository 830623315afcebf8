"""The one transform between data space and world space, made of a scale for each axis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data import longitudes
from motes.data.values import (
    as_dates,
    as_days,
    as_numbers,
    day_number,
    distinct,
    label_codes,
    ordered_labels,
)
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.dataset import coordinate_numbers
from motes.readers.numerals import is_number
from motes.readers.units import Unit, in_unit, split_quantity


@dataclass(frozen=True)
class AxisScale:
    """The map from a column's values to one world coordinate.

    A column is first encoded as numbers: dates in days, on the clocks of a `zone` if there is one,
    durations in seconds, categories by their place among `labels`, quantities in a `unit`, and
    longitudes with no jump but at a `seam`. The world coordinate is that number, or its logarithm,
    times `factor`, plus `offset`. An axis that is turned round has a negative factor. It `holds`
    some encoded numbers whether or not any point lies there.
    """

    kind: Literal["numbers", "dates", "durations", "categories"] = "numbers"
    labels: tuple[str, ...] = ()
    log: bool = False
    factor: float = 1.0
    offset: float = 0.0
    zone: tzinfo | None = None
    unit: Unit | None = None
    seam: float | None = None
    holds: tuple[float, ...] = ()

    @classmethod
    def of(cls, column: pd.Series) -> "AxisScale":
        """The scale for a column. Text that is mostly numbers is numbers, with stray words."""
        kind = column.dtype.kind
        if kind not in "OM":
            return cls("durations" if kind == "m" else "numbers")
        if kind == "O":
            cells = column.dropna().head(100).astype(str)
            if 2 * sum(is_number(cell.strip("()-% ")) for cell in cells) >= len(cells):
                return cls()
        dates = as_dates(column)
        return cls("categories") if dates is None else cls("dates", zone=dates.dt.tz)

    @property
    def encoding(self) -> "AxisScale":
        """This scale's encoding as numbers alone, with no logarithm, factor or offset."""
        return replace(self, log=False, factor=1.0, offset=0.0, holds=())

    @property
    def is_linear(self) -> bool:
        return self.kind == "numbers" and not self.log

    def relabelled(self, column: pd.Series) -> "AxisScale":
        if self.kind != "categories":
            return self
        present = set(distinct(column)[0])
        return replace(self, labels=tuple(n for n in ordered_labels(column) if n in present))

    def encode(self, values: pd.Series, unit: Unit | None = None) -> Array:
        """Values in `unit`, if they have one, as float64 with NaN for what is missing."""
        if self.kind == "categories":
            codes = label_codes(values, self.labels)
            return np.where(codes < 0, np.nan, codes.astype(np.float64))
        if self.kind == "dates":
            dates = as_dates(values)
            return np.full(len(values), np.nan) if dates is None else as_days(dates, self.zone)
        if self.kind == "durations":
            return as_numbers(pd.to_timedelta(values, errors="coerce"))
        numbers = coordinate_numbers(values).to_numpy(np.float64, na_value=np.nan)
        if unit and self.unit:
            numbers = unit.convert(numbers, self.unit, repr(values.name))
        return numbers if self.seam is None else longitudes.joined(numbers, self.seam)

    def encode_one(self, value: Any, subject: str) -> float:
        """Encode one value that the caller wrote, as NaN if it is none of this kind."""
        if self.kind == "dates":
            return day_number(value, self.zone)
        return float(self.encode(pd.Series([in_unit(value, self.unit, subject)]))[0])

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
    """The map from data space to world space: three scales, the last idle in a flat figure.

    `aspect` is the value of the option that gives this transform, with "auto" resolved. If motes
    stretched one `odd_axis` to suit the two others, that is three factors.
    """

    scales: tuple[AxisScale, ...] = (AxisScale(),) * 3
    aspect: str | tuple[float, ...] = "equal"
    odd_axis: int | None = None

    @classmethod
    def of(cls, dataset: Dataset, axes: Sequence[str]) -> "Transform":
        """A transform that encodes these columns, and scales nothing."""
        columns = [dataset.column(name) for name in axes]
        units = common_units([dataset.unit_of(name) for name in axes])
        scales = (replace(AxisScale.of(c), unit=u) for c, u in zip(columns, units, strict=True))
        return cls((*scales, AxisScale())[:3]).relabelled(columns)

    @property
    def is_identity(self) -> bool:
        """Whether encoded positions are world coordinates already."""
        return all((s.log, s.factor, s.offset) == (False, 1, 0) for s in self.scales)

    def relabelled(self, columns: Iterable[pd.Series]) -> "Transform":
        """This transform with only the categories that occur in these columns."""
        scales = tuple(map(AxisScale.relabelled, self.scales, columns))
        return replace(self, scales=scales + self.scales[len(scales) :])

    def encodes_like(self, other: "Transform") -> bool:
        return all(a.encoding == b.encoding for a, b in zip(self.scales, other.scales, strict=True))

    def positions(self, dataset: Dataset, axes: Sequence[str]) -> Array:
        """(N, 3) encoded positions for all the rows, with NaN for what is missing."""
        units = [dataset.unit_of(name) for name in axes]
        if all(
            (scale.kind, scale.seam) == ("numbers", None) and unit in (None, scale.unit or unit)
            for scale, unit in zip(self.scales, units, strict=False)
        ):
            return dataset.positions(axes)
        columns = map(AxisScale.encode, self.scales, map(dataset.column, axes), units)
        return np.column_stack([*columns, np.zeros(len(dataset.table))][:3])

    def to_world(self, positions: Array) -> Array:
        if self.is_identity:
            return positions
        return np.column_stack(list(map(AxisScale.to_world, self.scales, positions.T)))

    def slopes(self, positions: Array) -> Array:
        """How far a step of 1 along each axis goes in the world, at these positions (N, 3)."""
        slopes = np.array([scale.factor for scale in self.scales], np.float64)
        logged = np.array([scale.log for scale in self.scales])
        return slopes / np.where(logged, positions * np.log(10), 1) if logged.any() else slopes

    def to_data(self, points: Array) -> Array:
        if self.is_identity:
            return points
        return np.column_stack(list(map(AxisScale.to_data, self.scales, points.T)))

    def place(self, name: str, points: Any, dimensions: int = 3) -> Array:
        """The world coordinates (N, 3) of a caller's points, which may hold dates and labels."""
        is_numeric = all(scale.kind == "numbers" for scale in self.scales)
        points, unit = split_quantity(points)
        try:
            rows = checks.floats(name, points) if is_numeric else np.asarray(points, object)
        except ValueError:
            raise checks.refuse(name, "rows of coordinates", points) from None
        if dimensions == 2 and rows.shape[-1:] == (2,):
            rows = np.column_stack([rows.reshape(-1, 2), np.zeros(rows.size // 2)])
        if rows.shape[-1:] == (3,):
            columns = (pd.Series(each, name=name).infer_objects() for each in rows.reshape(-1, 3).T)
            rows = np.column_stack(list(map(AxisScale.encode, self.scales, columns, [unit] * 3)))
        world = self.to_world(checks.triples(name, rows))
        if not (self.is_identity and is_numeric) and (lost := np.isnan(world).any(axis=1)).any():
            raise MotesError(f"{name}[{lost.argmax()}] has no place on the figure's axes.")
        return checks.points(name, world)


def common_units(units: Sequence[Unit | None]) -> list[Unit | None]:
    """Replace each unit by the first among them that measures the same thing."""
    first = {unit.dimension: unit for unit in reversed(units) if unit}
    return [unit and first[unit.dimension] for unit in units]
