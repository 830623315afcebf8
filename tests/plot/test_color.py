import itertools
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib import colormaps
from matplotlib.colors import rgb_to_hsv
from plotted import blob, color_by_label, colors_of, table, texts_of

import motes
from motes.scene.color import to_linear

GREY = (211, 211, 211)


@pytest.mark.parametrize(
    "color", ["red", "#ff0000", (1, 0, 0), [1.0, 0, 0], (1, 0, 0, 1), np.array([1.0, 0, 0])]
)
def test_one_colour(color):
    assert (colors_of(motes.scatter(blob(), color=color)) == (255, 0, 0)).all()


def test_a_column_wins_over_a_colour_of_its_name():
    assert len(np.unique(colors_of(motes.scatter(table(red=["a", "b"]), color="red")), axis=0)) == 2


def test_three_numbers_for_three_points_are_values_unless_a_tuple():
    assert len(np.unique(colors_of(motes.scatter(blob(3), color=[0, 0.5, 1])), axis=0)) == 3
    assert (colors_of(motes.scatter(blob(3), color=(0, 0, 1))) == (0, 0, 255)).all()


RGB = np.random.default_rng(1).integers(0, 256, (300, 3))
HEX = ["#" + bytes(row.tolist()).hex() for row in RGB]


@pytest.mark.parametrize(
    "color",
    [RGB, RGB / 255, RGB * 257, RGB.tolist(), np.c_[RGB / 255, np.ones(300)], HEX, np.array(HEX)],
    ids=["8-bit", "unit", "16-bit", "lists", "rgba", "hex", "hex array"],
)
def test_a_colour_for_each_point(color):
    assert np.array_equal(colors_of(motes.scatter(blob(), color=color)), RGB)


def test_three_columns_are_channels():
    data = table(a=RGB[:, 0], b=RGB[:, 1], c=RGB[:, 2])
    assert np.array_equal(colors_of(motes.scatter(data, color=["a", "b", "c"])), RGB)


def test_labels_that_name_colours_get_them():
    figure = motes.scatter(blob(2), color=["red", "Blue"])
    assert colors_of(figure).tolist() == [[255, 0, 0], [0, 0, 255]]


def test_numbers_follow_matplotlibs_map():
    values = np.random.default_rng(2).normal(size=300)
    figure = motes.scatter(blob(), color=values, cmap="magma", vmin=-1, vmax="p90")
    expected = colormaps["magma"]((values + 1) / (np.percentile(values, 90) + 1))[:, :3]
    np.testing.assert_allclose(figure.scene.spheres.colors, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("values", "options", "is_legend"),
    [
        (range(0, 130, 13), {}, True),
        (range(0, 1300, 13), {}, False),
        (range(0, 390, 13), {"palette": "turbo"}, True),
        (range(0, 130, 13), {"cmap": "magma"}, False),
        (np.arange(0.0, 130, 13), {}, False),
        ([13, 26, None], {}, True),
    ],
)
def test_integers_are_categories_when_few_or_given_a_palette(values, options, is_legend, tmp_path):
    figure = motes.scatter(table(v=list(values)), color="v", **options)
    assert ("13" in texts_of(figure, tmp_path)) == is_legend


@pytest.mark.parametrize(
    ("values", "order", "expected"),
    [
        (["c10", "C2", "c1"], None, ["c1", "C2", "c10"]),
        ([10, -1, 2], None, ["-1", "2", "10"]),
        ([True, False], None, ["False", "True"]),
        (pd.Categorical(["a", "z"], ["z", "unused", "a"]), None, ["z", "a"]),
        (pd.Categorical(["a", "b", "z"], ["z", "b", "a"]), ["a"], ["a", "z", "b"]),
    ],
)
def test_the_legends_order(values, order, expected, tmp_path):
    figure = motes.scatter(table(v=values), color="v", order=order)
    assert texts_of(figure, tmp_path) == ["v", *expected]


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (pd.Categorical(list("abcdefghijklmn")), {}),
        (range(12), {}),
        ([False, True], {}),
        (list("abc"), {"order": list("abc")}),
        (list("abc"), {"palette": {"a": "red", "b": "blue", "c": "teal"}}),
    ],
)
def test_a_colour_follows_its_label_into_a_subset(values, options):
    data = table(v=values)
    part = data[data.v != data.v[0]]
    whole = color_by_label(motes.scatter(data, color="v", **options), data.v)
    assert color_by_label(motes.scatter(part, color="v", **options), part.v).items() < whole.items()


@pytest.mark.parametrize(
    ("values", "gap"),
    [
        (["a", "b", "c"], None),
        (["a", "b", "c"], ""),
        ([3, 4, 5], np.nan),
        ([0.5, 1.25, 9.0], np.nan),
        ([0.5, 1.25, 9.0], np.inf),
        (["#123456", "#abc", "#00ff00"], None),
        (pd.array([3, 400, 5], "Int64"), pd.NA),
        (pd.to_datetime(["2020-01-01", "2021-06-01", "2024-01-01"]), pd.NaT),
    ],
)
def test_a_missing_value_is_grey_and_moves_nothing_else(values, gap):
    data = table(v=values)
    before = colors_of(motes.scatter(data, color="v"))
    after = colors_of(motes.scatter(data, color=data.v.where(data.index != 7, gap)))
    assert tuple(after[7]) == GREY
    assert np.array_equal(np.delete(after, 7, 0), np.delete(before, 7, 0))


