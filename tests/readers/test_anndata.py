"""An AnnData gives the same from memory and from the file that anndata writes."""

import json
import shutil
import sys

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from point_files import ELEMENTS, POINTS, RGB, cells, write
from scipy import sparse

from motes import MotesError, MotesWarning
from motes.data.sources.tiles import as_one_source
from motes.readers import load
from motes.readers.dtypes import plain_column

CD4 = np.where(RGB[:, 1] > 100, RGB[:, 1], 0)


@pytest.fixture(params=["memory", "a.h5ad", "a.zarr"])
def via(request, tmp_path):
    def through(data, **options):
        if request.param == "memory":
            return load(data, **options)
        path = tmp_path / request.param
        (data.write_zarr if path.suffix == ".zarr" else data.write_h5ad)(path)
        return load(path, **options)

    return through


@pytest.mark.parametrize("matrix", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_annotations_embeddings_genes_and_colors(via, matrix):
    dataset = via(cells(matrix), wanted=["CD4", "kind", "teal"])
    assert dataset.axes() == ("pca_1", "pca_2", "pca_3")
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS)
    np.testing.assert_array_equal(dataset.column("CD4"), CD4)
    for name, expected in cells().obs.items():
        pd.testing.assert_series_equal(
            dataset.column(name), plain_column(expected.reset_index(drop=True))
        )
    assert dataset.column("index")[3] == "cell3"
    assert dataset.color == "kind"
    assert dataset.palettes["kind"]["O"] == "#ff0000"
    assert dataset.palettes["kind"]["H"] == "#0000ff"


def test_it_is_never_written_to():
    data = cells()
    view = data[:6]
    load(view, wanted=["CD4"])
    load(data, wanted=["CD4"])
    assert view.is_view
    pd.testing.assert_frame_equal(data.obs, cells().obs)
    assert list(data.uns) == ["kind_colors"]


@pytest.mark.parametrize("matrix", [np.asarray, sparse.csr_matrix])
def test_a_backed_anndata_gives_its_genes(tmp_path, matrix):
    cells(matrix).write_h5ad(tmp_path / "a.h5ad")
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    np.testing.assert_array_equal(load(backed, wanted=["CD4"]).column("CD4"), CD4)
    backed.file.close()


def test_genes_come_from_raw_first_as_in_scanpy(via):
    data = cells(np.asarray)
    data.raw = data.copy()
    data = data[:, ["CD4"]].copy()
    data.X = -data.X
    dataset = via(data, wanted=["CD4", "MS4A1"])
    np.testing.assert_array_equal(dataset.column("CD4"), CD4)
    assert dataset.column("MS4A1").max() == RGB[:, 2].max()


def test_genes_go_by_their_symbols_too(via):
    data = cells()
    data.var = pd.DataFrame({"feature_name": ["CD3E", "CD4", "CD4"]}, ["ENS1", "ENS2", "ENS3"])
    with pytest.warns(MotesWarning, match="2 genes are named 'CD4'"):
        dataset = via(data, wanted=["CD4", "ENS2"])
    np.testing.assert_array_equal(dataset.table[["CD4", "ENS2"]].T, [CD4, CD4])
    with pytest.raises(MotesError, match="Did you mean 'CD3E'"):
        dataset.column("cd3e")


def test_basis_picks_an_embedding(via):
    data = cells()
    data.obsm["X_tsne"] = POINTS + 1
    data.obsm["X_diffmap"] = np.column_stack([np.ones(12), POINTS + 2])
    data.obsm["spatial"] = pd.DataFrame(POINTS + 3, data.obs_names, list("abc"))
    for basis, shift in [(None, 1), ("PCA", 0), ("X_pca", 0), ("diffmap", 2), ("spatial", 3)]:
        dataset = via(data, basis=basis)
        np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS + shift)


