"""Snapshots in the HDF5 layout of Gadget, which AREPO, GIZMO and SWIFT share.

Each type of particle is a group of arrays. An array that a type lacks is missing in its rows.
"""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, named_columns, spread
from motes.readers.dataset import Dataset
from motes.readers.hdf5 import check_contents, open_hdf5
from motes.readers.streams import check_count
from motes.readers.units import length_name

# The types that every code agrees on, and SWIFT's others.
_TYPE_NAMES = {0: "Gas", 1: "Dark matter", 4: "Stars", 5: "Black holes"}
_SWIFT_NAMES = {2: "Background", 3: "Sinks", 6: "Neutrinos"}
_COLORS = ("#4c9bd4", "#7a62a8", "#56a878", "#d9753f", "#f0bd3c", "#2e3138", "#c86fa6")
_SWIFT_LENGTH = "Unit length in cgs (U_L)"


class SnapshotHeader(NamedTuple):
    """A snapshot's time, and the number of files that it is spread over."""

    time: float
    pieces: int


def read(path: Path) -> Dataset:
    with open_hdf5(path, "HDF5", "hdf5") as file:
        check_contents(path, file)
        facts, groups = _facts(file), _groups(file)
        check_count(sum(len(group["Coordinates"]) for group in groups.values()))
        parts = [_particles(kind, group, facts) for kind, group in groups.items()]
        if not parts:
            return Dataset(pd.DataFrame())
        table = pd.concat(parts, ignore_index=True) if parts[1:] else parts[0]
        codes = np.repeat(np.arange(len(parts), dtype=np.int16), list(map(len, parts)))
        table.insert(3, "type", pd.Series(pd.Categorical.from_codes(codes, pd.Index(groups))))
        is_swift = "SWIFT" in str(facts.get("Code")) or _SWIFT_LENGTH in facts
        names = _TYPE_NAMES | (_SWIFT_NAMES if is_swift else {})
        return Dataset(
            table,
            "particles",
            coordinates=XYZ,
            color="type",
            palettes={"type": dict(enumerate(_COLORS))},
            value_names={"type": {kind: names.get(kind, f"Type {kind}") for kind in groups}},
            up="z",
            unit=_unit(facts, is_swift),
            cell=_box(facts, table),
        )


def read_header(path: Path) -> SnapshotHeader:
    with open_hdf5(path, "HDF5", "hdf5") as file:
        facts = _facts(file)
        return SnapshotHeader(_number(facts, "Time"), int(_number(facts, "NumFilesPerSnapshot")))


def _facts(file: Any) -> dict[str, Any]:
    """The attributes of the groups that describe the run."""
    if "Header" not in file:
        raise MotesError("It is HDF5 with no Header, and so no snapshot of Gadget, AREPO or SWIFT.")
    groups = (file[name] for name in ("Parameters", "Units", "Header") if name in file)
    return {name: value for group in groups for name, value in group.attrs.items()}


def _number(facts: Mapping[str, Any], name: str) -> float:
    """An attribute, or 0. SWIFT stores each as an array of one."""
    return float(np.ravel(facts.get(name, 0))[0])


def _groups(file: Any) -> dict[int, Any]:
    """The group of each type that has positions, as AREPO's tracers do not."""
    kinds = sorted(int(m[1]) for name in file if (m := re.fullmatch(r"PartType(\d{1,3})", name)))
    groups = {kind: file[f"PartType{kind}"] for kind in kinds}
    return {kind: g for kind, g in groups.items() if "Coordinates" in g and len(g["Coordinates"])}


def _particles(kind: int, group: Any, facts: Mapping[str, Any]) -> pd.DataFrame:
    if (positions := group["Coordinates"][()]).shape[1:] != (3,):
        raise MotesError(f"Its PartType{kind} has Coordinates of the shape {positions.shape}.")
    columns = named_columns(XYZ, positions)
    for name, array in group.items():
        is_column = getattr(array, "ndim", 0) in (1, 2) and len(array) == len(positions)
        if is_column and name != "Coordinates" and array.dtype.kind in "biuf":
            columns["id" if name == "ParticleIDs" else name] = array[()]
    masses = np.ravel(facts.get("MassTable", ()))[kind : kind + 1]
    if not {"Masses", "Mass"} & columns.keys() and masses.any():  # All of the type weigh the same.
        columns["Masses"] = np.full(len(positions), masses[0])
    return spread(columns)


def _unit(facts: Mapping[str, Any], is_swift: bool) -> str | None:
    """A name such as "ckpc/h": comoving, and but for SWIFT's, divided by Hubble's parameter."""
    name = length_name(_number(facts, _SWIFT_LENGTH if is_swift else "UnitLength_in_cm") / 100)
    if name is None or not name.endswith("pc"):
        return name
    is_comoving = math.isfinite(redshift := _number(facts, "Redshift")) and redshift > 1e-6
    has_h = not is_swift and 0 < _number(facts, "HubbleParam") < 1
    return "c" * is_comoving + name + "/h" * has_h


def _box(facts: Mapping[str, Any], table: pd.DataFrame) -> Cell | None:
    """The periodic box, if the particles are in it. A lone galaxy's BoxSize means nothing."""
    sides = np.resize(np.ravel(facts.get("BoxSize", 0)).astype(float), 3)
    ends = np.array([[v.min(), v.max()] for v in (table[axis].to_numpy() for axis in XYZ)])
    room = 0.01 * sides  # SWIFT wraps particles only now and then.
    is_inside = (ends[:, 0] >= -room).all() and (ends[:, 1] <= sides + room).all()
    return Cell.stored(np.diag(sides)) if is_inside else None