def test_sixty_categories_are_told_apart_from_each_other_and_from_missing():
    figure = motes.scatter(blob(61), color=[*(f"k{n}" for n in range(60)), None])
    to_xyz = np.array([[0.434, 0.376, 0.19], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
    x, y, z = np.cbrt(to_linear(figure.scene.spheres.colors) @ to_xyz.T).T
    cielab = np.c_[116 * y, 500 * (x - y), 200 * (y - z)]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(cielab, 2)) > 8


def test_one_mask_serves_position_colour_size_and_index():
    data = table(v=list("abc"), s=np.arange(1.0, 301))
    gappy = data.copy()
    gappy.loc[::5, "y"] = np.nan
    with pytest.warns(motes.MotesWarning, match="Dropped 60 of 300"):
        figure = motes.scatter(gappy, color="v", size=gappy.s.to_numpy())
    clean = gappy.dropna()
    expected = motes.scatter(clean, color="v", size="s").render(80, 60, samples=1)
    frame = figure.render(80, 60, samples=1)
    assert np.array_equal(frame.rgba, expected.rgba)
    assert np.array_equal(frame.index, np.append(clean.index, -1)[expected.index])


@pytest.mark.parametrize("as_mask", [False, True])
def test_highlight_shows_a_buried_group(as_mask):
    points = blob(30_000)
    core = np.linalg.norm(points, axis=1) < 0.3
    labels = np.where(core, "core", "shell")

    options = {"radius": 0.03, "camera": motes.Camera((3, -5, 2))}
    alone = (motes.scatter(points[core], **options).render(160, 120, samples=1).index >= 0).sum()

    def seen(**more):
        figure = motes.scatter(points, color=labels, **options, **more)
        index = figure.render(160, 120, samples=1).index
        return core[index[index >= 0]].sum() / alone

    assert seen() < 0.01
    assert seen(highlight=core if as_mask else "core") > 0.75


@pytest.mark.parametrize("finish", ["flat", "matte", "glossy", "metallic"])
def test_a_lit_point_keeps_its_swatchs_hue(finish):
    points = np.c_[np.arange(10) % 4, np.zeros(10), np.arange(10) // 4]
    figure = motes.scatter(points, color=np.arange(10), radius=0.3, finish=finish)
    frame = figure.render(160, 120, samples=4)
    for row, swatch in enumerate(figure.scene.spheres.colors):
        lit = np.median(frame.rgba[frame.index == row][:, :3], axis=0) / 255
        turn = (rgb_to_hsv(lit)[0] - rgb_to_hsv(swatch)[0] + 0.5) % 1 - 0.5
        assert abs(turn) < 6 / 360


def test_with_no_color_a_table_takes_the_label_that_explains_its_shape(tmp_path):
    data = table(batch=["p", "q", "r"])
    assert texts_of(motes.scatter(data), tmp_path) == []
    data["side"] = np.where(data.x > 0, "east", "west")
    assert texts_of(motes.scatter(data), tmp_path) == ["side", "east", "west"]


def test_with_no_color_a_scan_takes_its_own_colours_or_else_its_height(tmp_path):
    def scan(rgb, **options):
        header = "".join(f"property float {n}\n" for n in ("x", "y", "z", "red", "green", "blue"))
        header = f"ply\nformat ascii 1.0\nelement vertex 300\n{header}end_header"
        np.savetxt(tmp_path / "scan.ply", np.c_[blob(), rgb], header=header, comments="")
        return motes.scatter(tmp_path / "scan.ply", **options)

    assert np.array_equal(colors_of(scan(RGB)), RGB)
    for options, lowest in (({}, 0.2), ({"cmap": "viridis"}, 0.0)):
        rising = colors_of(scan(np.full((300, 3), 200), **options))[np.argsort(blob()[:, 2])]
        assert (np.diff(rising[:, 1]) >= 0).all()
        ends = colormaps["viridis"]([lowest, 1.0])[:, :3] * 255
        np.testing.assert_allclose(rising[[0, -1]], ends, atol=1)


def test_dates_take_dates_as_limits():
    dates = pd.to_datetime(["2020-01-01", "2020-01-03", "2020-02-01"])
    figure = motes.scatter(blob(3), color=dates, cmap="gray", vmax="2020-01-05")
    assert colors_of(figure)[:, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    ("color", "option"), [("x", {"palette": "Set2"}), ("v", {"vmax": 1}), ("v", {"cmap": "Set2"})]
)
def test_an_option_for_the_other_kind_of_colour_is_mentioned(color, option):
    with pytest.warns(motes.MotesWarning, match="has no effect"):
        motes.scatter(table(v=["a", "b"]), color=color, **option)


@pytest.mark.parametrize("box", [Decimal, float])
def test_numbers_held_as_objects_are_numbers(box):
    values = pd.Series([box(0), box(1) / 4, None, box(1)], dtype=object)
    figure = motes.scatter(blob(4), color=values, cmap="gray", vmax=np.float32(1), na_color="k")
    assert colors_of(figure)[:, 0].tolist() == [0, 64, 0, 255]


def test_other_libraries_categoricals_keep_their_order():
    labels, levels = ["a", "b", "a"], ["unused", "b", "a"]
    own = pd.Categorical(labels, levels)
    expected = colors_of(motes.scatter(blob(3), color=own))
    for color in (pl.Series(labels, dtype=pl.Enum(levels)), pa.array(own)):
        assert np.array_equal(colors_of(motes.scatter(blob(3), color=color)), expected)
