"""Any frame of a trajectory file, by its number."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from motes import readers
from motes.errors import MotesError, without_notices
from motes.readers import Dataset, File


class FrameReader:
    """A trajectory file that keeps its place, so that playing forwards reads each frame once."""

    def __init__(self, path: File, reading: dict[str, Any]) -> None:
        self._path, self._reading, self._lock = path, reading, threading.Lock()
        self._parsers: Iterator[Callable[[], Dataset]] | None = None
        self._next = 0
        self._recent = lru_cache(4)(self._parse)

    @cached_property
    def count(self) -> int:
        """A frame at which the file breaks off counts, so that asking for it gives the reason."""
        count = 0
        try:
            for _ in readers.frame_parsers(self._path, **self._reading):
                count += 1
        except MotesError:
            count += 1
        return count

    @cached_property
    def keeps_time(self) -> bool:
        """Whether the first two frames differ in time. A program that knows none writes 0."""
        parsers = readers.frame_parsers(self._path, **self._reading)
        with suppress(MotesError), without_notices():
            return len({parse().time for parse in islice(parsers, 2)}) > 1
        return False

    def read(self, frame: int) -> Dataset:
        return self._recent(frame)

    def _parse(self, frame: int) -> Dataset:
        with self._lock:
            parsers, self._parsers = self._parsers, None  # one that has failed cannot go on
            if parsers is None or frame < self._next:
                parsers, self._next = readers.frame_parsers(self._path, **self._reading), 0
            if (parse := next(islice(parsers, frame - self._next, None), None)) is None:
                raise MotesError(f"{self._path.name} ends before it.")
            self._parsers, self._next = parsers, frame + 1
            return parse()
