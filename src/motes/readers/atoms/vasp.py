"""VASP's POSCAR and CONTCAR, and the steps of an XDATCAR."""

import io
from functools import partial
from pathlib import Path

from motes.errors import MotesError, import_extra
from motes.readers.atoms.toolkits import from_ase
from motes.readers.dataset import Frames
from motes.readers.records import ends_within_a_number
from motes.readers.streams import library_errors, read_text


def frames(path: Path) -> Frames:
    vasp = import_extra("ase.io.vasp", "ase", "Reading VASP's files")
    text = read_text(path)
    if ends_within_a_number(text):
        raise MotesError("It is cut short, in the middle of a number.")
    stream = io.StringIO(text)
    stream.name = str(path)  # Old files name no elements, and ASE looks for a POTCAR beside them.
    with library_errors("VASP"):
        if is_run := "configuration=" in text:
            systems = vasp.read_vasp_xdatcar(stream, index=slice(None))
        else:
            _check_count(text.split("\n"))
            systems = [vasp.read_vasp(stream)]
    yield from (partial(from_ase, system) for system in systems)
    if is_run and len(systems) < text.count("configuration="):
        raise MotesError("It is cut short: its last step is not whole.")


def _check_count(lines: list[str]) -> None:
    """Refuse a count of atoms that the file cannot hold, which ASE would make room for."""
    counts = [int(word) for line in lines[5:7] for word in line.split() if word.isdecimal()]
    if sum(counts) > len(lines):
        raise MotesError(f"It is cut short of the {sum(counts):,} atoms that it counts.")
