"""The colour scale for numbers and dates."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array, Vector
from motes.data.absences import notice_absence
from motes.data.cloud import Cloud
from motes.data.transform import AxisScale
from motes.data.values import as_numbers, chunks
from motes.errors import MotesError, notice
from motes.plot.options import ColorEncoding
from motes.plot.scales.colormaps import NA_COLOR, ColorMap
from motes.readers.units import Unit, in_unit

_PERCENTILE = re.compile(r"p(100|\d{1,2}(?:\.\d+)?)")

# Blue to red through a warm white, which cannot be taken for the grey of missing values.
_SEQUENTIAL, _DIVERGING = (
    "viridis",
    ("#1f4fa3", "#3f8fd2", "#a9cfe8", "#f7f0dc", "#f7b584", "#e2603f", "#a31228"),
)

Reader = Callable[[Cloud], pd.Series]


@dataclass(frozen=True, eq=False)
class Ramp:
    """A colour scale that spreads a colour map from `low` to `high`.

    `clipped` says if values lie past each end. A `center` takes the middle colour, and a ramp that
    `seeks_zero` has it at 0 whenever its ends lie on both sides. If there is a `blank`, values of 0
    or less count as missing, and it is their name in the key. With `zeros_recede`, they give way
    to the others.
    """

    title: str
    cmap: ColorMap
    low: float
    high: float
    clipped: tuple[bool, bool]
    na_rgba: Array
    has_missing: bool
    dates: bool
    log: bool = False
    center: float | None = None
    seeks_zero: bool = False
    blank: str | None = None
    zeros_recede: bool = False
    zone: tzinfo | None = None
    unit: Unit | None = None

    @classmethod
    def fit(
        cls,
        title: str,
        cloud: Cloud,
        read: Reader,
        encoding: ColorEncoding,
        unit: Unit | None = None,
        span: tuple[float, float] | None = None,
    ) -> "Ramp":
        """The ramp for a column's values.

        `span` is the range to cover, in place of that of all the values.
        """
        values, name, log = read(cloud), title or "color", encoding.norm == "log"
        numbers, dates = as_numbers(values), values.dtype.kind == "M"
        least, most, has_missing = _range(name, numbers, otherwise=float(log))
        if log and (dates or most <= 0):
            raise MotesError(f'norm="log" needs numbers above 0, and {name} has none.')
        # Most genes are silent in most cells, which would bury the cells that matter.
        silent = title in cloud.dataset.gene_columns and least == 0
        is_plain = all(each is None for each in (encoding.cmap, encoding.vmin, encoding.vcenter))
        blank = "0" if silent and is_plain else None
        if log and least <= 0:
            blank = "0" if least == 0 else "\N{LESS-THAN OR EQUAL TO} 0"
            count, least = cloud.fold("Counting", partial(_not_positive, read), _merge_counts)
            notice(f'{count:,} values of {name} are 0 or less. With norm="log" they get na_color.')
        percentile = partial(cloud.percentile, partial(_measure, read))
        zone = values.dt.tz if dates else None
        kind = AxisScale("dates" if dates else "numbers", zone=zone, unit=unit)
        limit = partial(_limit, encoding, percentile, kind, least if log else None)
        vmin, vmax, center = limit("vmin"), limit("vmax"), limit("vcenter")
        usual = _SEQUENTIAL if center is None else _DIVERGING
        cmap = ColorMap.of(usual if encoding.cmap is None else encoding.cmap)
        # A caller who gives both ends as numbers has said where the middle is.
        is_pinned = not any(isinstance(end, str | None) for end in (encoding.vmin, encoding.vmax))
        seeks_zero = center is None and not (log or dates or is_pinned) and cmap.diverges
        ends = span or (least, most)
        low, high = _ends(vmin, vmax, center, *ends, log)
        if seeks_zero and ends[0] < 0 < ends[1] and low < 0 < high:
            center, (low, high) = 0.0, _ends(vmin, vmax, 0.0, *ends, log)
        return cls(
            title,
            cmap,
            low,
            high,
            clipped=(least < low, most > high),
            na_rgba=_missing_color(cmap, encoding.na_color),
            has_missing=has_missing,
            dates=dates,
            log=log,
            center=center,
            seeks_zero=seeks_zero,
            blank=blank,
            zeros_recede=silent or blank is not None,
            zone=zone,
            unit=unit,
        )

    @property
    def colors(self) -> Array:
        """(K, 3) sRGB from `low` to `high`."""
        return self.cmap.steps[:, :3]

    @property
    def tips(self) -> Array:
        """(2, 3) sRGB of values below `low` and above `high`."""
        return np.array([self.cmap.under[:3], self.cmap.over[:3]])

    @property
    def na_color(self) -> Vector:
        return tuple(self.na_rgba[:3].tolist())

    @property
    def is_opaque(self) -> bool:
        return bool((self._table[:, 3] == 1).all())

    @property
    def is_linear(self) -> bool:
        return not self.log and self.center in (None, (self.low + self.high) / 2)

    def covering(self, low: float, high: float) -> "Ramp":
        """The same ramp over a wider range."""
        if self.seeks_zero and low < 0 < high:
            return replace(self, low=min(low, -high), high=max(-low, high), center=0.0)
        return replace(self, low=low, high=high)

    def on_page(self, page: Vector, opacity: float = 1.0) -> "Ramp":
        """The opaque ramp that this one looks like in front of the page's colour."""
        rgb, alpha = self._table[:, :3], opacity * self._table[:, 3:]
        table = np.column_stack([alpha * rgb + (1 - alpha) * page, np.ones(len(rgb))])
        return replace(self, cmap=ColorMap(table[:-3], table[-3], table[-2]), na_rgba=table[-1])

    def shares(self, numbers: Any) -> Array:
        """How far along the ramp each number is, from 0 to 1."""
        knots = [self.low, self.high] if self.center is None else [self.low, self.center, self.high]
        clipped = np.clip(numbers, self.low, self.high)
        if self.log:
            clipped, knots = np.log(clipped), list(np.log(knots))
        if self.center is None:
            return np.asarray((clipped - knots[0]) / (knots[1] - knots[0]))
        return np.asarray(np.interp(clipped, knots, (0, 0.5, 1)))

    def paint(self, values: pd.Series) -> Array:
        return self._looked_up(values, self._table[:, :3])

    def alpha(self, values: pd.Series) -> Array:
        return self._looked_up(values, self._table[:, 3])

    def receding(self, values: pd.Series) -> Array | None:
        """A mask of the missing values and the zeros that give way, or None if there are none."""
        if not (self.has_missing or self.zeros_recede):
            return None
        numbers = as_numbers(values)
        return np.asarray(~np.isfinite(numbers) | (self.zeros_recede & (numbers <= 0)))

    def paints_like(self, other: "Ramp") -> bool:
        ours, theirs = ((r.low, r.high, r.center, r.log, r.dates, r.unit) for r in (self, other))
        return ours == theirs and np.array_equal(self._table, other._table)

    @property
    def _table(self) -> Array:
        """(K + 3, 4): the map's steps, and then the colours of under, over and missing."""
        return np.vstack([self.cmap.steps, self.cmap.under, self.cmap.over, self.na_rgba])

    def _looked_up(self, values: pd.Series, table: Array) -> Array:
        """Each value's row of some columns of `_table`."""
        numbers, steps, table = as_numbers(values), len(self.colors), table.astype(np.float32)
        found = np.empty((len(numbers), *table.shape[1:]), np.float32)
        for part in chunks(len(numbers)):
            piece = numbers[part].astype(np.float64)
            place = np.minimum(self.shares(piece) * steps, steps - 1)
            place[piece < self.low], place[piece > self.high] = steps, steps + 1
            is_known = np.isfinite(piece) & (piece > 0) if self.blank else np.isfinite(piece)
            found[part] = table.take(np.where(is_known, place, steps + 2).astype(np.intp), axis=0)
        return found


