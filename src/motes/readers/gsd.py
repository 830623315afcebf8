"""HOOMD-blue's GSD trajectories."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.errors import MotesError, import_extra
from motes.readers import graphs
from motes.readers.atoms import atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, spread
from motes.readers.dataset import Dataset
from motes.readers.elements import RADII
from motes.readers.files import Frames
from motes.readers.streams import check_unpacked, library_errors

_BYTES_PER_PARTICLE = 12


def frames(path: Path) -> Frames:
    hoomd = import_extra("gsd.hoomd", "md", "Reading GSD")
    with library_errors("GSD"):
        trajectory = hoomd.open(path, "r")
    for number in range(len(trajectory)):
        yield partial(_frame, path, trajectory, number)


def _frame(path: Path, trajectory: Any, number: int) -> Dataset:
    with library_errors("GSD"):
        _check_counts(path, trajectory.file, number)
        frame = trajectory[number]
        held = frame.particles
        columns = {
            **dict(zip(XYZ, held.position.T, strict=True)),
            "id": np.arange(held.N),
            "type": pd.Series(pd.Categorical.from_codes(held.typeid, pd.Index(held.types))),
            **{name: getattr(held, name) for name in ("diameter", "mass", "charge", "body")},
            **dict(zip(("vx", "vy", "vz"), held.velocity.T, strict=True)),
            **dict(zip(("ix", "iy", "iz"), held.image.T, strict=True)),
        }
        if len({len(column) for column in columns.values()}) > 1:
            raise MotesError("It is damaged: its arrays of particles differ in length.")
        table = spread(columns)
        # gsd fills in a diameter of 1, which serves only where nothing else tells a size.
        is_sized = any(trajectory.file.chunk_exists(n, "particles/diameter") for n in (0, number))
        of_types = [_diameter(shape or {}) for shape in held.type_shapes]
        if not is_sized and len(of_types) == len(held.types) and any(of_types):
            table["diameter"] = np.array([1 if d is None else d for d in of_types])[held.typeid]
            is_sized = True
        bonds = graphs.undirected(frame.bonds.group) if frame.bonds.N else None
    if bonds is not None and bonds.max(initial=0) >= len(table):
        raise MotesError(f"A bond names particle {bonds.max():,}, which it lacks.")
    box = frame.configuration
    facts = {
        "cell": _cell(box),
        "step": int(box.step),
        "bonds": bonds,
    }
    # HOOMD's usual types are A, B and C.
    if set(held.types) <= set(RADII) and not set(held.types) <= {"B", "C"}:
        return atoms(table if is_sized else table.drop(columns="diameter"), "type", **facts)
    return particles(table, "type", **facts)


def _diameter(shape: dict[str, Any]) -> float | None:
    """Of the ball that stands for one of `type_shapes`, or None if the shape gives no size."""
    if "diameter" in shape:
        return float(shape["diameter"])
    if shape.get("type") == "Ellipsoid":
        return 2 * float(np.cbrt(shape["a"] * shape["b"] * shape["c"]))
    if "vertices" in shape:
        reach = np.linalg.norm(shape["vertices"], axis=1).mean()
        return 2 * float(reach + shape.get("rounding_radius", 0))
    return None


def _check_counts(path: Path, file: Any, number: int) -> None:
    """gsd fills in defaults for as many particles and bonds as are claimed."""
    for name in file.find_matching_chunk_names(""):
        for frame in {0, number} if name.endswith("/N") else ():
            if file.chunk_exists(frame, name):
                check_unpacked(path, int(file.read_chunk(frame, name)[0]) * _BYTES_PER_PARTICLE)


def _cell(configuration: Any) -> Cell | None:
    """The box is centred on the origin, and its tilts are shares of its lengths."""
    a, b, c, xy, xz, yz = configuration.box.tolist()
    c = c if configuration.dimensions == 3 else 0
    vectors = np.array([[a, 0, 0], [xy * b, b, 0], [xz * c, yz * c, c]])
    return Cell.stored(vectors, np.nan_to_num(-vectors.sum(axis=0) / 2))
