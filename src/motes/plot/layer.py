"""A layer: data with its marks and encodings, or the shapes of a scene that a caller wrote out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np

from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.executor import Merge
from motes.plot.extent import Extent
from motes.plot.filters import Filter
from motes.plot.invisible import without_invisible
from motes.plot.marks.mark import Mark, MarkContext
from motes.plot.options import ColorEncoding, Encodings
from motes.plot.scales.coloring import fit_coloring
from motes.plot.scales.opacity import fit_opacity
from motes.plot.scales.sizing import Areas, mention_overlap
from motes.plot.style import Style
from motes.plot.view.outline import Body, CloudBody, ShapesBody
from motes.readers import File
from motes.scene import FINISHES, Shapes, Spheres
from motes.scene.shapes import ShapeArrays

R = TypeVar("R")


@dataclass(frozen=True)
class Adjustments:
    """What the viewer changes about a layer once it is fitted. None stands for the layer's own.

    `color` names a column, and `hidden` holds its categories, with None for a missing one.
    `filters` leave out more points, and nothing is fitted to what they leave.
    """

    size: float = 1.0
    finish: str | None = None
    color: str | None = None
    hidden: frozenset[str | None] = frozenset()
    filters: tuple[Filter, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class _Adjustable:
    adjustments: Adjustments = Adjustments()

    def adjusted(self, adjustments: Adjustments) -> Self:
        """The same object where nothing changes, so that what it has worked out is kept."""
        return self if adjustments == self.adjustments else replace(self, adjustments=adjustments)


@dataclass(frozen=True, eq=False)
class DataLayer(_Adjustable):
    """Data, marks and encodings, with the style that is fitted to them.

    `query` picked the `cloud` from its source. `path` is the file, if there is one, whose other
    frames a movie may play. A layer of one colour stands in the legend if it has a `name`.
    """

    cloud: Cloud
    query: Query
    marks: tuple[Mark, ...]
    encodings: Encodings
    fitted: Style
    path: File | None = None
    name: str | None = None

    @cached_property
    def edited(self) -> "DataLayer":
        """The layer with its adjustments made."""
        changes, layer = self.adjustments, replace(self, adjustments=Adjustments())
        layer = layer if changes.color is None else layer.recolored(changes.color)
        layer = layer.resized(changes.size).refinished(changes.finish)
        style = without_invisible(layer.fitted, self.cloud)
        hidden, filters = style.hidden | changes.hidden, style.filters + changes.filters
        return layer.styled(replace(style, hidden=hidden, filters=filters))

    @property
    def style(self) -> Style:
        return self.edited.fitted

    @cached_property
    def shapes(self) -> Shapes:
        """The layer's shapes in memory. Of a cloud in partitions, those are only its fixtures."""
        cloud = self.cloud if self.cloud.in_memory else self.cloud.take(np.arange(0))
        fixtures = [shapes for mark in self.marks for shapes in mark.fixtures(cloud)]
        return Shapes.join([*fixtures, *_draw(self.marks, self.style, cloud)])

    @property
    def body(self) -> Body:
        reaching = tuple(mark for mark in self.marks if mark.reaches_out)
        return CloudBody(self.cloud, self.fitted.sizing, reaching)

    def partitions(self, number: int) -> "LayerPartitions | None":
        """The shapes that are not in memory. `number` is the layer's place in its panel."""
        if self.cloud.in_memory:
            return None
        return LayerPartitions(self.cloud, self.marks[0], self.style, number)

    def styled(self, style: Style) -> "DataLayer":
        return replace(self, fitted=style)

    def showing(self, cloud: Cloud) -> "DataLayer":
        """Other points in the very same style, as a step of a movie has."""
        return replace(self.edited, cloud=cloud)

    def sized_for(self, cloud: Cloud, extent: Extent) -> "DataLayer":
        """Fit the marks and the sizes to the points that are drawn at a time, in such a picture."""
        style, marks = replace(self.fitted, span=extent.span), []
        for asked in self.marks:
            mark, sizing = asked.fit(
                MarkContext(cloud, self.cloud, extent, self.encodings, style, self.marks[0])
            )
            style = replace(style, sizing=sizing)
            marks.append(mark)
        if marks[0].draws_spheres and not (
            sizing.is_free and sizing.size == 1 and not sizing.areas
        ):
            mention_overlap(cloud, sizing.radii(cloud), extent)
        style = style.emphasizing(cloud, self.encodings.highlight)
        return replace(self, marks=tuple(marks), fitted=style)

    def rescaled_for(self, whole: Cloud) -> "DataLayer":
        """Showing all the steps of a trajectory, with scales that cover them. Radii stay."""
        layer = self.showing(whole)
        style, encodings, areas = layer.fitted, layer.encodings, layer.fitted.sizing.areas
        coloring = fit_coloring(whole, style.up, encodings)
        sizing = replace(style.sizing, areas=areas and Areas.fit(whole, areas.source))
        opacity = fit_opacity(whole, coloring, encodings)
        return layer.styled(replace(style, coloring=coloring, sizing=sizing, opacity=opacity))

    def colored(self, encoding: ColorEncoding) -> "DataLayer":
        """With other colours and another highlight."""
        style = replace(self.fitted, coloring=fit_coloring(self.cloud, self.fitted.up, encoding))
        encodings = replace(self.encodings, **vars(ColorEncoding.of(encoding)))
        style = style.emphasizing(self.cloud, encoding.highlight)
        return replace(self, encodings=encodings, fitted=style)

    def recolored(self, column: str) -> "DataLayer":
        """Coloured by a column. What was asked of its own colours does not carry over."""
        own, asked = self.fitted, self.encodings
        mask = None if own.highlight and own.highlight.labels else asked.highlight
        layer = self.colored(ColorEncoding(color=column, highlight=mask, na_color=asked.na_color))
        # Only the colours change: what their alpha hid stays hidden.
        alpha = None if own.coloring.is_opaque else own.coloring.alpha
        coloring = replace(layer.fitted.coloring, own_alpha=alpha)
        labels = replace(own.labels, names={**own.labels.names, "color": own.labels.name(column)})
        query = replace(self.query, optional=(*self.query.optional, column))
        return replace(layer, query=query).styled(
            replace(layer.fitted, coloring=coloring, labels=labels)
        )

    def resized(self, factor: float) -> "DataLayer":
        """With all its marks that many times as thick, as a number in `size` makes them."""
        sizing = replace(self.fitted.sizing, size=self.fitted.sizing.size * factor)
        encodings = self.encodings if sizing.areas else replace(self.encodings, size=sizing.size)
        style = replace(self.fitted, sizing=sizing)
        return self if factor == 1 else replace(self, encodings=encodings, fitted=style)

    def refinished(self, finish: str | None) -> "DataLayer":
        if finish is None:
            return self
        style = replace(self.fitted, material=FINISHES[finish])
        return replace(self, encodings=replace(self.encodings, finish=finish), fitted=style)


