"""What holds for every format."""

import gzip
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from field_files import write_field_file
from point_files import ELEMENTS, POINTS, RGB, WRITERS, table, write

import motes
from motes import MotesError, MotesWarning
from motes.readers import frames, load

COLORED = (".ply", ".pcd", ".las", ".laz", ".pts", "scan.xyz")
EXTRAS = {
    "a.parquet": ("parquet", "pyarrow"),
    "a.h5ad": ("h5ad", "anndata"),
    "a.laz": ("las", "laspy"),
    "packed.pcd": ("pcd", "lzf"),
    "a.cif": ("pdb", "gemmi"),
    "POSCAR": ("ase", "ase"),
    "a.e57": ("e57", "pye57"),
    "a.xlsx": ("excel", "python_calamine"),
    "a.gro": ("md", "chemfiles"),
    "a.stl": ("mesh", "trimesh"),
    "a.fits": ("astro", "astropy"),
    "a.vtp": ("vtk", "vtkmodules"),
    "snapshot.hdf5": ("hdf5", "h5py"),
    "a.zarr.zip": ("zarr", "zarr"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_points(tmp_path, name):
    (dataset,) = frames(write(tmp_path, name))
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS)
    if name.endswith(COLORED):
        np.testing.assert_allclose(dataset.rgb(), RGB / 255, rtol=1e-6)
    else:
        assert dataset.rgb() is None
    assert motes.read(tmp_path / name).equals(dataset.table)


@pytest.mark.parametrize("name", ["a.csv", "big.ply", "packed.pcd", "atoms.xyz", "a.pdb"])
def test_gzip_and_capitals_change_nothing(tmp_path, saved, name):
    path = write(tmp_path, name)
    packed = saved(gzip.compress(path.read_bytes()), f"é [1] {name}.gz".upper())
    assert motes.read(packed).equals(motes.read(path))


@pytest.mark.parametrize(
    "name", ["ascii.ply", "ascii.pcd", "a.pts", "a.extxyz", "a.lammpstrj", "a.pdb", "a.cif"]
)
def test_a_text_format_saved_on_windows_is_the_same(tmp_path, saved, name):
    path = write(tmp_path, name)
    windows = "\ufeff" + path.read_text().replace("\n", "\r\n") + "\r\n"
    assert motes.read(saved(windows, f"windows_{name}")).equals(motes.read(path))


def test_paths_that_cannot_be_read_say_why(tmp_path, saved):
    content = write(tmp_path, "a.tsv.gz").read_bytes()
    for path, cause in [
        (tmp_path / "a.tvs.gz", "no such file. Did you mean 'a.tsv.gz'"),
        (tmp_path, "a folder"),
        (saved("1", "a.docx"), r"(?s)'.docx' is no format.*\.csv"),
        (saved(content[:-20], "b.tsv.gz"), "cut short"),
        (saved("x,y,z", "c.csv.gz"), "Not a gzipped file"),
        (saved(content, "a.las.gz"), "Unpack it first"),
    ]:
        with pytest.raises(MotesError, match=cause) as error:
            motes.read(path)
        assert str(error.value).startswith(str(path))


class Trap:
    def __init__(self, sprung):
        self.sprung = sprung

    def __reduce__(self):
        return Path.touch, (self.sprung,)


def test_nothing_is_unpickled(tmp_path):
    trap = np.array([Trap(tmp_path / "sprung")] * 12)
    np.save(tmp_path / "a.npy", trap)
    np.savez(tmp_path / "a.npz", points=POINTS, names=trap)
    trap.dump(tmp_path / "b.npy")
    with pytest.raises(MotesError, match="does not unpickle"):
        load(tmp_path / "a.npy")
    with pytest.raises(MotesError, match="no NumPy file"):
        load(tmp_path / "b.npy")
    with pytest.warns(MotesWarning, match="Left out 'names'"):
        assert load(tmp_path / "a.npz").table.shape == (12, 3)
    assert not (tmp_path / "sprung").exists()
    np.load(tmp_path / "a.npy", allow_pickle=True)
    assert (tmp_path / "sprung").exists()


def test_parquet_keeps_its_index_its_categories_and_its_vectors(tmp_path):
    kinds = pd.Categorical(ELEMENTS, ["O", "H"])
    frame = pd.DataFrame({"embedding": list(POINTS), "kind": kinds}, list("abcdefghijkl"))
    frame.rename_axis("name").to_parquet(tmp_path / "a.parquet", row_group_size=5)
    dataset = load(tmp_path / "a.parquet")
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS)
    assert dataset.column("name").tolist() == list(frame.index)
    assert dataset.column("kind").cat.categories.tolist() == ["O", "H"]


def test_parquet_labels_may_be_delta_encoded(tmp_path):
    encodings = {"label": "DELTA_BYTE_ARRAY"}
    table().to_parquet(tmp_path / "a.parquet", use_dictionary=False, column_encoding=encodings)
    pd.testing.assert_frame_equal(motes.read(tmp_path / "a.parquet"), table())


def test_an_archive_says_which_arrays_are_no_columns(tmp_path):
    np.savez(tmp_path / "a.npz", cell=np.eye(3), xyz=POINTS, label=ELEMENTS, edges=np.arange(99))
    with pytest.warns(MotesWarning, match="Left out 'cell', 'edges'"):
        assert list(motes.read(tmp_path / "a.npz")) == ["xyz_0", "xyz_1", "xyz_2", "label"]


@pytest.mark.parametrize("name", EXTRAS)
def test_a_missing_extra_is_named_with_its_command(tmp_path, monkeypatch, name):
    path = (write if name in WRITERS else write_field_file)(tmp_path, name)
    extra, module = EXTRAS[name]
    for loaded in [module, *(m for m in sys.modules if m.startswith(f"{module}."))]:
        monkeypatch.setitem(sys.modules, loaded, None)
    with pytest.raises(MotesError, match=rf'needs {module}.*pip install "\.\[{extra}\]"'):
        load(path)
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    package = module.replace("_", "-").removesuffix("modules")
    assert package in " ".join(project["optional-dependencies"][extra])


_ALONE = """
import sys
extras = "pyarrow h5py anndata scipy laspy lzf gemmi ase chemfiles gsd "
extras += "pye57 trimesh python_calamine astropy vtkmodules zarr"
sys.modules.update(dict.fromkeys(extras.split()))
import motes, polars
from motes.readers import load
assert len(load(polars.DataFrame({"x": [1], "label": ["a"]})).table) == 1
for path in sys.argv[1:]:
    assert len(motes.read(path)) == 12, path
"""


def test_the_plain_formats_need_no_extra(tmp_path):
    plain = ["a.csv", "a.npz", "little.ply", "binary.pcd", "a.extxyz", "a.lammpstrj"]
    paths = [write(tmp_path, name) for name in plain]
    paths += [
        write_field_file(tmp_path, n)
        for n in ("a.obj", "a.off", "a.json", "points3D.bin", "000001.bin")
    ]
    subprocess.run([sys.executable, "-c", _ALONE, *paths], check=True, timeout=120)
