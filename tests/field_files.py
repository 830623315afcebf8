"""Small files in each field's formats, written by its libraries or from the specification."""

import json
import shutil
import struct
from warnings import catch_warnings

import ase.build
import ase.io
import chemfiles
import gsd.hoomd
import h5py
import numpy as np
import pye57
import trimesh
from astropy.table import Table
from astropy.units import kpc
from point_files import ELEMENTS, POINTS, RGB, cells, rows, table

BOX = np.array([[120.0, 0, 0], [15, 110, 0], [-20, 10, 130]])
BONDS = [[first, first + step] for first in range(0, 12, 3) for step in (1, 2)]
FACES = np.arange(12).reshape(4, 3)


def water():
    return ase.Atoms(ELEMENTS, POINTS, cell=BOX, pbc=True)


def by_chemfiles(path, steps=1):
    with chemfiles.Trajectory(str(path), "w") as trajectory, catch_warnings(action="ignore"):
        for step in range(steps):
            frame = chemfiles.Frame()
            frame.cell, frame.step = chemfiles.UnitCell(BOX.T), 10 * step
            for element, name, point in zip(
                ELEMENTS, ["OW", "HW1", "HW2"] * 4, POINTS, strict=True
            ):
                frame.add_atom(chemfiles.Atom(name, element), point + step)
            for number in range(4):
                residue = chemfiles.Residue("SOL", number + 1)
                for atom in range(3):
                    residue.atoms.append(3 * number + atom)
                frame.add_residue(residue)
            for bond in BONDS:
                frame.add_bond(*bond)
            trajectory.write(frame)


def lammps_data(style="full", hint=True, masses=("15.9994", "1.008"), flags=()):
    types, molecules = [1, 2, 2] * 4, np.arange(12) // 3 + 1
    before = {
        "atomic": [types],
        "charge": [types, [-0.8, 0.4, 0.4] * 4],
        "molecular": [molecules, types],
        "full": [molecules, types, [-0.8, 0.4, 0.4] * 4],
    }[style]
    ids = 100 - np.arange(12)
    bonds = rows(range(1, 9), [1] * 8, *ids[BONDS].T) if style in ("molecular", "full") else ""
    return (
        f"Made by hand\n\n12 atoms\n{'8 bonds' if bonds else ''}\n2 atom types\n\n"
        "-60 60 xlo xhi\n-55 55 ylo yhi\n-65 65 zlo zhi\n15 -20 10 xy xz yz\n\n"
        f"Masses\n\n{rows([1, 2], masses)}\nAtoms{f' # {style}' * hint}\n\n"
        + rows(ids, *before, *POINTS.T, *flags)
        + (f"\nBonds\n\n{bonds}" if bonds else "")
    )


def hoomd(path, steps=1):
    with gsd.hoomd.open(path, "w") as trajectory:
        for step in range(steps):
            frame = gsd.hoomd.Frame()
            frame.configuration.box = [120, 110, 130, 15 / 110, -20 / 130, 10 / 130]
            frame.configuration.step = 10 * step
            held = frame.particles
            held.N, held.position, held.types = 12, POINTS + step, ["A", "B"]
            held.typeid, held.diameter = [0, 1, 1] * 4, [2, 1, 1] * 4
            frame.bonds.N, frame.bonds.types, frame.bonds.group = 8, ["b"], BONDS
            trajectory.append(frame)


