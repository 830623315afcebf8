"""How rows become shapes. It is fitted once, so that every step or partition is drawn alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Vector
from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.plot.arguments import is_word
from motes.plot.box import PeriodicBox
from motes.plot.categories import Categories
from motes.plot.coloring import Coloring, fit_coloring
from motes.plot.extent import Extent
from motes.plot.filters import Filter, HasLabel
from motes.plot.highlight import Highlight
from motes.plot.labels import Labels
from motes.plot.links import Bonds, Edges, Link, Polylines, StyledPoints
from motes.plot.opacity import Opacity, fit_opacity, with_alpha
from motes.plot.options import CATEGORY_OPTIONS, RAMP_OPTIONS, LineOptions, Options, is_given
from motes.plot.overplotting import Turns, fit_turns
from motes.plot.ramp import Ramp
from motes.plot.receding import blank_shrink
from motes.plot.sizing import Areas, Sizing, automatic_radius, facet_growth, mention_overlap
from motes.scene import Material, Shapes, Spheres
from motes.scene.frozen import freeze
from motes.scene.materials import as_material
from motes.scene.shapes import ShapeArrays


@dataclass(frozen=True, eq=False)
class Style:
    """It holds no table, and so can be sent to a worker.

    Radii are multiplied by `magnification`, and those of points whose colour says nothing by
    `blank_shrink`. Points that a filter refuses are left out, as are those whose category is
    `hidden`, where None stands for those that have none. Sizes suit a picture that is `span` high.
    In a movie, `time` is the column that is played. Rows at one place take `turns` to be seen.
    """

    options: Options
    up: Vector
    material: Material
    coloring: Coloring
    sizing: Sizing
    opacity: Opacity
    labels: Labels
    links: tuple[Link, ...] = ()
    box: PeriodicBox | None = None
    highlight: Highlight | None = None
    blank_shrink: float = 1.0
    turns: Turns | None = None
    magnification: float = 1.0
    hidden: frozenset[str | None] = frozenset()
    filters: tuple[Filter, ...] = ()
    span: float = 1.0
    time: Any = None

    @classmethod
    def fit(cls, cloud: Cloud, options: Options, up: Vector) -> "Style":
        """`options` have been checked."""
        finish, coloring = options.finish, fit_coloring(cloud, up, options)
        if is_word(finish, "auto"):  # a gloss would move colours along their map
            shows_numbers = isinstance(coloring.scale, Ramp) or options.panels
            finish = "glossy" if cloud.dataset.kind == "atoms" and not shows_numbers else "matte"
        is_opaque = coloring.is_opaque and not is_given(options.opacity)
        return cls(
            options,
            up,
            as_material("finish", finish),
            coloring,
            Sizing.fit(cloud, coloring, options),
            fit_opacity(cloud, coloring, options),
            Labels.fit(cloud, options.labels),
            box=PeriodicBox.fit(cloud, options),
            turns=fit_turns(cloud, coloring) if is_opaque and _shows_all(options) else None,
        ).sized_for(cloud, Extent.of(cloud))

    @property
    def draws_points(self) -> bool:
        return not isinstance(self.options, LineOptions)

    @property
    def is_facet(self) -> bool:
        return self.options.facet is not None

    def sized_for(self, cloud: Cloud, extent: Extent) -> "Style":
        """With sizes that suit the points that are drawn at a time, in a picture of that extent."""
        options, sizing, links = self.options, self.sizing, list[Link]()
        is_auto = is_word(options.radius, "auto") or isinstance(options.radius, Mapping)
        is_free = is_word(options.radius, "auto") and sizing.radius is not None
        if isinstance(options, LineOptions):
            links.append(lines := Polylines(options.group))
            sizing = (
                replace(sizing, radius=lines.radius(cloud, extent, self._splits))
                if is_auto
                else sizing
            )
        elif is_auto and sizing.radius is not None:
            radius = automatic_radius(cloud, extent) * facet_growth(cloud, options.facet)
            sizing = replace(sizing, radius=radius)
        elif is_auto and cloud.dataset.are_splats:
            sizing = sizing.for_splats(cloud, extent)
        if _has_bonds(cloud, options) and (length := Bonds.usual_length(cloud)):
            sizing = sizing.for_bonds(cloud, length) if is_auto else sizing
            links.append(Bonds.fit(length, sizing.radii(cloud)))
        if not isinstance(options, LineOptions) and not (is_free and sizing.size == 1):
            mention_overlap(cloud, sizing.radii(cloud), extent)
        if options.edges is not None:
            links.append(Edges.fit(options.edges, cloud, sizing.radii(cloud)))
        return replace(self, sizing=sizing, links=tuple(links), span=extent.span)._emphasizing(
            cloud
        )

    def colored(self, cloud: Cloud, options: Options) -> "Style":
        """With the colours and the highlight that other options ask for."""
        coloring = fit_coloring(cloud, self.up, options)
        return replace(self, options=options, coloring=coloring)._emphasizing(cloud)

    def recolored(self, cloud: Cloud, column: str) -> "Style":
        """What was asked of the layer's own colours does not carry over to another column."""
        reset = {name: getattr(Options, name) for name in (*CATEGORY_OPTIONS, *RAMP_OPTIONS)}
        if self.highlight and self.highlight.labels:
            reset["highlight"] = None
        labels = replace(
            self.labels, names={**self.labels.names, "color": self.labels.name(column)}
        )
        options = replace(self.options, color=column, **reset)
        style = replace(self, labels=labels).colored(cloud, options)
        # Only the colours change: what their alpha hid stays hidden.
        alpha = None if self.coloring.is_opaque else self.coloring.alpha
        return replace(style, coloring=replace(style.coloring, own_alpha=alpha))

    def rescaled_for(self, whole: Cloud) -> "Style":
        """With scales that take in all the steps of a trajectory, and the sizes that it has."""
        options, size = self.options, self.sizing.size
        coloring = fit_coloring(whole, self.up, options)
        size = Areas.fit(whole, size.source) if isinstance(size, Areas) else size
        opacity = fit_opacity(whole, coloring, options)
        return replace(
            self, coloring=coloring, sizing=replace(self.sizing, size=size), opacity=opacity
        )

    def shown(self, cloud: Cloud) -> Cloud:
        masks = [each.shown(cloud) for each in self.filters]
        if self.hidden and isinstance(scale := self.coloring.scale, Categories):
            by_code = np.array([label not in self.hidden for label in (*scale.labels, None)])
            masks.append(by_code[scale.codes(self.coloring.read(cloud))])
        return cloud.take(np.flatnonzero(np.logical_and.reduce(masks))) if masks else cloud

    def points(self, cloud: Cloud) -> StyledPoints:
        """All of a cloud's points, of which there must be some."""
        count, colors = len(cloud), self.coloring.paint(cloud)
        factors = np.full(1, self.magnification)
        if self.turns:
            factors = factors * self.turns(cloud, colors)
        if self.blank_shrink < 1 and (receding := self.coloring.receding(cloud)) is not None:
            factors = factors * np.where(receding, self.blank_shrink, 1)
        if self.highlight:
            emphasis, colors = self.highlight.apply(cloud, self.coloring, colors)
            factors = factors * emphasis
        radii = self.sizing.radii(cloud)
        if (factors != 1).any():
            radii = checks.compact(radii) * factors
        opacity = with_alpha(self.opacity, self.coloring)(cloud)
        radii, factors, opacity = (np.broadcast_to(v, count) for v in (radii, factors, opacity))
        colors = np.broadcast_to(freeze(colors), (count, 3))
        return StyledPoints(cloud, radii, factors, colors, opacity, self.material, self._splits)

    def shapes(self, cloud: Cloud) -> Shapes:
        cloud = self.shown(cloud)
        parts: list[ShapeArrays] = [self.box.segments(cloud)] if self.box else []
        if len(cloud):
            points = self.points(cloud)
            parts += [_spheres(points)] if self.draws_points else []
            linked = (link.link(points) for link in self.links)
            parts += [segments.anchored(rows) for segments, rows in linked]
        return Shapes.join(parts)

    def spheres(self, cloud: Cloud) -> Spheres:
        """Only the points, as a partition gives them."""
        return replace(self, links=(), box=None).shapes(cloud).spheres

    @property
    def _splits(self) -> tuple[Any, ...]:
        """The columns that deal the rows out to facets and steps."""
        by_label = (each.source for each in self.filters if isinstance(each, HasLabel))
        return tuple(
            each for each in (self.options.facet, self.time, *by_label) if each is not None
        )

    def _emphasizing(self, cloud: Cloud) -> "Style":
        """With what recedes fitted to how deep this cloud is. Sizes that mean something stay."""
        options, sizing, radii = self.options, self.sizing, self.sizing.radii(cloud)
        if options.highlight is not None:
            return replace(self, highlight=Highlight.fit(cloud, self.coloring, radii, options))
        is_free = (
            is_word(options.radius, "auto") and sizing.radius and isinstance(sizing.size, float)
        )
        shrink = blank_shrink(cloud, self.coloring, radii) if is_free else 1.0
        return replace(self, highlight=None, blank_shrink=shrink)


def _spheres(points: StyledPoints) -> Spheres:
    cloud, radii, _, colors, opacity, material, _ = points
    return Spheres(
        cloud.centers, radii, colors, material, rows=cloud.row_numbers(), opacity=opacity
    )


def _shows_all(options: Options) -> bool:
    """Whether all the rows are spheres in one picture."""
    return options.facet is None and not isinstance(options, LineOptions)


def _has_bonds(cloud: Cloud, options: Options) -> bool:
    if not is_word(options.bonds, "auto"):
        return bool(options.bonds)
    is_listed = cloud.dataset.bonds is not None and has_own_axes(cloud.dataset, cloud.axes)
    return is_listed and cloud.in_memory and not isinstance(options, LineOptions)
