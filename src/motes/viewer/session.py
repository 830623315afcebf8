"""Python's end of the conversation with one viewer, whatever carries it.

The viewer sends JSON, and is answered in the bytes of `motes.viewer.wire`:

    hello                               -> scene, and for a trajectory later steps and bounds
    recolor {color}                     -> paint
    step    {step, color}               -> step, a trajectory's shapes at that frame
    inspect {point}                     -> details {point, cells}
    select  {rows} or {first, bits}        the selection is these, once no `more` is to come
    table                               -> table {columns}, the selected rows
    view    {view, lightMode}              the figure follows the controls that are named
    code    {python, cameras}           -> code {text, note}, for the figure as it is or a flight
    trace   {id, width, height, blocks} -> pass, several times
    names   {width, height}             -> names, placed for a picture that the viewer traces itself
    draft   {view, width, height}       -> draft, one quick picture for a viewer with no WebGL2
    cancel                                 stops the trace

A message about one picture of several names its `panel`, and so does the answer. On a page with
several views, each also names its `part`. Python sends `pose` and `selection` when code or another
viewer changes the figure, and `error` for what it refuses.
"""

import base64
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import takewhile
from threading import Thread
from typing import Any

import numpy as np

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError, MotesWarning
from motes.plot.arguments import as_camera
from motes.plot.plot import Plot
from motes.scene.settings import RenderOptions
from motes.viewer import details
from motes.viewer.annotations import names_message
from motes.viewer.background_render import BackgroundRender, TraceRequest
from motes.viewer.code import as_command, as_either, as_python
from motes.viewer.contents import page_message, scene_message, step_message, step_refusal
from motes.viewer.link import FigureLink
from motes.viewer.points import PanelPoints
from motes.viewer.selection import SelectedRows
from motes.viewer.shapes import paint_messages
from motes.viewer.slider import FileSlider
from motes.viewer.wire import Message, pack

_EXACT = 2**53  # JavaScript has every whole number below this
_LIGHT_MODES = (None, "pointer", "frozen", "selected", "studio")