def e57(path):
    """Two scans, the second from a scanner that is turned a quarter about z and moved."""
    turned = (POINTS[6:] - [1, 2, 3]) @ [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    poses = [([1, 0, 0, 0], [0, 0, 0]), ([0.5**0.5, 0, 0, 0.5**0.5], [1, 2, 3])]
    with pye57.E57(str(path), "w") as file:
        for points, colors, pose in zip(
            [POINTS[:6], turned], (RGB[:6], RGB[6:]), poses, strict=True
        ):
            names = [f"cartesian{axis}" for axis in "XYZ"] + ["colorRed", "colorGreen", "colorBlue"]
            fields = dict(zip(names, [*points.T.copy(), *colors.T.copy()], strict=True))
            rotation, translation = (np.array(part, float) for part in pose)
            file.write_scan_raw(fields, rotation=rotation, translation=translation)


def mesh(path, **options):
    trimesh.Trimesh(POINTS, [*FACES, [0, 4, 8]], process=False).export(path, **options)


def vtk_file(path, points=POINTS, mode=None, **arrays):
    """`mode` is a method of VTK's writer, such as SetFileTypeToBinary."""
    from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkIOLegacy, vtkIOXML
    from vtkmodules.util.numpy_support import numpy_to_vtk

    is_grid = path.suffix == ".vtu"
    data = vtkCommonDataModel.vtkUnstructuredGrid() if is_grid else vtkCommonDataModel.vtkPolyData()
    data.SetPoints(vtkCommonCore.vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(points, deep=True))
    for name, values in arrays.items():
        (array := numpy_to_vtk(values, deep=True)).SetName(name)
        data.GetPointData().AddArray(array)
    writer = {
        ".vtk": vtkIOLegacy.vtkPolyDataWriter,
        ".vtp": vtkIOXML.vtkXMLPolyDataWriter,
        ".vtu": vtkIOXML.vtkXMLUnstructuredGridWriter,
    }[path.suffix]()
    writer.SetFileName(str(path))
    writer.SetInputData(data)
    if mode:
        getattr(writer, mode)()
    assert writer.Write()
    return path


def snapshot(path, points=POINTS, order=slice(None), **header):
    """Four particles of gas, and eight of dark matter whose mass is in the header."""
    with h5py.File(path, "w") as file:
        usual = {"MassTable": [0, 2.5, 0, 0, 0, 0], "Time": 0.5, "NumFilesPerSnapshot": 1}
        file.create_group("Header").attrs.update(usual | header)
        for kind, own in enumerate([np.arange(4)[order], np.arange(4, 12)[order]]):
            file[f"PartType{kind}/Coordinates"] = points[own]
            file[f"PartType{kind}/Velocities"] = -points[own].astype("f4")
            file[f"PartType{kind}/ParticleIDs"] = own.astype("u8") + 2**60
        file["PartType0/Masses"] = file["PartType0/Density"] = np.arange(4.0)[order]
        file["PartType3/TracerID"] = [1, 2, 3]
    return path


def zipped_zarr(path):
    cells().write_zarr(folder := path.with_name("zipped.zarr"))
    shutil.make_archive(path.with_suffix(""), "zip", folder)
    shutil.rmtree(folder)


def by_astropy(path):
    Table.from_pandas(table(), units=dict.fromkeys("xyz", kpc)).write(path, overwrite=True)


def colmap_binary(path):
    points = (
        struct.pack(f"<Q3d3BdQ{2 * i}I", i, *point, *color, 0.5, i, *range(2 * i))
        for i, (point, color) in enumerate(zip(POINTS, RGB, strict=True))
    )
    path.write_bytes(struct.pack("<Q", 12) + b"".join(points))


def _text(make):
    return lambda path: path.write_text(make())


_TRACKS = [" ".join(["1 2"] * (i % 3 + 1)) for i in range(12)]
FIELD_WRITERS = {
    "a.gro": by_chemfiles,
    "a.sdf": by_chemfiles,
    "a.mol2": by_chemfiles,
    "run.xtc": by_chemfiles,
    "run.trr": by_chemfiles,
    "run.dcd": by_chemfiles,
    "data.water": _text(lammps_data),
    "POSCAR": lambda path: ase.io.write(path, water(), "vasp"),
    "a.gsd": hoomd,
    "a.e57": e57,
    "a.obj": mesh,
    "a.off": mesh,
    "a.stl": mesh,
    "a.glb": mesh,
    "text.stl": lambda path: mesh(path, file_type="stl_ascii"),
    "points3D.txt": _text(
        lambda: (
            "# 3D point list\n# Number of points: 12\n"
            + rows(range(12), *POINTS.T, *RGB.T, [0.5] * 12, _TRACKS)
        )
    ),
    "points3D.bin": colmap_binary,
    "000001.bin": lambda path: (
        np.column_stack([POINTS, RGB[:, 0] / 255]).astype("<f4").tofile(path)
    ),
    "a.vtk": lambda path: vtk_file(path, mode="SetFileTypeToBinary"),
    "text.vtk": vtk_file,
    "a.vtp": vtk_file,
    "snapshot.hdf5": snapshot,
    "a.zarr.zip": zipped_zarr,
    "a.fits": by_astropy,
    "a.ecsv": by_astropy,
    "a.xlsx": lambda path: table().to_excel(path, index=False),
    "a.feather": lambda path: table().to_feather(path),
    "a.json": lambda path: table().to_json(path, orient="records"),
    "a.jsonl": lambda path: table().to_json(path, orient="records", lines=True),
    "columns.json": lambda path: table().to_json(path),
    "split.json": lambda path: table().to_json(path, orient="split"),
    "nested.json": _text(
        lambda: json.dumps({"n": 12, "results": [{"at": p} for p in table().to_dict("records")]})
    ),
}


def write_field_file(folder, name):
    FIELD_WRITERS[name](folder / name)
    return folder / name
