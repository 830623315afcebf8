"""Macromolecules in PDB and mmCIF files. Each model is a frame."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError, import_extra
from motes.readers.atoms import atoms
from motes.readers.dataset import Dataset
from motes.readers.files import Frames
from motes.readers.numerals import is_float
from motes.readers.streams import library_errors, read_text

_COLUMNS = [
    *("x", "y", "z", "element", "name", "residue", "residue_number", "chain"),
    *("het_flag", "altloc", "occupancy", "b_factor"),
]


def frames(path: Path) -> Frames:
    gemmi = import_extra("gemmi", "pdb", "Reading PDB and mmCIF")
    text = read_text(path)
    if re.search(r"(?mi)^ *data_", text):
        with library_errors("mmCIF"):
            structure = gemmi.make_structure_from_block(gemmi.cif.read_string(text)[0])
        if not len(structure) and "_atom_site_fract_x" in text:
            raise MotesError("It is a small-molecule CIF, not an mmCIF. Convert it to XYZ.")
    else:
        _check_positions(text)
        with library_errors("PDB"):
            structure = gemmi.read_pdb_string(_with_models(text))
    for model in structure:
        yield partial(_frame, model)


def _check_positions(text: str) -> None:
    """gemmi reads what it can of a number, so shifted columns would move atoms unnoticed."""
    for number, line in enumerate(text.split("\n"), start=1):
        cells = (line[start : start + 8] for start in (30, 38, 46))
        if line.startswith(("ATOM", "HETATM")) and not all(map(is_float, cells)):
            raise MotesError(f"Line {number:,} has no x, y and z in columns 31 to 54.")


def _with_models(text: str) -> str:
    """VMD and CP2K close each frame with END, at which gemmi would stop."""
    return text if "\nENDMDL" in text else re.sub(r"(?m)^END *$", "ENDMDL", text)


def _frame(model: Any) -> Dataset:
    with library_errors("PDB or mmCIF"):
        rows = [
            (
                *atom.pos.tolist(),
                *(atom.element.name, atom.name, residue.name, residue.seqid.num, chain.name),
                *(residue.het_flag.strip("\0"), atom.altloc.strip("\0"), atom.occ, atom.b_iso),
            )
            for chain in model
            for residue in chain
            for atom in residue
        ]
    return atoms(pd.DataFrame(rows, columns=_COLUMNS), unit="Å")
