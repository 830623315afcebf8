"""The `IsolatedScript` that decompresses XTC frames. As a script, it imports nothing from motes.

The format has no checksum, and on a damaged frame chemfiles writes past the end of its buffer.
"""

import pickle
import sys
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Snapshot = tuple[NDArray[np.float32], NDArray[np.float64], int]
"""A frame's positions (N, 3) and the rows of its cell (3, 3), in ångströms, and its step."""


def snapshot(frame: Any) -> Snapshot:
    """Copy a frame of chemfiles. XTC, TRR and DCD all store single precision."""
    positions = np.asarray(frame.positions, np.float32).reshape(-1, 3)
    return positions, np.array(frame.cell.matrix).T, int(frame.step)


def _serve() -> None:
    """A request is a file's path and a frame's number."""
    import chemfiles

    opened = cache(lambda path: chemfiles.Trajectory(path, "r", "XTC"))
    while True:  # until the end of the input raises
        path, number = pickle.load(sys.stdin.buffer)
        pickle.dump(snapshot(opened(path).read_step(number)), sys.stdout.buffer, protocol=5)
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
