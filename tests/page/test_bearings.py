"""The tripod, scale bars of a length, units, reversed axes and the camera's direction."""

from itertools import combinations, product

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from plotted import (
    SVG,
    blob,
    drawn_by_matplotlib,
    quietly,
    rows_of,
    svg_of,
    table,
    texts_of,
    word_boxes,
)

import motes


def arms(figure, folder):
    """The way that each of the tripod's arms goes on the page, longest first."""
    paths = svg_of(figure, folder, 576, 432).iter(f"{SVG}path")
    lines = [p.get("d").split() for p in paths if "stroke-width: 0.8" in p.get("style", "")]
    ways = np.array([np.array(d[4:6], float) - np.array(d[1:3], float) for d in lines])
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


@pytest.mark.parametrize("options", [{}, {"up": "y", "azim": 100}, {"ylim": (1, -1)}])
def test_the_tripods_arms_go_as_the_axes_do_and_clear_the_points(options, tmp_path):
    figure = motes.scatter(blob(2000), axes="corner", projection="orthographic", **options)
    steps = figure.project(np.eye(3) / 10, 576, 432) - figure.project([(0, 0, 0)], 576, 432)
    steps = steps[np.argsort(-np.linalg.norm(steps, axis=1))]
    assert arms(figure, tmp_path) == pytest.approx(
        steps / np.linalg.norm(steps, axis=1)[:, None], abs=1e-3
    )
    assert sorted(texts_of(figure, tmp_path)) == ["x", "y", "z"]


def test_the_tripod_stands_beside_a_map_that_fills_its_corner_and_points_north(tmp_path):
    data = pd.DataFrame(blob(3000)[:, :2] * (4, 3), columns=["longitude", "latitude"])
    figure = motes.scatter(data, *data, axes="corner")
    words = dict(word_boxes(figure, 800, 600))
    assert words["N"].y0 < words["E"].y0 and words["N"].x0 < words["E"].x0
    assert words["E"].x1 < figure.project(data, 800, 600)[:, 0].min()


def test_a_crystals_tripod_has_its_cells_edges(tmp_path):
    (file := tmp_path / "POSCAR").write_text(
        "C\n1\n4 0 0\n-2 3.464 0\n0 0 6\nC\n1\nDirect\n.5 .5 .5\n"
    )
    figure = motes.scatter(file, axes="corner", legend=False, camera={"direction": (0, 0, 1)})
    assert sorted(texts_of(figure, tmp_path)) == ["a", "b"]
    assert np.prod(arms(figure, tmp_path), axis=0).sum() == pytest.approx(-0.5, abs=1e-3)


def test_a_scale_bar_has_the_length_and_the_unit_that_were_given(tmp_path):
    figure = motes.scatter(blob()[:, :2] * 400, scalebar=150, unit="µm", xlim=(400, -400))
    root = svg_of(figure, tmp_path, 576, 432)
    (bar,) = root.iterfind(f".//{SVG}g/{SVG}path[@clip-path]")
    expected = np.ptp(figure.project([(0, 0), (150, 0)], 576, 432)[:, 0])
    assert np.ptp(np.array(bar.get("d").split()[1::3], float)) == pytest.approx(expected, abs=0.01)
    assert texts_of(figure, tmp_path) == ["150 µm"]
    assert texts_of(motes.scatter(blob(), scalebar=1), tmp_path) == ["1"]


def test_a_unit_goes_to_the_axes_that_are_lengths_and_to_heights(tmp_path):
    texts = texts_of(motes.scatter(table(), unit="a.u.", axes=True, color="height"), tmp_path)
    assert {"x (a.u.)", "y (a.u.)", "z (a.u.)", "height (a.u.)"} <= set(texts)
    stack = quietly(motes.scatter, table(section=["s1", "s2"]), "x", "y", "section", unit="µm")
    assert {"x (µm)", "y (µm)", "section"} <= set(texts_of(stack, tmp_path))


@pytest.mark.parametrize("aspect", ["equal", "cube", (1, 2, 1)])
@pytest.mark.parametrize("log", [None, "y"])
def test_a_reversed_limit_cuts_the_same_rows_and_turns_its_axis_round(aspect, log, tmp_path):
    data = table().assign(y=lambda d: 10 + 9 * d.y)
    view = {"aspect": aspect, "log": log, "axes": True, "elev": 90, "projection": "orthographic"}
    plain, turned = (motes.scatter(data, ylim=ends, **view) for ends in [(2, 12), (12, 2)])
    assert rows_of(plain) == rows_of(turned) == np.flatnonzero(data.y.between(2, 12)).tolist()
    for figure, sign in [
        (plain, -1),
        (turned, 1),
        (motes.overlay(motes.scatter(data[:9], **view), turned), 1),
    ]:
        low, high = figure.project([(0, 5, 0), (0, 10, 0)], 800, 600)[:, 1]
        words = dict(word_boxes(figure, 800, 600))
        assert np.sign(high - low) == sign
        assert words["10"].ymin < high < words["10"].ymax


