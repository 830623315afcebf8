"""Tables and objects that could be misread give the right values, or an error with the cause."""

import json
import tracemalloc
from datetime import date
from decimal import Decimal

import anndata
import dask.array
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest
from matplotlib.colors import to_rgb
from plotted import blob, colors_of, quietly, rows_of, seen_at, table, texts_of
from scipy import sparse

import motes
from motes import MotesError, MotesWarning, read
from motes.cli import main
from motes.readers import load
from motes.readers.tables.delimited import parse


@pytest.mark.parametrize("rows", [2, 3000])
@pytest.mark.parametrize("word", ["Å", "µm", "°C", "élève", "ação", "m²", "€", "Größe"])
def test_western_letters_are_read_among_any_number_of_numbers(saved, word, rows):
    text = f"x ({word}),y,z\n" + "1.5,2.5,3.5\n" * rows
    for encoding in ("cp1252", "utf-8", "utf-16"):
        assert next(iter(quietly(read, saved(text.encode(encoding))))) == f"x ({word})"


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("Москва", "cp1251"), ("да", "cp1251"), ("Αθήνα", "cp1253"), ("北京", "gbk")],
)
def test_another_alphabet_is_never_read_as_western(saved, word, encoding):
    path = saved(("x,y,z,c\n" + "1.5,2,3,a\n" * 3000 + f"1,2,3,{word}\n").encode(encoding))
    with pytest.raises(MotesError, match="encoding="):
        read(path)
    assert read(path, encoding=encoding)["c"].iloc[-1] == word


def workbook(path, rows, state="visible"):
    book = openpyxl.Workbook()
    first, second = book.active, book.create_sheet("data")
    first.sheet_state, book.active = state, 1
    for row in [["rate", "tax"], [1.5, 2.5]] * (state != "visible"):
        first.append(row)
    for row in rows:
        second.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_workbooks_numbers_never_pass_through_text(tmp_path, options):
    rows = [["x", "mixed", "text", "label"], [1.125, 2.375, "1,5", 1], [2.125, "3,5", "2,5", "X"]]
    found = quietly(read, workbook(tmp_path / "a.xlsx", rows), **options)
    assert found.to_dict("list") == {
        "x": [1.125, 2.125], "mixed": [2.375, 3.5], "text": [1.5, 2.5], "label": ["1", "X"]
    }  # fmt: skip


def test_a_workbooks_dates_and_flags_keep_their_types(tmp_path):
    rows = [["x", "y", "day", "ok"], [1, 2, date(2024, 4, 3), True], [2, 3, "n/a", False]]
    found = quietly(read, workbook(tmp_path / "a.xlsx", rows))
    assert found["day"].tolist() == [pd.Timestamp("2024-04-03"), pd.NaT]
    assert (found["ok"].dtype, found["x"].dtype) == (bool, np.int64)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    path = workbook(tmp_path / "a.xlsx", [["x", "y"], [1, 2]], state)
    assert list(read(path)) == ["x", "y"]
    assert list(read(path, sheet="Sheet")) == ["rate", "tax"]


def test_a_number_in_json_stays_beside_text(saved):
    path = saved(json.dumps([{"x": 1e-7, "y": 1}, {"x": "2.5", "y": 2}]), "a.json")
    assert read(path)["x"].tolist() == [1e-7, 2.5]


@pytest.mark.parametrize("header", ["name,x,y,z\n", "name,a,b,c\n"])
@pytest.mark.parametrize(
    "first", ["A,n.d.,n.d.,n.d.", "A,-,-,-", "A,failed,failed,failed", "A,nm,nm,nm"]
)
def test_a_first_row_with_no_measurements_is_data(header, first):
    found = parse(f"{header}{first}\nB,1.5,2.5,3.5\nC,4.5,5.5,6.5\n")
    assert (list(found), found["name"].tolist()) == (header.strip().split(","), ["A", "B", "C"])


def test_units_under_unusual_names_are_not_the_header():
    with pytest.warns(MotesWarning, match="units"):
        found = parse("mass,speed,flux\nkg,m/s,W/m²\n1.5,2.5,3.5\n4.5,5.5,6.5\n")
    assert (list(found), len(found)) == (["mass", "speed", "flux"], 2)


def test_names_that_look_like_missing_values_are_a_header():
    assert list(parse("Na,K,Nd,Mg,Ca\n1.5,2.5,3.5,1,2\n")) == ["Na", "K", "Nd", "Mg", "Ca"]


