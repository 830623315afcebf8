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
from motes.readers.atoms.atom_names import elements_of
from motes.readers.atoms.crystals import crystal
from motes.readers.atoms.ligands import component, is_component
from motes.readers.atoms.particles import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, labels_of
from motes.readers.dataset import Dataset, Frames
from motes.readers.elements import RADII
from motes.readers.numerals import is_float
from motes.readers.streams import library_errors, read_text

_ATOM = ("ATOM", "HETATM")
_STATED_ELEMENTS = {*map(str.upper, RADII), "D"}
_WHOLE_RECORDS = (54, 66, 78)
_LAST_DECIMAL_SERIAL = 99_999
# Until 1996, columns 73 to 80 held the entry's code and the number of the line.
_CODE_AND_LINE = re.compile(r"[0-9][A-Z0-9]{3}[A-Z 0-9][ 0-9]{2}[0-9]")
_LONGEST_FLAT_NAME = 7
# So many atoms are tried against a space group. Their images may be this many ångströms off.
_PROBES, _SAME_SITE = 4, 0.5
# What gemmi needs of mmCIF's atoms though a file may leave it out, and what then stands in for it.
_OPTIONAL_COLUMNS = {
    "id": "0", "type_symbol": "X", "label_atom_id": "?", "label_alt_id": ".", "label_comp_id": "?",
    "label_asym_id": "A", "label_seq_id": ".", "occupancy": "1", "B_iso_or_equiv": "0",
}  # fmt: skip


def frames(path: Path) -> Frames:
    gemmi = import_extra("gemmi", "pdb", "Reading PDB and CIF")
    text = read_text(path)
    yield from (_cif if re.search(r"(?mi)^ *data_", text) else _pdb)(gemmi, text)


def _cif(gemmi: Any, text: str) -> Frames:
    with library_errors("CIF"):
        blocks = list(gemmi.cif.read_string(text))
        models = [block for block in blocks if block.find_values("_atom_site.Cartn_x")]
        if not models and any(block.find_values("_atom_site.fract_x") for block in blocks):
            # Today's core dictionary has a dot where the names that gemmi knows have an underscore.
            blocks = list(gemmi.cif.read_string(re.sub(r"(?<!\S)(_\w+)\.", r"\1_", text)))
    if crystals := [block for block in blocks if block.find_values("_atom_site_fract_x")]:
        yield from (partial(crystal, gemmi, block) for block in crystals)
    elif models:
        yield from _mmcif(gemmi, models[0])
    else:
        yield from (partial(component, gemmi, block) for block in blocks if is_component(block))


def _mmcif(gemmi: Any, block: Any) -> Frames:
    with library_errors("CIF"):
        sites = block.find_mmcif_category("_atom_site.")
        sites.ensure_loop()
        absent = [name for name in _OPTIONAL_COLUMNS if not block.find_values(f"_atom_site.{name}")]
        for name in absent:
            sites.loop.add_columns([f"_atom_site.{name}"], _OPTIONAL_COLUMNS[name])
        structure = gemmi.make_structure_from_block(block)
        try:
            table = _table(gemmi, structure)
        except RuntimeError:
            long_names = _shorten_names(structure)
            table = _table(gemmi, structure).replace(long_names)
        cell = _cell(structure.cell, _is_periodic(structure))
    if "type_symbol" in absent:
        guessed = elements_of(table["name"], table["residue"])
        table["element"] = "X" if guessed is None else guessed
    for rows in _models(structure):
        yield partial(atoms, table[rows].reset_index(drop=True), unit=ANGSTROM, cell=cell)


def _shorten_names(structure: Any) -> dict[str, str]:
    """Replace names too long for gemmi's flat tables. Returns each stand-in's own name."""
    short: dict[str, str] = {}
    chains = [chain for model in structure for chain in model]
    residues = [residue for chain in chains for residue in chain]
    for residue in residues:
        residue.subchain, residue.entity_id = "", ""
    for part in (*chains, *residues, *(atom for residue in residues for atom in residue)):
        if len(part.name) > _LONGEST_FLAT_NAME:
            part.name = short.setdefault(part.name, f"\a{len(short)}")
    return {stand_in: name for name, stand_in in short.items()}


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
    if records and all(_CODE_AND_LINE.match(record, 72) for record in (records[0], records[-1])):
        records, lines = [record[:72] for record in records], [line[:72] for line in lines]
    if ending == "" and places and not any(s.startswith("END") for s in lines[places[-1] :]):
        lines, records, places, is_cut = *_whole_models(lines, records, places), True
    else:
        is_cut = False
    # gemmi gathers the atoms of residues whose numbers wrap round. New serials undo that.
    # The charge is left off, for gemmi refuses whatever else a program has put in its columns.
    for row, (place, record) in enumerate(zip(places, records, strict=True)):
        lines[place] = f"{record[:6].rstrip('0123456789'):<6}{_serial(row + 1)}{record[11:78]}"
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
    is_periodic = _is_periodic(structure)
    for number, rows in enumerate(models):
        cell = _cell(cells[number % len(cells)], is_periodic)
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
    """Refuse shifted columns, of which gemmi would read what it can and move atoms."""
    for record, place in zip(records, places, strict=True):
        if len(record) < 54 or not all(
            map(is_float, (record[30:38], record[38:46], record[46:54]))
        ):
            raise MotesError(f"Line {place + 1:,} has no x, y and z in columns 31 to 54.")


def _check_end(text: str, records: list[str]) -> None:
    """Refuse a cut record, and mention a missing END in a file that has its header."""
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


def _cell(box: Any, is_periodic: bool) -> Cell | None:
    if not box.is_crystal() or min(box.a, box.b, box.c) <= 1:
        return None
    return Cell.stored(np.array(box.orth.mat).T, periodic=[is_periodic] * 3)


def _is_periodic(structure: Any) -> bool:
    """Whether the atoms fill their box. A deposited macromolecule is one copy of several in it."""
    is_deposited = structure.spacegroup_hm.replace(" ", "") not in ("", "P1")
    is_deposited |= "_exptl.method" in structure.info
    chains = structure[0] if len(structure) else ()
    has_polymer = any(r.het_flag != "H" and len(chain) > 1 for chain in chains for r in chain)
    return not (is_deposited and (has_polymer or _lacks_images(structure)))


def _lacks_images(structure: Any) -> bool:
    """Whether the space group takes some atoms to where the first model has none."""
    group, box = structure.find_spacegroup(), structure.cell
    if group is None or not (len(structure) and structure[0].count_atom_sites()):
        return False
    shares = np.array([box.fractionalize(site.atom.pos).tolist() for site in structure[0].all()])
    probes = shares[:: len(shares) // _PROBES + 1]
    images = np.array([op.apply_to_xyz(probe) for op in group.operations() for probe in probes])
    found = 0
    for image in images:
        apart = (shares - image - (shares - image).round()) @ np.array(box.orth.mat).T
        found += np.linalg.norm(apart, axis=1).min() < _SAME_SITE
    return found < 0.9 * len(images)
