"""Arrows, error bars and boxes, against geometry that is worked out by hand."""

import anndata
import astropy.units as u
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from plotted import blob, quietly, table, texts_of
from scipy.spatial.transform import Rotation

import motes
from motes.cli import main
from motes.figure.figure import plot_of
from motes.plot.guides.legend import panel_keys
from motes.plot.time.playback import Playback

XYZ = ["x", "y", "z"]


def arrows_of(scene):
    """Each arrow's tail and tip."""
    cones = scene.cones
    return cones.starts[: len(cones) // 2], cones.ends[len(cones) // 2 :]


def field(count=60):
    vectors = np.random.default_rng(1).normal(0, 0.2, (count, 3))
    return table(count).assign(**dict(zip(["fx", "fy", "fz"], vectors.T, strict=True))), vectors


def stroke_of(figure):
    return panel_keys(plot_of(figure).panels[0])[-1].strokes[0]


@pytest.mark.parametrize("form", ["f", "fx,fy,fz", ["fx", "fy", "fz"], "array", "frame", "series"])
@pytest.mark.parametrize("aspect", ["equal", (1, 2, 5)])
def test_a_scale_of_1_ends_each_arrow_at_its_point_plus_its_vector(form, aspect):
    data, vectors = field()
    backwards = data[["fx", "fy", "fz"]][::-1]
    values = {"array": vectors, "frame": backwards, "series": [backwards[n] for n in backwards]}
    given, factors = values.get(str(form), form), np.ones(3) if aspect == "equal" else aspect
    for figure in (
        motes.scatter(data, arrows=given, arrow_scale=1, aspect=aspect),
        motes.arrows(data, vectors=given, aspect=aspect),
    ):
        tails, tips = arrows_of(figure.scene)
        np.testing.assert_allclose(tails, data[XYZ] * factors)
        np.testing.assert_allclose(tips, (data[XYZ] + vectors) * factors)


@pytest.mark.parametrize("names", ["v_0 v_1 v_2", "v.x v.y v.z", "v[1] v[2] v[3]", "Vx Vy Vz"])
def test_a_prefix_finds_its_columns_in_the_order_of_the_axes(names):
    data, vectors = field()
    data.columns = [*XYZ, *names.split()]
    figure = motes.scatter(data.iloc[:, ::-1], "z", "x", "y", arrows="v", arrow_scale=1)
    tails, tips = arrows_of(figure.scene)
    np.testing.assert_allclose(tips - tails, vectors[:, [2, 0, 1]], atol=1e-12)


def test_arrows_go_through_a_log_axis_and_those_that_leave_it_are_counted():
    data = pd.DataFrame({"x": [1.0, 2, 3], "y": [10.0, 100, 1], "z": [0.0, 1, 2]})
    with pytest.warns(motes.MotesWarning, match="1 arrows"):
        figure = motes.arrows(
            data, vectors=[[0, 90, 0], [1, -90, 0], [0, -2, 0]], log="y", aspect="equal"
        )
    np.testing.assert_allclose(arrows_of(figure.scene)[1], [[1, 2, 0], [3, 1, 1]])


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_automatic_arrows_are_in_proportion_clear_of_their_points_and_keyed(size):
    data, vectors = field()
    figure = motes.scatter(data[XYZ], arrows=vectors * size)
    (tails, tips), spheres, key = arrows_of(figure.scene), figure.scene.spheres, stroke_of(figure)
    np.testing.assert_allclose(
        tips - tails, vectors * size * key.length / float(key.label), atol=1e-9
    )
    assert (np.linalg.norm(tails - spheres.centers, axis=1) > 0.9 * spheres.radii).all()
    assert 4 * spheres.radii[0] < np.median(np.linalg.norm(tips - tails, axis=1)) < 1
    spots = figure.camera.project(tips, 400, 300)
    assert ((spots >= 0) & (spots <= (400, 300))).all()


def test_quantities_are_converted_or_named(tmp_path):
    points, vectors = blob(20) * u.km, blob(20, 1)
    tails, tips = arrows_of(motes.arrows(points, vectors=vectors * 100 * u.m).scene)
    np.testing.assert_allclose(tips - tails, vectors / 10, atol=1e-12)
    assert "m/s" in texts_of(motes.scatter(points, arrows=vectors * u.m / u.s), tmp_path)


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("name", ["velocity", "velocity_umap"])
def test_a_crowded_embedding_gets_a_readable_number_of_means(width, name):
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (20_000, width))
    noisy = np.eye(width)[0] + rng.normal(0, 0.5, points.shape)
    cells = anndata.AnnData(obsm={"X_umap": points, "velocity_umap": noisy}, shape=(20_000, 0))
    with pytest.warns(motes.MotesWarning, match="mean of the points near it"):
        figure = motes.scatter(cells, basis="umap", arrows=name)
    tails, tips = arrows_of(figure.scene)
    assert 60 < len(tails) < 400
    ways = (tips - tails) / np.linalg.norm(tips - tails, axis=1, keepdims=True)
    assert ways[:, 0].min() > 0.9
    if width == 2:
        assert tails[:, 2].min() > figure.scene.spheres.radii.max()
    every = motes.scatter(cells, basis="umap", arrows=name, arrow_scale=0.01)
    assert len(every.scene.cones) == 40_000


