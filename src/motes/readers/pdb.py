"""Macromolecules in PDB and mmCIF files, in which each model is a frame, and crystals in CIF."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra, notice
from motes.readers import graphs
from motes.readers.atom_names import elements_of
from motes.readers.atoms import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, labels_of
from motes.readers.crystals import crystal
from motes.readers.dataset import Dataset
from motes.readers.elements import RADII
from motes.readers.files import Frames
from motes.readers.numerals import is_float
from motes.readers.streams import library_errors, read_text

_ATOM = ("ATOM", "HETATM")
_STATED_ELEMENTS = {*map(str.upper, RADII), "D"}
_WHOLE_RECORDS = (54, 66, 78)
_LAST_DECIMAL_SERIAL = 99_999


def frames(path: Path) -> Frames:
    gemmi = import_extra("gemmi", "pdb", "Reading PDB and CIF")
    text = read_text(path)
    yield from (_cif if re.search(r"(?mi)^ *data_", text) else _pdb)(gemmi, text)


def _cif(gemmi: Any, text: str) -> Frames:
    with library_errors("CIF"):
        blocks = list(gemmi.cif.read_string(text))
        crystals = [block for block in blocks if block.find_values("_atom_site_fract_x")]
        if not crystals:
            structure = gemmi.make_structure_from_block(blocks[0])
            table, cell = _table(gemmi, structure), _cell(structure.cell, structure)
    for block in crystals:
        yield partial(crystal, gemmi, block)
    for rows in [] if crystals else _models(structure):
        yield partial(atoms, table[rows].reset_index(drop=True), unit=ANGSTROM, cell=cell)


def _pdb(gemmi: Any, text: str) -> Frames:
    if not text.isascii():  # gemmi counts columns in bytes.
        text = text.replace("\xa0", " ").encode("ascii", "replace").decode()
    # VMD and CP2K close each frame with END, at which gemmi would stop.
    ending = "" if "\nENDMDL" in text else "ENDMDL"
    lines = re.sub(r"(?m)^END *$", ending, text).split("\n")
    places = [place for place, line in enumerate(lines) if line.startswith(_ATOM)]
    records = [lines[place] for place in places]
    _check_positions(records, places)
    _check_end(text, records)
    if ending == "" and places and not any(s.startswith("END") for s in lines[places[-1] :]):
        lines, records, places, is_cut = *_whole_models(lines, records, places), True
    else:
        is_cut = False
    # gemmi gathers the atoms of residues whose numbers wrap round. New serials undo that.
    for row, (place, record) in enumerate(zip(places, records, strict=True)):
        lines[place] = f"{record[:6].rstrip('0123456789'):<6}{_serial(row + 1)}{record[11:]}"
    with library_errors("PDB"):
        structure = gemmi.read_pdb_string("\n".join(lines))
        table = _table(gemmi, structure, in_file_order=True)
        boxes = [line for line in lines if line.startswith("CRYST1")]
        models = _models(structure)
        own = len(boxes) == len(models) > 1
        cells = [gemmi.read_pdb_string(box).cell for box in boxes] if own else [structure.cell]
    if len(table) != len(records):
        raise MotesError(
            f"It is damaged: {len(table):,} of its {len(records):,} atoms can be read."
        )
    links = [line for line in lines if line.startswith("CONECT")]
    for number, rows in enumerate(models):
        cell = _cell(cells[number % len(cells)], structure)
        yield partial(_model, table[rows].reset_index(drop=True), records[rows], links, cell)
    if is_cut:
        raise MotesError("It is cut short: its last model has no ENDMDL.")


def _whole_models(
    lines: list[str], records: list[str], places: list[int]
) -> tuple[list[str], list[str], list[int]]:
    end = max(place for place, line in enumerate(lines) if line.startswith("ENDMDL"))
    count = int(np.searchsorted(places, end))
    return lines[: end + 1], records[:count], places[:count]


def _check_positions(records: list[str], places: list[int]) -> None:
    """gemmi reads what it can of a number, so shifted columns would move atoms unnoticed."""
    for record, place in zip(records, places, strict=True):
        if len(record) < 54 or not all(
            map(is_float, (record[30:38], record[38:46], record[46:54]))
        ):
            raise MotesError(f"Line {place + 1:,} has no x, y and z in columns 31 to 54.")


def _check_end(text: str, records: list[str]) -> None:
    """The format ends with END. Files that people cut down by hand have lost their header too."""
    last = text.rpartition("\n")[2]
    is_within_a_record = last.startswith(_ATOM) and len(last) < min(
        map(len, records[-9:-1]), default=0
    )
    if is_within_a_record and len(last) not in _WHOLE_RECORDS:
        raise MotesError("It is cut short, in the middle of its last atom.")
    if last.startswith("CONECT") and len(last.rstrip()) % 5 != 1:
        raise MotesError("It is cut short, in the middle of a CONECT record.")
    if records and "\nEND" not in text and re.match(r"(HEADER|COMPND|TITLE |REMARK)", text):
        notice("The PDB file has no END record, and may be cut short.")


def _serial(number: int) -> str:
    """Five characters in hybrid-36, which goes on from 99999 with A0000."""
    if number <= _LAST_DECIMAL_SERIAL:
        return f"{number:5d}"
    return np.base_repr(number - _LAST_DECIMAL_SERIAL - 1 + 10 * 36**4, 36)


def _models(structure: Any) -> list[slice]:
    ends = np.cumsum([model.count_atom_sites() for model in structure]).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def _table(gemmi: Any, structure: Any, in_file_order: bool = False) -> pd.DataFrame:
    flat = gemmi.FlatStructure(structure)
    flat.strings_as_numbers = False
    table = pd.DataFrame(np.array(flat.pos).reshape(-1, 3), columns=list(XYZ)).assign(
        element=labels_of(flat.element_names),
        name=labels_of(flat.atom_names),
        residue=labels_of(flat.residue_names),
        residue_number=flat.resnums.astype(np.int64),
        chain=labels_of(flat.chain_ids),
        het_flag=labels_of(flat.het_flags.copy().view("S1")),
        altloc=labels_of(flat.altlocs.copy().view("S1")),
        occupancy=flat.occ.astype(np.float64),
        b_factor=flat.b_iso.astype(np.float64),
    )
    return table.take(np.argsort(flat.serials)) if in_file_order else table


def _model(table: pd.DataFrame, records: list[str], links: list[str], cell: Cell | None) -> Dataset:
    facts: dict[str, Any] = {"unit": ANGSTROM, "cell": cell}
    if links:
        table["id"] = np.arange(1, len(table) + 1)
        pairs = _connected(links, records)
        # A list is whole if it leaves out only the atoms that are residues of their own.
        alone = ~table.duplicated(["chain", "residue_number", "residue"], keep=False)
        alone &= table["het_flag"] == "H"
        is_whole = (np.isin(np.arange(len(table)), pairs) | alone).all() and len(pairs)
        facts["bonds" if is_whole else "partial_bonds"] = pairs
    stated = np.array([line[76:78].strip().upper() in _STATED_ELEMENTS for line in records], bool)
    if not stated.all():
        # gemmi cuts CHARMM's four-letter residues, such as TIP3, to three.
        residues = pd.Series([record[17:21].strip() for record in records])
        guessed = elements_of(table["name"][~stated], residues[~stated])
        if guessed is None and not stated.any():
            return particles(table.drop(columns="element"), "residue", **facts)
        table.loc[~stated, "element"] = "X" if guessed is None else guessed
    return atoms(table, **facts)


def _connected(links: list[str], records: list[str]) -> Array:
    rows = {record[6:11].strip(): row for row, record in enumerate(records)}
    rows.pop("", None)
    pairs = [
        (rows[first], rows[second])
        for line in links
        for first, *others in [[line[at : at + 5].strip() for at in range(6, 31, 5)]]
        for second in others
        if first in rows and second in rows
    ]
    return graphs.undirected(pairs)


def _cell(box: Any, structure: Any) -> Cell | None:
    """A deposited macromolecule is one copy from a crystal or a map, and fills no periodic box."""
    if not box.is_crystal() or min(box.a, box.b, box.c) <= 1:
        return None
    is_deposited = structure.spacegroup_hm.replace(" ", "") not in ("", "P1")
    is_deposited |= "_exptl.method" in structure.info
    chains = structure[0] if len(structure) else ()
    has_polymer = any(r.het_flag != "H" and len(chain) > 1 for chain in chains for r in chain)
    periodic = [not (is_deposited and has_polymer)] * 3
    return Cell.stored(np.array(box.orth.mat).T, periodic=periodic)
