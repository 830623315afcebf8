"""Time `motes.read` against the library that each format's own field reads it with.

    python benchmarks/reading.py [--points N] [FORMAT ...]

Each file is written at N points and at four times as many. The times are CPU seconds, with those of
child processes: the best of several turns in which the two readers alternate, with every library
imported already. A library is asked for arrays of positions and labels. Growth is motes' time for
the larger file over four times that for the smaller, and so is 1 if reading is linear.
"""

import argparse
import json
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import anndata
import ase.io
import chemfiles
import gemmi
import gsd.hoomd
import h5py
import laspy
import numpy as np
import pandas as pd
import plyfile
import psutil
import pye57
import trimesh
from astropy.coordinates import SkyCoord
from astropy.table import QTable, Table
from astropy.units import parallax
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOLegacy import vtkPolyDataReader, vtkPolyDataWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPolyDataWriter

import motes
from motes.readers import frames

STEPS = 100


def points(count: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(0, 90, (count, 3)).round(3)


def table(count: int) -> pd.DataFrame:
    labels = np.array(["B cell", "T cell", "NK cell"])[np.arange(count) % 3]
    return pd.DataFrame(points(count), columns=list("xyz")).assign(label=labels)


def water(count: int) -> ase.Atoms:
    return ase.Atoms(np.sort(np.resize([8, 1, 1], count)), points(count), cell=[90] * 3, pbc=True)


def by_ase(format: str, **options: Any) -> Callable[[Path, int], None]:
    return lambda path, count: ase.io.write(path, water(count), format, **options)


def write_molecule(path: Path, count: int) -> None:
    frame = chemfiles.Frame()
    for number, point in enumerate(points(count)):
        frame.add_atom(chemfiles.Atom("OHH"[number % 3]), point)
    with chemfiles.Trajectory(str(path), "w") as file:
        file.write(frame)


def write_run(path: Path, count: int) -> None:
    frame = chemfiles.Frame()
    frame.resize(count)
    frame.positions[:], frame.cell = points(count), chemfiles.UnitCell([90] * 3)
    with chemfiles.Trajectory(str(path), "w") as file:
        for _ in range(STEPS):
            file.write(frame)


def write_gsd(path: Path, count: int) -> None:
    frame = gsd.hoomd.Frame()
    frame.particles.N, frame.particles.position = count, points(count)
    frame.particles.velocity = points(count)
    with gsd.hoomd.open(path, "w") as file:
        file.append(frame)


def write_las(path: Path, count: int) -> None:
    data = laspy.create(point_format=6)
    data.x, data.y, data.z = points(count).T
    data.write(path)


def write_e57(path: Path, count: int) -> None:
    with pye57.E57(str(path), "w") as file:
        file.write_scan_raw({f"cartesian{a}": table(count)[a.lower()].to_numpy() for a in "XYZ"})


def write_mesh(path: Path, count: int) -> None:
    trimesh.Trimesh(points(count), np.arange(count // 3 * 3).reshape(-1, 3)).export(path)


def write_cells(path: Path, count: int) -> None:
    cells = table(count)[["label"]].astype("category").rename(index=str)
    genes = np.ones((count, 20), np.float32)
    data = anndata.AnnData(genes, cells, obsm={"X_umap": points(count)})
    (data.write_zarr if path.suffix == ".zarr" else data.write_h5ad)(path)


def write_stars(path: Path, count: int) -> None:
    columns = [*points(count).T, *np.sqrt(points(count)).T]
    names = ["ra", "dec", "parallax", "pmra", "pmdec", "radial_velocity"]
    Table(columns, names=names, units=["deg", "deg", "mas", "mas/yr", "mas/yr", "km/s"]).write(path)


def write_vtk(path: Path, count: int) -> None:
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(points(count), deep=True))
    (velocity := numpy_to_vtk(-points(count), deep=True)).SetName("velocity")
    data.GetPointData().AddArray(velocity)
    writer = vtkXMLPolyDataWriter() if path.suffix == ".vtp" else vtkPolyDataWriter()
    if path.suffix == ".vtk":
        writer.SetFileTypeToBinary()
    writer.SetFileName(str(path))
    writer.SetInputData(data)
    writer.Write()


def write_snapshot(path: Path, count: int) -> None:
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs["BoxSize"] = 90
        for kind, part in enumerate(np.array_split(points(count), 2)):
            arrays = {"Coordinates": part, "Velocities": -part, "ParticleIDs": np.arange(len(part))}
            for name, values in arrays.items():
                file[f"PartType{kind}/{name}"] = values


def read_stars(path: Path) -> object:
    """With positions in space, which motes works out too."""
    stars = QTable.read(path)
    distance = stars["parallax"].to("pc", equivalencies=parallax())
    return SkyCoord(stars["ra"], stars["dec"], distance).cartesian.xyz


def read_vtk(path: Path) -> object:
    reader = vtkXMLPolyDataReader() if path.suffix == ".vtp" else vtkPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    return vtk_to_numpy(data.GetPoints().GetData()), vtk_to_numpy(data.GetPointData().GetArray(0))


def read_snapshot(path: Path) -> object:
    with h5py.File(path) as file:
        groups = [file[name] for name in file if name.startswith("PartType")]
        return [np.concatenate([group[name][()] for group in groups]) for name in groups[0]]


def read_molecule(path: Path) -> object:
    frame = chemfiles.Trajectory(str(path)).read()
    return np.array(frame.positions), [atom.name for atom in frame.atoms]


def read_run(path: Path) -> object:
    return sum(len(np.array(frame.positions)) for frame in chemfiles.Trajectory(str(path)))


def read_pdb(path: Path) -> object:
    model = gemmi.read_structure(str(path))[0]
    return [(site.atom.pos.tolist(), site.atom.element.name) for site in model.all()]


def read_las(path: Path) -> object:
    data = laspy.read(path, laz_backend=laspy.LazBackend.Lazrs)
    return [np.array(data[name]) for name in [*"xyz", *data.point_format.dimension_names]]


def read_json(path: Path) -> object:
    return pd.DataFrame(json.loads(path.read_text()))


class Case(NamedTuple):
    library: str
    write: Callable[[Path, int], object]
    read: Callable[[Path], object]
    share: float = 1.0
    """Of the number of points, for the formats that are slow to write."""


def written_by(method: str, **options: Any) -> Callable[[Path, int], object]:
    return lambda path, count: getattr(table(count), method)(path, **options)


CASES = {
    "csv": Case("pandas", written_by("to_csv", index=False), pd.read_csv),
    "xlsx": Case(
        "pandas with calamine",
        written_by("to_excel", index=False),
        lambda path: pd.read_excel(path, engine="calamine"),
        0.05,
    ),
    "json": Case("json and pandas", written_by("to_json", orient="records"), read_json, 0.25),
    "parquet": Case("pandas", written_by("to_parquet"), pd.read_parquet),
    "feather": Case("pandas", written_by("to_feather"), pd.read_feather),
    "h5ad": Case("anndata", write_cells, anndata.read_h5ad),
    "zarr": Case("anndata", write_cells, anndata.read_zarr),
    "fits": Case("astropy", write_stars, read_stars),
    "ecsv": Case("astropy", write_stars, read_stars, 0.05),
    **{suffix: Case("VTK", write_vtk, read_vtk) for suffix in ("vtk", "vtp")},
    "hdf5": Case("h5py", write_snapshot, read_snapshot),
    "las": Case("laspy", write_las, read_las),
    "laz": Case("laspy", write_las, read_las),
    "e57": Case(
        "pye57", write_e57, lambda p: pye57.E57(str(p)).read_scan(0, ignore_missing_fields=True)
    ),
    "ply": Case(
        "plyfile",
        write_mesh,
        lambda p: plyfile.PlyData.read(p, known_list_len={"face": {"vertex_indices": 3}})[
            "vertex"
        ].data.copy(),
    ),
    **{
        suffix: Case("trimesh", write_mesh, trimesh.load_mesh, 0.25)
        for suffix in ("obj", "off", "stl")
    },
    "extxyz": Case("ASE", by_ase("extxyz"), ase.io.read, 0.1),
    "vasp": Case("ASE", by_ase("vasp"), ase.io.read, 0.1),
    "lmp": Case(
        "ASE",
        by_ase("lammps-data", masses=True),
        lambda path: ase.io.read(path, format="lammps-data"),
        0.1,
    ),
    "pdb": Case("gemmi", by_ase("proteindatabank"), read_pdb, 0.05),
    "gro": Case("chemfiles", write_molecule, read_molecule, 0.05),
    "mol2": Case("chemfiles", write_molecule, read_molecule, 0.05),
    "sdf": Case("chemfiles", write_molecule, read_molecule, 0),
    "gsd": Case("gsd", write_gsd, lambda path: gsd.hoomd.open(path)[0]),
    **{suffix: Case("chemfiles", write_run, read_run, 0.2) for suffix in ("xtc", "trr", "dcd")},
}
LEAST_POINTS = 240  # An SDF file holds at most 999 atoms.


def read_with_motes(path: Path) -> object:
    is_run = CASES[path.suffix[1:]].read is read_run
    return sum(len(frame.table) for frame in frames(path)) if is_run else motes.read(path)


def cpu_seconds() -> float:
    """Of this process and its children, of which the one that reads VTK's files lives on."""
    living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return time.process_time() + os.times().children_user + os.times().children_system + living


def best_times(path: Path, turns: int) -> np.ndarray:
    """The seconds that motes and the library take."""

    def timed(read: Callable[[Path], object]) -> float:
        start = cpu_seconds()
        read(path)
        return cpu_seconds() - start

    readers = read_with_motes, CASES[path.suffix[1:]].read
    return np.min([list(map(timed, readers)) for _ in range(turns)], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("formats", nargs="*", default=list(CASES), metavar="FORMAT")
    parser.add_argument("--points", type=int, default=250_000)
    parser.add_argument("--turns", type=int, default=4)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Format | Points | motes, s | Library | Its time, s | Ratio | Growth |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for name in given.formats:
        case, times = CASES[name], []
        count = max(int(given.points * case.share), LEAST_POINTS)
        for size in (count, 4 * count):
            with tempfile.TemporaryDirectory() as folder:
                case.write(path := Path(folder) / f"a.{name}", size)
                times.append(best_times(path, given.turns))
        (small, _), (ours, theirs) = times
        print(
            f"| {name} | {4 * count:,} | {ours:.3f} | {case.library} | {theirs:.3f} "
            f"| {ours / theirs:.2f} | {ours / small / 4:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