def _ends(
    vmin: float | None,
    vmax: float | None,
    center: float | None,
    least: float,
    most: float,
    log: bool,
) -> tuple[float, float]:
    """The ends of a ramp. Round a centre, those that were not given are equally far from it."""
    low, high = least if vmin is None else vmin, most if vmax is None else vmax
    if center is not None:
        forth, back = (math.log, math.exp) if log else (float, float)
        spread = max(abs(forth(end) - forth(center)) for end in (low, high)) or 1.0
        # Rounding must not leave the extreme value off the map.
        low = min(back(forth(center) - spread), low) if vmin is None else low
        high = max(back(forth(center) + spread), high) if vmax is None else high
        if not low < center < high:
            raise MotesError(f"vcenter ({center:g}) must lie between vmin and vmax.")
    if low > high:
        raise MotesError(f"vmin ({low:g}) is above vmax ({high:g}).")
    if low == high:  # a constant, or a percentile of values that are mostly one
        room = low / 2 if log else max(abs(low) * 1e-3, 0.5)
        return (low, most) if most > low else (low - room, high + room)
    return low, high


def _not_positive(read: Reader, cloud: Cloud) -> tuple[int, float]:
    """How many values are 0 or less, and the least of the others."""
    numbers = _measure(read, cloud).astype(np.float64)
    return int((numbers <= 0).sum()), float(numbers[numbers > 0].min(initial=np.inf))


def _merge_counts(parts: list[tuple[int, float]]) -> tuple[int, float]:
    return sum(count for count, _ in parts), min(least for _, least in parts)


def _measure(read: Reader, cloud: Cloud) -> Array:
    return as_numbers(read(cloud))


def _limit(
    encoding: ColorEncoding,
    percentile: Callable[[float], float],
    kind: AxisScale,
    least_positive: float | None,
    option: str,
) -> float | None:
    """What the caller gave for an option, as a number. A log ramp has a `least_positive` value."""
    if (value := getattr(encoding, option)) is None:
        return None
    if isinstance(value, str) and (match := _PERCENTILE.fullmatch(value)):
        return max(percentile(float(match[1])), least_positive or -math.inf)
    if kind.kind == "dates":
        if math.isnan(day := kind.encode_one(value, option)):
            raise checks.refuse(option, 'a date such as "2024-03-01", or a percentile', value)
        return day
    value = in_unit(value, kind.unit, option)
    if isinstance(value, str):
        raise checks.refuse(option, 'a number or a percentile such as "p99"', value)
    return checks.positive(option, value) if least_positive else checks.number(option, value)


def _range(name: str, numbers: Array, otherwise: float) -> tuple[float, float, bool]:
    """The least and the greatest of the finite numbers, and whether any is not finite."""
    finite = np.isfinite(numbers)
    has_missing = not finite.all()
    known = numbers[finite] if has_missing else numbers
    if len(known) == 0:
        notice_absence(f"{name} has no finite value, so every point gets na_color.")
        return otherwise, otherwise, has_missing
    least, most = float(known.min()), float(known.max())
    checks.number(f"Each value of {name}", max(-least, most))
    return least, most, has_missing


def _missing_color(cmap: ColorMap, asked: Vector | None) -> Array:
    """RGBA: the caller's colour for missing values, or else the map's own, or else grey."""
    if asked is None and cmap.bad is not None:
        return np.asarray(cmap.bad)
    return np.array([*(asked or NA_COLOR), 1])
