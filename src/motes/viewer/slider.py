"""The viewer's slider: a plot's steps, with what a browser must know of them."""

from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.filters import HasLabel
from motes.plot.plot import Plot
from motes.plot.time.steps import ColumnSteps, FileSteps
from motes.viewer.wire import Message

# A column called "time" gets a slider unasked if its steps are this few, and this full on average.
_MOST_UNASKED, _LEAST_ROWS = 10_000, 4


class ColumnSlider(ColumnSteps):
    """The browser holds the points of all the steps, and picks those of one."""

    def message(self, plot: Plot) -> Message:
        """The `Time` of `static/player.js`."""
        layer = plot.data_layers[0]
        return {
            "name": layer.fitted.labels.name(self.column),
            "steps": list(range(self.count)),
            "labels": [self.value(step, layer) for step in range(self.count)],
            "isColumn": True,
            "column": self.column,
            "literals": [n if self.dtype.kind == "b" else repr(n) for n in self.labels],
        }

    def moments(self, cloud: Cloud | None, count: int) -> Array:
        """Each point's step plus 2. That leaves 1 for a point in none, and 0 for one in all."""
        if cloud is None or not cloud.has_column(self.column):
            return np.zeros(count, int)
        return self.codes(cloud) + 2


class FileSlider(FileSteps):
    """The browser asks for each frame's points."""

    def message(self, plot: Plot) -> Message:
        """The other steps follow once they are counted."""
        return {"name": "Frame", "steps": [self.step_of(plot)], "labels": None, "isColumn": False}


Slider = ColumnSlider | FileSlider


def slider_of(plot: Plot, column: Any = None) -> Slider | None:
    """A slider for `column`, or the one that the plot is at a step of or suggests."""
    filters = (each for layer in plot.layers for each in layer.adjustments.filters)
    standing = (each.source for each in filters if isinstance(each, HasLabel))
    if (column := next(standing, None) if column is None else column) is not None:
        return ColumnSlider(plot, column)
    if (frames := FileSlider(plot)).files:
        return frames
    for layer in plot.data_layers[:1]:
        cloud = layer.cloud
        for name in cloud.dataset.table:
            if str(name).lower() == "time" and name not in cloud.axes:
                count = cloud.column("time", name).nunique()
                if 2 <= count <= min(_MOST_UNASKED, len(cloud) / _LEAST_ROWS):
                    return ColumnSlider(plot, name)
    return None
