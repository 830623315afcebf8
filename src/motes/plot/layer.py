"""A layer: data with its marks and encodings, or the shapes of a scene that a caller wrote out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.executor import Merge
from motes.plot.extent import Extent
from motes.plot.filters import AtStep, Between, Filter
from motes.plot.invisible import without_invisible
from motes.plot.marks.mark import Mark, MarkContext
from motes.plot.options import ColorEncoding, Encodings
from motes.plot.scales.coloring import fit_coloring
from motes.plot.scales.opacity import fit_opacity
from motes.plot.scales.overplotting import fit_turns
from motes.plot.scales.sizing import Areas, mention_overlap
from motes.plot.style import Style
from motes.plot.view.outline import Body, CloudBody, ShapesBody
from motes.readers import File
from motes.scene import FINISHES, Shapes, Spheres
from motes.scene.shapes import ShapeArrays

R = TypeVar("R")


class Look(NamedTuple):
    """How a layer differs from what was fitted: the column that colours it, a factor on its sizes,
    and its finish. None stands for its own.
    """

    color: Any = None
    size: float = 1.0
    finish: str | None = None


@dataclass(frozen=True, eq=False)
class DataLayer:
    """Data, marks and encodings, with the style that is fitted to them.

    `query` picked the `cloud` from its source. `path` is the file, if there is one, whose other
    frames a movie may play. A layer of one colour stands in the legend if it has a `name`.
    One that has been edited keeps its `original`, so that the edit can be named and undone.
    """

    cloud: Cloud
    query: Query
    marks: tuple[Mark, ...]
    encodings: Encodings
    style: Style
    path: File | None = None
    name: str | None = None
    original: "DataLayer | None" = None

    @property
    def as_fitted(self) -> "DataLayer":
        return self.original or self

    @property
    def frame(self) -> int:
        """The frame of its file that it shows."""
        return int(self.query.reading.get("frame", 0))

    @property
    def look(self) -> Look:
        own, asked = self.as_fitted, self.encodings
        return Look(
            None if self.style.coloring is own.style.coloring else asked.color,
            float(f"{self.style.sizing.size / own.style.sizing.size:.12g}"),
            None if asked.finish is own.encodings.finish else asked.finish,
        )

    @property
    def cuts(self) -> list[Between]:
        """The cuts that edits have made."""
        new = (each for each in self.style.filters if each not in self.as_fitted.style.filters)
        return [each for each in new if isinstance(each, Between)]

    @property
    def hidden(self) -> frozenset[str | None]:
        """The categories that edits have hidden."""
        return self.style.hidden - self._always_hidden

    @cached_property
    def shapes(self) -> Shapes:
        """The layer's shapes in memory. Of a cloud in partitions, those are only its fixtures."""
        cloud = self.cloud if self.cloud.in_memory else self.cloud.take(np.arange(0))
        fixtures = [shapes for mark in self.marks for shapes in mark.fixtures(cloud)]
        return Shapes.join([*fixtures, *_draw(self.marks, self.style, cloud)])

    @property
    def body(self) -> Body:
        reaching = tuple(mark for mark in self.marks if mark.reaches_out)
        return CloudBody(self.cloud, self.style.sizing, reaching)

    def partitions(self, number: int) -> "LayerPartitions | None":
        """The shapes that are not in memory. `number` is the layer's place in its panel."""
        if self.cloud.in_memory:
            return None
        return LayerPartitions(self.cloud, self.marks[0], self.style, number)

    def styled(self, style: Style) -> "DataLayer":
        return replace(self, style=style)

    def showing(self, cloud: Cloud) -> "DataLayer":
        """The layer with other points in the very same style, as a step of a movie has."""
        return replace(self, cloud=cloud, original=None)

    def played_by(self, time: str) -> "DataLayer":
        """The layer with its marks told which column holds the steps."""
        marks = tuple(mark.played_by(time, self.cloud, self.style.splits) for mark in self.marks)
        return self if marks == self.marks else replace(self, marks=marks)

    def sized_for(self, cloud: Cloud, extent: Extent) -> "DataLayer":
        """Fit the marks and the sizes to the points that are drawn at a time, in such a picture."""
        style, marks = replace(self.style, span=extent.span), list[Mark]()
        for asked in self.marks:
            layer = self.encodings, style, self.marks[0], self.query, self.path
            mark, sizing = asked.fit(MarkContext(cloud, self.cloud, extent, *layer))
            if not (marks and marks[0].has_true_sizes):
                style = replace(style, sizing=sizing)
            marks.append(mark)
        if marks[0].draws_spheres and not (
            sizing.is_free and sizing.size == 1 and not sizing.areas
        ):
            mention_overlap(cloud, sizing.radii(cloud), extent)
        style = style.emphasizing(cloud, self.encodings.highlight)
        return replace(self, marks=tuple(marks), style=style)

    def taking_turns(self) -> "DataLayer":
        """The layer with opaque spheres at one place sharing it fairly among their colours."""
        style, asked = self.style, self.encodings
        if not (self.marks[0].draws_spheres and style.coloring.is_opaque and asked.opacity is None):
            return self
        return replace(
            self, style=replace(style, turns=fit_turns(self.cloud, style.coloring, asked.facet))
        )

    def rescaled_for(self, whole: Cloud) -> "DataLayer":
        """The layer with all the steps of a trajectory, and scales that cover them. Radii stay."""
        layer = self.showing(whole)
        style, encodings, areas = layer.style, layer.encodings, layer.style.sizing.areas
        coloring = fit_coloring(whole, style.up, encodings)
        sizing = replace(style.sizing, areas=areas and Areas.fit(whole, areas.source))
        opacity = fit_opacity(whole, coloring, encodings)
        style = replace(style, coloring=coloring, sizing=sizing, opacity=opacity)
        marks = tuple(mark.rescaled_for(whole) for mark in self.marks)
        return replace(layer, marks=marks, style=without_invisible(style, whole))

    def colored(self, encoding: ColorEncoding) -> "DataLayer":
        """The layer with other colours and another highlight."""
        style = replace(self.style, coloring=fit_coloring(self.cloud, self.style.up, encoding))
        encodings = replace(self.encodings, **vars(ColorEncoding.of(encoding)))
        style = without_invisible(style.emphasizing(self.cloud, encoding.highlight), self.cloud)
        marks = tuple(mark.recolored(style.coloring) for mark in self.marks)
        return replace(self, marks=marks, encodings=encodings, style=style)

    def edited(self, **changes: Any) -> "DataLayer":
        return replace(self, original=self.as_fitted, **changes)

    def settled(self) -> "DataLayer":
        """The layer with its edits made for good, so that they can no longer be undone."""
        return replace(self, original=None) if self.original else self

    def unedited(self) -> "DataLayer":
        """The layer as it was fitted, with all a column's steps, but at the frame that it shows."""
        return self.with_look(Look()).hiding(()).with_cuts([]).at_step(None)

    def with_look(self, look: Look) -> "DataLayer":
        """The layer with that colour, size and finish.

        Like the edits below, it replaces any earlier one. No change gives the same object.
        """
        if look == self.look:
            return self
        layer = self.as_fitted if look.color is None else self.as_fitted._recolored(look.color)
        layer = layer._resized(look.size)._refinished(look.finish)
        hidden = (self if look.color == self.look.color else layer).style.hidden
        return self.edited(
            query=replace(layer.query, reading=self.query.reading),
            encodings=layer.encodings,
            style=replace(layer.style, hidden=hidden, filters=self.style.filters),
        )

    def hiding(self, categories: Iterable[str | None]) -> "DataLayer":
        if (hidden := self._always_hidden.union(categories)) == self.style.hidden:
            return self
        return self.edited(style=replace(self.style, hidden=hidden))

    def with_cuts(self, cuts: Sequence[Between]) -> "DataLayer":
        return self._filtered(self.cuts, cuts)

    def at_step(self, step: AtStep | None) -> "DataLayer":
        earlier = [each for each in self.style.filters if isinstance(each, AtStep)]
        return self._filtered(earlier, [step] if step else [])

    @property
    def _always_hidden(self) -> frozenset[str | None]:
        own = self.as_fitted.style
        return own.hidden if self.style.coloring is own.coloring else frozenset()

    def _filtered(self, old: Sequence[Filter], new: Sequence[Filter]) -> "DataLayer":
        if list(old) == list(new):
            return self
        others = (each for each in self.style.filters if each not in old)
        return self.edited(style=replace(self.style, filters=(*others, *new)))

    def _recolored(self, column: str) -> "DataLayer":
        """Coloured by a column. What was asked of its own colours does not carry over."""
        own, asked = self.style, self.encodings
        mask = None if own.highlight and own.highlight.labels else asked.highlight
        layer = self.colored(ColorEncoding(color=column, highlight=mask, na_color=asked.na_color))
        # Only the colours change: what their alpha hid stays hidden.
        alpha = None if own.coloring.is_opaque else own.coloring.alpha
        coloring = replace(layer.style.coloring, own_alpha=alpha)
        labels = replace(own.labels, names={**own.labels.names, "color": own.labels.name(column)})
        query = replace(self.query, optional=(*self.query.optional, column))
        style = replace(layer.style, coloring=coloring, labels=labels, hidden=frozenset())
        return replace(layer, query=query, style=without_invisible(style, self.cloud))

    def _resized(self, factor: float) -> "DataLayer":
        """With all its marks that many times as thick, as a number in `size` makes them."""
        sizing = replace(self.style.sizing, size=self.style.sizing.size * factor)
        encodings = self.encodings if sizing.areas else replace(self.encodings, size=sizing.size)
        style = replace(self.style, sizing=sizing)
        return self if factor == 1 else replace(self, encodings=encodings, style=style)

    def _refinished(self, finish: str | None) -> "DataLayer":
        if finish is None:
            return self
        style = replace(self.style, material=FINISHES[finish])
        return replace(self, encodings=replace(self.encodings, finish=finish), style=style)


