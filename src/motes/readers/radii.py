"""Radii as a rule on columns, so that they follow the rows wherever those go."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.elements import radius_of

# A point with no size of its own has this share of the least radius that there is.
_POINT = 0.25


@dataclass(frozen=True)
class RadiusRule:
    """`scale` times a column of lengths, the radius of a column's elements in ångströms, or the
    size of a Gaussian splat whose columns are the logarithms of its standard deviations.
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
        if any(table[name].dtype.kind not in "iuf" for name in self.columns):
            return None
        values = table[list(self.columns)].to_numpy(np.float64, na_value=np.nan)
        # Most splats are discs or needles. The middle axis is the width that one shows.
        if self.meaning == "splat":
            values = np.exp(np.median(values, axis=1).clip(-50, 50))
        radii: Array = self.scale * values.ravel()
        has_size = (radii > 0) & np.isfinite(radii)
        if has_size.all():
            return radii
        return np.where(has_size, radii, _POINT * radii[has_size].min()) if has_size.any() else None
