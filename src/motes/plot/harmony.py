"""Colours for layers that are seen together: one thing has one colour, and two things have two.

Only colours that were left to motes change.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.plot import palettes
from motes.plot.categories import Categories
from motes.plot.coloring import Coloring, plain_coloring
from motes.plot.layer import DataLayer, Layer
from motes.plot.ramp import Ramp


def harmonized(layers: Sequence[DataLayer], in_one_picture: bool) -> dict[Layer, Layer]:
    """Side by side, only the categories of one column have to agree."""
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

    return {
        layer: replace(layer, fitted=replace(layer.fitted, coloring=coloring_of(layer)))
        for layer in layers
    }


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
        return ramp if isinstance(ramp, Ramp) and options.vmin is options.vmax is None else None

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
