"""LAMMPS's data files: a box, atoms in one of the usual styles, their types and their bonds."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra
from motes.readers import graphs
from motes.readers.atoms.atom_types import AtomTypes, elements_by_mass
from motes.readers.atoms.lammps import UNITS
from motes.readers.atoms.particles import ANGSTROM
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.elements import SYMBOLS, UNKNOWN
from motes.readers.shape_columns import DIAMETERS, QUATERNION
from motes.readers.streams import library_errors, read_text

_SECTION = re.compile(r"\n[ \t]*([A-Z][A-Za-z0-9 ]*?)[ \t]*(?:#[ \t]*(\S*).*)?\n[ \t]*(?=\n)")
_ROW = re.compile(r"\n[ \t]*[^\s#]")
_ENTRY = re.compile(r"\n[ \t]*([^\s#]+)[ \t]+([^\s#]+)[ \t]*#?[ \t]*(\S*)")
_COUNTED = ("Atoms", "Bonds", "Angles", "Dihedrals", "Impropers", "Ellipsoids")
_STYLES = {
    "atomic": "id type x y z",
    "charge": "id type q x y z",
    **dict.fromkeys(("bond", "angle", "molecular"), "id mol type x y z"),
    "full": "id mol type q x y z",
    "dipole": "id type q x y z mux muy muz",
    "sphere": "id type diameter density x y z",
    "ellipsoid": "id type ellipsoidflag density x y z",
}
_IMAGE_FLAGS = ["ix", "iy", "iz"]
_DTYPES = {"type": object, **dict.fromkeys(["id", "mol", *_IMAGE_FLAGS], np.int64)}
_IN_DALTONS = ("real", "metal", "electron")
# The share of the atoms that must plainly be elements. One bead in many may weigh as one by chance.
_LEAST_KNOWN = 0.9


def read(path: Path) -> Dataset:
    return read_with_types(path)[0]


def read_with_types(path: Path) -> tuple[Dataset, AtomTypes]:
    """Read a data file, and its atom types, even those that no atom has yet."""
    weights = import_extra("ase.data", "ase", "Reading a LAMMPS data file").atomic_masses
    header, *parts = _SECTION.split(read_text(path))
    bodies, hints = dict(zip(parts[::3], parts[2::3], strict=True)), parts[1::3]
    _check_counts(header, bodies)
    stated = re.search(r"units = (\w+)", header)
    units = stated[1] if stated else None
    with library_errors("LAMMPS data"):
        labels = {int(n): label for n, label, _ in _entries(bodies, "Atom Type Labels")}
        hint = hints[parts[::3].index("Atoms")]
        table = _table(bodies["Atoms"], _style(hint, header, bodies, labels))
        if "Ellipsoids" in bodies:
            table = table.join(_ellipsoids(bodies["Ellipsoids"]), on="id")
        types = _types(table["type"], bodies, labels, weights[1 : len(SYMBOLS) + 1], units)
        facts: dict[str, Any] = {"cell": _cell(header)}
        if "Bonds" in bodies:
            facts["bonds"] = _bonds(bodies["Bonds"], table["id"])
    unit = UNITS.get(units) if units else ANGSTROM if types.elements else None
    return types.dataset(table, unit=unit, **facts), types


def _count(header: str, things: str) -> int:
    claim = re.search(rf"\n\s*([0-9]{{1,18}})\s+{things}\b", header)
    return int(claim[1]) if claim else 0


def _entries(bodies: dict[str, str], section: str) -> list[tuple[str, str, str]]:
    """Each row's type, its value, and the first word of its comment."""
    return _ENTRY.findall(bodies.get(section, ""))


def _check_counts(header: str, bodies: dict[str, str]) -> None:
    if not _ROW.search(bodies.get("Atoms", "")):
        raise MotesError("It is cut short, or is no LAMMPS data file: it has no Atoms section.")
    for name in _COUNTED:
        count, found = _count(header, name.lower()), len(_ROW.findall(bodies.get(name, "")))
        if count != found:
            raise MotesError(
                f"It is cut short or damaged: it counts {count:,} {name.lower()} and has {found:,}."
            )


def _width(rows: str) -> int:
    first = re.search(r"\n[ \t]*([^\s#][^#\n]*)", rows)
    return len(first[1].split()) if first else 0


