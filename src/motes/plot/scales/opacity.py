"""The `opacity` option: how much of what lies behind it each point hides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import notice
from motes.plot.options import Encodings
from motes.plot.scales.by_label import ByLabel
from motes.plot.scales.color_values import constant
from motes.plot.scales.coloring import Coloring

# What the least value of a column gets, and a missing one. At 0 they would be lost.
_FAINTEST = 0.1

Opacity = Callable[[Cloud], Array | float]


@dataclass(frozen=True)
class OpacityScale:
    """A scale that maps a column's values, from `low` to `high`, to opacities."""

    column: str
    low: float
    high: float

    def __call__(self, cloud: Cloud) -> Array:
        return _mapped(self.column, (self.low, self.high), (_FAINTEST, 1), cloud)


def fit_opacity(cloud: Cloud, coloring: Coloring, encodings: Encodings) -> Opacity:
    """The function that gives a cloud's opacities, which its colours' alpha then multiplies."""
    given = encodings.opacity
    if given is None:
        return _own
    if isinstance(given, float):
        return partial(constant, given)
    if isinstance(given, Mapping):
        return partial(ByLabel.fit("opacity", given, cloud, coloring).values, otherwise=1.0)
    values = cloud.numbers("opacity", given)
    known = values[np.isfinite(values)]
    if len(known) < len(values):
        notice(f"Some points have no value for opacity, and get {_FAINTEST}.")
    if checks.within(known, 0, 1):
        return partial(_mapped, given, (0, 1), (0, 1))
    if not isinstance(given, str):
        raise checks.refuse("opacity", "from 0 to 1", given)
    low, high = float(known.min()), float(known.max())
    notice(f"{given} runs from {low:g} to {high:g}, which become opacities of {_FAINTEST} to 1.")
    return OpacityScale(given, low, high)


def with_alpha(opacity: Opacity, coloring: Coloring) -> Opacity:
    """The opacity that points are drawn with: the option's, times their colours' alpha."""
    return opacity if coloring.is_opaque else partial(_product, opacity, coloring.alpha)


def _product(one: Opacity, other: Opacity, cloud: Cloud) -> Array | float:
    return one(cloud) * other(cloud)


def _own(cloud: Cloud) -> Array | float:
    own = cloud.dataset.opacity
    return 1.0 if own is None else cloud.kept(own)


def _mapped(source: Any, ends: tuple[float, ...], to: tuple[float, ...], cloud: Cloud) -> Array:
    values = cloud.numbers("opacity", source).astype(np.float64)
    return np.where(np.isfinite(values), np.interp(values, ends, to), _FAINTEST)
