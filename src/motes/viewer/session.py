"""Python's end of the conversation with one viewer, whatever carries it.

The viewer sends JSON, and is answered in the bytes of `motes.viewer.wire`:

    hello                            -> scene
    recolor {color}                  -> paint
    inspect {point}                  -> details {point, cells}
    select  {points}                    the figure's selection follows
    view    {view}                      the figure follows
    trace   {id, width, height, blocks} -> pass, several times
    draft   {view, width, height}    -> draft, one quick picture for a viewer with no WebGL2
    cancel                              stops the trace

Python may also send `pose` when code moves the figure, and `error` for what it refuses.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from motes import checks, limits
from motes.errors import MotesError, MotesWarning
from motes.scene.settings import RenderOptions
from motes.viewer import details
from motes.viewer.background_render import BackgroundRender, TraceRequest
from motes.viewer.contents import paint_message, scene_message
from motes.viewer.controls import Controls
from motes.viewer.link import FigureLink
from motes.viewer.wire import Message, pack


class Session:
    """`transmit` may be called from any thread."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._link, self._points, self._transmit = link, link.points, transmit
        self._controls = Controls.of(link.read())  # this viewer's, for another may have moved since
        self._render = BackgroundRender(self._send)
        link.listeners.add(self._send)

    def receive(self, message: Any) -> None:
        try:
            getattr(self, f"_on_{message['type']}")(message)
        except (MotesError, MotesWarning) as error:
            self._send({"type": "error", "text": str(error)})
        except (AttributeError, KeyError, TypeError) as error:
            self._send({"type": "error", "text": f"Python cannot read a message: {error!r}"})

    def close(self) -> None:
        self._link.listeners.discard(self._send)
        self._render.close()

    def _send(self, message: Message) -> None:
        self._transmit(pack(message))

    def _on_hello(self, _: Message) -> None:
        link, plot = self._link, self._link.read()
        self._controls = Controls.of(plot)
        message = scene_message(self._points, plot, self._points.color_choices)
        self._send(message | {"firstView": link.first_controls.write(), "selected": link.selected})

    def _on_recolor(self, message: Message) -> None:
        if (column := message["color"]) is not None:
            checks.choice("color", column, self._points.color_choices)
        self._send(paint_message(self._points, column))

    def _on_inspect(self, message: Message) -> None:
        point, layer, columns = self._point(message["point"]), self._points.layer, self._columns
        if layer and (name := self._controls.color) in layer.cloud.dataset.table:
            columns = {str(name): layer.cloud.column("color", name)} | columns
        place = self._points.order[point]
        known = {name: values for name, values in columns.items() if place < len(values)}
        cells = [(name, details.cell(values.iloc[place])) for name, values in known.items()]
        self._send({"type": "details", "point": point, "cells": cells})

    def _on_select(self, message: Message) -> None:
        self._link.selected = [self._point(point) for point in message["points"]]

    def _on_view(self, message: Message) -> None:
        self._controls = Controls.read(message["view"], self._points.color_choices)
        self._link.adopt(self._controls)

    def _on_trace(self, message: Message) -> None:
        header = {"type": "pass", "id": checks.whole("id", message["id"], 0, 2**53)}
        self._start(header, self._controls, message, None, checks.flag("blocks", message["blocks"]))

    def _on_draft(self, message: Message) -> None:
        controls = Controls.read(message["view"], self._points.color_choices)
        self._start({"type": "draft"}, controls, message, 1, False)

    def _on_cancel(self, _: Message) -> None:
        self._render.cancel()

    def _start(
        self, header: Message, controls: Controls, size: Message, samples: int | None, blocks: bool
    ) -> None:
        width, height = (
            checks.whole(side, size[side], 1, limits.MAX_VIEWER_SIDE)
            for side in ("width", "height")
        )
        checks.whole("width times height", width * height, 1, limits.MAX_VIEWER_PIXELS)
        plot, options = controls.apply(self._link.read()), RenderOptions(samples)
        self._render.start(TraceRequest(header, plot, (width, height), options, blocks))

    def _point(self, value: object) -> int:
        return checks.whole("point", value, 0, len(self._points.order) - 1)

    @cached_property
    def _columns(self) -> details.Columns:
        return details.shown(self._points.layer)