def _style(hint: str | None, header: str, bodies: dict[str, str], labels: dict[int, str]) -> str:
    """The atom style: as a comment names it, or by the columns' number and contents."""
    style, rows = (hint or "").partition("/")[0], bodies["Atoms"]
    if style in _STYLES:
        return style
    if not style.islower() and "Ellipsoids" in bodies and _width(rows) in (7, 10):
        return "ellipsoid"
    width = _width(rows)
    if not style.islower() and width in (7, 10) and _has_fractions(rows, 2):
        return "sphere"  # The full style has its types there.
    fitting = {5: ["atomic"], 6: ["molecular", "charge"], 7: ["full"]}.get(width - 3 * (width > 7))
    if fitting and not style.islower():
        if fitting == ["atomic"] or _count(header, "bond types") or "Bonds" in bodies:
            return fitting[0]
        second, third = np.loadtxt(io.StringIO(rows), object, usecols=(1, 2), ndmin=2).T
        most = _count(header, "atom types") or np.inf

        def count_types(cells: Array) -> int:
            found = set(cells)
            numbers = found - set(labels.values())
            return len(found) * all(n.isdecimal() and 0 < int(n) <= most for n in numbers)

        as_molecular, as_charge = count_types(third), count_types(second) * ("charge" in fitting)
        if as_molecular and as_molecular == as_charge and (second != third).any():
            raise MotesError(
                "Its atoms could be in the charge style or in the molecular one. Say which in the "
                'file, as in "Atoms # charge".'
            )
        if as_molecular or as_charge:
            return fitting[0] if as_molecular >= as_charge else "charge"
    raise MotesError(
        f"Its atom style{f', {style[:20]},' * style.islower()} is none of "
        f"{', '.join(_STYLES)}. Write a dump of it instead."
    )


def _has_fractions(rows: str, column: int) -> bool:
    return any(
        "." in cell for cell in np.loadtxt(io.StringIO(rows), object, usecols=column, ndmin=1)
    )


def _ellipsoids(rows: str) -> pd.DataFrame:
    """Each listed atom's diameters and orientation, by its id."""
    cells = np.loadtxt(io.StringIO(rows), ndmin=2)
    shapes = pd.DataFrame(cells[:, 1:], cells[:, 0].astype(np.int64), [*DIAMETERS, *QUATERNION])
    if not shapes.index.is_unique:
        raise MotesError("Its Ellipsoids section lists an atom twice.")
    return shapes


def _table(rows: str, style: str) -> pd.DataFrame:
    names = _STYLES[style].split()
    names += _IMAGE_FLAGS * (_width(rows) > len(names))
    row = [(name, _DTYPES.get(name, np.float64)) for name in names]
    cells = np.loadtxt(io.StringIO(rows), row, ndmin=1)
    if "mol" in names and not cells["mol"].any():
        names.remove("mol")
    return pd.DataFrame({name: cells[name] for name in [*XYZ, "id", "type", *names]})


def _bonds(rows: str, ids: pd.Series) -> Array:
    named = np.loadtxt(io.StringIO(rows), np.int64, usecols=(2, 3), ndmin=2).ravel()
    ends = pd.Index(ids).get_indexer(pd.Index(named))
    if (ends < 0).any():
        raise MotesError(f"A bond names atom {named[ends < 0][0]}, which it lacks.")
    return graphs.undirected(ends)


def _cell(header: str) -> Cell | None:
    lines = re.sub("#.*", "", header.partition("\n")[2])

    def numbers(keyword: str, *otherwise: float) -> Array:
        words = keyword.replace(" ", r"\s+")
        found = re.search(rf"(?m)^[ \t]*((?:\S+[ \t]+){{{len(otherwise)}}}){words}\b", lines)
        return np.array(found[1].split() if found else otherwise, np.float64)

    if "avec" in lines:
        edges = [
            numbers(f"{name}vec", *usual) for name, usual in zip("abc", np.eye(3), strict=True)
        ]
        return Cell.stored(edges, numbers("abc origin", 0, 0, 0))
    low, high = np.transpose([numbers(f"{axis}lo {axis}hi", -0.5, 0.5) for axis in XYZ])
    (a, b, c), (xy, xz, yz) = high - low, numbers("xy xz yz", 0, 0, 0)
    return Cell.stored([[a, 0, 0], [xy, b, 0], [xz, yz, c]], low)


def _types(
    column: pd.Series,
    bodies: dict[str, str],
    labels: dict[int, str],
    weights: Array,
    units: str | None,
) -> AtomTypes:
    """The file's atom types. Wherever a type's number may stand, so may its label."""
    written = [kind for kind in column.unique() if not kind.isdecimal()]
    for label in written:
        if label not in labels.values():
            raise MotesError(f"An atom has the type {label[:40]!r}, which is no number or label.")
    plain, rows = AtomTypes({}, labels, bool(written)), _entries(bodies, "Masses")
    numbers = plain.numbers(pd.Series([kind for kind, _, _ in rows])).tolist()
    masses = {number: float(row[1]) for number, row in zip(numbers, rows, strict=True)}
    comments = {number: row[2] for number, row in zip(numbers, rows, strict=True)}
    names = comments | labels
    elements = elements_by_mass(masses, names, weights, units in _IN_DALTONS)
    known = [number for number, symbol in elements.items() if symbol != UNKNOWN]
    if units == "lj" or np.isin(plain.numbers(column), known).mean() < _LEAST_KNOWN:
        elements = {}
    # Tools guess masses from a name's first letter, and so give Cl that of carbon.
    disputed = (n for n, own in elements.items() if names.get(n) in SYMBOLS and names[n] != own)
    elements |= dict.fromkeys(disputed, UNKNOWN)
    # Comments are the types' names if each is one word of its own, as VMD and OVITO write them.
    words = {word for word in comments.values() if re.fullmatch(r"[^\W\d]\S{0,15}", word)}
    return AtomTypes(elements, labels, plain.by_label, comments if len(words) == len(rows) else {})