class Session:
    """Answers one viewer's messages through `transmit`, which it may call from any thread."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._link, self._transmit = link, transmit
        self._points = link.points  # those of the step that the viewer shows
        self._pieces: list[Array] = []  # of a selection that is on its way
        self._render = BackgroundRender(self._send)
        self._reader = ThreadPoolExecutor(1, "motes-steps")
        self._shown = lru_cache(4)(details.shown)

    def receive(self, message: Any) -> None:
        try:
            getattr(self, f"_on_{message['type']}")(message)
        except (MotesError, MotesWarning) as error:
            self._send({"type": "error", "text": str(error)})
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            self._send({"type": "error", "text": f"Python cannot read a message: {error!r}"})

    def follow(self, message: Message) -> None:
        """Send a change, along with the shapes or the colours that the viewer needs to show it."""
        changes, link = message.get("changes", {}), self._link
        if "step" in changes and isinstance(link.slider, FileSlider):
            step = changes["step"]
            self._points = link.points_at(step)
            message = message | {
                "shapes": step_message(self._points, link.space, step, link.controls.color)
            }
        elif "color" in changes:
            paint = paint_messages(self._points, link.space, changes["color"])[0]
            message = message | {"paint": paint}
        self._send(message)

    def close(self) -> None:
        self._link.followers.discard(self)
        self._render.close()
        self._reader.shutdown(wait=False, cancel_futures=True)

    def _send(self, message: Message) -> None:
        self._transmit(pack(message | {"part": self._link.number}))

    def _on_hello(self, _: Message) -> None:
        link, plot, slider = self._link, self._link.read(), self._link.slider
        self._points = link.points_at(link.controls.step)
        message = scene_message(
            self._points, link.space, plot, link.own_view, self._color_choices, slider
        )
        shared = {"selected": link.selected.message(), "firstView": link.first_controls.write()}
        self._send(message | shared | {"page": page_message(link.whole.read())})
        link.followers.add(self)
        if isinstance(slider, FileSlider):
            self._reader.submit(lambda: self._send({"type": "steps", "count": slider.count}))
            self._reader.submit(Thread(target=self._send_bounds, args=[slider], daemon=True).start)

    def _send_bounds(self, slider: FileSlider) -> None:
        """Send how far the cuts must reach. It reads every frame, and so has its own thread."""
        found = slider.bounds(self._link.points.plot)
        if bounds := list(takewhile(lambda _: self in self._link.followers, found)):
            whole = np.min(bounds, axis=0)[0], np.max(bounds, axis=0)[1]
            self._send({"type": "bounds", "bounds": [np.array(whole).tolist()]})

    def _on_recolor(self, message: Message) -> None:
        self._send(paint_messages(self._points, self._link.space, self._color(message))[0])

    def _on_step(self, message: Message) -> None:
        step = checks.whole("step", message["step"], 0, limits.MAX_FRAMES)
        self._reader.submit(self._read_step, step, self._color(message))

    def _read_step(self, step: int, color: str | None) -> None:
        """Send a frame's shapes. It has its own thread, so that a slow file holds up nothing."""
        try:
            points = self._link.points_at(step)
            message = step_message(points, self._link.space, step, color)
            self._points = points
        except Exception as error:  # this thread has nobody else to tell
            message = step_refusal(step, error)
        self._send(message)

    def _on_inspect(self, message: Message) -> None:
        number = self._panel(message)
        panel = self._points.panels[number]
        point = checks.whole("point", message["point"], 0, len(panel.order) - 1)
        layer, place = panel.locate(point)
        columns = details.as_labelled(panel.panel.layers[layer], self._columns(panel, layer))
        cells = [(name, details.cell(values.iloc[place])) for name, values in columns]
        self._send({"type": "details", "panel": number, "point": point, "cells": cells})

    def _on_select(self, message: Message) -> None:
        """Take in a selection. Many rows come in pieces, and as bits where they lie close."""
        pieces, self._pieces, link = self._pieces, [], self._link
        if "bits" in message:
            first = checks.whole("first", message["first"], -_EXACT, _EXACT)
            mask = np.frombuffer(base64.b64decode(message["bits"]), np.uint8)
            pieces.append(first + np.flatnonzero(np.unpackbits(mask, bitorder="little")))
        else:
            rows = [checks.whole("row", row, -_EXACT, _EXACT) for row in message["rows"]]
            pieces.append(np.array(rows, np.int64))
        checks.whole("The number of rows", sum(map(len, pieces)), 0, limits.MAX_POINTS)
        if message.get("more"):
            self._pieces = pieces
            return
        table = link.tables[self._panel(message)]
        panels = tuple(number for number, each in enumerate(link.tables) if each == table)
        link.select(SelectedRows(panels, np.concatenate(pieces)), self)

    def _on_table(self, _: Message) -> None:
        self._send({"type": "table", "columns": self._link.selected.columns(self._link.read())})

    def _on_view(self, message: Message) -> None:
        if (mode := message.get("lightMode")) not in _LIGHT_MODES:
            raise checks.refuse("lightMode", "one of the viewer's", mode)
        self._link.adopt(message["view"], mode, self)

    def _on_code(self, message: Message) -> None:
        write = {True: as_python, False: as_command, None: as_either}[message["python"]]
        cameras = list(map(as_camera, message.get("cameras", ())))
        self._send({"type": "code"} | write(self._link.whole.read(), cameras)._asdict())

    def _on_trace(self, message: Message) -> None:
        header = {"type": "pass", "id": checks.whole("id", message["id"], 0, _EXACT)}
        blocks = checks.flag("blocks", message["blocks"])
        self._start(header, self._link.read(), message, None, blocks)

    def _on_names(self, message: Message) -> None:
        plot, panel = self._link.read(), self._panel(message)
        width, height = checks.picture_size(message["width"], message["height"])
        names = names_message(plot, plot.panels[panel], width / height)
        self._send({"type": "names", "panel": panel, "names": names})

    def _on_draft(self, message: Message) -> None:
        self._start({"type": "draft"}, self._link.adjusted(message["view"]), message, 1, False)

    def _on_cancel(self, message: Message) -> None:
        self._render.cancel(self._panel(message))

    def _start(
        self, header: Message, plot: Plot, size: Message, samples: int | None, blocks: bool
    ) -> None:
        width, height = (
            checks.whole(side, size[side], 1, limits.MAX_VIEWER_SIDE)
            for side in ("width", "height")
        )
        checks.whole("width times height", width * height, 1, limits.MAX_VIEWER_PIXELS)
        panel, options = self._panel(size), RenderOptions(samples)
        header = header | {"panel": panel}
        self._render.start(TraceRequest(header, plot, panel, (width, height), options, blocks))

    def _panel(self, message: Message) -> int:
        return checks.whole("panel", message.get("panel", 0), 0, len(self._points.panels) - 1)

    def _color(self, message: Message) -> str | None:
        column = message["color"]
        return None if column is None else checks.choice("color", column, self._color_choices)

    @property
    def _color_choices(self) -> list[str]:
        return self._link.points.color_choices

    def _columns(self, panel: PanelPoints, number: int) -> details.Columns:
        """The columns on a layer's cards, led by any other that the viewer colours by."""
        layer, cloud = panel.panel.layers[number], panel.clouds[number]
        columns, name = self._shown(layer, cloud), self._link.read().layers[0].look.color
        if cloud and layer is self._points.layer and name in cloud.dataset.table:
            return {str(name): cloud.column("color", name)} | columns
        return columns
