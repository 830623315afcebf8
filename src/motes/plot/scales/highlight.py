"""The `highlight` option: a buried group is shown by shrinking and fading the other points."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.roster import row_count
from motes.data.values import chunks, distinct, label_text
from motes.errors import MotesError
from motes.plot.given import listed
from motes.plot.scales.categories import Categories, unknown_label
from motes.plot.scales.coloring import Coloring
from motes.plot.scales.receding import veil_shrink

_COLOR_KEPT = 0.22


@dataclass(frozen=True, eq=False)
class Highlight:
    """The points that stand out: those with these `labels`, or in this `mask`.

    The others' radii are multiplied by `shrink`, and their colours fade towards `haze`.
    """

    labels: tuple[str, ...]
    mask: Any
    shrink: float
    haze: Vector

    @classmethod
    def fit(
        cls, cloud: Cloud, coloring: Coloring, radii: Array, asked: Any, page: Vector
    ) -> "Highlight":
        scale = coloring.scale
        haze = tuple(0.75 * np.array(page) + 0.25 * 0.55)
        shrink = float(np.clip(veil_shrink(cloud, radii), 0.03, 0.5))
        if _is_mask(asked, cloud):
            return cls((), asked, shrink, haze)
        if not isinstance(scale, Categories):
            raise MotesError(
                "highlight needs categories in color, or True or False for each of the "
                f"{len(cloud.dataset.table):,} rows."
            )
        labels = tuple(
            label_text(cloud.dataset.code(scale.title, label)) for label in listed(asked)
        )
        for label in labels:
            if label not in scale.labels:
                if label in distinct(coloring.read(replace(cloud, rows=None)))[0]:
                    raise MotesError(f"highlight: every row of {label!r} has been left out.")
                raise unknown_label("highlight", label, scale.labels)
        return cls(labels, None, shrink, haze)

    def apply(self, cloud: Cloud, coloring: Coloring, colors: Array) -> tuple[Array, Array]:
        """The factors on the points' radii, and their colours."""
        scale = coloring.scale
        if self.mask is None and isinstance(scale, Categories):
            wanted = np.array([label in self.labels for label in scale.labels] + [False])
            chosen = wanted[scale.codes(coloring.read(cloud))]
        else:
            chosen = cloud.numbers("highlight", self.mask) == 1
        if colors.shape != (len(cloud), 3):
            colors = np.tile(colors, (len(cloud), 1))
        for part in chunks(len(cloud)):
            colors[part] = np.where(chosen[part, None], colors[part], self._faded(colors[part]))
        return np.where(chosen, 1, self.shrink), colors

    @property
    def other_color(self) -> Vector:
        """The colour of the legend's swatch for all the other points."""
        return tuple(self._faded((0.5, 0.5, 0.5)))

    def _faded(self, colors: Any) -> Array:
        return np.asarray(
            _COLOR_KEPT * np.asarray(colors) + (1 - _COLOR_KEPT) * np.array(self.haze)
        )


def _is_mask(value: Any, cloud: Cloud) -> bool:
    if isinstance(value, list):
        rows = row_count(cloud.dataset, value)
        return len(value) == rows and all(isinstance(item, bool | np.bool_) for item in value)
    return len(getattr(value, "shape", ())) == 1 and "bool" in str(value.dtype).lower()
