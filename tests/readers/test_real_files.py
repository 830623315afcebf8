"""Real public files, against the counts and bounds that other readers found in them."""

import json

import numpy as np
import pytest

from motes.readers import frames, load

UP = {"las": "z", "laz": "z", "pcd": "-y"}
COLORED = ["agisoft", "autzen", "colored", "horse", "mug", "pond", "scan", "train"]


def test_every_file_matches_the_manifest(real_data):
    for name, facts in json.loads((real_data / "manifest.json").read_text()).items():
        dataset = load(real_data / name)
        positions = dataset.positions(dataset.axes())[:, : len(facts["coordinates"])]
        finite = positions[np.isfinite(positions).all(axis=1)]
        assert (len(positions), len(finite)) == (facts["points"], facts["finite_points"]), name
        bounds = [finite.min(axis=0), finite.max(axis=0)]
        np.testing.assert_allclose(bounds, [facts["min"], facts["max"]], rtol=1e-12, err_msg=name)
        for label, expected in facts["columns"].items():
            column = dataset.column(label)
            counts = column.isna().sum(), column.nunique()
            assert counts == (expected["missing"], expected["distinct"]), (name, label)
        assert (dataset.rgb() is not None) == (name.split("_")[0] in COLORED), name
        assert dataset.up == ("-y" if "3dgs" in name else UP.get(name.split(".")[-1])), name


@pytest.mark.filterwarnings("ignore::motes.MotesWarning")
def test_each_fields_files_match_their_manifest(real_data):
    folder = real_data.with_name("more-data")
    for name, facts in json.loads((folder / "manifest.json").read_text()).items():
        dataset = load(folder / name, sheet="quakes" if "sheets" in facts else None)
        assert len(dataset.table) == facts["points"], name
        assert (dataset.cell is not None) == facts.get("cell", False), name
        assert len(list(frames(folder / name))) == facts.get("frames", 1), name
        if "bonds" in facts:
            assert len(dataset.bonds) == facts["bonds"], name
        for sheet, count in facts.get("sheets", {}).items():
            assert len(load(folder / name, sheet=sheet).table) == count, sheet
        if "knn_graph_entries" in facts:
            assert dataset.graphs["connectivities"]().nnz == facts["knn_graph_entries"]


def test_further_fields_files_have_their_points(real_data):
    folder = real_data.with_name("field-data")
    for name, facts in json.loads((folder / "manifest.json").read_text()).items():
        dataset = load(folder / name)
        assert len(dataset.positions(dataset.axes())) == facts["points"], name
    stars = load(folder / "gaia_data.fits")
    distances = np.linalg.norm(stars.positions(stars.axes()), axis=1)
    np.testing.assert_allclose(distances, 1000 / stars.column("parallax"))
    assert load(folder / "dam_break.vtk").up == "y"


@pytest.mark.parametrize(
    ("name", "count"), [("water_traj.xyz", 100), ("mace_md_ext.xyz", 20), ("polymer.lammpstrj", 42)]
)
def test_trajectories_have_all_their_frames(real_data, name, count):
    every = list(frames(real_data / name))
    assert len(every) == count
    assert every[-1].table.equals(load(real_data / name, frame=-1).table)


def test_eight_bit_colors_in_sixteen_bit_fields_are_not_black(real_data):
    assert 0.3 < load(real_data / "autzen_110k.laz").rgb().mean() < 0.7


def test_genes_match_anndata(real_data):
    import anndata

    path = real_data / "pbmc68k_current.h5ad"
    dataset, cells = load(path, wanted=["CST3"]), anndata.read_h5ad(path)
    np.testing.assert_array_equal(dataset.table["CST3"], cells.raw[:, "CST3"].X.toarray().ravel())
    assert list(dataset.palettes["bulk_labels"].values()) == list(cells.uns["bulk_labels_colors"])
