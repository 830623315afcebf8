"""A layer's scales, fitted once so that every step or partition is drawn alike."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from motes import checks
from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.plot.filters import Filter, HasLabel
from motes.plot.given import is_word
from motes.plot.options import Encodings
from motes.plot.presets import Preset
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import Coloring, fit_coloring
from motes.plot.scales.highlight import Highlight
from motes.plot.scales.labels import Labels
from motes.plot.scales.opacity import Opacity, fit_opacity, with_alpha
from motes.plot.scales.overplotting import Turns
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.receding import blank_shrink
from motes.plot.scales.sizing import Sizing
from motes.scene import Material
from motes.scene.frozen import freeze
from motes.scene.materials import as_material


class StyledPoints(NamedTuple):
    """A cloud with each point's radius, colour and opacity: what a mark makes its shapes from.

    `emphasis` is the factor on each point's size from `size` and a highlight. `factors` also holds
    the shrinking of points that give way. `splits` are the columns that deal rows out to facets
    and steps.
    """

    cloud: Cloud
    radii: Array
    emphasis: Array
    factors: Array
    colors: Array
    opacity: Array
    material: Material
    coloring: Coloring
    splits: tuple[Any, ...] = ()

    @property
    def rows(self) -> Array:
        """Each point's row in its table."""
        return np.arange(len(self.cloud)) if self.cloud.rows is None else self.cloud.rows


@dataclass(frozen=True, eq=False)
class Style:
    """The scales that give each row its look. It holds no table, so it can go to a worker.

    Points whose colour says nothing shrink by `blank_shrink`, and rows at one place take `turns` to
    be seen. Points that a filter refuses are left out, as are those whose category is `hidden`,
    where None stands for those that have none. Sizes suit a picture that is `span` high, on a
    `page` of that colour. `splits` are the columns of its facets and its movie's steps. In an
    overlay, sizes also suit points of the radius that they stand `beside`.
    """

    up: Vector
    page: Vector
    material: Material
    coloring: Coloring
    sizing: Sizing
    opacity: Opacity
    labels: Labels
    splits: tuple[Any, ...] = ()
    highlight: Highlight | None = None
    blank_shrink: float = 1.0
    turns: Turns | None = None
    hidden: frozenset[str | None] = frozenset()
    filters: tuple[Filter, ...] = ()
    span: float = 1.0
    beside: float | None = None

    @classmethod
    def fit(cls, cloud: Cloud, encodings: Encodings, up: Vector, page: Vector) -> "Style":
        """Fit all but the automatic radius, which is the mark's to choose."""
        finish, coloring = encodings.finish, fit_coloring(cloud, up, encodings)
        if is_word(finish, "auto"):  # a gloss would move colours along their map
            finish = "matte" if isinstance(coloring.scale, Ramp) else Preset.of(cloud).finish
        return cls(
            up,
            page,
            as_material("finish", finish),
            coloring,
            Sizing.fit(cloud, coloring, encodings),
            fit_opacity(cloud, coloring, encodings),
            Labels.fit(cloud, encodings.labels, encodings.unit),
            splits=() if encodings.facet is None else (encodings.facet,),
        )

    def emphasizing(self, cloud: Cloud, highlight: Any) -> "Style":
        """Fit how much unhighlighted points and missing values shrink, if size is free."""
        sizing, radii = self.sizing, self.sizing.unscaled_radii(cloud)
        if highlight is not None:
            fitted = Highlight.fit(cloud, self.coloring, radii, highlight, self.page)
            return replace(self, highlight=fitted)
        is_free = sizing.is_free and not sizing.areas
        shrink = blank_shrink(cloud, self.coloring, radii) if is_free else 1.0
        return replace(self, highlight=None, blank_shrink=shrink)

    def visible(self, cloud: Cloud) -> Array | None:
        """Which points have an opacity above 0, or None if all do."""
        opacity = with_alpha(self.opacity, self.coloring)(cloud) if len(cloud) else 1
        return (
            None if np.all(mask := np.asarray(opacity) > 0) else np.broadcast_to(mask, len(cloud))
        )

    def shown(self, cloud: Cloud) -> Cloud:
        """The points that are not filtered out, hidden or invisible."""
        masks = [each.shown(cloud) for each in self.filters]
        masks += [] if (visible := self.visible(cloud)) is None else [visible]
        if self.hidden and isinstance(scale := self.coloring.scale, Categories):
            by_code = np.array([label not in self.hidden for label in (*scale.labels, None)])
            masks.append(by_code[scale.codes(self.coloring.read(cloud))])
        return cloud.take(np.flatnonzero(np.logical_and.reduce(masks))) if masks else cloud

    def points(self, cloud: Cloud) -> StyledPoints:
        """Apply the scales to all of a cloud's points, of which there must be some."""
        count, colors = len(cloud), self.coloring.paint(cloud)
        factors = emphasis = np.ones(1)
        if self.turns:
            factors = self.turns(cloud, colors)
        if self.blank_shrink < 1 and (receding := self.coloring.receding(cloud)) is not None:
            factors = factors * np.where(receding, self.blank_shrink, 1)
        if self.highlight:
            emphasis, colors = self.highlight.apply(cloud, self.coloring, colors)
            factors = factors * emphasis
        radii, size = self.sizing.radii(cloud), self.sizing.size
        if (factors != 1).any():
            radii = checks.compact(radii) * factors
        opacity = with_alpha(self.opacity, self.coloring)(cloud)
        radii, emphasis, factors, opacity = (
            np.broadcast_to(each, count)
            for each in (radii, emphasis * size, factors * size, opacity)
        )
        colors = np.broadcast_to(freeze(colors), (count, 3))
        steps = (each.source for each in self.filters if isinstance(each, HasLabel))
        splits = *self.splits, *steps
        return StyledPoints(
            cloud, radii, emphasis, factors, colors, opacity, self.material, self.coloring, splits
        )
