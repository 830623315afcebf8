"""The points that a browser is sent: those of a plot's first panel, with nothing adjusted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.errors import notice
from motes.plot.coloring import HEIGHT
from motes.plot.layer import Adjustments, DataLayer
from motes.plot.legend import MOST_ENTRIES
from motes.plot.plot import Plot
from motes.scene import Scene
from motes.scene.geometry import even_sample

_MOST_CHOICES = 200


@dataclass(frozen=True, eq=False)
class ViewerPoints:
    plot: Plot
    scene: Scene

    @classmethod
    def of(cls, plot: Plot) -> "ViewerPoints":
        plain = plot.with_layers(lambda layer: layer.adjusted(Adjustments()))
        points = cls(plain, plain.whole_scene())
        if plot.page.axes:
            notice("The viewer draws no axes. Saved pictures have them.")
        return points

    @property
    def layer(self) -> DataLayer | None:
        """The layer whose columns the viewer offers. Its points come first."""
        first = self.plot.panels[0].layers[0]
        return first if isinstance(first, DataLayer) else None

    @cached_property
    def order(self) -> Array:
        """The spheres in the order that the browser has them: by material, a draw call each."""
        return np.argsort(self.scene.spheres._material_ids, kind="stable")

    @cached_property
    def rows(self) -> Array:
        """The caller's own row numbers, in that order."""
        rows = self.scene.spheres.rows
        return self.order if rows is None else rows[self.order]

    @cached_property
    def color_choices(self) -> list[str]:
        """The columns of numbers, dates, or labels few enough for a legend."""
        if self.layer is None:
            return []
        table = self.layer.cloud.dataset.table
        rows = even_sample(np.arange(len(table), dtype=np.uint32), 4096)
        names = [
            str(name)
            for name, values in table.iloc[rows, :_MOST_CHOICES].items()
            if values.dtype.kind in "biufMm"
            or (values.dtype.kind != "c" and values.astype(str).nunique() <= MOST_ENTRIES)
        ]
        return list(dict.fromkeys([*names, HEIGHT]))

    def colored_by(self, column: str | None) -> Plot:
        first = self.layer
        return self.plot.with_layers(
            lambda layer: first.colored_by(column) if first and layer is first else layer
        )
