"""Aspect, logarithms, dates, categories and flat figures."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from plotted import blob, quietly, rows_of, seen_at, table, texts_of, word_boxes

import motes

BIRDS = pd.DataFrame(blob() * (10, 3, 2000) + (45, 17, 4000), columns=["a_mm", "b_mm", "mass_g"])
MIXED = pd.DataFrame(
    {
        "day": pd.date_range("2020-01-01", periods=12, freq="90D"),
        "fruit": ["pear", "apple", "quince"] * 4,
        "price": np.geomspace(1, 10_000, 12),
    }
)


def spans(figure):
    return np.ptp(figure.scene.spheres.centers, axis=0)


def test_unlike_units_get_a_scale_each_a_notice_and_axes(tmp_path):
    with pytest.warns(motes.MotesWarning, match="in g and mm, so each axis has its own scale"):
        figure = motes.scatter(BIRDS, *BIRDS)
    assert spans(figure) == pytest.approx([spans(figure)[0]] * 3)
    assert {*BIRDS, "4000", "40"} <= set(texts_of(figure, tmp_path))
    assert texts_of(quietly(motes.scatter, BIRDS, *BIRDS, axes=False), tmp_path) == []


@pytest.mark.parametrize("stretch", [(1, 1, 1), (1, 1, 0.002), (8, 1, 1)])
def test_named_coordinates_stay_equal_however_flat(stretch):
    points = blob() * stretch
    assert np.array_equal(motes.scatter(points).scene.spheres.centers, points)


@pytest.mark.parametrize(
    "options",
    [
        {"radius": 2},
        {"camera": motes.Camera((0, 0, 9))},
        {"light": motes.Light(position=(0, 0, 9e3))},
    ],
)
def test_what_was_written_in_data_space_keeps_the_axes_equal(options):
    with pytest.warns(motes.MotesWarning, match="all axes have one scale"):
        figure = motes.scatter(BIRDS, *BIRDS, **options)
    assert np.array_equal(figure.scene.spheres.centers, BIRDS)


def test_factors_stretch_the_data_and_spheres_stay_round():
    assert spans(motes.scatter(blob(), aspect=(1, 2, 3))) == pytest.approx(
        np.ptp(blob(), axis=0) * (1, 2, 3)
    )
    figure = motes.scatter(blob(2), aspect=(1, 1, 5), radius=0.4, projection="orthographic")
    down, across = np.nonzero(figure.render(300, 300, samples=1).index == 0)
    assert np.ptp(down) == pytest.approx(np.ptp(across), abs=1)


def test_a_log_axis_spaces_powers_evenly_and_counts_what_has_no_logarithm():
    data = {"x": range(6), "y": range(6), "z": [1, 10, 100, 1000, 0, -1]}
    with pytest.warns(motes.MotesWarning, match="Dropped 2 of 6 rows that are 0 or less"):
        figure = motes.scatter(data, log="z", aspect="equal")
    assert figure.scene.spheres.centers[:, 2] == pytest.approx([0, 1, 2, 3])


def test_dates_categories_and_powers_get_their_own_ticks(tmp_path):
    figure = quietly(motes.scatter, MIXED, *MIXED, log="z")
    assert {"2021", "2022", "apple", "pear", "quince", "10", "1000"} <= set(
        texts_of(figure, tmp_path)
    )
    days, fruits, _ = figure.scene.spheres.centers.T
    assert np.diff(days) == pytest.approx(days[1] - days[0])
    assert fruits[1] < fruits[0] < fruits[2]


def test_dates_written_as_text_are_dates():
    written = MIXED.assign(day=MIXED.day.dt.strftime("%Y-%m-%d"))
    as_text, as_dates = (quietly(motes.scatter, data, *MIXED) for data in (written, MIXED))
    assert np.array_equal(as_text.scene.spheres.centers, as_dates.scene.spheres.centers)


@pytest.mark.parametrize(
    ("data", "options"),
    [(BIRDS[:8], {}), (BIRDS[:8], {"aspect": (3, 9, 0.02)}), (MIXED, {"log": "z"})],
)
def test_project_takes_data_coordinates(data, options):
    figure = quietly(motes.scatter, data, *data, axes=False, size=0.8, **options)
    for row in (1, 5):
        spot = figure.project([data.iloc[row].tolist()], 320, 240)[0]
        assert spot == pytest.approx(seen_at(figure, row), abs=0.7)


def test_two_columns_are_a_lit_map_with_x_to_the_right_and_y_up():
    corners = np.array([(0, 0), (1, 0), (0, 1)], float)
    figure = motes.scatter(corners, radius=0.2, color="red")
    origin, east, north = figure.project(corners, 320, 240)
    length = east[0] - origin[0]
    assert length > 100
    assert np.array([east, north]) - origin == pytest.approx(np.diag([length, -length]), abs=1e-3)
    frame = figure.render(320, 240, samples=4)
    assert np.ptp(frame.rgba[frame.index == 0, 0]) > 40


@pytest.mark.parametrize("seed", range(8))
def test_ticks_and_names_never_overprint_or_leave_the_page(seed):
    random = np.random.default_rng(seed)
    data = table(60) * 10.0 ** random.integers(-4, 7, 3) + 10.0 ** random.integers(0, 7, 3)
    view = {"elev": random.uniform(-10, 80), "azim": random.uniform(0, 360)}
    size = random.integers(500, 1100, 2).tolist()
    words = word_boxes(motes.scatter(data, aspect="cube", **view), *size)
    assert len(words) >= 8
    for (one, a), (other, b) in combinations(words, 2):
        assert not a.padded(-1.5).overlaps(b.padded(-1.5)), (one, other)
    assert all((box.min >= 0).all() and (box.max <= size).all() for _, box in words)


@pytest.mark.parametrize("count", [500, 200_000])
def test_the_order_of_the_rows_does_not_move_the_radius(count):
    points = np.random.default_rng(1).normal(size=(count, 3))
    orders = points, points[np.argsort(points[:, 0])], points[::-1]
    radii = [quietly(motes.scatter, each).scene.spheres.radii[0] for each in orders]
    assert radii == pytest.approx([radii[0]] * 3, rel=1e-6)


def test_axes_may_be_given_as_values():
    x, y, z = blob().T
    for figure in (
        motes.scatter(x=x, y=y, z=z),
        motes.scatter(x, y, z),
        motes.scatter(table(), "x", y, "z"),
    ):
        assert np.array_equal(figure.scene.spheres.centers, blob())


def test_a_limit_on_dates_takes_dates():
    figure = quietly(motes.scatter, MIXED, *MIXED, xlim=("2020-06-01", "2021-01-01"))
    assert rows_of(figure) == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"aspect": "square"}, "aspect must be"),
        ({"aspect": (1, 0, 1)}, "factor of aspect"),
        ({"log": "w"}, "names of axes"),
        ({"log": "y"}, "'fruit': it holds categories"),
        ({"zlim": (3, float("nan"))}, "Each end of zlim"),
        ({"xlim": ("soon", None)}, "two dates"),
        ({"scalebar": True}, "one scale across"),
    ],
)
def test_a_bad_scale_is_named(options, message):
    with pytest.raises(motes.MotesError, match=message):
        quietly(motes.scatter, MIXED, *MIXED, **options)
