"""LAMMPS's data files, in the atomic, charge, bond, angle, molecular and full styles."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.errors import MotesError, import_extra
from motes.readers import graphs
from motes.readers.atoms import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.elements import SYMBOLS, symbol_of
from motes.readers.lammps import UNITS
from motes.readers.streams import library_errors, read_text

_SECTION = re.compile(r"\n[ \t]*([A-Z][A-Za-z0-9 ]*?)[ \t]*(?:#[ \t]*(\S*).*)?\n[ \t]*(?=\n)")
_ROW = re.compile(r"\n[ \t]*[^\s#]")
_COUNTED = ("Atoms", "Bonds", "Angles", "Dihedrals", "Impropers")
_WIDTHS = {"atomic": 5, "charge": 6, "bond": 6, "angle": 6, "molecular": 6, "full": 7}
_ROUNDED = {1.0: "H", 12.0: "C", 32.0: "S", 35.5: "Cl", 28.0: "Si"}


def read(path: Path) -> Dataset:
    lammps = import_extra("ase.io.lammpsdata", "ase", "Reading a LAMMPS data file")
    header, *parts = _SECTION.split(read_text(path))
    bodies, hints = dict(zip(parts[::3], parts[2::3], strict=True)), parts[1::3]
    _check_counts(header, bodies)
    with library_errors("LAMMPS data"):
        rows = bodies["Atoms"].strip()
        style = _style(hints[parts[::3].index("Atoms")], rows, "Bonds" in bodies)
        needed = {"Atom Type Labels": bodies.get("Atom Type Labels", "").strip(), "Atoms": rows}
        text = header + "".join(f"\n\n{name}\n\n{body}" for name, body in needed.items())
        system = lammps.read_lammps_data(
            io.StringIO(text), _Hydrogen(), False, read_image_flags=False, atom_style=style
        )
        table = _table(system, rows, style)
        facts: dict[str, Any] = {"cell": Cell.stored(system.cell[:], _origin(header, system))}
        if "Bonds" in bodies:
            ids = np.loadtxt(io.StringIO(bodies["Bonds"]), np.int64, usecols=(2, 3), ndmin=2)
            ends = pd.Index(table["id"]).get_indexer(pd.Index(ids.ravel()))
            if (ends < 0).any():
                raise MotesError(f"A bond names atom {ids.ravel()[ends < 0][0]}, which it lacks.")
            facts["bonds"] = graphs.undirected(ends)
        symbols = _elements(bodies, table["type"].cat.categories)
    stated = re.search(r"units = (\w+)", header)
    unit = UNITS.get(stated[1]) if stated else ANGSTROM if symbols else None
    if not symbols or (stated and stated[1] == "lj"):
        return particles(table, "type", unit=unit, **facts)
    table["element"] = table["type"].astype(int).map(symbols)
    return atoms(table, unit=unit, **facts)


class _Hydrogen(dict[int, int]):
    """Keeps ASE from taking types for atomic numbers, and the nearest element for any mass."""

    def __bool__(self) -> bool:
        return True

    def __missing__(self, kind: int) -> int:
        return 1


def _check_counts(header: str, bodies: dict[str, str]) -> None:
    if "Atoms" not in bodies:
        raise MotesError("It is cut short, or is no LAMMPS data file: it has no Atoms section.")
    for name in _COUNTED:
        claim = re.search(rf"\n\s*([0-9]{{1,18}})\s+{name.lower()}\b", header)
        count, found = int(claim[1]) if claim else 0, len(_ROW.findall(bodies.get(name, "")))
        if count != found:
            raise MotesError(
                f"It is cut short or damaged: it counts {count:,} {name.lower()} and has {found:,}."
            )


def _style(hint: str | None, rows: str, has_bonds: bool) -> str:
    """With no comment to name the style, the number of columns nearly does."""
    style = (hint or "").partition("/")[0]
    if style in _WIDTHS:
        return style
    first = rows.partition("\n")[0].partition("#")[0].split()
    width = len(first) - 3 * (len(first) > max(_WIDTHS.values()))
    is_type = first[2].isdecimal() and int(first[2]) > 0
    if style.islower() or width not in _WIDTHS.values() or (width == 7 and "." in first[2]):
        raise MotesError(
            f"Its atom style{f', {style[:20]},' * style.islower()} is none of "
            f"{', '.join(_WIDTHS)}. Write a dump of it instead."
        )
    return {5: "atomic", 6: "molecular" if has_bonds or is_type else "charge", 7: "full"}[width]


def _origin(header: str, system: Any) -> list[float]:
    """ASE keeps that of a general triclinic box, and drops the lower bounds of any other."""
    lows = [re.search(rf"(\S+)\s+\S+\s+{axis}lo\s+{axis}hi", header) for axis in XYZ]
    if not any(lows):
        return list(system.get_celldisp().ravel())
    return [float(low[1]) if low else -0.5 for low in lows]


def _table(system: Any, rows: str, style: str) -> pd.DataFrame:
    arrays = system.arrays
    table = pd.DataFrame(system.positions, columns=list(XYZ))
    table = table.assign(id=arrays["id"], type=pd.Categorical(arrays["type"]))
    for name, key in (("mol", "mol-id"), ("q", "initial_charges")):
        if key in arrays:
            table[name] = arrays[key]
    # ASE either applies the image flags or drops them.
    if len(rows.partition("\n")[0].partition("#")[0].split()) > (width := _WIDTHS[style]):
        columns = range(width, width + 3)
        table[["ix", "iy", "iz"]] = np.loadtxt(io.StringIO(rows), int, usecols=columns, ndmin=2)
    return table


def _elements(bodies: dict[str, str], types: pd.Index) -> dict[int, str] | None:
    """Each type's element, by its mass or else by its label. None unless every type has one."""
    from ase.data import atomic_masses

    def entries(section: str) -> list[tuple[str, str, str]]:
        return re.findall(
            r"\n[ \t]*([0-9]+)[ \t]+([^\s#]+)[ \t]*#?[ \t]*(\S*)", bodies.get(section, "")
        )

    weights = atomic_masses[1 : len(SYMBOLS) + 1]
    masses = {int(kind): float(mass) for kind, mass, _ in entries("Masses")}
    labels = {int(kind): comment for kind, _, comment in entries("Masses")}
    labels |= {int(kind): label for kind, label, _ in entries("Atom Type Labels")}
    symbols = {}
    for kind in types:
        mass = masses.get(kind, 0)
        # Tight, for nitrogen is 14.007 and a united CH2 only 0.02 more.
        fitting = np.flatnonzero(abs(weights - mass) < 0.006 + 5e-4 * weights)
        by_mass = SYMBOLS[fitting[0]] if len(fitting) else _ROUNDED.get(mass)
        symbols[kind] = by_mass or symbol_of(labels.get(kind, ""))
    is_reduced = set(masses.values()) == {1}
    return symbols if all(symbols.values()) and not is_reduced else None