def test_a_flat_embedding_is_drawn_if_it_is_named_or_alone(via):
    data = cells()
    assert via(data, basis="umap").axes() == ("umap_1", "umap_2")
    assert via(data).axes("umap_1", "umap_2") == ("umap_1", "umap_2")
    assert via(data).axes("pca_2", "pca_1") == ("pca_2", "pca_1", "pca_3")
    del data.obsm["X_pca"]
    dataset = via(data)
    assert (dataset.kind, dataset.kind_along(["depth", "umap_1"])) == ("embedding", "table")
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS * [1, 1, 0])


def test_numbers_are_components_of_a_named_basis(via):
    data = cells()
    data.obsm["X_pca"] = wide = np.random.default_rng(0).normal(size=(12, 30))
    dataset = via(data, basis="pca", wanted=[1, "2", 25])
    np.testing.assert_array_equal(dataset.positions(dataset.axes(1, "2", 25)), wide[:, [0, 1, 24]])
    assert dataset.axes(1, 3) == ("pca_1", "pca_3")
    with pytest.raises(MotesError, match="count from 1"):
        dataset.axes(0, 1, 2)
    with pytest.raises(MotesError, match="has 30 components, and no 31"):
        via(data, basis="pca", wanted=[31]).axes(31)


def test_layer_use_raw_and_gene_symbols_pick_the_values(via):
    data = cells()
    data.var["symbol"] = ["a", "b", "c"]
    data.raw = data.copy()
    data.X, data.layers["counts"] = data.X * 2, data.X * 3
    for options, factor in [({}, 1), ({"use_raw": False}, 2), ({"layer": "counts"}, 3)]:
        dataset = via(data, wanted=["CD4", "b", "kind"], gene_symbols="symbol", **options)
        np.testing.assert_array_equal(dataset.table[["CD4", "b"]].T, [CD4 * float(factor)] * 2)
        assert dataset.gene_columns == {"CD4", "b"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"basis": "X_pcaa"}, "(?s)Did you mean 'X_pca'.*more components: .*'X_umap'"),
        ({"layer": "counts"}, "no layer 'counts'"),
        ({"use_raw": True}, "has no .raw"),
        ({"use_raw": True, "layer": "counts"}, "a layer or from raw"),
        ({"gene_symbols": "symbol"}, "var, which has no 'symbol'"),
        ({"sheet": 1}, "sheet= is for a workbook"),
    ],
)
def test_an_option_that_does_not_fit_is_named(via, options, cause):
    with pytest.raises(MotesError, match=cause):
        via(cells(), **options)


def test_a_graph_gives_each_edge_once(via):
    data = cells()
    entries = [1, 1, 2, 0, 5], ([0, 3, 7, 4, 6], [3, 0, 2, 5, 6])
    data.obsp["connectivities"] = sparse.csr_matrix(entries, (12, 12))
    assert via(data).graph("connectivities").tolist() == [[0, 3], [2, 7]]
    with pytest.raises(MotesError, match="Did you mean 'connectivities'"):
        via(data).graph("connectivity")


def anndata_0_6(file):
    codes = np.array([ELEMENTS.index(e) for e in ELEMENTS], "i1")
    file["obs"] = np.rec.fromarrays([np.arange(12).astype("S"), codes], names="index,kind")
    file["obsm"] = np.array([(point,) for point in POINTS], [("X_pca", float, 3)])
    file["uns/kind_categories"] = np.array(["O", "H"], "S")


def anndata_0_7(file):
    file["obs/_index"] = np.arange(12).astype("S")
    file["obs/kind"] = [ELEMENTS.index(e) for e in ELEMENTS]
    file["obs/__categories/kind"] = ["O", "H"]
    file["obs/kind"].attrs["categories"] = file["obs/__categories/kind"].ref
    file["obs"].attrs.update({"_index": "_index", "column-order": ["kind"]})
    file["obs"].attrs.update({"encoding-type": "dataframe", "encoding-version": "0.1.0"})
    file["obs/__categories/kind"].attrs["ordered"] = False
    file["obsm/X_pca"] = POINTS


