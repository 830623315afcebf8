"""What joins a figure to all its open viewers."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.plot.plot import Plot
from motes.viewer.contents import lighting_message
from motes.viewer.controls import Controls
from motes.viewer.points import ViewerPoints
from motes.viewer.slider import ColumnSlider, FileSlider, slider_of
from motes.viewer.wire import Message


class SelectedPoints(NamedTuple):
    """`points` are a browser's names for the `rows` of a panel's first layer."""

    panel: int
    points: Array
    rows: Array


class FigureLink:
    """The figure keeps the one plot, which this `read`s and `write`s."""

    def __init__(self, read: Callable[[], Plot], write: Callable[[Plot], None]) -> None:
        self.read, self._write = read, write
        self.points = ViewerPoints.of(read())
        self.space = self.points.space
        self.slider = slider_of(read())
        self.first_controls = Controls.of(read(), self.slider)
        self.selected = SelectedPoints(0, np.empty(0, int), np.empty(0, int))
        self.listeners: set[Callable[[Message], None]] = set()

    @property
    def selection(self) -> list[int]:
        return list(self.selected.rows.tolist())

    def play(self, time: str | int) -> None:
        """Viewers that open from now on have a slider for this column, at its first step."""
        self.slider = ColumnSlider(self.read(), time)
        step = self.slider.step_of(self.read()) or 0
        self._write(self.slider.at(self.read(), step))
        self.first_controls = replace(self.first_controls, step=step)

    def points_at(self, step: int | None) -> ViewerPoints:
        """A column's steps all have the same points, which the page chooses among."""
        if not isinstance(self.slider, FileSlider):
            return self.points
        plot = self.slider.at(self.points.plot, step)
        return self.points if plot is self.points.plot else ViewerPoints.of(plot)

    def adopt(self, controls: Controls) -> None:
        """A viewer has moved, and the figure follows."""
        self._write(controls.apply(self.read(), self.slider))

    def camera_changed(self) -> None:
        """Code has moved the figure, and the viewers follow."""
        self._tell({"changes": {"camera": asdict(self.read().view.camera)}})

    def light_changed(self) -> None:
        """It is the figure's own light now. A viewer also keeps it on, wherever the pointer is."""
        plot = self.read()
        light = asdict(plot.view.lights[0])
        self._tell({"changes": {"light": light}, "lighting": lighting_message(plot)})

    def _tell(self, message: Message) -> None:
        for send in list(self.listeners):
            send({"type": "pose"} | message)