def test_a_header_that_was_saved_as_one_cell_is_a_header(loaded):
    dataset = loaded('"id,""frame"",""x [nm]"",""y [nm]"""\n7.0,2.0,1.5,2.5\n8.0,2.0,3.5,4.5\n')
    assert dataset.axes() == ("x [nm]", "y [nm]")


@pytest.mark.parametrize(
    ("last", "is_total"),
    [("2,1,2", False), ("10,1,2", False), ("10,9,8.6", True), ("10,3,8.61", True), (",,", True)],
)
def test_a_last_row_is_a_total_only_if_it_holds_the_sums(last, is_total):
    found = quietly(parse, f"fund,x,y,z\nN,1,2,3.2\nS,5,3,1.2\nE,4,4,4.2\nTotal,{last}\n")
    assert len(found) == 4 - is_total


@pytest.mark.parametrize(
    ("cell", "value"), [("<0.001", 0.001), ("< 2e-16", 2e-16), (">99.5", 99.5)]
)
def test_a_bound_is_drawn_at_its_number(cell, value):
    with pytest.warns(MotesWarning, match="1 cell.* of 'p' are bounds"):
        found = parse(f"x,y,z,p\n0,0,0,{cell}\n1,2,1,0.04\n2,1,3,0.5\n")
    assert found["p"].tolist() == [value, 0.04, 0.5]


@pytest.mark.parametrize("mark", ["", "_"])
def test_numbered_sets_of_coordinates_are_runs_of_three(mark):
    names = [f"{axis}{mark}{number}" for number in (1, 2) for axis in "xyz"]
    with pytest.raises(MotesError) as error:
        load(dict.fromkeys(names, (0.5, 1.5))).axes()
    runs = (", ".join(map(repr, run)) for run in (names[:3], names[3:]))
    assert str(error.value).splitlines()[0] == "The coordinates could be ({}) or ({}).".format(
        *runs
    )
    features = load(dict.fromkeys(["x1", "x2", "x3", "y1", "y2"], (0.5, 1.5)))
    assert features.axes() == ("x1", "x2", "x3")


@pytest.mark.parametrize("names", ["uvz", "uvw", "xyzuv"])
def test_two_named_axes_are_two_dimensions(saved, names):
    path = saved(
        pd.DataFrame(np.random.default_rng(0).random((9, len(names))), columns=[*names]).to_csv()
    )
    for data in (path, read(path)):
        assert load(data).axes("u", "v") == ("u", "v")


def test_flags_or_serial_numbers_are_not_taken_for_a_position(loaded):
    for first in ([1] * 9, range(7000, 7009)):
        rows = pd.DataFrame({"a": np.array(first, float), "b": 3.0}).join(pd.DataFrame(blob(9)))
        with pytest.raises(MotesError, match="Name x, y and z"):
            loaded(rows.to_csv(index=False, header=False)).axes()


def test_the_command_line_takes_three_columns_as_a_colour(tmp_path):
    cloud = table(20).assign(A=1.0, B=0.5, C=np.linspace(0, 1, 20))
    cloud.to_csv(tmp_path / "a.csv", index=False)
    output = tmp_path / "a.toml"
    assert main(["render", str(tmp_path / "a.csv"), "--color", "A,B,C", "-o", str(output)]) == 0
    np.testing.assert_allclose(
        motes.load_scene(output).spheres.colors, cloud[[*"ABC"]], atol=1 / 255
    )


def typed_table():
    rng = np.random.default_rng(0)
    return table(60).assign(
        label=list("abc") * 20,
        hex=["#ff0000", "#00ff00"] * 30,
        amount=rng.integers(0, 10**4, 60) / 100,
        count=[1.0, 2.0, np.nan] * 20,
        flag=[True, False, None] * 20,
        day=pd.date_range("2024-01-01", periods=60),
    )


def in_arrow(frame):
    cast = {"label": pa.string_view(), "hex": pa.large_string(), "day": pa.date32()}
    columns = {
        name: pa.array(frame[name]).cast(cast.get(name)) if name in cast else pa.array(frame[name])
        for name in frame
    }
    columns["amount"] = pa.array([Decimal(f"{amount:.2f}") for amount in frame["amount"]])
    columns["count"] = columns["count"].cast(pa.int16())
    return pa.table(columns)


TWINS = {
    "nullable": lambda frame: frame.convert_dtypes(),
    "Arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "views, decimals and dates": lambda frame: in_arrow(frame).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "Arrow": in_arrow,
    "boxed": lambda frame: pd.DataFrame(in_arrow(frame).to_pydict()),
    "polars": lambda frame: pl.from_arrow(in_arrow(frame)),
}


