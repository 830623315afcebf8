"""A plot with nothing left of what it does not draw, for a file that others will open."""

from dataclasses import replace

from motes.plot.filters import HasLabel
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot
from motes.plot.scales.categories import Categories


def published(plot: Plot) -> Plot:
    """The same picture, without the hidden, cut and invisible rows, or the colours it had before.

    The rows of other facets and of other steps stay, since panels and the slider show them.
    """
    return plot.with_layers(_published)


def _published(layer: Layer) -> Layer:
    if not isinstance(layer, DataLayer):
        return layer
    style, changes = layer.style, layer.adjustments
    lasting = tuple(each for each in style.filters if not isinstance(each, HasLabel))
    cloud = replace(style, filters=lasting).shown(layer.cloud)
    if (changes.color, changes.hidden, lasting) == (None, frozenset(), ()):
        return layer
    coloring, scale = style.coloring, style.coloring.scale
    if isinstance(scale, Categories):
        has_missing = scale.has_missing and None not in style.hidden
        scale = replace(scale, present=scale.present - style.hidden, has_missing=has_missing)
    fitted = replace(style, coloring=replace(coloring, scale=scale), filters=layer.fitted.filters)
    step = tuple(each for each in changes.filters if isinstance(each, HasLabel))
    changes = replace(changes, color=None, hidden=frozenset(), filters=step)
    return replace(layer, cloud=cloud, fitted=fitted, adjustments=changes)
