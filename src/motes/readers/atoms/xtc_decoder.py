"""Decompress XTC frames in a process of their own.

The format has no checksum, and on a damaged frame chemfiles writes past the end of its buffer.
That process runs this file as a script, so the file imports nothing from motes.
"""

import os
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_HEAD = np.dtype([("atoms", "i8"), ("step", "i8"), ("cell", "f8", (3, 3))])


class Snapshot(NamedTuple):
    """A frame's `positions` (N, 3) and the rows of its `cell` (3, 3), in ångströms."""

    positions: NDArray[np.float32]
    cell: NDArray[np.float64]
    step: int


def snapshot(frame: Any) -> Snapshot:
    """Copy a frame of chemfiles. XTC, TRR and DCD all store single precision."""
    positions = np.asarray(frame.positions, np.float32).reshape(-1, 3)
    return Snapshot(positions, np.array(frame.cell.matrix).T, int(frame.step))


class XtcDecoder:
    """A process that decompresses one file's frames. It starts on first use."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path.absolute(), threading.Lock()
        self._process: Any = None

    def read(self, number: int) -> Snapshot:
        with self._lock:
            process, self._process = self._process or self._start(), None
            process.stdin.write(b"%d\n" % number)
            process.stdin.flush()
            head = self._receive(process, np.empty(1, _HEAD))[0]
            positions = self._receive(process, np.empty((head["atoms"], 3), np.float32))
            self._process = process  # One that failed or was interrupted is not asked again.
        return Snapshot(positions, head["cell"], int(head["step"]))

    def _start(self) -> Any:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, self._path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        weakref.finalize(self, _stop, process)
        return process

    @staticmethod
    def _receive(process: Any, array: NDArray[Any]) -> NDArray[Any]:
        if process.stdout.readinto(array.reshape(-1).view(np.uint8)) < array.nbytes:
            raise ValueError("a frame cannot be decompressed")
        return array


def _stop(process: Any) -> None:
    with process:
        process.kill()


def _serve(path: str) -> None:
    import chemfiles

    trajectory, out = chemfiles.Trajectory(path, "r", "XTC"), sys.stdout.buffer
    for line in sys.stdin:
        positions, cell, step = snapshot(trajectory.read_step(int(line)))
        out.write(np.array((len(positions), step, cell), _HEAD).tobytes() + positions.tobytes())
        out.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