@dataclass(frozen=True, eq=False)
class SceneLayer(_Adjustable):
    given: Shapes

    @cached_property
    def shapes(self) -> Shapes:
        if (self.adjustments.size, self.adjustments.finish) == (1, None):
            return self.given
        look = self.adjustments.size, self.adjustments.finish
        return self.given.map(lambda shapes: shapes.restyled(*look))

    @property
    def body(self) -> Body:
        return ShapesBody(self.given)


Layer = DataLayer | SceneLayer


@dataclass(frozen=True, eq=False)
class LayerPartitions:
    """A layer's spheres, a partition at a time, as the partitioned renderer takes them."""

    cloud: Cloud
    mark: Mark
    style: Style
    number: int

    @property
    def threads_per_task(self) -> int | None:
        return self.cloud.threads_per_task

    def fold(self, label: str, work: Callable[[Spheres], R], merge: Merge[R]) -> R:
        task = partial(_on_partition, self.mark, self.style, self.number, work)
        return self.cloud.fold(label, task, merge)


def _draw(marks: Sequence[Mark], style: Style, cloud: Cloud) -> list[ShapeArrays]:
    """The marks' shapes for those of a cloud's points that are shown."""
    if not len(cloud := style.shown(cloud)):
        return []
    points = style.points(cloud)
    return [shapes for mark in marks for shapes in mark.shapes(points)]


def _on_partition(
    mark: Mark, style: Style, number: int, work: Callable[[Spheres], R], cloud: Cloud
) -> R:
    return work(Shapes.join(_draw([mark], style, cloud)).spheres.numbered().in_layer(number))