@pytest.mark.parametrize("name", TWINS)
def test_every_type_behaves_as_its_numpy_twin(name, tmp_path):
    plain, twin = typed_table(), TWINS[name](typed_table())
    calls = [{}, *({"color": column} for column in plain.columns[3:])]
    conditions = "label == 'a'", "amount > 50", "count in [2]", "flag", "day < '2024-01-20'"
    for options in (
        *calls,
        *({"where": each} for each in conditions),
        {"z": "day", "xlim": (0, 1)},
    ):
        expected, found = (quietly(motes.scatter, data, **options) for data in (plain, twin))
        assert rows_of(found) == rows_of(expected), options
        np.testing.assert_array_equal(colors_of(found), colors_of(expected), str(options))
    values = quietly(motes.scatter, plain, color=twin["hex"])
    assert colors_of(values)[:2].tolist() == [[255, 0, 0], [0, 255, 0]]


@pytest.mark.parametrize("kind", ["int64", "uint64", "Int64", "UInt64", "int64[pyarrow]"])
@pytest.mark.parametrize("where", [f"id == {2**60 + 3}", "id == 2**60 + 3", "id % 64 == 3"])
def test_long_ids_stay_exact(kind, where, tmp_path):
    ids = pd.Series(2**60 + np.arange(50)).astype(kind)
    if not isinstance(ids.dtype, np.dtype):
        ids.iloc[-1] = pd.NA
    cloud = table(50).assign(id=ids)
    cloud.to_parquet(tmp_path / "a.parquet")
    for data in (cloud, tmp_path / "a.parquet", pl.from_pandas(cloud)):
        assert rows_of(motes.scatter(data, where=where)) == [3]


def test_vectors_and_records_hold_positions(tmp_path):
    points = blob(6)
    others = {"a": np.arange(6) / 7, "b": np.arange(6) / 9}
    records = pa.table({"geometry": [dict(zip("xyz", p, strict=True)) for p in points], **others})
    vectors = pa.table({"pos": [*points[:5].tolist(), None], **others})
    for arrow, count in ((records, 6), (vectors, 5)):
        pq.write_table(arrow, tmp_path / "a.parquet")
        for data in (arrow, tmp_path / "a.parquet", pl.from_arrow(arrow)):
            centers = quietly(motes.scatter, data).scene.spheres.centers
            np.testing.assert_array_equal(centers, points[:count])


def slide(**embeddings):
    """Three spots: one at the top left of the image, one to its right and one below it."""
    pixels = np.array([[1000, 1000], [1600, 1000], [1000, 1600]])
    scale = {"scalefactors": {"spot_diameter_fullres": 90.0}, "images": {"hires": np.zeros((4, 4))}}
    return anndata.AnnData(
        np.ones((3, 2)), obsm={"spatial": pixels, **embeddings}, uns={"spatial": {"a": scale}}
    )


def assert_as_on_the_slide(figure):
    corner, right, below = (seen_at(figure, row) for row in range(3))
    assert right[0] - corner[0] > 50 < below[1] - corner[1]


def test_a_slide_is_drawn_as_its_image_shows_it(tmp_path):
    cells = slide(X_pca=blob(3))
    cells.write_h5ad(tmp_path / "a.h5ad")
    for data in (cells, tmp_path / "a.h5ad"):
        assert_as_on_the_slide(figure := quietly(motes.scatter, data))
        assert figure.scene.spheres.radii.tolist() == [45] * 3


def test_a_slides_umap_comes_first_and_has_no_spots():
    cells = slide(X_pca=blob(3), X_umap=blob(3)[:, :2])
    figure = quietly(motes.scatter, cells)
    np.testing.assert_array_equal(figure.scene.spheres.centers[:, :2], cells.obsm["X_umap"])
    assert figure.scene.spheres.radii.max() < 1
    assert_as_on_the_slide(motes.scatter(cells, "spatial_1", "spatial_2"))


@pytest.mark.parametrize("has_header", [False, True])
def test_space_rangers_positions_are_a_slide(saved, has_header):
    header = "barcode,in_tissue,array_row,array_col,pxl_row_in_fullres,pxl_col_in_fullres\n"
    rows = [f"{'ACGT' * 4}-{n},1,5,9,{y},{x}\n" for n, (x, y) in enumerate(slide().obsm["spatial"])]
    path = saved(header * has_header + "".join(rows))
    for data in (path, read(path)):
        assert_as_on_the_slide(quietly(motes.scatter, data, radius=30))


