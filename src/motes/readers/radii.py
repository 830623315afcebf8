"""Radii as a rule on columns, so that they follow the rows wherever those go."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.elements import radius_of
from motes.readers.shape_columns import vectors

# A point with no size of its own has this share of the least radius that there is.
_POINT = 0.25


@dataclass(frozen=True)
class RadiusRule:
    """How a table's `columns` give each row a radius, which is then multiplied by `scale`.

    They hold a length or an ellipsoid's three, elements whose radii are in ångströms, or the
    logarithms of a Gaussian splat's standard deviations.
    """

    meaning: Literal["length", "element", "splat"]
    columns: tuple[str, ...]
    scale: float = 1.0

    def apply(self, table: pd.DataFrame) -> Array | None:
        """One radius for each row, or None if the table does not hold them."""
        if not all(name in table for name in self.columns):
            return None
        if self.meaning == "element":
            codes, labels = pd.factorize(table[self.columns[0]], use_na_sentinel=False)
            known = [radius_of(str(label)) for label in labels]
            by_element: Array = self.scale * np.array(known)[codes]
            return by_element
        if (lengths := self.lengths(table)) is None:
            return None
        if self.meaning == "splat":  # Most are discs or needles, and show their middle axis.
            radii: Array = np.median(lengths, axis=1)
        else:
            radii = _geometric_mean(lengths) if lengths.shape[1] > 1 else lengths.ravel()
        has_size = (radii > 0) & np.isfinite(radii)
        if has_size.all():
            return radii
        return np.where(has_size, radii, _POINT * radii[has_size].min()) if has_size.any() else None

    def lengths(self, table: pd.DataFrame) -> Array | None:
        """(N, K) in data units, with a length for each of the columns."""
        if (values := vectors(table, self.columns)) is None:
            return None
        return self.scale * (np.exp(values.clip(-50, 50)) if self.meaning == "splat" else values)


def _geometric_mean(lengths: Array) -> Array:
    """Of each row's positive lengths: the radius of a ball of an ellipsoid's volume."""
    is_positive = lengths > 0
    with np.errstate(all="ignore"):
        logarithms = np.log(np.where(is_positive, lengths, 1))
        return np.asarray(np.exp(logarithms.sum(axis=1) / is_positive.sum(axis=1)))
