"""The shapes that a browser is sent: those of a plot's panels, with nothing adjusted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.plot.coloring import HEIGHT
from motes.plot.layer import Adjustments, DataLayer
from motes.plot.legend import MOST_ENTRIES
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.renderers.gl.uniforms import ShaderSpace
from motes.scene import Scene
from motes.scene.geometry import even_sample
from motes.scene.shape_arrays import ShapeArrays

_MOST_CHOICES = 200


@dataclass(frozen=True, eq=False)
class PanelPoints:
    """A browser names a point by its place in `order`."""

    panel: Panel
    scene: Scene

    @cached_property
    def order(self) -> Array:
        return drawing_order(self.scene.spheres)

    @cached_property
    def rows(self) -> Array:
        """The caller's own row numbers, in that order."""
        rows = self.scene.spheres.rows
        return self.order if rows is None else rows[self.order]

    @cached_property
    def starts(self) -> list[int]:
        """Where each layer's points begin, and where the last one's end."""
        return [0, *np.cumsum([len(layer.shapes.spheres) for layer in self.panel.layers]).tolist()]

    def locate(self, point: int) -> tuple[int, int]:
        """A point's layer, and its place among that layer's."""
        layer = int(np.searchsorted(self.starts, point, side="right")) - 1
        return layer, int(self.order[point]) - self.starts[layer]


@dataclass(frozen=True, eq=False)
class ViewerPoints:
    plot: Plot
    panels: tuple[PanelPoints, ...]

    @classmethod
    def of(cls, plot: Plot) -> "ViewerPoints":
        plain = plot.with_layers(lambda layer: layer.adjusted(Adjustments()))
        panels = (PanelPoints(panel, scene_of(plain, panel)) for panel in plain.panels)
        return cls(plain, tuple(panels))

    @property
    def layer(self) -> DataLayer | None:
        """The layer whose columns the viewer offers."""
        first = self.plot.panels[0].layers[0]
        return first if isinstance(first, DataLayer) else None

    @property
    def space(self) -> ShaderSpace:
        domain = self.plot.domain
        return ShaderSpace(*domain.space if domain else self.panels[0].scene._bulk)

    @cached_property
    def color_choices(self) -> list[str]:
        """The columns of numbers, dates, or labels few enough for a legend."""
        if self.layer is None or len(self.panels) > 1:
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


def scene_of(plot: Plot, panel: Panel) -> Scene:
    """It refuses a cloud in partitions."""
    return replace(plot, panels=(panel, *plot.panels)).whole_scene()


def drawing_order(shapes: ShapeArrays) -> Array:
    """Layer after layer, and within one by material, since a draw call has only one."""
    return np.lexsort((shapes._material_ids, shapes._layers))