def test_anndata_backed_by_dask_is_drawn_as_one_in_memory(tmp_path):
    counts = sparse.csr_matrix(np.arange(60.0).reshape(30, 2))
    cells = anndata.AnnData(counts, obsm={"X_umap": blob(30)})
    cells.var_names = ["A", "B"]
    lazy = cells.copy()
    lazy.X = dask.array.from_array(counts, chunks=(10, 2), asarray=False)
    lazy.obsm["X_umap"] = dask.array.from_array(blob(30), chunks=10)
    expected, found = (motes.scatter(each, basis="umap", color="B") for each in (cells, lazy))
    np.testing.assert_array_equal(found.scene.spheres.centers, blob(30))
    np.testing.assert_array_equal(colors_of(found), colors_of(expected))


@pytest.mark.parametrize("flags", [[False, True, True], [True, True, True]])
def test_stored_colours_serve_boolean_columns(flags):
    cells = anndata.AnnData(
        obs=pd.DataFrame({"ok": flags}, index=[*"abc"]), obsm={"X_umap": blob(3)}
    )
    cells.uns["ok_colors"] = ["teal", "orange"]
    found = motes.scatter(cells, basis="umap", color="ok").scene.spheres.colors
    np.testing.assert_allclose(found, [to_rgb(cells.uns["ok_colors"][f]) for f in flags], atol=1e-6)


@pytest.mark.parametrize("shift", [0, 180])
@pytest.mark.parametrize("is_split", [False, True])
def test_longitudes_across_the_jump_are_one_patch(shift, is_split, tmp_path):
    east = np.linspace(176, 184, 40)
    cloud = pd.DataFrame(
        {"lon": (east + 180) % 360 - 180 + shift, "lat": np.linspace(-20, -14, 40)}
    )
    for number in range(2):
        cloud[20 * number : 20 * number + 20].to_parquet(
            tmp_path / f"{number}.parquet", index=False
        )
    figure = quietly(motes.scatter, tmp_path if is_split else cloud, axes=True)
    across = figure.project(cloud)[:, 0]
    np.testing.assert_allclose(np.diff(across), np.ptp(across) / 39, rtol=1e-6)
    assert seen_at(figure, 0)[0] < 100 < 220 < seen_at(figure, 39)[0]
    assert ({"358", "0", "2"} if shift else {"178", "180", "\u2212178"}) <= set(
        texts_of(figure, tmp_path)
    )
    cut = quietly(motes.scatter, cloud, xlim=(179 + shift, 181 + shift))
    assert rows_of(cut) == np.flatnonzero(abs(east - 180) <= 1).tolist()


def test_a_map_of_the_world_keeps_its_middle():
    cloud = pd.DataFrame({"lon": np.linspace(-179, 179, 40), "lat": np.linspace(-60, 60, 40)})
    np.testing.assert_array_equal(
        quietly(motes.scatter, cloud).scene.spheres.centers[:, 0], cloud["lon"]
    )


def test_too_many_rows_are_refused_before_any_copy():
    column = np.broadcast_to(np.float32(1), 10**9 + 1)
    points = np.broadcast_to(column[:, None], (len(column), 3))
    tracemalloc.start()
    try:
        for make in (
            lambda: motes.scatter(points),
            lambda: motes.scatter({"x": column, "y": column}),
            lambda: motes.scatter(x=column, y=column),
            lambda: motes.scatter(blob(), color=column),
            lambda: motes.Spheres(np.broadcast_to(np.int8(1), points.shape), 1),
        ):
            with pytest.raises(MotesError, match="1,000,000,001 rows; the limit"):
                make()
        assert tracemalloc.get_traced_memory()[1] < 2**27
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", ["doubles", "labels in lists", "feather"])
def test_the_unpacked_size_is_that_of_the_values(tmp_path, kind):
    """Each of these would take a little over 256 MiB."""
    if kind == "labels in lists":
        arrow = pa.table({"tags": [["a" * 2**20]] * 16})
        arrow = pa.concat_tables([arrow] * 17)
    else:
        arrow = pa.concat_tables([pa.table(dict.fromkeys("xyz", np.zeros(10**6)))] * 12)
    path = tmp_path / ("a.feather" if kind == "feather" else "a.parquet")
    (feather.write_feather if kind == "feather" else pq.write_table)(
        arrow, path, compression="zstd"
    )
    with pytest.raises(MotesError, match="would unpack"):
        read(path)
