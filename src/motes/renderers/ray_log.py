"""Keeping what one picture's rays found, for the next picture of the same view."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from motes.checks import Array
from motes.kernels.packed_scene import PackedLog

_MOST_BYTES = 2**29  # for one film. Past that, later samples are traced each time.


@dataclass(eq=False)
class FilmLog:
    """The log of one film. Threads that share it can only write the same words."""

    packed: PackedLog

    @classmethod
    def blank(cls, occupied: Array, samples: int, words: int) -> "FilmLog":
        """For the `occupied` tiles, bool (rows, columns)."""
        tiles = int(occupied.sum())
        kept = min(samples, _MOST_BYTES // max(4 * tiles * words, 1))
        places = np.cumsum(occupied, dtype=np.int64).reshape(occupied.shape) - 1
        return cls(PackedLog(places, np.zeros((tiles, kept, words), np.int32), 0))

    def know(self, samples: int) -> None:
        """Say that so many samples have been written."""
        known = min(samples, self.packed.entries.shape[1])
        self.packed = self.packed._replace(known=max(known, self.packed.known))


class RayLog:
    """The camera hits and the occlusion of the latest view, which no light or colour can change.

    A renderer that is given one traces only shadow rays when it draws that view again. The log
    changes no byte of a picture, so it goes to another process empty.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._geometry: object = None
        self._view: object = None
        self._films: dict[str, FilmLog] = {}

    def films(self, geometry: object, view: object) -> dict[str, FilmLog]:
        """The logs, by name, of this very `geometry` in an equal `view`. Any others are dropped."""
        with self._lock:
            if geometry is not self._geometry or view != self._view:
                self._geometry, self._view, self._films = geometry, view, {}
            return self._films

    def __reduce__(self) -> tuple[Any, ...]:
        return RayLog, ()
