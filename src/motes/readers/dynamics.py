"""XTC, TRR and DCD trajectories. They hold only positions, so a topology names their atoms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError, notice
from motes.readers import files
from motes.readers.atoms import ANGSTROM, particles
from motes.readers.cell import Cell
from motes.readers.chemistry import named_atoms, topology_of, using_chemfiles
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.files import Frames
from motes.readers.formats import suffix_of
from motes.readers.frame_index import FrameHeader, index_frames
from motes.readers.options import ReadOptions
from motes.readers.xtc_decoder import Snapshot, XtcDecoder, snapshot

# Those with bonds come first.
_TOPOLOGIES = (".psf", ".gro", ".pdb", ".tpr", ".data", ".lmp")
_IMAGE_FLAGS = ("ix", "iy", "iz")


def frames(path: Path, topology: Path | None) -> Frames:
    name = suffix_of(path)[1:].upper()
    index = index_frames(path, name)
    if not index.headers:
        raise MotesError("It is cut short, or has no frame with positions.")
    with using_chemfiles(name) as chemfiles:
        if name == "XTC":
            read: Callable[[int], Snapshot] = XtcDecoder(path).read
        else:
            read = partial(_read, chemfiles.Trajectory(str(path), "r", name))
    topology = topology or next(filter(Path.is_file, map(path.with_suffix, _TOPOLOGIES)), None)
    if topology is None:
        notice(f"{path.name} does not name its atoms. Give its topology too, in a list of both.")
    system = _system(topology) if topology else None
    for number, header in index.headers.items():
        yield partial(_frame, name, partial(read, number), header, system)
    if index.is_cut:
        raise MotesError("It is cut short: its last frame is not whole.")


def _system(path: Path) -> Dataset:
    if suffix_of(path) not in (".psf", ".tpr"):
        return files.load(path, ReadOptions())
    name = suffix_of(path)[1:].upper()
    with files.named_in_errors(path), using_chemfiles(name) as chemfiles:
        table, bonds = topology_of(chemfiles.Trajectory(str(path), "r", name).read())
        return named_atoms(table, bonds=bonds)


def _read(trajectory: Any, number: int) -> Snapshot:
    return snapshot(trajectory.read_step(number))


def _frame(
    name: str, read: Callable[[], Snapshot], header: FrameHeader, system: Dataset | None
) -> Dataset:
    with using_chemfiles(name):
        found = read()
    if not header.fits(found.positions):
        raise MotesError(
            "It is damaged: a frame's positions do not have the bounds that it states."
        )
    positions = pd.DataFrame(found.positions, columns=list(XYZ), copy=False)
    cell, step = Cell.stored(found.cell.round(9)), None if name == "DCD" else found.step
    if system is None:
        return particles(positions, None, unit=ANGSTROM, cell=cell, step=step)
    if len(positions) != len(system.table):
        raise MotesError(
            f"It has {len(positions):,} atoms, and its topology has {len(system.table):,}."
        )
    # The topology's image flags are those of its own positions.
    kept = {name: column for name, column in system.table.items() if name not in _IMAGE_FLAGS}
    table = pd.DataFrame(kept | dict(positions.items()), copy=False)
    if cell and system.cell:
        cell = replace(cell, origin=system.cell.origin)
    return replace(system, table=table, coordinates=XYZ, cell=cell, step=step)
