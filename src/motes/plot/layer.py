"""A layer: one cloud in one style, or the shapes of a scene that a caller wrote out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self, TypeVar

from motes import checks
from motes.data.cloud import Cloud
from motes.executor import Merge
from motes.plot.style import Style
from motes.scene import FINISHES, Spheres

R = TypeVar("R")


@dataclass(frozen=True)
class Adjustments:
    """What the viewer changes about a layer once it is fitted. None stands for the layer's own.

    `color` names a column, and `hidden` holds its categories, with None for a missing one.
    """

    size: float = 1.0
    finish: str | None = None
    color: str | None = None
    hidden: frozenset[str | None] = frozenset()


@dataclass(frozen=True, eq=False, kw_only=True)
class _Adjustable:
    adjustments: Adjustments = Adjustments()

    def adjusted(self, adjustments: Adjustments) -> Self:
        """The same object where nothing changes, so that what it has worked out is kept."""
        return self if adjustments == self.adjustments else replace(self, adjustments=adjustments)


@dataclass(frozen=True, eq=False)
class DataLayer(_Adjustable):
    """`path` is the file that the cloud came from, whose other frames a movie may play."""

    cloud: Cloud
    fitted: Style
    path: Path | None = None

    @cached_property
    def style(self) -> Style:
        """The fitted style, adjusted."""
        style, changes = self.fitted, self.adjustments
        if changes.color is not None:
            style = style.recolored(self.cloud, changes.color)
        material = FINISHES[changes.finish] if changes.finish else style.material
        return replace(style, material=material, magnification=changes.size, hidden=changes.hidden)

    @cached_property
    def spheres(self) -> Spheres:
        """Those that this process holds. The rest come through `partitions`."""
        return self.style.spheres(self.cloud) if self.cloud.in_memory else Spheres([], 1)

    def colored_by(self, column: str | None) -> "DataLayer":
        """With that one adjustment, and no other."""
        return self.adjusted(Adjustments(color=column))

    def partitions(self, number: int) -> "LayerPartitions | None":
        """`number` is the layer's place in its panel."""
        return None if self.cloud.in_memory else LayerPartitions(self.cloud, self.style, number)


@dataclass(frozen=True, eq=False)
class SceneLayer(_Adjustable):
    given: Spheres

    @cached_property
    def spheres(self) -> Spheres:
        given, size, finish = self.given, self.adjustments.size, self.adjustments.finish
        if (size, finish) == (1, None):
            return given
        radii = checks.compact(given.radii) * size
        resized = Spheres(given.centers, radii, materials=finish)
        names = ("radii", "_palette", "_material_ids") if finish else ("radii",)
        return given._with(**{name: getattr(resized, name) for name in names})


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
    return work(style.spheres(cloud)._numbered()._in_layer(number))
