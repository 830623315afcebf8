"""LiDAR sweeps as bare float32 rows: KITTI's of four, and nuScenes' .pcd.bin of five."""

from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.scans.scan import scan
from motes.readers.streams import check_count, open_binary

_FARTHEST = 1e5


def read(path: Path) -> Dataset:
    names = [*XYZ, "intensity", *["ring"] * (".pcd.bin" in path.name.lower())]
    check_count(path.stat().st_size // (4 * len(names)))
    with open_binary(path) as stream:
        content = stream.read()
    if len(content) % (4 * len(names)):
        raise MotesError(f"It is cut short, or is no sweep of {len(names)} float32 for each point.")
    rows = np.frombuffer(content, "<f4").reshape(-1, len(names)).astype(np.float32)
    # Nothing else marks the format, and any other file would be drawn as noise.
    with np.errstate(invalid="ignore"):
        sizes = np.abs(rows[:: len(rows) // 4096 + 1])
        absurd = (sizes > _FARTHEST) | ((sizes > 0) & (sizes < 1e-20))
        if absurd.mean() > 0.01 or (rows[:, 3] < 0).any():
            raise MotesError(f"It is no KITTI sweep: its numbers are not {', '.join(names)}.")
    return scan(pd.DataFrame(rows, columns=names, copy=False), "z", unit="m")
