"""Python's end of the conversation with one viewer, whatever carries it.

The viewer sends JSON, and is answered in the bytes of `motes.viewer.wire`:

    hello                               -> scene, and for a trajectory later steps {count}
    recolor {color}                     -> paint
    step    {step, color}               -> step, a trajectory's shapes at that frame
    inspect {point}                     -> details {point, cells}
    select  {points} or {first, bits}      the figure's selection follows
    table                               -> table {columns}, the selected rows
    view    {view}                         the figure follows
    trace   {id, width, height, blocks} -> pass, several times
    draft   {view, width, height}       -> draft, one quick picture for a viewer with no WebGL2
    cancel                                 stops the trace

A message about one picture of several names its `panel`, and so does the answer.
Python may also send `pose` when code moves the figure, and `error` for what it refuses.
"""

import base64
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np

from motes import checks, limits
from motes.errors import MotesError, MotesWarning
from motes.scene.settings import RenderOptions
from motes.viewer import details
from motes.viewer.background_render import BackgroundRender, TraceRequest
from motes.viewer.contents import scene_message, step_message, step_refusal
from motes.viewer.controls import Controls
from motes.viewer.link import FigureLink, SelectedPoints
from motes.viewer.points import PanelPoints
from motes.viewer.shapes import paint_messages
from motes.viewer.slider import FileSlider
from motes.viewer.wire import Message, narrowed, pack


class Session:
    """`transmit` may be called from any thread."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._link, self._points, self._transmit = link, link.points, transmit
        self._controls = Controls.of(link.read(), link.slider)  # another viewer may move since
        self._render = BackgroundRender(self._send)
        self._reader = ThreadPoolExecutor(1, "motes-steps")
        self._shown = lru_cache(4)(details.shown)
        link.listeners.add(self._send)

    def receive(self, message: Any) -> None:
        try:
            getattr(self, f"_on_{message['type']}")(message)
        except (MotesError, MotesWarning) as error:
            self._send({"type": "error", "text": str(error)})
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            self._send({"type": "error", "text": f"Python cannot read a message: {error!r}"})

    def close(self) -> None:
        self._link.listeners.discard(self._send)
        self._render.close()
        self._reader.shutdown(wait=False, cancel_futures=True)

    def _send(self, message: Message) -> None:
        self._transmit(pack(message))

    def _on_hello(self, _: Message) -> None:
        link, plot, slider = self._link, self._link.read(), self._link.slider
        self._controls = Controls.of(plot, slider)
        self._points = link.points_at(self._controls.step)
        message = scene_message(self._points, link.space, plot, self._color_choices, slider)
        panel, points, _rows = link.selected
        points = points[points < self._points.panels[panel].starts[1]]
        selection = {"selected": points.astype(np.uint32), "selectedPanel": panel}
        self._send(message | selection | {"firstView": link.first_controls.write()})
        if isinstance(slider, FileSlider):
            self._reader.submit(lambda: self._send({"type": "steps", "count": slider.count}))

    def _on_recolor(self, message: Message) -> None:
        self._send(paint_messages(self._points, self._link.space, self._color(message))[0])

    def _on_step(self, message: Message) -> None:
        step = checks.whole("step", message["step"], 0, limits.MAX_FRAMES)
        self._reader.submit(self._read_step, step, self._color(message))

    def _read_step(self, step: int, color: str | None) -> None:
        """On a thread of its own, so that a slow file holds up no other answer."""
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
        """Many points come as a bit each, in pieces. The piece whose `first` is 0 starts anew."""
        number = self._panel(message)
        panel = self._points.panels[number]
        last = panel.starts[1] - 1
        if "bits" in message:
            first = checks.whole("first", message["first"], 0, len(panel.order))
            mask = np.frombuffer(base64.b64decode(message["bits"]), np.uint8)
            points = first + np.flatnonzero(np.unpackbits(mask, bitorder="little"))
            points = np.append(self._link.selected.points, points) if first else points
            if len(points):
                checks.whole("point", int(points.max()), 0, last)
        else:
            points = np.array([checks.whole("point", n, 0, last) for n in message["points"]], int)
        self._link.selected = SelectedPoints(number, points, panel.rows[points])

    def _on_table(self, _: Message) -> None:
        number, points, rows = self._link.selected
        panel = self._points.panels[number]
        columns = [{"name": "row", "values": narrowed(rows)}]
        for name, values in (
            self._columns(panel, 0) | details.coordinates(panel.clouds[0])
        ).items():
            columns.append(details.stored(name, values.iloc[panel.order[points]], exact=True))
        self._send({"type": "table", "columns": columns})

    def _on_view(self, message: Message) -> None:
        controls = Controls.read(message["view"], self._color_choices)
        self._link.adopt(controls)
        self._controls = controls

    def _on_trace(self, message: Message) -> None:
        header = {"type": "pass", "id": checks.whole("id", message["id"], 0, 2**53)}
        self._start(header, self._controls, message, None, checks.flag("blocks", message["blocks"]))

    def _on_draft(self, message: Message) -> None:
        controls = Controls.read(message["view"], self._color_choices)
        self._start({"type": "draft"}, controls, message, 1, False)

    def _on_cancel(self, message: Message) -> None:
        self._render.cancel(self._panel(message))

    def _start(
        self, header: Message, controls: Controls, size: Message, samples: int | None, blocks: bool
    ) -> None:
        width, height = (
            checks.whole(side, size[side], 1, limits.MAX_VIEWER_SIDE)
            for side in ("width", "height")
        )
        checks.whole("width times height", width * height, 1, limits.MAX_VIEWER_PIXELS)
        plot, options = (
            controls.apply(self._link.read(), self._link.slider),
            RenderOptions(samples),
        )
        panel = self._panel(size)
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
        """Those of one layer, with the one that the viewer colours by, if that is another."""
        layer, cloud, name = panel.panel.layers[number], panel.clouds[number], self._controls.color
        columns = self._shown(layer, cloud)
        if cloud and layer is self._points.layer and name in cloud.dataset.table:
            return {str(name): cloud.column("color", name)} | columns
        return columns
