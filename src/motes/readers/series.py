"""Tell whether several files are the steps of one trajectory, and not the tiles of one cloud."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from motes.errors import MotesError
from motes.readers.files import FileSeries, named_in_errors
from motes.readers.formats import suffix_of
from motes.readers.pipes import is_pipe
from motes.readers.streams import open_binary

_COORDINATES_ONLY = (".xtc", ".trr", ".dcd")
_STEP = re.compile(rb"(?:ITEM: TIMESTEP|Atoms\. Timestep:)\s+([0-9]{1,18})\s")


def find_series(paths: Sequence[Path]) -> FileSeries | None:
    """A topology with its coordinates, or dumps that state different time steps."""
    runs = [path for path in paths if suffix_of(path) in _COORDINATES_ONLY]
    if runs:
        others = [path for path in paths if path not in runs]
        if len(others) > 1:
            raise MotesError(f"{runs[0].name} takes one topology, and {len(others)} are given.")
        return FileSeries(tuple((run,) for run in runs), *others)
    by_step = defaultdict(list)
    for path in paths:
        if (step := step_of(path)) is None:
            return None
        by_step[step].append(path)
    steps = tuple(tuple(by_step[step]) for step in sorted(by_step))
    return FileSeries(steps) if len(steps) > 1 else None


def step_of(path: Path) -> int | None:
    """The time step that a file of LAMMPS's starts with."""
    if is_pipe(path):
        return None
    with suppress(MotesError), named_in_errors(path), open_binary(path) as stream:
        found = _STEP.search(stream.read(200))
        return int(found[1]) if found else None
    return None
