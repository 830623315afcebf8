"""The scale from a number for each edge to its radius."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Array


@dataclass(frozen=True)
class Widths:
    """A radius in proportion to a value's magnitude: `factor` times it, and no less than `least`.

    The magnitudes run from `low` to `high`.
    """

    title: str
    factor: float
    least: float
    low: float
    high: float

    def radii(self, values: Array) -> Array:
        return np.asarray(np.fmax(abs(values) * self.factor, self.least))