def test_arrows_follow_a_trajectory_at_one_scale(tmp_path):
    head = "3\nProperties=species:S:1:pos:R:3:forces:R:3\n"
    rows = "C 0 0 0 0 0 {0}\nC 1.5 0 0 0 {0} 0\nO 0 1.5 0 {0} 0 0\n"
    (path := tmp_path / "a.xyz").write_text("".join(head + rows.format(f) for f in (1, -0.5)))
    playback = Playback.of(plot_of(motes.scatter(path, arrows="forces")))
    first, second = (np.subtract(*arrows_of(playback.at(n).whole_scene())) for n in (0, 1))
    np.testing.assert_allclose(second, -first / 2, atol=1e-9)


def test_index_is_the_row_on_a_mark_of_its_own_and_not_on_an_attached_one():
    data = pd.DataFrame({"x": [0.0, 1, 2], "y": 0.0, "z": 0.0, "keep": [False, True, True]})
    alone = (
        motes.arrows(data, vectors=(0, 0, 1), where="keep"),
        motes.boxes(data, extents=(0.5, 0.5, 0.5), where="keep", radius=0.02),
    )
    for figure in alone:
        assert set(np.unique(figure.render(200, 150, samples=1).index)) == {-1, 1, 2}
    attached = motes.scatter(data, arrows=(0, 0, 1), arrow_scale=1, radius=1e-5, zerr=1)
    frame = attached.render(300, 225, samples=1)
    assert (frame.layer >= 0).sum() > 100
    assert frame.index.max() == -1


def test_a_biplots_arrows_start_at_the_origin_and_are_named_at_their_tips(tmp_path):
    loadings = pd.DataFrame(np.eye(3), ["bill", "mass", "$1 & <b>"])
    figure = motes.overlay(motes.scatter(blob() / 4), motes.arrows(vectors=loadings, text="index"))
    tails, tips = arrows_of(figure.scene)
    assert (tails == 0).all()
    np.testing.assert_allclose(tips, np.eye(3))
    figure.save(tmp_path / "a.svg", 600, 450, samples=1)
    assert all(name in (tmp_path / "a.svg").read_text() for name in ("bill", "$1 &amp; &lt;b&gt;"))


def bar_ends(figure, axis):
    """The ends of the bars along an axis, and how many caps there are."""
    cones = figure.scene.cones
    is_bar = cones.start_radii < 2 * cones.start_radii.min()
    return np.sort(cones.ends[is_bar, axis]), np.count_nonzero(~is_bar)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("form", ["column", "values", "names", "rows", "columns", "number"])
def test_error_bars_end_at_their_errors(axis, form):
    data = table(12, low=[0.1, 0.2, 0.3], high=[0.4, 0.25])
    low, high = data.low, data.high
    given, below, above = {
        "column": ("low", low, low),
        "values": (low[::-1], low, low),
        "names": (("low", "high"), low, high),
        "rows": (np.array([low, high]), low, high),
        "columns": (data[["low", "high"]], low, high),
        "number": (0.3, 0.3, 0.3),
    }[form]
    figure = motes.scatter(data, **{f"{XYZ[axis]}err": given})
    ends, caps = bar_ends(figure, axis)
    values = data[XYZ[axis]]
    np.testing.assert_allclose(ends, np.sort([*(values - below), *(values + above)]))
    assert caps == 24
    assert figure.scene.cones.start_radii.min() < figure.scene.spheres.radii.min() / 3


def test_error_bars_on_a_log_axis_and_on_dates():
    data = pd.DataFrame({"x": [1.0, 2, 3], "y": [10.0, 100, 1], "e": [9, np.nan, 2]})
    with pytest.warns(motes.MotesWarning, match="1 error bars reach 0"):
        figure = motes.scatter(data, yerr="e", log="y", aspect="equal")
    (lowest, *ends), caps = bar_ends(figure, 1)
    np.testing.assert_allclose(ends, np.log10([1, 3, 19]), atol=1e-12)
    assert lowest < 0
    assert caps == 3
    days = pd.to_datetime(["1970-01-11", "1970-01-21"])
    dated = motes.scatter(x=days, y=[0, 5], xerr=pd.Timedelta(hours=36), aspect="equal")
    np.testing.assert_allclose(bar_ends(dated, 0)[0], [8.5, 11.5, 18.5, 21.5])


