"""Tell whether several files are the steps of one trajectory, and not the tiles of one cloud."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from motes.errors import MotesError, notice
from motes.readers.files import FileSeries, named_in_errors
from motes.readers.formats import POSITIONS_ONLY, WITHOUT_POSITIONS, format_of
from motes.readers.particles import gadget
from motes.readers.pipes import is_pipe
from motes.readers.streams import open_binary, suffix_of

# Formats of atoms. The first kind has bonds and types, and so is the topology of any other.
_MODELS = ("topology", "lammps_data")
_STRUCTURES = ("pdb", "gro", "molfiles", "gsd", "xyz", "vasp")
_SNAPSHOTS = (".hdf5", ".h5")
# VTK's files state no step, and are numbered instead.
_NUMBERED = (".pvtp", ".pvtu", ".pvts", ".vtk", ".vtp", ".vtu", ".vts")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_STEP = re.compile(rb"(?:ITEM: TIMESTEP|Atoms\. Timestep:)\s+([0-9]{1,18})\s")


def find_series(paths: Sequence[Path]) -> FileSeries | None:
    """A topology with its trajectory, or files of different time steps."""
    runs = [path for path in paths if suffix_of(path) in POSITIONS_ONLY]
    if runs:
        others = [path for path in paths if path not in runs]
        if len(others) > 1:
            raise MotesError(f"{runs[0].name} takes one topology, and {len(others)} are given.")
        return FileSeries(tuple((run,) for run in runs), *others)
    if topology := _topology_among(paths):
        runs = [path for path in paths if path != topology]
        return FileSeries(_by_step(runs) or tuple((run,) for run in runs), topology)
    steps = _by_step(paths)
    return FileSeries(steps) if len(steps) > 1 else None


def _topology_among(paths: Sequence[Path]) -> Path | None:
    """The one file of atoms among dumps, or the one model among structures."""
    # Tiles may be thousands, and show by the first that they are none of these.
    if len(paths) < 2 or _kind_of(paths[0]) not in ("lammps", *_MODELS, *_STRUCTURES):
        return None
    kinds = [_kind_of(path) for path in paths]
    for topologies, runs in ((_MODELS + _STRUCTURES, ("lammps",)), (_MODELS, _STRUCTURES)):
        others = [pair for pair in zip(paths, kinds, strict=True) if pair[1] not in runs]
        if len(others) == 1 and others[0][1] in topologies:
            return others[0][0]
    return None


def _kind_of(path: Path) -> str | None:
    if suffix_of(path) in WITHOUT_POSITIONS:
        return "topology"
    with suppress(MotesError), named_in_errors(path):
        return format_of(path).name
    return None


def _by_step(paths: Sequence[Path]) -> tuple[tuple[Path, ...], ...]:
    """The files of each time step, in order. There are none unless every file tells its step."""
    if all(suffix_of(path) in _NUMBERED for path in paths):
        return _by_number(paths)
    by_step = defaultdict(list)
    for path in paths:
        if (step := _step_of(path)) is None:
            return ()
        by_step[step].append(path)
    return tuple(tuple(by_step[step]) for step in sorted(by_step))


def _by_number(paths: Sequence[Path]) -> tuple[tuple[Path, ...], ...]:
    """Files whose names differ only in numbers. The first that varies is the step."""
    if len({_NUMBER.sub("0", str(path)) for path in paths}) != 1:
        return ()
    numbers = [list(map(float, _NUMBER.findall(str(path)))) for path in paths]
    steps = next((each for each in zip(*numbers, strict=True) if len(set(each)) > 1), ())
    by_step = defaultdict(list)
    for step, path in zip(steps, paths, strict=False):
        by_step[step].append(path)
    return tuple(tuple(by_step[step]) for step in sorted(by_step))


def steps_in(folder: Path) -> list[Path]:
    """The files in a folder that are a simulation's steps."""
    found = [path for path in folder.iterdir() if path.is_file()]
    for suffixes in _NUMBERED[:3], _NUMBERED:  # A parallel file stands for its pieces.
        if numbered := [path for path in found if suffix_of(path) in suffixes]:
            return numbered
    return [path for path in found if _step_of(path) is not None]


def mention_other_pieces(path: Path) -> None:
    """Give a notice for a file that is only one piece of a snapshot."""
    if suffix_of(path) in _SNAPSHOTS and (header := _snapshot_header(path)) and header.pieces > 1:
        pattern = re.sub(r"\.\d+(?=\.\w+$)", ".*", path.name)
        notice(
            f"{path.name} is one of a snapshot's {header.pieces} files. For all, give {pattern!r}."
        )


def _step_of(path: Path) -> float | None:
    """The step that a file of LAMMPS's starts with, or a snapshot's time."""
    if is_pipe(path):
        return None
    if suffix_of(path) in _SNAPSHOTS:
        return header.time if (header := _snapshot_header(path)) else None
    with suppress(MotesError), named_in_errors(path), open_binary(path) as stream:
        found = _STEP.search(stream.read(200))
        return int(found[1]) if found else None
    return None


def _snapshot_header(path: Path) -> gadget.SnapshotHeader | None:
    with suppress(MotesError):  # Reading the file will say what is wrong with it.
        return gadget.read_header(path)
    return None
