"""The conversation with a viewer of a whole page, whose parts each have a view of their own."""

from collections.abc import Callable
from typing import Any

from motes.viewer.link import FigureLink
from motes.viewer.session import Session


class PageSession:
    """Passes each message to the `Session` of the `part` that it names, or else to the first."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._sessions = [Session(each, transmit) for each in (link, *link.neighbours)]

    def receive(self, message: Any) -> None:
        part = message.get("part") if isinstance(message, dict) else None
        named = (each for number, each in enumerate(self._sessions) if number == part)
        next(named, self._sessions[0]).receive(message)

    def close(self) -> None:
        for session in self._sessions:
            session.close()
