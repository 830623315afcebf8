"""A page whose figures each have a view of their own is shown one figure at a time, in tabs."""

from collections.abc import Callable
from threading import Lock
from typing import Any

from motes.viewer.link import FigureLink
from motes.viewer.session import Session


class TabbedSession:
    """Passes a viewer's messages to the `Session` of the tab that its last `hello` named."""

    def __init__(self, link: FigureLink, transmit: Callable[[bytes], None]) -> None:
        self._links, self._transmit = [link, *link.neighbours], transmit
        self._lock = Lock()
        self._session = self._open(link)

    def receive(self, message: Any) -> None:
        for tab, link in enumerate(self._links):
            if message == {"type": "hello", "tab": tab}:
                self._session.close()
                self._session = self._open(link)
        self._session.receive(message)

    def close(self) -> None:
        self._session.close()

    def _open(self, link: FigureLink) -> Session:
        """What the threads of an earlier session still have to say is dropped."""

        def transmit(data: bytes) -> None:
            with self._lock:
                if self._speaker is transmit:
                    self._transmit(data)

        with self._lock:
            self._speaker: object = transmit
        return Session(link, transmit)