@dataclass(frozen=True, eq=False)
class SceneLayer:
    """Shapes that a caller wrote out. They have no rows to colour by or to hide."""

    given: Shapes
    look: Look = Look()  # noqa: RUF009
    hidden: ClassVar[frozenset[str | None]] = frozenset()

    @cached_property
    def shapes(self) -> Shapes:
        if self.look == Look():
            return self.given
        return self.given.map(lambda shapes: shapes.restyled(self.look.size, self.look.finish))

    def settled(self) -> "SceneLayer":
        return self if self.look == Look() else SceneLayer(self.shapes)

    def unedited(self) -> "SceneLayer":
        return self.with_look(Look())

    def with_look(self, look: Look) -> "SceneLayer":
        return self if look == self.look else replace(self, look=look)

    def hiding(self, categories: Iterable[str | None]) -> "SceneLayer":
        return self

    @property
    def body(self) -> Body:
        return ShapesBody(self.given)


Layer = DataLayer | SceneLayer


@dataclass(frozen=True, eq=False)
class LayerPartitions:
    """A layer's points, a partition at a time, as the partitioned renderer takes them."""

    cloud: Cloud
    mark: Mark
    style: Style
    number: int

    @property
    def threads_per_task(self) -> int | None:
        return self.cloud.threads_per_task

    def fold(self, label: str, work: Callable[[ShapeArrays], R], merge: Merge[R]) -> R:
        task = partial(_on_partition, self.mark, self.style, self.number, work)
        return self.cloud.fold(label, task, merge)


def _draw(marks: Sequence[Mark], style: Style, cloud: Cloud) -> list[ShapeArrays]:
    """The marks' shapes for those of a cloud's points that are shown."""
    if not len(cloud := style.shown(cloud)):
        return []
    points = style.points(cloud)
    return [shapes for mark in marks for shapes in mark.shapes(points)]


def _on_partition(
    mark: Mark, style: Style, number: int, work: Callable[[ShapeArrays], R], cloud: Cloud
) -> R:
    shapes = next(iter(_draw([mark], style, cloud)), Spheres.empty())
    return work(shapes.numbered().in_layer(number))
