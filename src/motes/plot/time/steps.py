"""The steps that a plot goes through: the values of a column of times, or its files' frames."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, limits, readers
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.roster import row_count
from motes.data.sources.frame_reader import FrameReader
from motes.data.sources.trajectory import TrajectorySource
from motes.data.values import distinct, label_codes, ordered_labels
from motes.errors import MotesError, without_notices
from motes.plot import mathtext
from motes.plot.filters import AtStep
from motes.plot.given import has_rows
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot


class Steps(ABC):
    """A plot's steps in order, numbered from 0."""

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def moves(self, layer: DataLayer) -> bool:
        """Whether the layer has steps. Any other is in them all."""

    @abstractmethod
    def step_of(self, plot: Plot) -> int | None:
        """The step that the plot shows. None stands for all at once."""

    @abstractmethod
    def at(self, plot: Plot, step: int | None) -> Plot:
        """The plot at another step, in the style and the view that it has."""

    @abstractmethod
    def caption(self, step: int, layer: DataLayer) -> str:
        """What a picture calls the step, which `layer` shows."""


class ColumnSteps(Steps):
    """A step is the rows that have one value in a `column`. `labels` are those values as text."""

    def __init__(self, plot: Plot, column: Any) -> None:
        if not isinstance(column, str | int):
            raise checks.refuse("time", "the name of a column", column)
        if not plot.data_layers:
            raise MotesError("A scene has no columns, and so no time.")
        clouds = [layer.cloud for layer in plot.data_layers if layer.cloud.has_column(column)]
        clouds = list(dict.fromkeys(clouds)) or [plot.data_layers[0].cloud]
        values = pd.concat([cloud.column("time", column) for cloud in clouds])
        self.column, self.dtype, present = str(values.name), values.dtype, set(distinct(values)[0])
        if not 2 <= len(present) <= limits.MAX_FRAMES:
            raise MotesError(
                f"time needs 2 to {limits.MAX_FRAMES:,} distinct values, "
                f"and {column!r} has {len(present):,}."
            )
        self.labels = [label for label in ordered_labels(values, as_times=True) if label in present]

    @property
    def count(self) -> int:
        return len(self.labels)

    def moves(self, layer: DataLayer) -> bool:
        return layer.cloud.has_column(self.column)

    def codes(self, cloud: Cloud) -> Array:
        """Each point's step, or -1 if it has no time."""
        return label_codes(cloud.column("time", self.column), self.labels).astype(np.intp)

    def step_of(self, plot: Plot) -> int | None:
        for layer in plot.data_layers:
            for each in layer.style.filters:
                if isinstance(each, AtStep) and each.source == self.column:
                    return self.labels.index(str(each.label))
        return None

    def at(self, plot: Plot, step: int | None) -> Plot:
        if step == self.step_of(plot):
            return plot
        chosen = None if step is None else AtStep(self.column, self.labels[step])

        def filtered(layer: Layer) -> Layer:
            if not (isinstance(layer, DataLayer) and self.moves(layer)):
                return layer
            return layer.played_by(self.column).at_step(chosen)

        return plot.with_layers(filtered)

    def value(self, step: int, layer: DataLayer) -> str:
        """The step's value as it is shown: renamed, or without the noise in its last digits."""
        text = layer.style.labels.value(self.column, label := self.labels[step])
        if self.dtype.kind != "f" or text != label:
            return text
        return f"{float(label):.{10 if np.dtype(self.dtype.type).itemsize > 4 else 6}g}"

    def caption(self, step: int, layer: DataLayer) -> str:
        name = layer.style.labels.name(self.column)
        return mathtext.joined([name, self.value(step, layer)], " = ")


class FileSteps(Steps):
    """A step is a frame of each trajectory file that a layer was made from."""

    def __init__(self, plot: Plot) -> None:
        paths = {layer.path: layer.query for layer in plot.data_layers if layer.path}
        self.files = {
            path: FrameReader(path, {**query.reading, "frame": 0})
            for path, query in paths.items()
            if readers.is_trajectory(path)
        }

    @property
    def count(self) -> int:
        """The number of frames in the longest file. The first call takes a pass through each."""
        return max(file.count for file in self.files.values())

    def moves(self, layer: DataLayer) -> bool:
        return layer.path in self.files

    def step_of(self, plot: Plot) -> int:
        layer = next(filter(self.moves, plot.data_layers))
        assert layer.path
        return layer.frame if layer.frame >= 0 else layer.frame + self.files[layer.path].count

    def at(self, plot: Plot, step: int | None) -> Plot:
        """A file that is shorter than the others keeps its last frame."""
        if step is None or step == self.step_of(plot):
            return plot

        def moved(layer: Layer) -> Layer:
            if not (isinstance(layer, DataLayer) and layer.path and self.moves(layer)):
                return layer
            frame = step if len(self.files) == 1 else min(step, self.files[layer.path].count - 1)
            query = replace(layer.query, reading={**layer.query.reading, "frame": step})
            return layer.edited(cloud=self.cloud(layer, frame), query=query)

        return plot.with_layers(moved)

    def cloud(self, layer: DataLayer, frame: int) -> Cloud:
        """The layer's points in a frame of its file, of which there may be none."""
        assert layer.path
        query, own = layer.query, layer.cloud
        with without_notices():  # what holds for one frame is no news about the figure
            dataset = trajectory_of(layer, query).step(self.files[layer.path].read(frame))
            if dataset.table.empty:
                return replace(own.take(np.arange(0)), dataset=dataset)
            return query.select(dataset, own.axes, own.transform)

    def caption(self, step: int, layer: DataLayer) -> str:
        own, time = layer.cloud.dataset.step, layer.cloud.dataset.time
        if time is not None and layer.path and self.files[layer.path].keeps_time:
            return str(time)
        return f"frame {step}" if own is None else f"step {own:,}"


def trajectory_of(layer: DataLayer, query: Query) -> TrajectorySource:
    """The frames of the file that a layer was made from. `query` is the layer's own."""
    assert layer.path
    asked, dataset = layer.encodings, layer.cloud.dataset
    # A few values could be one colour or some labels. Only the number of rows tells.
    few = (each for each in (asked.color, asked.highlight) if has_rows(each))
    counts_rows = bool(query.per_row) or any(len(each) == row_count(dataset, each) for each in few)
    if counts_rows or any(mark.counts_rows for mark in layer.marks):
        return TrajectorySource.following(layer.path, layer.cloud, query)
    return TrajectorySource(layer.path, query.reading)