@pytest.mark.parametrize("up", ["z", "y"])
def test_boxes_are_turned_by_their_yaw_about_the_up_axis(up):
    data = table(5, l=[4.0, 2.0], w=[1.0], h=[1.5], heading=[0, 0.4, 2, -1, np.pi / 2])
    segments = motes.boxes(data, extents=["l", "w", "h"], yaw="heading", up=up).scene.segments
    assert len(segments) == 60
    for row, box in data.iterrows():
        ends = np.vstack([each[segments.rows == row] for each in (segments.starts, segments.ends)])
        local = Rotation.from_euler(up, -box.heading).apply(ends - box[XYZ].to_numpy())
        np.testing.assert_allclose(abs(local), np.tile([box.l, box.w, box.h], (24, 1)) / 2)
        assert len(np.unique(local.round(6), axis=0)) == 8


def test_flat_boxes_are_rectangles_and_a_row_of_boxes_keeps_its_proportions():
    assert len(motes.boxes(blob(3)[:, :2], extents=(1, 2)).scene.segments) == 12
    road = motes.boxes(
        [[0, 0, 0], [100, 0.1, 0], [200, 0, 0.1]], extents=(4, 2, 1.5)
    ).scene.segments
    assert set(np.linalg.norm(road.ends - road.starts, axis=1).round(6)) == {4, 2, 1.5}


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (motes.scatter, {"arrows": "g"}, "no columns such as g_x"),
        (motes.scatter, {"arrows": ["fx", "fy"]}, "3 numbers for each row, not 2"),
        (motes.scatter, {"arrows": ["fx", "fy", "nope"]}, "no column 'nope'"),
        (motes.scatter, {"arrows": np.ones((59, 3))}, "59 values for 60 rows"),
        (motes.scatter, {"arrows": np.ones(60)}, "common prefix"),
        (motes.scatter, {"arrows": "f", "arrow_scale": 0}, "arrow_scale"),
        (motes.scatter, {"arrow_scale": 2}, "there are none"),
        (motes.scatter, {"xerr": "fx"}, "cannot be negative"),
        (motes.scatter, {"xerr": -1}, "xerr"),
        (motes.scatter, {"z": "none", "zerr": 1}, "only two"),
        (motes.arrows, {}, "needs vectors"),
        (motes.arrows, {"vectors": "f", "bonds": True}, "no argument 'bonds'"),
        (motes.boxes, {}, "needs extents"),
        (motes.boxes, {"extents": "f"}, "cannot be negative"),
    ],
)
def test_a_bad_argument_is_named(make, options, message):
    with pytest.raises(motes.MotesError, match=message):
        make(field()[0], **options)


def test_partitions_refuse_arrows_before_they_are_read():
    with pytest.raises(motes.MotesError, match="cannot have arrows"):
        motes.scatter(dd.from_pandas(field()[0], npartitions=2), arrows="f")


@pytest.mark.parametrize(
    ("flags", "make", "options"),
    [
        ("--arrows f --arrow-scale 2", motes.scatter, {"arrows": "f", "arrow_scale": 2}),
        ("--xerr 0.1 --zerr e,0.3", motes.scatter, {"xerr": 0.1, "zerr": ("e", 0.3)}),
        ("--vectors fx,fy,fz --scale auto", motes.arrows, {"vectors": "f", "scale": "auto"}),
        ("--extents e,e,e --yaw fx", motes.boxes, {"extents": ["e"] * 3, "yaw": "fx"}),
    ],
)
def test_flags_draw_what_the_arguments_do(tmp_path, flags, make, options):
    field()[0].assign(e=0.2).to_csv(path := tmp_path / "a.csv", index=False)
    size = ["--width", "120", "--height", "90", "--samples", "1"]
    assert not main(["render", str(path), "-o", str(tmp_path / "a.png"), *size, *flags.split()])
    quietly(make, path, **options).save(tmp_path / "b.png", 120, 90, samples=1)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_matplotlib_gets_the_key_to_arrows():
    ax = Figure().add_subplot()
    figure = motes.scatter(field()[0], arrows="f", labels={"f": "Force"})
    figure.to_matplotlib(ax, 120, 90, samples=1)
    title, value = (text.get_text() for text in ax.get_legend().get_texts())
    assert title == "Force"
    assert float(stroke_of(figure).label) / float(value) in (1, 10)
