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
from motes.renderers.cpu.rendering import BLOCKS, passes
from motes.scene.settings import Settings
from motes.viewer import details
from motes.viewer.contents import paint_message, scene_message
from motes.viewer.model import Model
from motes.viewer.resolver import Job, Resolver
from motes.viewer.view import View
from motes.viewer.wire import Message, pack


class Session:
    """`transmit` may be called from any thread."""

    def __init__(self, model: Model, transmit: Callable[[bytes], None]) -> None:
        self._model, self._transmit, self._view = model, transmit, model.view
        self._resolver = Resolver(self._send)
        model.listeners.add(self._send)

    def receive(self, message: Any) -> None:
        try:
            getattr(self, f"_on_{message['type']}")(message)
        except (MotesError, MotesWarning) as error:
            self._send({"type": "error", "text": str(error)})
        except (AttributeError, KeyError, TypeError) as error:
            self._send({"type": "error", "text": f"Python cannot read a message: {error!r}"})

    def close(self) -> None:
        self._model.listeners.discard(self._send)
        self._resolver.close()

    def _send(self, message: Message) -> None:
        self._transmit(pack(message))

    def _on_hello(self, _: Message) -> None:
        self._view = self._model.view
        self._send(scene_message(self._model, self._model.colors))

    def _on_recolor(self, message: Message) -> None:
        if (column := message["color"]) is not None:
            checks.choice("color", column, self._model.colors)
        self._send(paint_message(self._model, column))

    def _on_inspect(self, message: Message) -> None:
        point, model = self._point(message["point"]), self._model
        columns = self._columns
        if model.subject.cloud and (name := self._view.color) in model.subject.cloud.dataset.table:
            columns = {str(name): model.subject.cloud.column("color", name)} | columns
        cells = [(name, details.cell(values.iloc[point])) for name, values in columns.items()]
        self._send({"type": "details", "point": point, "cells": cells})

    def _on_select(self, message: Message) -> None:
        self._model.selected = [self._point(point) for point in message["points"]]

    def _on_view(self, message: Message) -> None:
        self._view = View.read(message["view"], self._model.colors)
        self._model.adopt(self._view)

    def _on_trace(self, message: Message) -> None:
        header = {"type": "pass", "id": checks.whole("id", message["id"], 0, 2**53)}
        blocks = BLOCKS if checks.flag("blocks", message["blocks"]) else ()
        self._start(header, self._view, message, None, blocks)

    def _on_draft(self, message: Message) -> None:
        view = View.read(message["view"], self._model.colors)
        self._start({"type": "draft"}, view, message, 1, ())

    def _on_cancel(self, _: Message) -> None:
        self._resolver.cancel()

    def _start(
        self, header: Message, view: View, size: Message, samples: int | None, blocks: Any
    ) -> None:
        width, height = (
            checks.whole(side, size[side], 1, limits.MAX_VIEWER_SIDE)
            for side in ("width", "height")
        )
        checks.whole("width times height", width * height, 1, limits.MAX_VIEWER_PIXELS)
        seen = self._model.seen(view)
        settings = Settings.checked(width, height, seen.shadows, samples, 0)
        self._resolver.start(Job(header, seen.scene, settings, passes(settings.samples, blocks)))

    def _point(self, value: object) -> int:
        return checks.whole("point", value, 0, len(self._model.order) - 1)

    @cached_property
    def _columns(self) -> details.Columns:
        return details.shown(self._model.subject)
