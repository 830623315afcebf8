import inspect
import pickle
import tracemalloc
import zipfile
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from plotted import blob, colors_of, table

import motes
from motes.data.cloud import Cloud
from motes.figure.figure import plot_of
from motes.plot.options import Options
from motes.readers import load


def test_scatter_has_exactly_the_declared_options():
    _, *parameters = inspect.signature(motes.scatter).parameters.values()
    declared = {f.name: f.default for f in fields(Options)}
    assert {p.name: p.default for p in parameters} == declared


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"color": "lable"}, "Did you mean 'label'"),
        ({"color": [1, 2]}, "2 values for 300 rows"),
        ({"color": np.zeros((300, 2))}, "one value for each row"),
        ({"color": np.zeros((7, 3))}, "7 values for 300 rows"),
        ({"color": [[1, 0, 0], [1]]}, "differ in length"),
        ({"color": (2, 0, 0)}, "0..1"),
        ({"color": 0.5}, "a column's name"),
        ({"color": {"a": 1}}, "a column's name"),
        ({"color": np.ones(300) * 1j}, "Complex"),
        ({"color": [{}] * 300}, "single numbers or labels"),
        ({"color": "x", "cmap": "virids"}, "Did you mean 'viridis'"),
        ({"color": "x", "vmax": "p101"}, "percentile"),
        ({"color": "x", "vmin": 2, "vmax": 1}, "above vmax"),
        ({"color": "x", "vmin": np.nan}, "finite"),
        ({"color": "x", "highlight": "a"}, "needs categories"),
        ({"color": "label", "highlight": "alpah"}, "Did you mean 'alpha'"),
        ({"color": "label", "order": ["gamma"]}, "no category 'gamma'"),
        ({"color": "label", "palette": {"gamma": "red"}}, "no category 'gamma'"),
        ({"color": "label", "palette": {"alpha": "rde"}}, r"palette\['alpha'\]"),
        ({"color": "label", "palette": []}, "no colours"),
        ({"color": "label", "palette": 3}, "colour maps"),
        ({"radius": 0}, "more than 0"),
        ({"radius": "x"}, "more than 0"),
        ({"radius": np.inf}, "finite"),
        ({"size": -1}, "more than 0"),
        ({"size": "label"}, "needs numbers"),
        ({"finish": "glosy"}, "Did you mean 'glossy'"),
        ({"shadows": "deep"}, "one of soft"),
        ({"elev": 91}, "-90 to 90"),
        ({"azim": np.nan}, "finite"),
        ({"up": "w"}, "one of x"),
        ({"up": (0, 0, 0)}, "some length"),
        ({"zoom": 0}, "zoom"),
        ({"camera": {"postion": [1, 1, 1]}}, "Did you mean 'position'"),
        ({"light": "sun"}, "light must be"),
        ({"background": "nope"}, "a colour"),
        ({"legend": "yes"}, "true or false"),
        ({"title": 3}, "text"),
        ({"hover": ["label", "nope"]}, "no column 'nope'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(motes.MotesError, match=message):
        motes.scatter(table(label=["alpha", "beta"]), **options)


@pytest.mark.parametrize(
    ("points", "message"),
    [(np.empty((0, 3)), "no points"), (blob() * np.nan, "None of"), (blob() * 1e200, "within")],
)
def test_nothing_to_draw(points, message):
    with pytest.raises(motes.MotesError, match=message):
        motes.scatter(points)


def test_only_coordinates_that_were_guessed_are_mentioned():
    data = pd.DataFrame(blob(), columns=["PC1", "PC2", "PC3"])
    with pytest.warns(motes.MotesWarning, match="Using PC1, PC2, PC3") as caught:
        guessed = motes.scatter(data)
    assert caught[0].filename == __file__
    assert motes.scatter(data, "PC1", "PC2", "PC3").scene == guessed.scene


def test_inputs_are_neither_written_to_nor_watched():
    points, rgb = blob(), np.abs(blob(seed=1)).astype(np.float32)
    rgb[0] = np.nan
    before = rgb.copy()
    figure = motes.scatter(points[::-1], color=rgb, highlight=points[:, 0] > 0)
    points[:] = 0
    assert np.array_equal(rgb, before, equal_nan=True)
    assert np.array_equal(figure.scene.spheres.centers, blob()[::-1])


def test_a_style_paints_any_part_of_the_data_as_it_paints_the_whole():
    data = table(kind=["p", "q", "r"], value=np.arange(300.0))
    for options in ({"color": "kind", "highlight": "q"}, {"color": "value", "size": "value"}):
        figure = motes.scatter(data, **options)
        style = pickle.loads(pickle.dumps(plot_of(figure).data_layers[0].style))
        part = style.points(Cloud.of(load(data[1:100:3]), ("x", "y", "z")))
        assert np.array_equal(part.colors, figure.scene.spheres.colors[1:100:3])
        assert np.array_equal(part.radii, figure.scene.spheres.radii[1:100:3])


def test_setting_the_camera_is_the_same_as_passing_it():
    camera = motes.Camera((0, 9, 1))
    figure = motes.scatter(blob())
    figure.camera = camera
    assert figure.scene == motes.scatter(blob(), camera=camera).scene


def test_a_light_that_was_set_stays_where_it_is():
    figure = motes.scatter(blob())
    figure.light = (0, 0, 1)
    figure.camera = motes.Camera((0, 9, 1))
    assert figure.light.direction == (0, 0, 1)


def test_anndata_gives_its_stored_colours_and_its_genes():
    import anndata

    groups = pd.DataFrame({"kind": pd.Categorical(["t", "b"] * 150)}, index=map(str, range(300)))
    cells = anndata.AnnData(np.arange(300.0)[:, None], groups, pd.DataFrame(index=["CD3"]))
    cells.obsm["X_umap"], cells.uns["kind_colors"] = blob(), ["#ff0000", "#0000ff"]
    assert colors_of(motes.scatter(cells, basis="umap"))[:2].tolist() == [[0, 0, 255], [255, 0, 0]]
    by_gene = motes.scatter(cells, basis="umap", color="CD3", cmap="gray")
    assert colors_of(by_gene)[[0, -1], 0].tolist() == [0, 255]


def test_a_scene_file_holds_the_figures_scene(tmp_path):
    figure = motes.scatter(table(30, v=["a", "b"]), color="v", finish="glossy")
    with pytest.warns(motes.MotesWarning, match="without its legend"):
        figure.save(tmp_path / "a.toml")
    assert motes.load_scene(tmp_path / "a.toml").camera == figure.camera


def test_a_scratch_project_names_what_it_leaves_out(tmp_path):
    figure = motes.scatter(blob(5), title="T", axes=True, shadows="hard", floor=False)
    with pytest.warns(motes.MotesWarning, match="without its title and axes"):
        figure.save(tmp_path / "a.sb3")
    assert "project.json" in zipfile.ZipFile(tmp_path / "a.sb3").namelist()


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("a.pgn", {}, "Did you mean '.png'"),
        ("no/a.png", {}, "does not exist"),
        ("a.png", {"width": 0}, "width"),
        ("a.png", {"samples": 0}, "samples"),
        ("a.png", {"backend": "metal"}, "backend"),
        ("a.png", {"thumbnail": "b.png"}, "for an .sb3"),
        ("link.png", {}, "it is the input"),
    ],
)
def test_a_save_that_fails_writes_nothing(path, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table().to_csv("in.csv", index=False)
    (tmp_path / "link.png").symlink_to("in.csv")
    with pytest.raises(motes.MotesError, match=message):
        motes.scatter("in.csv").save(path, **options)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.csv", "link.png"]
    assert len(pd.read_csv("in.csv")) == 300


@pytest.mark.parametrize("color", ["labels", "values", "height"])
def test_fitting_a_large_cloud_needs_little_more_than_its_spheres(color):
    points = blob(1_000_000).astype(np.float32)
    choices = {"labels": np.arange(len(points)) % 12, "values": points[:, 0], "height": "height"}
    motes.scatter(points[:140_000], color="height")  # enough to load every kernel
    tracemalloc.start()
    assert len(motes.scatter(points, color=choices[color]).scene.spheres) == len(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 48 * len(points)


@pytest.mark.parametrize("how", [{"radius": 0.5}, {"size": 60}, {"radius": np.full(30_000, 0.5)}])
def test_a_radius_far_above_the_spacing_is_named_before_any_tracing(how):
    points = np.random.default_rng(0).random((30_000, 3))
    with pytest.warns(motes.MotesWarning, match=r"about [78],\d00 other points.*Try radius=0\.00"):
        motes.scatter(points, **how)
    # A sphere of this radius holds about 125, and a warning here would be an error.
    assert motes.scatter(points, radius=0.1).scene.spheres.radii[0] == pytest.approx(0.1)
