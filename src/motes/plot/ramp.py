"""Colouring by number."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.values import as_numbers, chunks
from motes.errors import MotesError, notice
from motes.plot.options import Options
from motes.plot.palettes import ramp_colors

_PERCENTILE = re.compile(r"p(100|\d{1,2}(?:\.\d+)?)")

Reader = Callable[[Cloud], pd.Series]


@dataclass(frozen=True, eq=False)
class Ramp:
    """`colors` (K, 3) spread from `low` to `high`. `clipped` says if values lie past each end."""

    title: str
    colors: Array
    low: float
    high: float
    clipped: tuple[bool, bool]
    na_color: Vector
    has_missing: bool
    dates: bool

    @classmethod
    def fit(cls, title: str, cloud: Cloud, read: Reader, options: Options) -> "Ramp":
        values, percentile = read(cloud), partial(cloud.percentile, partial(_measure, read))
        numbers = as_numbers(values)
        finite = np.isfinite(numbers)
        has_missing = not finite.all()
        known = numbers[finite] if has_missing else numbers
        if len(known) == 0:
            notice(f"{title or 'color'} has no finite value, so every point gets na_color.")
            known = np.zeros(1)
        least, most = float(known.min()), float(known.max())
        checks.number(f"Each value of {title or 'color'}", max(-least, most))
        dates = values.dtype.kind == "M"
        low = least if options.vmin is None else _limit("vmin", options.vmin, percentile, dates)
        high = most if options.vmax is None else _limit("vmax", options.vmax, percentile, dates)
        if low > high:
            raise MotesError(f"vmin ({low:g}) is above vmax ({high:g}).")
        if low == high:  # a constant, or a percentile of values that are mostly one
            room = max(abs(low) * 1e-3, 0.5)
            low, high = (low, most) if most > low else (low - room, high + room)
        clipped, colors = (least < low, most > high), ramp_colors(options.cmap)
        return cls(title, colors, low, high, clipped, options.na_color, has_missing, dates)

    def paint(self, values: pd.Series) -> Array:
        numbers, steps = as_numbers(values), len(self.colors)
        table = np.vstack([self.colors, self.na_color]).astype(np.float32)
        painted = np.empty((len(numbers), 3), np.float32)
        for part in chunks(len(numbers)):
            piece = numbers[part].astype(np.float64)
            share = (piece.clip(self.low, self.high) - self.low) / (self.high - self.low)
            place = np.where(np.isfinite(piece), np.minimum(share * steps, steps - 1), steps)
            painted[part] = table.take(place.astype(np.intp), axis=0)
        return painted


def _measure(read: Reader, cloud: Cloud) -> Array:
    return as_numbers(read(cloud))


def _limit(option: str, value: Any, percentile: Callable[[float], float], dates: bool) -> float:
    if isinstance(value, str) and (match := _PERCENTILE.fullmatch(value)):
        return percentile(float(match[1]))
    if dates:
        date = pd.to_datetime(pd.Series([str(value)]), format="ISO8601", errors="coerce")
        if date.isna().all():
            raise checks.refuse(option, 'a date such as "2024-03-01", or a percentile', value)
        return float(as_numbers(date)[0])
    if isinstance(value, str):
        raise checks.refuse(option, 'a number or a percentile such as "p99"', value)
    return checks.number(option, value)
