"""Python's end of the conversation with one viewer, whatever carries it.

The viewer sends JSON, and is answered in the bytes of `motes.viewer.wire`:

    hello                               -> scene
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
from functools import lru_cache
from typing import Any

import numpy as np

from motes import checks, limits
from motes.errors import MotesError, MotesWarning
from motes.plot.layer import DataLayer, Layer
from motes.scene.settings import RenderOptions
from motes.viewer import details
from motes.viewer.background_render import BackgroundRender, TraceRequest
from motes.viewer.contents import scene_message
from motes.viewer.controls import Controls
from motes.viewer.link import FigureLink, SelectedPoints
from motes.viewer.shapes import paint_messages
from motes.viewer.wire import Message, narrowed, pack


class Session:
    """`transmit` may be called from any thread."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._link, self._points, self._transmit = link, link.points, transmit
        self._controls = Controls.of(link.read())  # this viewer's, for another may have moved since
        self._render = BackgroundRender(self._send)
        self._shown = lru_cache(16)(details.shown)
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

    def _send(self, message: Message) -> None:
        self._transmit(pack(message))

    def _on_hello(self, _: Message) -> None:
        link, plot = self._link, self._link.read()
        self._controls = Controls.of(plot)
        message = scene_message(self._points, link.space, plot, self._points.color_choices)
        panel, points, _rows = link.selected
        selection = {"selected": points.astype(np.uint32), "selectedPanel": panel}
        self._send(message | selection | {"firstView": link.first_controls.write()})

    def _on_recolor(self, message: Message) -> None:
        self._send(paint_messages(self._points, self._link.space, self._color(message))[0])

    def _on_inspect(self, message: Message) -> None:
        number = self._panel(message)
        panel = self._points.panels[number]
        point = checks.whole("point", message["point"], 0, len(panel.order) - 1)
        layer, place = panel.locate(point)
        columns = self._columns(panel.panel.layers[layer])
        cells = [(name, details.cell(values.iloc[place])) for name, values in columns.items()]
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
        layer = panel.panel.layers[0]
        for name, values in (self._columns(layer) | details.coordinates(layer)).items():
            columns.append(details.stored(name, values.iloc[panel.order[points]], exact=True))
        self._send({"type": "table", "columns": columns})

    def _on_view(self, message: Message) -> None:
        self._controls = Controls.read(message["view"], self._points.color_choices)
        self._link.adopt(self._controls)

    def _on_trace(self, message: Message) -> None:
        header = {"type": "pass", "id": checks.whole("id", message["id"], 0, 2**53)}
        self._start(header, self._controls, message, None, checks.flag("blocks", message["blocks"]))

    def _on_draft(self, message: Message) -> None:
        controls = Controls.read(message["view"], self._points.color_choices)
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
        plot, options = controls.apply(self._link.read()), RenderOptions(samples)
        panel = self._panel(size)
        header = header | {"panel": panel}
        self._render.start(TraceRequest(header, plot, panel, (width, height), options, blocks))

    def _panel(self, message: Message) -> int:
        return checks.whole("panel", message.get("panel", 0), 0, len(self._points.panels) - 1)

    def _color(self, message: Message) -> str | None:
        column = message["color"]
        return (
            None if column is None else checks.choice("color", column, self._points.color_choices)
        )

    def _columns(self, layer: Layer) -> details.Columns:
        """With the one that the viewer colours by, if that is another."""
        if not isinstance(layer, DataLayer):
            return {}
        columns, name = self._shown(layer), self._controls.color
        if layer is self._points.layer and name in layer.cloud.dataset.table:
            return {str(name): layer.cloud.column("color", name)} | columns
        return columns
