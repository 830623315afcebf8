"""Scales for layers that are seen together, so that one thing looks one way and two look two.

Only what was left to motes changes. Labels get their colours layer by layer, so a later layer never
recolours an earlier one. A column of numbers has one scale, which covers all its layers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.plot.layer import DataLayer, Layer
from motes.plot.scales import palettes
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import Coloring, plain_coloring
from motes.plot.scales.opacity import Opacity, OpacityScale
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Sizing
from motes.plot.style import Style


def with_shared_scales(layers: Sequence[DataLayer], in_one_picture: bool) -> dict[Layer, Layer]:
    """Each layer's replacement. Side by side, only one column's categories have to agree."""
    claims = _Claims(in_one_picture)

    def coloring_of(layer: DataLayer) -> Coloring:
        coloring, scale = layer.style.coloring, layer.style.coloring.scale
        if isinstance(scale, Categories):
            return replace(coloring, scale=claims.categories(scale, layer.encodings.palette))
        if in_one_picture and isinstance(scale, Ramp):
            return replace(coloring, scale=_widened(layer, layers))
        if in_one_picture and coloring.plain:
            color = claims.plain(coloring.plain, is_free=layer.encodings.color is None)
            return replace(plain_coloring(color), own_alpha=coloring.own_alpha)
        return coloring

    def style_of(layer: DataLayer) -> Style:
        style = replace(layer.style, coloring=coloring_of(layer))
        if not in_one_picture:
            return style
        styles = [each.style for each in layers]
        return replace(style, sizing=_sizing(style, styles), opacity=_opacity(style, styles))

    return {layer: replace(layer, style=style_of(layer)) for layer in layers}


class _Claim(NamedTuple):
    """The colours that a layer took for the labels of a column, or with no `title`, for itself."""

    title: str | None
    colors: dict[str, Array]
    palette: Array | None = None


class _Claims:
    """The colours that the layers so far have taken."""

    def __init__(self, in_one_picture: bool) -> None:
        self._in_one_picture = in_one_picture
        self._claims: list[_Claim] = []

    def plain(self, color: Vector, is_free: bool) -> Vector:
        """The colour for a layer that has only one."""
        taken = self._taken(None)
        if is_free and palettes.confusable(color, taken).any():
            color = tuple(palettes.unused_colors(taken, 1)[0])
        self._claims.append(_Claim(None, {"": np.array(color)}))
        return color

    def categories(self, scale: Categories, palette: Any) -> Categories:
        """The scale, with the colours that its labels have elsewhere, and none that others have."""
        same_column = [claim for claim in self._claims if claim.title == scale.title]
        earlier = {n: color for claim in same_column[::-1] for n, color in claim.colors.items()}
        # A list or a colour map names no label's colour, so its next layer carries it on.
        is_list = palette is not None and not isinstance(palette, Mapping | pd.Series)
        first = palettes.palette_colors(palette, 2) if is_list else None
        lists = [each.palette for each in same_column if each.palette is not None]
        carries_on = first is not None and any(np.array_equal(first, each) for each in lists)
        free = scale.present if carries_on else scale.present - scale.fixed
        colors, taken = scale.colors.copy(), self._taken(scale.title)
        for place, label in enumerate(scale.labels):
            if label in free and label in earlier:
                colors[place] = earlier[label]
        is_new = np.array([n in free and n not in earlier for n in scale.labels], bool)
        is_present = np.array([label in scale.present for label in scale.labels], bool)
        clashes = palettes.is_among if carries_on else palettes.confusable
        moved = is_new & (clashes(colors, taken) | palettes.is_among(colors, taken))
        used, count = np.vstack([taken, colors[is_present & ~moved]]), int(moved.sum())
        if carries_on:
            spare = palettes.palette_colors(palette, len(used) + count)[:, :3]
            spare = spare[~(palettes.is_among(spare, used) | palettes.is_repeat(spare))]
            more = palettes.unused_colors(np.vstack([used, spare]), count - len(spare))
            colors[moved] = np.vstack([spare, more])[:count]
        else:
            colors[moved] = palettes.unused_colors(used, count)
        own = {
            n: color for n, color in zip(scale.labels, colors, strict=True) if n in scale.present
        }
        self._claims.append(_Claim(scale.title, own, first))
        return replace(scale, colors=colors)

    def _taken(self, title: str | None) -> Array:
        """(N, 3): the colours that a new label of this column must keep clear of."""
        rivals = (each for each in self._claims if self._in_one_picture or each.title == title)
        return np.reshape([color for each in rivals for color in each.colors.values()], (-1, 3))


def _widened(layer: DataLayer, layers: Sequence[DataLayer]) -> Ramp:
    """A layer's ramp, over the ranges of all that show the same column in the same colours."""

    def free_ramp(each: DataLayer) -> Ramp | None:
        ramp, asked = each.style.coloring.scale, each.encodings
        is_free = asked.vmin is None and asked.vmax is None
        return ramp if isinstance(ramp, Ramp) and ramp.title and is_free else None

    own = layer.style.coloring.scale
    assert isinstance(own, Ramp)
    alike = [
        ramp
        for ramp in map(free_ramp, layers if free_ramp(layer) else ())
        if ramp
        and ramp.title == own.title
        and own.covering(-1, 1).paints_like(ramp.covering(-1, 1))
    ]
    return own.covering(min(r.low for r in alike), max(r.high for r in alike)) if alike else own


def _sizing(style: Style, styles: Sequence[Style]) -> Sizing:
    """A layer's sizing, over the ranges of all whose sizes come from the same column."""
    own = style.sizing
    if not (own.areas and (title := own.areas.title)):
        return own
    alike = [
        each.sizing for each in styles if each.sizing.areas and each.sizing.areas.title == title
    ]
    areas = [each.areas for each in alike if each.areas]
    joint = replace(
        own.areas,
        zero=min(each.zero for each in areas),
        mean=float(np.mean([each.mean for each in areas])),
        least=min(each.least for each in areas),
        most=max(each.most for each in areas),
        whole=all(each.whole for each in areas),
    )
    is_free = all(each.is_free for each in alike)
    radius = min(each.radius for each in alike) if is_free else own.radius
    return replace(own, radius=radius, areas=joint)


def _opacity(style: Style, styles: Sequence[Style]) -> Opacity:
    """A layer's opacity, over the ranges of all whose opacities come from the same column."""
    own = style.opacity
    if not isinstance(own, OpacityScale):
        return own
    scales = (each.opacity for each in styles if isinstance(each.opacity, OpacityScale))
    ends = [end for each in scales if each.column == own.column for end in (each.low, each.high)]
    return replace(own, low=min(ends), high=max(ends))
