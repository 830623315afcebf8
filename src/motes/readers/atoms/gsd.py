"""HOOMD-blue's GSD trajectories."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra, notice
from motes.readers import graphs
from motes.readers.atoms.particles import atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, listing, spread
from motes.readers.dataset import Dataset, Frames
from motes.readers.elements import RADII
from motes.readers.shape_columns import DIAMETERS, QUATERNION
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
        stored = {
            name: any(trajectory.file.chunk_exists(n, f"particles/{name}") for n in (0, number))
            for name in ("diameter", "orientation")
        }
        sizes = _sizes(held, stored["diameter"])
        # HOOMD's usual types are A, B and C.
        are_atoms = set(held.types) <= set(RADII) and not set(held.types) <= {"B", "C"}
        # gsd fills in a diameter of 1, which serves only where nothing else tells a size.
        if are_atoms or sizes:
            del columns["diameter"]
        if stored["orientation"]:
            columns |= dict(zip(QUATERNION, held.orientation.T, strict=True))
        table = spread(columns | sizes)
        bonds = graphs.undirected(frame.bonds.group) if frame.bonds.N else None
    if bonds is not None and bonds.max(initial=0) >= len(table):
        raise MotesError(f"A bond names particle {bonds.max():,}, which it lacks.")
    box = frame.configuration
    facts = {
        "cell": _cell(box),
        "step": int(box.step),
        "bonds": bonds,
    }
    return (atoms if are_atoms else particles)(table, "type", **facts)


def _sizes(held: Any, has_diameters: bool) -> dict[str, Array]:
    """The columns of diameters that the file states, for each particle or in `type_shapes`."""
    shapes = [shape or {} for shape in held.type_shapes]
    shapes = shapes if len(shapes) == len(held.types) else [{}] * len(held.types)
    kinds = {str(shape.get("type", "Sphere")) for shape in shapes}
    if others := sorted(kinds - {"Sphere", "Disk", "Ellipsoid"}):
        notice(f"motes cannot draw the shape {listing(others)}, and draws balls of about its size.")
    of_types = np.array(list(map(_diameters, shapes))).reshape(-1, 3)
    if np.isnan(of_types).all():
        return {"diameter": held.diameter} if has_diameters else {}
    each = of_types[held.typeid]
    is_ellipsoid = np.array([shape.get("type") == "Ellipsoid" for shape in shapes])[held.typeid]
    is_own = np.isnan(each[:, 0]) | (has_diameters & ~is_ellipsoid)
    each[is_own] = held.diameter[is_own, None]
    columns = {"diameter": np.where(is_ellipsoid, np.cbrt(each.prod(axis=1)), each[:, 0])}
    return columns | dict(zip(DIAMETERS, each.T, strict=True)) if "Ellipsoid" in kinds else columns


def _diameters(shape: dict[str, Any]) -> list[float]:
    """The three diameters of the ellipsoid or the ball that stands for a shape, or NaN."""
    if shape.get("type") == "Ellipsoid":
        return [2 * float(shape[semiaxis]) for semiaxis in "abc"]
    if "vertices" in shape:
        reach = np.linalg.norm(shape["vertices"], axis=1).mean()
        return [2 * float(reach + shape.get("rounding_radius", 0))] * 3
    if "centers" in shape and "diameters" in shape:  # a union of spheres
        return [
            float(np.max(2 * np.linalg.norm(shape["centers"], axis=1) + shape["diameters"]))
        ] * 3
    return [float(shape.get("diameter", np.nan))] * 3


def _check_counts(path: Path, file: Any, number: int) -> None:
    """Refuse counts past the limit, for gsd fills in defaults for as many as are claimed."""
    for name in file.find_matching_chunk_names(""):
        for frame in {0, number} if name.endswith("/N") else ():
            if file.chunk_exists(frame, name):
                check_unpacked(path, int(file.read_chunk(frame, name)[0]) * _BYTES_PER_PARTICLE)


def _cell(configuration: Any) -> Cell | None:
    """HOOMD's box, which is centred on the origin and has tilts as shares of its lengths."""
    a, b, c, xy, xz, yz = configuration.box.tolist()
    c = c if configuration.dimensions == 3 else 0
    vectors = np.array([[a, 0, 0], [xy * b, b, 0], [xz * c, yz * c, c]])
    return Cell.stored(vectors, np.nan_to_num(-vectors.sum(axis=0) / 2))
