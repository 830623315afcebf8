"""A layer: one cloud in one style, or the shapes of a scene that a caller wrote out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np

from motes.data.cloud import Cloud
from motes.executor import Merge
from motes.plot.filters import Filter
from motes.plot.invisible import without_invisible
from motes.plot.outline import Body, CloudBody, ShapesBody
from motes.plot.style import Style
from motes.readers import File
from motes.scene import FINISHES, Shapes, Spheres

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
    """`path` is the file that the cloud came from, whose other frames a movie may play.

    A layer of one colour stands in the legend if it has a `name`.
    """

    cloud: Cloud
    fitted: Style
    path: File | None = None
    name: str | None = None

    @cached_property
    def style(self) -> Style:
        """The fitted style, adjusted."""
        style, changes = self.fitted, self.adjustments
        if changes.color is not None:
            style = style.recolored(self.cloud, changes.color)
        style = without_invisible(style, self.cloud)
        material = FINISHES[changes.finish] if changes.finish else style.material
        shown = {"hidden": changes.hidden, "filters": style.filters + changes.filters}
        return replace(style, material=material, magnification=changes.size, **shown)  # type: ignore[arg-type]

    @cached_property
    def shapes(self) -> Shapes:
        """Those that this process holds. The rest come through `partitions`."""
        cloud = self.cloud
        return self.style.shapes(cloud if cloud.in_memory else cloud.take(np.arange(0)))

    @property
    def is_in_legend(self) -> bool:
        return bool(self.fitted.options.legend)

    @property
    def body(self) -> Body:
        return CloudBody(self.cloud, self.fitted.sizing, self.fitted.box is not None)

    def showing(self, cloud: Cloud) -> "DataLayer":
        """Other points in the very same style, as a step of a movie has."""
        style = self.style
        settled = replace(self.adjustments, color=None, filters=())
        return replace(self, cloud=cloud, fitted=style, adjustments=settled)

    def partitions(self, number: int) -> "LayerPartitions | None":
        """`number` is the layer's place in its panel."""
        return None if self.cloud.in_memory else LayerPartitions(self.cloud, self.style, number)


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
    style: Style
    number: int

    @property
    def threads_per_task(self) -> int | None:
        return self.cloud.threads_per_task

    def fold(self, label: str, work: Callable[[Spheres], R], merge: Merge[R]) -> R:
        return self.cloud.fold(label, partial(_on_spheres, self.style, self.number, work), merge)


def _on_spheres(style: Style, number: int, work: Callable[[Spheres], R], cloud: Cloud) -> R:
    return work(style.spheres(cloud).numbered().in_layer(number))
