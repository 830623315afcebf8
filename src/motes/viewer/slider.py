"""The viewer's slider: a plot's steps, with what a browser must know of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.plot.filters import AtStep
from motes.plot.plot import Plot
from motes.plot.time.steps import ColumnSteps, FileSteps
from motes.viewer.wire import Message

# A column called "time" gets a slider unasked if its steps are this few, and this full on average.
_MOST_UNASKED, _LEAST_ROWS = 10_000, 4
_MOST_BOUNDED = 5_000_000  # points that are read only to find how far the cuts must reach


class ColumnSlider(ColumnSteps):
    """A slider for a column. The browser holds all the steps' points, and picks one's."""

    def message(self, plot: Plot) -> Message:
        """The `Time` of `static/player.js`."""
        layer = plot.data_layers[0]
        return {
            "name": layer.style.labels.name(self.column),
            "steps": list(range(self.count)),
            "labels": [self.value(step, layer) for step in range(self.count)],
            "isColumn": True,
        }

    def moments(self, cloud: Cloud | None, count: int) -> Array:
        """Each point's step plus 2. That leaves 1 for a point in none, and 0 for one in all."""
        if cloud is None or not cloud.has_column(self.column):
            return np.zeros(count, int)
        return self.codes(cloud) + 2


class FileSlider(FileSteps):
    """A slider for a file's frames. The browser asks for each frame's points."""

    def message(self, plot: Plot) -> Message:
        """The `Time` of `static/player.js`. The other steps follow once they are counted."""
        return {"name": "Frame", "steps": [self.step_of(plot)], "labels": None, "isColumn": False}

    def bounds(self, plot: Plot) -> Iterator[Array]:
        """The least and the greatest position (2, 3) in each frame, or in a sample of many."""
        reader = FileSteps(plot)  # of its own, which loses no place that a viewer has in the file
        for layer in {layer.path: layer for layer in filter(self.moves, plot.data_layers)}.values():
            assert layer.path
            count, most = self.files[layer.path].count, _MOST_BOUNDED // max(len(layer.cloud), 1)
            for frame in np.linspace(0, count - 1, min(count, most + 2)).round().astype(int):
                with suppress(MotesError):  # a damaged frame is named when it is shown
                    yield from bounds_of([reader.cloud(layer, int(frame))])


def bounds_of(clouds: Iterable[Cloud | None]) -> list[Array]:
    """The least and the greatest position (2, 3) of each cloud that has any."""
    return [np.array([c.positions.min(axis=0), c.positions.max(axis=0)]) for c in clouds if c]


Slider = ColumnSlider | FileSlider


def slider_of(plot: Plot, column: Any = None) -> Slider | None:
    """A slider for `column`, or the one that the plot is at a step of or suggests."""
    filters = (each for layer in plot.data_layers for each in layer.style.filters)
    standing = (each.source for each in filters if isinstance(each, AtStep))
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
