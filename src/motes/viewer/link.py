"""What joins a figure to all its open viewers."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Protocol

from motes.plot.edits import Edits
from motes.plot.plot import Plot
from motes.viewer.contents import lighting_message, themes_message
from motes.viewer.controls import Controls
from motes.viewer.points import ViewerPoints
from motes.viewer.selection import SelectedRows, table_numbers
from motes.viewer.slider import ColumnSlider, FileSlider, slider_of
from motes.viewer.wire import Message


class Follower(Protocol):
    def follow(self, message: Message) -> None:
        """Pass on a change that code or another viewer has made."""


class FigureLink:
    """A figure's plot and its selection, which all its viewers share.

    The figure keeps the one plot, which this `read`s and `write`s. Each later part of a page with
    several views has a link of its own, which knows the `whole` page's and its `number`.
    """

    def __init__(
        self,
        read: Callable[[], Plot],
        write: Callable[[Plot], None],
        whole: "FigureLink | None" = None,
        number: int = 0,
    ) -> None:
        self.whole, self.number = whole or self, number
        self.read, self._write = read, write
        self._points = ViewerPoints.of(read())
        self.space = self.points.space
        self.slider = slider_of(read())
        self.own_view = read().view  # with the light and the background that controls return to
        self.first_controls = self.controls
        self.tables = table_numbers(read())
        self.selected = SelectedRows()
        self.followers: set[Follower] = set()
        self.neighbours = [self._neighbour(number) for number in range(1, len(read().parts))]
        self._last_to_select = self

    @property
    def points(self) -> ViewerPoints:
        """The points that a viewer opens on. They are made again once the figure is annotated."""
        if self._points.plot.panels[0].annotations is not self.read().panels[0].annotations:
            self._points = ViewerPoints.of(self.read())
        return self._points

    @property
    def controls(self) -> Controls:
        return Controls.of(self.read(), self.own_view, self.slider)

    @property
    def selection(self) -> list[int]:
        """The row numbers of the selected points that are shown."""
        link = self._last_to_select
        return list(link.selected.shown_in(link.read()).tolist())

    def play(self, time: str | int) -> None:
        """Go to a column's first step, and give viewers that open later a slider for it."""
        self.slider = ColumnSlider(self.read(), time)
        step = self.slider.step_of(self.read()) or 0
        self._write(self.slider.at(self.read(), step))
        self.first_controls = replace(self.first_controls, step=step)

    def points_at(self, step: int | None) -> ViewerPoints:
        """The points of a step. A column's steps all have the same, which a page chooses among."""
        if not isinstance(self.slider, FileSlider):
            return self.points
        plot = self.slider.at(self.points.plot, step)
        return self.points if plot is self.points.plot else ViewerPoints.of(plot)

    def adjusted(self, changes: Message) -> Plot:
        """The plot with the controls that a browser names changed, and the others as they are."""
        controls = self.controls.changed(changes, self.points.color_choices)
        return controls.apply(self.read(), self.own_view, self.slider)

    def adopt(self, changes: Message, light_mode: str | None, source: Follower) -> None:
        """Make the figure and its other viewers follow one that has moved."""
        self._write(self.adjusted(changes))
        self._tell({"type": "pose", "changes": changes, "lightMode": light_mode}, source)

    def select(self, selected: SelectedRows, source: Follower) -> None:
        self.selected, self.whole._last_to_select = selected, self
        self._tell({"type": "selection"} | selected.message(), source)

    def camera_changed(self) -> None:
        """Make the viewers follow a camera that code has set."""
        self._tell({"type": "pose", "changes": {"camera": asdict(self.read().view.camera)}})

    def light_changed(self) -> None:
        """Make the viewers follow a light that code has set, wherever their pointers are."""
        view = self.own_view = self.own_view.lit_as(self.read().view)
        changes = {"light": asdict(view.lights[0])}
        lit = {"changes": changes, "lightMode": "frozen", "lighting": lighting_message(view)}
        self._tell({"type": "pose"} | lit)

    def edited(self, edits: Edits) -> None:
        """Make the viewers follow `Figure.edit`."""
        message: Message = {"type": "pose"}
        if edits.background is not None:
            self.own_view = self.own_view.with_background(self.read().view.setting.background)
            message["themes"] = themes_message(self.points, self.own_view)
            for neighbour in self.neighbours:
                neighbour.edited(Edits(background=edits.background))
        if edits.step is not None:
            self.slider = slider_of(self.read())
        if edits.light is not None:
            self.light_changed()
        changes = {name: value for name, value in self.controls.write().items() if name != "light"}
        self._tell(message | {"changes": changes})

    def _neighbour(self, number: int) -> "FigureLink":
        def write(part: Plot) -> None:
            parts = self.read().parts
            self._write(Plot.of_parts([*parts[:number], part, *parts[number + 1 :]]))

        return FigureLink(lambda: self.read().neighbours[number - 1], write, self, number)

    def _tell(self, message: Message, source: Follower | None = None) -> None:
        for follower in self.followers - {source}:
            follower.follow(message)
