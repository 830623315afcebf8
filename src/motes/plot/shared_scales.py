"""Scales for layers that are seen together: one thing looks one way, and two things look two.

Only what was left to motes changes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.plot import palettes
from motes.plot.arguments import is_word
from motes.plot.categories import Categories
from motes.plot.coloring import Coloring, plain_coloring
from motes.plot.layer import DataLayer, Layer
from motes.plot.opacity import Opacity, OpacityScale
from motes.plot.ramp import Ramp
from motes.plot.sizing import Areas, Sizing
from motes.plot.style import Style


def with_shared_scales(layers: Sequence[DataLayer], in_one_picture: bool) -> dict[Layer, Layer]:
    """Side by side, only the colours of one column's categories have to agree."""
    claims = _Claims(in_one_picture)
    for layer in layers:
        claims.add_fixed(layer)

    def coloring_of(layer: DataLayer) -> Coloring:
        coloring, scale = layer.fitted.coloring, layer.fitted.coloring.scale
        if isinstance(scale, Categories):
            colors = scale.colors.copy()
            for place, label in enumerate(scale.labels):
                if label in scale.present - scale.fixed:
                    colors[place] = claims.color(layer, scale.title, label, colors[place])
            return replace(coloring, scale=replace(scale, colors=colors))
        if in_one_picture and isinstance(scale, Ramp):
            return replace(coloring, scale=_widened(layer, layers))
        if in_one_picture and coloring.plain and layer.fitted.options.color is None:
            return plain_coloring(tuple(claims.color(layer, None, layer, np.array(coloring.plain))))
        return coloring

    def style_of(layer: DataLayer) -> Style:
        style = replace(layer.fitted, coloring=coloring_of(layer))
        if not in_one_picture:
            return style
        styles = [each.fitted for each in layers]
        return replace(style, sizing=_sizing(style, styles), opacity=_opacity(style, styles))

    return {layer: replace(layer, fitted=style_of(layer)) for layer in layers}


class _Claims:
    """The colours that are taken, by a column's title and a label."""

    def __init__(self, in_one_picture: bool) -> None:
        self._in_one_picture = in_one_picture
        self._taken: dict[tuple[str | None, object], tuple[DataLayer, Array]] = {}

    def add_fixed(self, layer: DataLayer) -> None:
        coloring = layer.fitted.coloring
        if isinstance(scale := coloring.scale, Categories):
            for label, color in zip(scale.labels, scale.colors, strict=True):
                if label in scale.present & scale.fixed:
                    self._taken.setdefault((scale.title, label), (layer, color))
        elif coloring.plain and layer.fitted.options.color is not None:
            self._taken[None, layer] = layer, np.array(coloring.plain)

    def color(self, layer: DataLayer, title: str | None, label: object, own: Array) -> Array:
        """The colour that the label has elsewhere, or else its `own` if no other layer has that."""
        if (title, label) not in self._taken:
            rivals = [
                (owner, color)
                for (other, _), (owner, color) in self._taken.items()
                if self._in_one_picture or other == title
            ]
            foreign = [color for owner, color in rivals if owner is not layer]
            is_stand_in = any(np.array_equal(color, own) for _, color in rivals)
            if is_stand_in or palettes.confusable(own, foreign).any():
                own = palettes.unused_colors([color for _, color in rivals], 1)[0]
            self._taken[title, label] = layer, own
        return self._taken[title, label][1]


def _widened(layer: DataLayer, layers: Sequence[DataLayer]) -> Ramp:
    """A layer's ramp, over the ranges of all that show the same column in the same colours."""

    def free_ramp(each: DataLayer) -> Ramp | None:
        ramp, options = each.fitted.coloring.scale, each.fitted.options
        is_free = options.vmin is None and options.vmax is None
        return ramp if isinstance(ramp, Ramp) and is_free else None

    own = layer.fitted.coloring.scale
    assert isinstance(own, Ramp)
    alike = [
        ramp
        for ramp in map(free_ramp, layers if free_ramp(layer) else ())
        if ramp
        and ramp.title == own.title
        and own.paints_like(replace(ramp, low=own.low, high=own.high))
    ]
    return replace(
        own, low=min(r.low for r in [own, *alike]), high=max(r.high for r in [own, *alike])
    )


def _sizing(style: Style, styles: Sequence[Style]) -> Sizing:
    """Where the same column sets sizes in several layers, a value has one size."""
    own = style.sizing
    if not (isinstance(own.size, Areas) and own.size.title):
        return own
    alike = [each for each in styles if getattr(each.sizing.size, "title", None) == own.size.title]
    areas = [each.sizing.size for each in alike if isinstance(each.sizing.size, Areas)]
    size = replace(
        own.size,
        zero=min(each.zero for each in areas),
        mean=float(np.mean([each.mean for each in areas])),
        least=min(each.least for each in areas),
        most=max(each.most for each in areas),
        whole=all(each.whole for each in areas),
    )
    is_free = all(is_word(each.options.radius, "auto") and each.sizing.radius for each in alike)
    radius = min(each.sizing.radius for each in alike) if is_free else own.radius
    return replace(own, radius=radius, size=size)


def _opacity(style: Style, styles: Sequence[Style]) -> Opacity:
    own = style.opacity
    if not isinstance(own, OpacityScale):
        return own
    scales = (each.opacity for each in styles if isinstance(each.opacity, OpacityScale))
    ends = [end for each in scales if each.column == own.column for end in (each.low, each.high)]
    return replace(own, low=min(ends), high=max(ends))
