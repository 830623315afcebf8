"""XTC, TRR and DCD trajectories. They hold only positions, so a topology names their atoms."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from motes.errors import MotesError, notice
from motes.readers import files
from motes.readers.atoms import ANGSTROM, particles
from motes.readers.chemistry import cell_of, named_atoms, positions_of, topology_of, using_chemfiles
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.files import Frames
from motes.readers.formats import suffix_of
from motes.readers.options import ReadOptions

# Those with bonds come first.
_TOPOLOGIES = (".psf", ".gro", ".pdb", ".tpr", ".data", ".lmp")


def frames(path: Path, topology: Path | None) -> Frames:
    name = suffix_of(path)[1:].upper()
    with using_chemfiles(name) as chemfiles:
        trajectory = chemfiles.Trajectory(str(path), "r", name)
        count = trajectory.nsteps
    topology = topology or next(filter(Path.is_file, map(path.with_suffix, _TOPOLOGIES)), None)
    if topology is None:
        notice(f"{path.name} does not name its atoms. Give its topology too, in a list of both.")
    system = _system(topology) if topology else None
    for number in range(count):
        yield partial(_frame, name, trajectory, number, system)


def _system(path: Path) -> Dataset:
    if suffix_of(path) not in (".psf", ".tpr"):
        return files.load(path, ReadOptions())
    name = suffix_of(path)[1:].upper()
    with files.named_in_errors(path), using_chemfiles(name) as chemfiles:
        table, bonds = topology_of(chemfiles.Trajectory(str(path), "r", name).read())
        return named_atoms(table, bonds=bonds)


def _frame(name: str, trajectory: Any, number: int, system: Dataset | None) -> Dataset:
    with using_chemfiles(name):
        frame = trajectory.read_step(number)
        positions, cell = positions_of(frame), cell_of(frame)
        step = None if name == "DCD" else int(frame.step)
    if system is None:
        return particles(positions, None, unit=ANGSTROM, cell=cell, step=step)
    if len(positions) != len(system.table):
        raise MotesError(
            f"It has {len(positions):,} atoms, and its topology has {len(system.table):,}."
        )
    # The topology's image flags are those of its own positions.
    table = system.table.drop(columns=["ix", "iy", "iz"], errors="ignore").assign(**positions)
    if cell and system.cell:
        cell = replace(cell, origin=system.cell.origin)
    return replace(system, table=table, coordinates=XYZ, cell=cell, step=step)