def anndata_0_14(file):
    file["obs/columns"] = ["", "kind"]
    file["obs/column_0"] = np.arange(12).astype("S")
    anndata.io.write_elem(file, "obs/column_1", pd.Categorical(ELEMENTS))
    file["obs"].attrs["df:index"] = 0
    file["obsm/keys"], file["obsm/item_0"] = ["X_pca"], POINTS
    file["obsm"].attrs["encoding-version"] = "0.2.0"


@pytest.mark.parametrize("layout", [anndata_0_6, anndata_0_7, anndata_0_14])
def test_the_layouts_of_other_versions(tmp_path, layout):
    with h5py.File(tmp_path / "a.h5ad", "w") as file:
        layout(file)
    dataset = load(tmp_path / "a.h5ad")
    assert dataset.column("kind").tolist() == ELEMENTS
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), POINTS)


def test_links_into_other_files_are_not_followed(tmp_path):
    path = write(tmp_path, "a.h5ad")
    with h5py.File(path, "a") as file:
        file["obsm/X_tsne"] = h5py.ExternalLink("other.h5", "/points")
    with pytest.raises(MotesError, match="points into another file"):
        load(path)


def test_a_filter_that_needs_a_plugin_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "hdf5plugin", None)
    path = write(tmp_path, "a.h5ad")
    with h5py.File(path, "a") as file:
        file.create_dataset(
            "obsm/X_tsne", (12, 3), "f4", compression=32015, allow_unknown_filter=True
        )
    with pytest.raises(MotesError, match=r"zstd.*pip install hdf5plugin"):
        load(path)


def zarr_cells(tmp_path, version=2):
    path = tmp_path / "cells"
    anndata.io.write_elem(zarr.open_group(path, mode="w", zarr_format=version), "/", cells())
    return path


@pytest.mark.parametrize("version", [2, 3])
def test_a_zarr_store_is_the_same_as_a_folder_and_in_a_zip(tmp_path, version):
    folder = zarr_cells(tmp_path, version)
    from_inside = shutil.make_archive(tmp_path / "a.zarr", "zip", folder)
    from_outside = shutil.make_archive(tmp_path / "b", "zip", tmp_path, folder.name)
    expected = load(write(tmp_path, "a.h5ad"), wanted=["CD4"])
    for path in folder, from_inside, from_outside:
        dataset = load(as_one_source(path), wanted=["CD4"])
        pd.testing.assert_frame_equal(dataset.table, expected.table)
        assert dataset.palettes == expected.palettes


def test_the_one_table_of_a_spatialdata_store_is_read(tmp_path):
    tables = zarr.open_group(tmp_path / "a.zarr", mode="w").create_group("tables")
    anndata.io.write_elem(tables, "one", cells())
    np.testing.assert_array_equal(load(tmp_path / "a.zarr", wanted=["CD4"]).column("CD4"), CD4)
    anndata.io.write_elem(tables, "two", cells())
    with pytest.raises(MotesError, match="the tables 'one', 'two'"):
        load(tmp_path / "a.zarr")


@pytest.mark.parametrize("chunk", ["obsm/X_pca/0.0", "X/data/0", "X/indices/0", "X/indptr/0"])
@pytest.mark.parametrize("is_lost", [True, False])
def test_a_lost_or_cut_chunk_is_refused_only_if_it_is_needed(tmp_path, chunk, is_lost):
    file = (folder := zarr_cells(tmp_path)) / chunk
    file.unlink() if is_lost else file.write_bytes(file.read_bytes()[:10])
    with pytest.raises(MotesError, match=r"cells: It is (cut short or )?damaged"):
        load(folder, wanted=["CD4"])
    assert chunk.startswith("obsm") or len(load(folder).table) == 12


def test_nothing_in_a_zarr_store_is_unpickled(tmp_path):
    folder = zarr_cells(tmp_path)
    zarr.open_group(folder).create_array("uns/names", shape=(1,), dtype=str)
    file = folder / "uns/names/.zarray"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"compressor": {"id": "pickle"}}))
    with pytest.raises(MotesError, match="does not unpickle"):
        load(folder)
