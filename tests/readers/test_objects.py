"""The objects of each field's libraries, and what `read` keeps of a file's meaning."""

import json
import pickle
import subprocess
import sys
import warnings

import MDAnalysis
import numpy as np
import pandas as pd
import pytest
import trimesh
from field_files import BONDS, BOX, FIELD_WRITERS, water, write_field_file
from point_files import ELEMENTS, POINTS, RGB, WRITERS, write

from motes import MotesWarning, read
from motes.readers import load
from motes.readers.dataset import concatenate


def positions(dataset):
    return dataset.positions(dataset.axes())


def test_ase_atoms():
    system = water()
    system.pbc = True, True, False
    system.set_initial_charges(np.arange(12))
    dataset = load(system)
    np.testing.assert_array_equal(positions(dataset), POINTS)
    np.testing.assert_array_equal(dataset.cell.vectors, BOX)
    assert (dataset.cell.periodic, dataset.radii[0]) == ((True, True, False), 1.52)
    assert dataset.column("initial_charges").tolist() == list(range(12))


@pytest.mark.parametrize("name", ["a.gro", "a.mol2"])
def test_an_mdanalysis_universe_and_a_selection_from_it(tmp_path, name):
    path = write_field_file(tmp_path, name)
    if name == "a.mol2":  # MDAnalysis needs the molecule's name, which chemfiles leaves blank.
        path.write_text(path.read_text().replace("MOLECULE\n", "MOLECULE\nwater", 1))
    with warnings.catch_warnings(action="ignore"):
        universe = MDAnalysis.Universe(path)
    assert load(universe).column("element").tolist() == ELEMENTS
    dataset = load(universe.select_atoms("resid 2 3"))
    np.testing.assert_allclose(positions(dataset), POINTS[3:9], atol=0.0051)
    if name == "a.gro":
        np.testing.assert_allclose(dataset.cell.vectors, BOX, atol=1e-3)
    else:
        assert dataset.bonds.tolist() == BONDS[:4]


def test_a_trimesh_cloud_with_and_without_colors():
    dataset = load(trimesh.PointCloud(POINTS, RGB))
    np.testing.assert_array_equal(positions(dataset), POINTS)
    np.testing.assert_allclose(dataset.rgb(), RGB / 255, rtol=1e-6)
    assert load(trimesh.PointCloud(POINTS)).rgb() is None


# Open3D and PyTorch are too large to install for a test, so these two have their interfaces.


def test_an_open3d_cloud():
    members = {"points": POINTS, "colors": RGB / 255, "normals": np.empty((0, 3))}
    dataset = load(
        type("PointCloud", (), {"__module__": "open3d.cpu.pybind.geometry", **members})()
    )
    np.testing.assert_array_equal(positions(dataset), POINTS)
    np.testing.assert_allclose(dataset.rgb(), RGB / 255, rtol=1e-6)


class Tensor:
    dtype = "torch.float32"

    def __init__(self, requires_grad):
        self.requires_grad = requires_grad

    def detach(self):
        return Tensor(requires_grad=False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")
        return POINTS[None]


def test_a_tensor_with_a_gradient():
    np.testing.assert_array_equal(positions(load(Tensor(requires_grad=True))), POINTS)


def test_no_library_of_a_field_is_imported_for_an_array():
    script = "import sys, motes.readers as r; r.load([[1, 2, 3]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"ase", "MDAnalysis", "laspy", "trimesh", "chemfiles", "anndata"} & set(loaded)


def meaning(dataset):
    cell = dataset.cell and (dataset.cell.edges(), dataset.cell.periodic)
    names = "kind color palettes value_names radii up unit element bonds step"
    return [positions(dataset), dataset.rgb(), cell, *(getattr(dataset, n) for n in names.split())]


@pytest.mark.filterwarnings("ignore:run.* does not name its atoms")
@pytest.mark.parametrize("name", [*WRITERS, *FIELD_WRITERS])
def test_what_read_returns_means_what_the_file_does_whatever_rows_are_kept(tmp_path, name):
    path = (write if name in WRITERS else write_field_file)(tmp_path, name)
    table, rows = read(path), np.array([9, 4, 3, 11, 0, 5, 7])
    assert json.loads(json.dumps(table.attrs)) == table.attrs
    kept = pickle.loads(pickle.dumps(table.iloc[rows].reset_index(drop=True).copy()))
    np.testing.assert_equal(meaning(load(kept)), meaning(load(path).take(rows)))


def test_meaning_survives_parquet_and_the_loss_of_columns(tmp_path):
    table = read(write_field_file(tmp_path, "a.mol2"))
    table.to_parquet(tmp_path / "a.parquet")
    np.testing.assert_equal(meaning(load(tmp_path / "a.parquet")), meaning(load(table)))
    with pytest.warns(MotesWarning, match="bonds are left out"):
        bare = load(table[["x", "y", "z"]])
    assert (bare.color, bare.radii, bare.bonds, bare.unit) == (None, None, None, "Å")
    with pytest.warns(MotesWarning, match="no repeats"):
        assert load(pd.concat([table, table])).bonds is None
    table.attrs["motes"]["version"] = 99
    with pytest.warns(MotesWarning, match="cannot read the table's attrs"):
        assert load(table).kind == "table"


def test_radii_and_bonds_follow_rows_that_are_cut_and_joined(tmp_path):
    whole = load(write_field_file(tmp_path, "a.sdf")).keep_columns("xyz")
    joined = concatenate([whole.take(np.array([1, 2])), whole.take(np.array([5, 3]))])
    assert (joined.radii.tolist(), joined.bonds.tolist()) == ([1.2, 1.2, 1.2, 1.52], [[3, 2]])
