"""Tell a file's format from its name and its first bytes.

A format is a module with `read(path) -> Dataset`, or with `frames(path) -> Frames` if its files
can hold several. One that names an `Input` takes the `ReadOptions` as a second argument. Its
messages need not name the file, for `files` adds that.
"""

import re
from pathlib import Path
from typing import NamedTuple

from motes.errors import MotesError, suggestion
from motes.read_arguments import Input
from motes.readers.pipes import is_pipe
from motes.readers.streams import is_gzipped, is_zarr_folder, open_binary, suffix_of


class Format(NamedTuple):
    """A file format: the module of `motes.readers` that reads it, and its suffixes."""

    module: str
    suffixes: str
    input: Input | None = None
    """The kind of input whose reading arguments it takes."""
    seeks: bool = False
    """Whether it jumps about in the file, which therefore cannot be gzipped."""
    has_ids: bool = False
    """Whether a column `id` is the simulation's own, and no mere count of the rows."""

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]


_FORMATS = [
    Format("tables.delimited", ".csv .tsv .tab .txt .dat .data", Input.TEXT),
    Format("tables.workbook", ".xlsx .xlsm .xlsb .xls .ods", Input.WORKBOOK, seeks=True),
    Format("tables.json_records", ".json .jsonl .ndjson"),
    Format("tables.parquet", ".parquet .pq", seeks=True),
    Format("tables.arrow_ipc", ".feather .arrow .ipc", seeks=True),
    Format("tables.npy", ".npy .npz", seeks=True),
    Format("anndata.stores", ".h5ad .zarr .zip", Input.ANNDATA, seeks=True),
    Format("tables.astronomy", ".fits .fit .fts", Input.FITS),
    Format("tables.astronomy", ".ecsv"),
    Format("scans.ply", ".ply"),
    Format("scans.las", ".las .laz", seeks=True),
    Format("scans.e57", ".e57", seeks=True),
    Format("scans.pcd", ".pcd"),
    Format("scans.pts", ".pts .asc .xyzrgb .xyzn", Input.TEXT),
    Format("scans.meshes", ".obj .off .stl .gltf .glb"),
    Format("scans.kitti", ".bin"),
    Format("scans.colmap", ""),
    Format("atoms.xyz", ".xyz .extxyz", Input.TEXT, has_ids=True),
    Format("atoms.lammps", ".lammpstrj .dump", has_ids=True),
    Format("atoms.lammps_data", ".lmp .lammps"),
    Format("atoms.pdb", ".pdb .ent .cif .mmcif"),
    Format("atoms.gro", ".gro"),
    Format("atoms.molfiles", ".sdf .mol .mol2"),
    Format("atoms.vasp", ".vasp .poscar"),
    Format("atoms.gsd", ".gsd", seeks=True),
    Format("atoms.dynamics", ".xtc .trr .dcd", seeks=True),
    Format("particles.vtk", ".vtk .vtp .vtu .vts .pvtp .pvtu .pvts .pvd", seeks=True, has_ids=True),
    Format("particles.gadget", ".hdf5 .h5", seeks=True, has_ids=True),
]
_BY_NAME = {format.name: format for format in _FORMATS}
_BY_SUFFIX = {suffix: format for format in _FORMATS for suffix in format.suffixes.split()}
_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf\x11\xe0", b"\t\x00", b"\t\x02", b"\t\x04", b"\t\x08")
_SNIFFED_BYTES = 4096
POSITIONS_ONLY = (".xtc", ".trr", ".dcd")
"""The suffixes of trajectories whose atoms only a topology names."""
WITHOUT_POSITIONS = (".psf", ".tpr")
"""The suffixes of topologies that are read only with a trajectory."""


def format_of(path: Path) -> Format:
    if path.is_dir():
        if is_zarr_folder(path):
            return _BY_SUFFIX[".zarr"]
        raise MotesError("It is a folder, not a file.")
    if is_pipe(path):
        raise MotesError("It is a pipe, which can be read only as the one input.")
    if not path.is_file():
        neighbours = [p.name for p in path.parent.iterdir()] if path.parent.is_dir() else []
        raise MotesError(f"There is no such file.{suggestion(path.name, neighbours)}")
    with open_binary(path) as stream:
        start = stream.read(_SNIFFED_BYTES)
    if not start:
        raise MotesError("It is empty.")
    suffix = suffix_of(path)
    found = _BY_NAME.get(_recognised(path.name, suffix, start)) or _BY_SUFFIX.get(suffix)
    if found is None and suffix in WITHOUT_POSITIONS:
        raise MotesError("It is a topology. Give its trajectory too, as a list of the two files.")
    if found is None:
        raise MotesError(
            f"The suffix {suffix!r} is no format that motes reads.\n"
            f"It reads {' '.join(_BY_SUFFIX)}."
        )
    if is_gzipped(path) and found.seeks:
        raise MotesError(f"A gzipped {suffix} file cannot be read in place. Unpack it first.")
    return found


def _recognised(name: str, suffix: str, start: bytes) -> str:
    """The formats that have no suffix of their own, or go under another's."""
    if start.removeprefix(b"\xef\xbb\xbf").startswith(b"ITEM:"):
        return "lammps"
    if re.search(rb"\sxlo\s+xhi\b|\sabc\s+origin\b", start) and re.search(rb"\d\s+atoms\b", start):
        return "lammps_data"
    if suffix not in _BY_SUFFIX and re.search("POSCAR|CONTCAR|XDATCAR", name, re.IGNORECASE):
        return "vasp"
    if suffix not in _BY_SUFFIX and name.startswith("data.") and b" atoms" in start:
        return "lammps_data"
    is_sparse_model = name.lower().startswith("points3d.") and (
        suffix == ".bin" or re.search(rb"(?m)^\d+ (\S+ ){3}(\d+ ){3}\S+( \d+ \d+)+\s", start)
    )
    if is_sparse_model or start.startswith(b"# 3D point list"):
        return "colmap"
    # ThunderSTORM and many instruments call their tab-separated text .xls.
    return "delimited" if suffix == ".xls" and not start.startswith(_WORKBOOK_STARTS) else ""
