"""The steps that the viewer's slider goes through: a column's values, or a file's frames."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, limits, readers
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.values import distinct, label_codes, ordered_labels
from motes.errors import MotesError
from motes.plot.filters import HasLabel
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot
from motes.plot.querying import query_of
from motes.plot.trajectory import trajectory_of
from motes.readers import Dataset, File
from motes.viewer.wire import Message

# A column called "time" gets a slider unasked if its steps are this few, and this full on average.
_MOST_UNASKED, _LEAST_ROWS = 10_000, 4


class Slider(ABC):
    @abstractmethod
    def step_of(self, plot: Plot) -> int | None:
        """None stands for all the steps at once."""

    @abstractmethod
    def at(self, plot: Plot, step: int | None) -> Plot:
        """The plot at another step, in the style and the view that it has."""

    @abstractmethod
    def message(self, plot: Plot) -> Message:
        """The `Time` of `static/player.js`."""


def slider_of(plot: Plot, column: Any = None) -> Slider | None:
    """With no `column`: the one that the plot is at a step of, or else what its data suggests."""
    filters = (each for layer in plot.layers for each in layer.adjustments.filters)
    standing = (each.source for each in filters if isinstance(each, HasLabel))
    if (column := next(standing, None) if column is None else column) is not None:
        return ColumnSlider(plot, column)
    if frames := FileSlider.of(plot):
        return frames
    for layer in plot.data_layers[:1]:
        cloud = layer.cloud
        for name in cloud.dataset.table:
            if str(name).lower() == "time" and name not in cloud.axes:
                count = cloud.column("time", name).nunique()
                if 2 <= count <= min(_MOST_UNASKED, len(cloud) / _LEAST_ROWS):
                    return ColumnSlider(plot, name)
    return None


class ColumnSlider(Slider):
    """A step is the rows with one value. Layers without the column are in every step."""

    def __init__(self, plot: Plot, column: Any) -> None:
        if not isinstance(column, str | int):
            raise checks.refuse("time", "the name of a column", column)
        if not plot.data_layers:
            raise MotesError("A scene has no columns, and so no time.")
        clouds = [layer.cloud for layer in plot.data_layers if layer.cloud.has_column(column)]
        clouds = list(dict.fromkeys(clouds)) or [plot.data_layers[0].cloud]
        values = pd.concat([cloud.column("time", column) for cloud in clouds])
        self.column, present = str(values.name), set(distinct(values)[0])
        self.labels = [label for label in ordered_labels(values) if label in present]
        if not 2 <= len(self.labels) <= limits.MAX_FRAMES:
            raise MotesError(
                f"time needs 2 to {limits.MAX_FRAMES:,} distinct values, "
                f"and {column!r} has {len(self.labels):,}."
            )
        self.is_flag = values.dtype.kind == "b"

    def step_of(self, plot: Plot) -> int | None:
        for layer in plot.data_layers:
            for each in layer.adjustments.filters:
                if isinstance(each, HasLabel) and each.source == self.column:
                    return self.labels.index(str(each.label))
        return None

    def at(self, plot: Plot, step: int | None) -> Plot:
        if step == self.step_of(plot):
            return plot
        chosen = () if step is None else (HasLabel(self.column, self.labels[step]),)

        def filtered(layer: Layer) -> Layer:
            if not (isinstance(layer, DataLayer) and layer.cloud.has_column(self.column)):
                return layer
            others = (each for each in layer.adjustments.filters if not isinstance(each, HasLabel))
            return layer.adjusted(replace(layer.adjustments, filters=(*others, *chosen)))

        return plot.with_layers(filtered)

    def message(self, plot: Plot) -> Message:
        names = plot.data_layers[0].fitted.labels
        return {
            "name": names.name(self.column),
            "steps": list(range(len(self.labels))),
            "labels": [names.value(self.column, label) for label in self.labels],
            "isColumn": True,
            "column": self.column,
            "literals": [label if self.is_flag else repr(label) for label in self.labels],
        }

    def moments(self, cloud: Cloud | None, count: int) -> Array:
        """Each point's step plus 2. That leaves 1 for a point in none, and 0 for one in all."""
        if cloud is None or not cloud.has_column(self.column):
            return np.zeros(count, int)
        return np.asarray(label_codes(cloud.column("time", self.column), self.labels) + np.intp(2))


class FileSlider(Slider):
    """A layer whose file is no trajectory is in every step, and a shorter one keeps its last."""

    def __init__(self, files: dict[File, "FrameReader"]) -> None:
        self._files = files

    @classmethod
    def of(cls, plot: Plot) -> "FileSlider | None":
        queries = {
            layer.path: query_of(layer.fitted.options) for layer in plot.data_layers if layer.path
        }
        files = {
            path: FrameReader(path, {**query.reading, "frame": 0})
            for path, query in queries.items()
            if readers.is_trajectory(path)
        }
        return cls(files) if files else None

    @property
    def count(self) -> int:
        """It takes a pass through each file, the first time."""
        return max(file.count for file in self._files.values())

    def step_of(self, plot: Plot) -> int:
        layer = next(layer for layer in plot.data_layers if layer.path in self._files)
        assert layer.path
        frame = layer.fitted.options.frame
        return frame if frame >= 0 else frame + self._files[layer.path].count

    def at(self, plot: Plot, step: int | None) -> Plot:
        if step is None or step == self.step_of(plot):
            return plot

        def moved(layer: Layer) -> Layer:
            if not (isinstance(layer, DataLayer) and layer.path in self._files):
                return layer
            assert layer.path
            file, options, cloud = self._files[layer.path], layer.fitted.options, layer.cloud
            frame = step if len(self._files) == 1 else min(step, file.count - 1)
            query = query_of(options)
            dataset = trajectory_of(layer, query).step(file.read(frame))
            cloud = query.select(dataset, cloud.axes, cloud.transform)
            fitted = replace(layer.fitted, options=replace(options, frame=step))
            return replace(layer, cloud=cloud, fitted=fitted)

        return plot.with_layers(moved)

    def message(self, plot: Plot) -> Message:
        """The other steps follow once they are counted."""
        return {"name": "Frame", "steps": [self.step_of(plot)], "labels": None, "isColumn": False}


class FrameReader:
    """It keeps its place in the file, so that playing forwards reads each frame once."""

    def __init__(self, path: File, reading: dict[str, Any]) -> None:
        self._path, self._reading, self._lock = path, reading, threading.Lock()
        self._parsers: Iterator[Callable[[], Dataset]] | None = None
        self._next = 0
        self._recent = lru_cache(4)(self._parse)

    @cached_property
    def count(self) -> int:
        """A frame at which the file breaks off counts, so that asking for it gives the reason."""
        count = 0
        try:
            for _ in readers.frame_parsers(self._path, **self._reading):
                count += 1
        except MotesError:
            count += 1
        return count

    def read(self, frame: int) -> Dataset:
        return self._recent(frame)

    def _parse(self, frame: int) -> Dataset:
        with self._lock:
            parsers, self._parsers = self._parsers, None  # one that has failed cannot go on
            if parsers is None or frame < self._next:
                parsers, self._next = readers.frame_parsers(self._path, **self._reading), 0
            if (parse := next(islice(parsers, frame - self._next, None), None)) is None:
                raise MotesError(f"{self._path.name} ends before it.")
            self._parsers, self._next = parsers, frame + 1
            return parse()
