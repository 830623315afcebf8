"""A plot with nothing left of what it does not draw, for a file that others will open."""

from dataclasses import replace

from motes.plot.filters import Between
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot


def published(plot: Plot) -> Plot:
    """The same picture, without the hidden, cut and invisible rows, or the colours it had before.

    The rows of other facets and of other steps stay, since panels and the slider show them.
    """
    return Plot.of_parts([part.with_layers(_published) for part in plot.parts])


def _published(layer: Layer) -> Layer:
    if isinstance(layer, DataLayer):
        cuts = tuple(each for each in layer.style.filters if isinstance(each, Between))
        if len(cloud := replace(layer.style, filters=cuts).shown(layer.cloud)) < len(layer.cloud):
            layer = replace(layer, cloud=cloud)
    return layer.settled()
