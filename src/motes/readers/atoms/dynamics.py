"""XTC, TRR and DCD trajectories. They hold only positions, so a topology names their atoms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError
from motes.readers.atoms import xtc_decoder
from motes.readers.atoms.by_chemfiles import using_chemfiles
from motes.readers.atoms.frame_index import FrameHeader, index_frames
from motes.readers.atoms.particles import ANGSTROM, particles
from motes.readers.atoms.xtc_decoder import Snapshot, snapshot
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset, Frames, Time
from motes.readers.isolated import IsolatedScript
from motes.readers.streams import suffix_of


def frames(path: Path) -> Frames:
    name = suffix_of(path)[1:].upper()
    index = index_frames(path, name)
    if not index.headers:
        raise MotesError("It is cut short, or has no frame with positions.")
    with using_chemfiles(name) as chemfiles:
        if name == "XTC":
            read = partial(IsolatedScript(xtc_decoder.__file__).ask, str(path.absolute()))
        else:
            read = partial(_read, chemfiles.Trajectory(str(path), "r", name))
    for number, header in index.headers.items():
        yield partial(_frame, name, partial(read, number), header)
    if index.is_cut:
        raise MotesError("It is cut short: its last frame is not whole.")


def _read(trajectory: Any, number: int) -> Snapshot:
    return snapshot(trajectory.read_step(number))


def _frame(name: str, read: Callable[[], Snapshot], header: FrameHeader) -> Dataset:
    with using_chemfiles(name):
        points, edges, step = read()
    if not header.fits(points):
        raise MotesError(
            "It is damaged: a frame's positions do not have the bounds that it states."
        )
    positions = pd.DataFrame(points, columns=list(XYZ), copy=False)
    cell = Cell.stored(edges.round(9))
    own_step, time = None if name == "DCD" else step, Time.written(header.time, "ps")
    return particles(positions, None, unit=ANGSTROM, cell=cell, step=own_step, time=time)