def test_reversed_dates():
    data = table().assign(x=pd.date_range("2020", periods=300)).drop(columns="z")
    figure = quietly(motes.scatter, data, "x", "y", xlim=("2020-06-01", "2020-02-01"))
    early, late = figure.project([("2020-03-01", 0), ("2020-05-01", 0)])[:, 0]
    assert early > late and len(rows_of(figure)) == 122


@pytest.mark.parametrize("direction", [(1, 1, 1), (0, 0, -2), (-3, 0.5, 0), (0, 1, 0)])
@pytest.mark.parametrize("up", ["z", "y"])
def test_direction_gives_the_fitted_view_from_that_way(direction, up):
    points = blob() * (3, 1, 1) + 10
    given, later = (
        motes.scatter(points, up=up, camera={"direction": direction}),
        motes.scatter(points, up=up),
    )
    later.camera = {"direction": direction}
    for figure in (given, later):
        way = np.subtract(figure.camera.position, figure.camera.look_at)
        assert way / np.linalg.norm(way) == pytest.approx(direction / np.linalg.norm(direction))
        spots = figure.project(points, 800, 600) / (800, 600)
        assert 0 < spots.min() < spots.max() < 1 and np.ptp(spots, axis=0).max() > 0.55


def test_components_have_the_names_that_papers_give_them(tmp_path):
    cells = anndata.AnnData(np.ones((300, 1)), obsm={"X_pca": blob(), "X_umap": blob()[:, :2]})
    assert {"PC1", "PC2", "PC3"} <= set(
        texts_of(motes.scatter(cells, basis="pca", axes=True), tmp_path)
    )
    corner = motes.scatter(cells, basis="umap", axes="corner")
    assert texts_of(corner, tmp_path) == ["UMAP1", "UMAP2"]


def outlines(figure):
    """The turned box of each line of text, as matplotlib measures it."""
    canvas = drawn_by_matplotlib(figure, 576, 432)
    for text in canvas.figure.axes[0].texts:
        turn = Affine2D().rotate_deg_around(
            *text.get_transform().transform(text.get_position()), text.get_rotation()
        )
        text.set_rotation(0)
        box = text.get_window_extent(canvas.get_renderer()).padded(-1)
        yield text.get_text(), Path(turn.transform(box.corners()[[0, 1, 3, 2, 0]]))


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_axes_never_overprint_from_any_side(projection):
    names = ["length of the bill (mm)", "depth of the bill (mm)", "mass of the body (mm)"]
    data = pd.DataFrame(blob(50) * 1000 + 25_000, columns=names)
    for elev, azim in product((0, 6, 45, 84, -30), (-90, -86, -45, 7)):
        figure = motes.scatter(data, *names, axes=True, elev=elev, azim=azim, projection=projection)
        words = list(outlines(figure))
        assert len({text for text, _ in words} & set(names)) >= 2
        for (one, a), (other, b) in combinations(words, 2):
            assert not a.intersects_path(b), (elev, azim, one, other)


@pytest.mark.parametrize("azim", [-108, -104, -100, -95, -90])
def test_axes_that_run_the_same_way_on_the_page_stand_apart(azim):
    figure = motes.scatter(blob(50), axes=True, elev=55, azim=azim)
    places = {text: path.vertices.mean(axis=0) for text, path in outlines(figure)}
    assert np.linalg.norm(places["y"] - places["z"]) > 80


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": "croner"}, "Did you mean 'corner'"),
        ({"scalebar": -5}, "more than 0"),
        ({"scalebar": "long"}, "or a length"),
        ({"scalebar": 100}, "too long to fit"),
        ({"scalebar": 1e-6}, "too short to see"),
        ({"unit": 3}, "unit must be text"),
        ({"camera": {"direction": (0, 0, 0)}}, "some length"),
        ({"camera": {"direction": (1, 0, 0)}, "azim": 3}, "takes the place of elev and azim"),
        ({"camera": {"dirction": (1, 0, 0)}}, "Did you mean 'direction'"),
    ],
)
def test_a_mistake_is_named_before_any_tracing(options, message, tmp_path, bvh_builds):
    with pytest.raises(motes.MotesError, match=message):
        motes.scatter(blob(), **options).save(tmp_path / "a.png")
    assert not bvh_builds


def test_a_short_arm_under_a_long_one_is_named_at_its_own_tip():
    figure = motes.scatter(blob(), axes="corner", projection="orthographic", elev=15, azim=-88)
    words = dict(word_boxes(figure, 800, 600))
    assert words["y"].ymin > words["z"].ymax
