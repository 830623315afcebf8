"""XTC, TRR and DCD trajectories. They hold only positions, so a topology names their atoms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError, notice
from motes.readers.atoms import ANGSTROM, particles
from motes.readers.cell import Cell
from motes.readers.chemistry import using_chemfiles
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.files import Frames
from motes.readers.formats import suffix_of
from motes.readers.frame_index import FrameHeader, index_frames
from motes.readers.topology import Topology
from motes.readers.xtc_decoder import Snapshot, XtcDecoder, snapshot

# Those with bonds come first.
_TOPOLOGIES = (".psf", ".gro", ".pdb", ".tpr", ".data", ".lmp")


def frames(path: Path, has_topology: bool) -> Frames:
    """Unless the caller has a topology, one of the same name is looked for."""
    name = suffix_of(path)[1:].upper()
    index = index_frames(path, name)
    if not index.headers:
        raise MotesError("It is cut short, or has no frame with positions.")
    with using_chemfiles(name) as chemfiles:
        if name == "XTC":
            read: Callable[[int], Snapshot] = XtcDecoder(path).read
        else:
            read = partial(_read, chemfiles.Trajectory(str(path), "r", name))
    topology = None
    if not has_topology:
        if beside := next(filter(Path.is_file, map(path.with_suffix, _TOPOLOGIES)), None):
            topology = Topology.read(beside)
        else:
            notice(
                f"{path.name} does not name its atoms. Give its topology too, in a list of both."
            )
    for number, header in index.headers.items():
        yield partial(_frame, name, partial(read, number), header, topology)
    if index.is_cut:
        raise MotesError("It is cut short: its last frame is not whole.")


def _read(trajectory: Any, number: int) -> Snapshot:
    return snapshot(trajectory.read_step(number))


def _frame(
    name: str, read: Callable[[], Snapshot], header: FrameHeader, topology: Topology | None
) -> Dataset:
    with using_chemfiles(name):
        found = read()
    if not header.fits(found.positions):
        raise MotesError(
            "It is damaged: a frame's positions do not have the bounds that it states."
        )
    positions = pd.DataFrame(found.positions, columns=list(XYZ), copy=False)
    cell, step = Cell.stored(found.cell.round(9)), None if name == "DCD" else found.step
    frame = particles(positions, None, unit=ANGSTROM, cell=cell, step=step)
    return topology.by_place(frame) if topology else frame
