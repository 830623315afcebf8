"""The shapes that a browser is sent: those of a plot's panels, as they were before any edit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.roster import point_ids
from motes.plot.edits import restyle
from motes.plot.guides.legend import MOST_ENTRIES
from motes.plot.layer import DataLayer, Layer, Look
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.plot.scales.coloring import HEIGHT
from motes.renderers.gl.uniforms import ShaderSpace
from motes.scene import Scene, Spheres
from motes.scene.geometry import even_sample
from motes.scene.shapes.arrays import ShapeArrays

_MOST_CHOICES = 200


@dataclass(frozen=True, eq=False)
class PanelPoints:
    """A panel's points, and the `order` in which a browser holds and numbers them."""

    panel: Panel
    scene: Scene

    @cached_property
    def clouds(self) -> list[Cloud | None]:
        """Each layer's rows in this panel. A scene's shapes have none."""
        return [
            layer.style.shown(layer.cloud) if isinstance(layer, DataLayer) else None
            for layer in self.panel.layers
        ]

    @cached_property
    def spheres(self) -> Spheres:
        parts = map(_points_of, self.panel.layers, self.clouds)
        return Spheres.concatenate([part.in_layer(n) for n, part in enumerate(parts)])

    @cached_property
    def order(self) -> Array:
        return drawing_order(self.spheres)

    @cached_property
    def rows(self) -> Array:
        """The caller's row number of each point, in `order`."""
        return self.order if self.spheres.rows is None else self.spheres.rows[self.order]

    @property
    def ids(self) -> Array | None:
        """The id of each atom of the first layer, in `order`, if a selection must follow them."""
        layer = self.panel.layers[0]
        ids = point_ids(layer.cloud.dataset, layer.path) if isinstance(layer, DataLayer) else None
        return None if ids is None else ids[self.rows[: self.starts[1]]]

    @cached_property
    def starts(self) -> list[int]:
        """Where each layer's points begin, and where the last one's end."""
        counts = np.bincount(self.spheres.layers, minlength=len(self.panel.layers))
        return [0, *np.cumsum(counts).tolist()]

    @property
    def counts(self) -> list[int]:
        """How many points each layer has."""
        return list(np.diff(self.starts).tolist())

    def anchors(self, kind: type[ShapeArrays]) -> Array | None:
        """The points that each shape of a kind is hidden with, or -1. A scene's have none."""
        if not any(self.clouds):
            return None
        parts = []
        for layer, cloud, start in zip(self.panel.layers, self.clouds, self.starts, strict=False):
            rows = layer.shapes.by_name()[kind.name()].anchors
            if cloud is None:
                parts.append(np.full(rows.shape, -1))
            else:
                parts.append(np.where(rows < 0, -1, start + cloud.places_at(rows)))
        return np.vstack(parts)

    def locate(self, point: int) -> tuple[int, int]:
        """A point's layer, and its place among that layer's."""
        layer = int(np.searchsorted(self.starts, point, side="right")) - 1
        return layer, int(self.order[point]) - self.starts[layer]


@dataclass(frozen=True, eq=False)
class ViewerPoints:
    """The points of all a plot's panels, as a browser is sent them."""

    plot: Plot
    panels: tuple[PanelPoints, ...]

    @classmethod
    def of(cls, plot: Plot, color: str | None = None) -> "ViewerPoints":
        """The plot's points before any edit, with the first layer coloured by `color` if given."""
        plain = restyle(plot.with_layers(lambda layer: layer.unedited()), Look(color))
        panels = (PanelPoints(panel, scene_of(plain, panel)) for panel in plain.panels)
        return cls(plain, tuple(panels))

    @property
    def layer(self) -> DataLayer | None:
        """The layer whose columns the viewer offers."""
        first = self.plot.layers[0]
        return first if isinstance(first, DataLayer) else None

    @property
    def space(self) -> ShaderSpace:
        domain = self.plot.domain
        return ShaderSpace(*domain.space if domain else self.panels[0].scene.bulk)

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
        is_flat = len(self.layer.cloud.axes) == 2
        return list(dict.fromkeys(names if is_flat else [*names, HEIGHT]))

    def colored_by(self, column: str | None) -> "ViewerPoints":
        return self if column is None else ViewerPoints.of(self.plot, column)


def scene_of(plot: Plot, panel: Panel) -> Scene:
    """The scene of one panel. A cloud in partitions has none, and is refused."""
    return replace(plot, panels=(panel, *plot.panels)).whole_scene()


def drawing_order(shapes: ShapeArrays) -> Array:
    """The shapes' places by layer and then by material, since a draw call has only one material."""
    return np.lexsort((shapes.material_ids, shapes.layers))


def _points_of(layer: Layer, cloud: Cloud | None) -> Spheres:
    """A sphere for each row. Other marks get invisible ones, by which rows are picked and cut."""
    if not (isinstance(layer, DataLayer) and cloud) or layer.marks[0].draws_spheres:
        return layer.shapes.spheres
    points = layer.style.points(cloud)
    return Spheres(cloud.centers, points.radii, points.colors, rows=cloud.row_numbers(), opacity=0)
