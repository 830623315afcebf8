"""Flat charts: their axes, notes, dashes and keys, alone and in grids."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from plotted import layout_of, saved, word_boxes

import motes
from motes import MotesError
from motes.cli import main
from motes.figure.figure import plot_of
from motes.page.ink import Plates, Strokes
from motes.page.page_layout import keys_for
from motes.plot.guides.legend import panel_keys
from motes.viewer.annotations import axes_message

SIZE = 800, 600
NAMES = ["speed", "gain", "load"]
DATA = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (60, 3)), columns=NAMES)


def words_of(figure):
    return [text for text, _ in word_boxes(figure, *SIZE)]


def test_measured_columns_have_axes_unasked_and_places_have_none():
    assert {"speed", "gain"} <= set(words_of(motes.scatter(DATA, "speed", "gain")))
    assert set(NAMES) <= set(words_of(motes.scatter(DATA, *NAMES)))
    assert "speed" not in words_of(motes.scatter(DATA, "speed", "gain", scalebar=True))
    for names in (["x", "y", "z"], ["PC1", "PC2", "PC3"], ["pos_x", "pos_y", "pos_z"]):
        places = motes.scatter(DATA.set_axis(names, axis=1), *names)
        assert not words_of(places)
    assert not words_of(motes.overlay(places, motes.scatter(DATA, *NAMES)))


def test_any_layer_may_name_an_axis_and_a_level_sheet_adds_none():
    points = motes.scatter(DATA, "speed", "gain", labels={"x": "Pace"})
    look = {"color": "wheat", "labels": {"y": "Yield"}, "axes": True}
    sheet = motes.surface([0, 10], [0, 10], np.zeros((2, 2)), **look)
    figure = motes.overlay(points, sheet)
    assert [word for word in words_of(figure) if word.isalpha()] == ["Yield", "Pace"]
    assert [each["name"] for each in axes_message(plot_of(figure))["guides"]] == ["Pace", "Yield"]


def test_later_layers_take_the_first_logarithm_unless_it_would_drop_their_rows():
    points = motes.scatter(DATA, "speed", "gain", log="xy", aspect="equal")
    both = motes.overlay(points, motes.lines([(1, 1), (100, 10)]))
    assert np.allclose(both.scene.segments.ends, [(2, 1, 0)])
    with pytest.raises(MotesError, match="Give them the same log"):
        motes.overlay(points, motes.lines([(0, 1), (100, 10)]))


def test_a_pair_plot_lines_up_and_is_written_only_on_its_outside():
    data = DATA * (1, 1000, 0.01)
    pairs = [(x, y) for y in NAMES[:2] for x in NAMES[1:]]
    parts = [motes.scatter(data, *pair, aspect="cube", labels={"load": "$L_1$"}) for pair in pairs]
    figure = motes.grid(parts, 2, share_view=False)
    a, b, c, d = windows = layout_of(figure, *SIZE).windows
    assert np.ptp([each.picture.pixels for each in windows]) <= 2
    gaps = [np.subtract(p.corner, q.corner)[n] for p, q, n in [(a, c, 0), (b, d, 0), (a, b, 1)]]
    assert np.abs(gaps).max() <= 1
    words = word_boxes(figure, *SIZE)
    titles = sorted(text for text, _ in words if text in (*NAMES, "$L_1$"))
    assert titles == ["$L_1$", "gain", "gain", "speed"]
    inside = Bbox([np.add(a.corner, 30), np.add(d.corner, d.picture.pixels) - 30])
    assert not inside.count_overlaps([box for _, box in words])


def test_charts_of_other_ranges_keep_their_numbers():
    parts = [motes.scatter(DATA * scale, "speed", "gain") for scale in (1, 100)]
    words = word_boxes(motes.grid(parts, 2, share_view=False), *SIZE)
    texts = [text for text, _ in words]
    assert [texts.count(word) for word in ("gain", "speed", "4", "400")] == [1, 2, 2, 2]


@pytest.mark.parametrize("corner", ["top left", "top right", "bottom left", "bottom right"])
def test_a_note_stands_in_its_corner_inside_the_axes(corner):
    square = pd.DataFrame({"speed": [0, 10], "gain": [0, 10]})
    figure = motes.scatter(square, "speed", "gain").annotate("r = 0.9", corner)
    words = dict(word_boxes(figure.annotate("n = 2", corner), *SIZE))
    x, y = 7 * corner.endswith("right"), 7 * corner.startswith("top")
    room = Bbox(figure.project([(x - 0.4, y + 3.4), (x + 3.4, y - 0.4)], *SIZE))
    note = Bbox.union([words["r = 0.9"], words["n = 2"]])
    assert room.contains(*note.min) and room.contains(*note.max)
    assert words["r = 0.9"].ymax <= words["n = 2"].ymin + 1


def test_a_note_is_a_flag_too_and_an_unknown_corner_is_refused(tmp_path):
    DATA.to_csv(source := tmp_path / "in.csv", index=False)
    flags = "--annotate", "n = 60=top left", "--width", "320", "--samples", "1"
    assert main(["render", str(source), "-o", str(out := tmp_path / "out.svg"), *flags]) == 0
    assert ">n = 60<" in out.read_text()
    with pytest.raises(MotesError, match="top left, top right"):
        motes.scatter(DATA, *NAMES).annotate("n", "north")


@pytest.mark.parametrize("count", [2, 7, 400])
def test_dashes_are_even_however_many_rows_the_line_has(count):
    line = np.column_stack([np.linspace(0, 9, count), np.zeros(count)])
    pieces = motes.lines(line, dashed=True, radius=1 / 7).scene.segments
    probes = np.arange(0.05, 9, 0.1)[:, None]
    is_inked = ((pieces.starts[:, 0] <= probes) & (probes <= pieces.ends[:, 0])).any(axis=1)
    assert np.array_equal(is_inked, probes[:, 0] % 2 < 1)


def test_each_dashed_line_starts_afresh_and_has_a_dashed_key():
    rows = {"x": [0, 3, 0, 0, 5], "y": [0, 0, 1, 4, 5], "g": [0, 0, 1, 1, 2]}
    lines = motes.lines(rows, group="g", dashed=True, radius=1 / 7, color="red", title="Limit")
    starts = lines.scene.segments.starts[:, :2]
    assert np.allclose(starts, [(0, 0), (2, 0), (0, 1), (0, 3), (5, 5)])
    (key,), _ = keys_for(plot_of(motes.overlay(motes.scatter(DATA, "speed", "gain"), lines)))
    assert key.entries[0].symbol == "dashes"


def test_a_layer_in_several_panels_has_one_key_unless_its_colour_means_more():
    def page(color):
        points = motes.scatter(DATA, "speed", "gain", color=color)
        marked = motes.overlay(
            motes.scatter(DATA, "speed", "gain"),
            motes.scatter(DATA[:3], "speed", "gain", color="red", title="Best"),
        )
        return words_of(motes.grid([marked, marked, points]))

    assert page("teal").count("Best") == 1 and page("red").count("Best") == 2


def test_the_bar_of_a_translucent_sheet_has_the_colours_that_are_seen(tmp_path):
    look = {"cmap": "Blues", "vmin": 0, "vmax": 1, "opacity": 0.5, "finish": "flat"}
    view = {"elev": 90, "shadows": "off", "axes": True}
    figure = motes.surface(np.zeros((2, 2)), color=np.ones((2, 2)), **look, **view)
    (bar,), _ = keys_for(plot_of(figure))
    x, y = figure.project([(0.5, 0.5, 0)], 320, 240)[0].astype(int)
    patch = saved(figure, tmp_path, samples=16)[y - 9 : y + 9, x - 9 : x + 9, :3]
    seen = np.median(patch, axis=(0, 1))
    assert np.abs(255 * bar.ramp.paint(pd.Series([1.0]))[0] - seen).max() < 4


def test_a_tripod_takes_room_in_one_column_or_row_only():
    square = np.random.default_rng(0).random((500, 2))
    figure = motes.grid([motes.scatter(square, axes="corner")] * 4, 2)
    margins = [any(each.picture.margins) for each in layout_of(figure, *SIZE).windows]
    assert margins in ([True, False, True, False], [False, False, True, True])


def test_the_leaders_of_a_clump_cross_neither_each_other_nor_a_name():
    turns = np.random.default_rng(1).permutation(8) * np.pi / 4
    ring = 0.04 * np.column_stack([np.cos(turns), np.sin(turns)])
    names = [f"GENE{number}" for number in range(8)]
    figure = motes.scatter([*ring, (-1, -1), (1, 1)], text=[*names, None, None], radius=0.005)
    inks = [ink for group in layout_of(figure, *SIZE).over().groups for ink in group.inks]
    leaders = list(map(Path, next(n for n in inks if isinstance(n, Strokes)).segments))
    boxes = next(n for n in inks if isinstance(n, Plates)).boxes.reshape(-1, 2, 2)
    assert len(leaders) == len(boxes) == 8
    assert not any(a.intersects_path(b, filled=False) for a, b in combinations(leaders, 2))
    assert not any(n.intersects_bbox(Bbox(b).padded(-0.5), False) for n in leaders for b in boxes)


def volcano(top):
    random = np.random.default_rng(0)
    genes = pd.DataFrame({"change": random.normal(size=2000), "score": random.exponential(1, 2000)})
    genes.loc[:9, "score"] = [top, *np.linspace(10, 60, 9)]
    return genes


def test_a_chart_is_filled_and_holds_its_extremes():
    with pytest.warns(motes.MotesWarning, match="each axis has its own scale") as notices:
        figure = motes.scatter(genes := volcano(200), "change", "score")
    spots = figure.project(genes.to_numpy(), *SIZE)
    assert len(notices) == 1 and (spots > 0).all() and (spots < SIZE).all()
    assert np.ptp(spots, axis=0).min() > 400


def test_a_chart_leaves_out_a_sentinel():
    with pytest.warns(motes.MotesWarning, match="1 far point"):
        figure = motes.scatter(genes := volcano(-9999), "change", "score", aspect="cube")
    assert np.ptp(figure.project(genes[1:].to_numpy(), *SIZE), axis=0).min() > 400


@pytest.mark.parametrize("aspect", ["equal", "cube"])
def test_flat_axes_run_to_their_limits_unless_those_are_very_far(aspect):
    limits = {"xlim": (0, 1e9), "ylim": (-10, 20)}
    figure = motes.scatter(DATA, "speed", "gain", aspect=aspect, **limits)
    for shown in (figure, motes.overlay(figure, motes.lines([(2, 2), (3, 3)]))):
        plot = plot_of(shown)
        box = plot.transform.to_data(plot.view.framing.box)[:, :2]
        assert np.allclose(box, [(0, -10), (9, 20)], atol=1)
        assert {"0", "20"} <= set(words_of(shown))


@pytest.mark.parametrize("key", ["gain", "y"])
def test_named_numbers_are_the_ticks_of_their_axis(key):
    names = {2: "Low", 4.5: "Fair", 8: "High", 99: "Off the chart"}
    figure = motes.scatter(DATA * (10, 1, 1), "speed", "gain", labels={key: names}, aspect="cube")
    words = dict(word_boxes(figure, *SIZE))
    assert not words.keys() & {"2", "4", "6", "Off the chart"}
    for value, name in list(names.items())[:3]:
        level = figure.project([(50, value)], *SIZE)[0, 1]
        assert words[name].ymin < level < words[name].ymax


def test_a_long_category_is_whole_on_a_long_axis():
    kinds = ["CD4+/CD45RO+ Memory T cell", "B cell"] * 30
    assert kinds[0] in words_of(
        motes.scatter(DATA.assign(kind=kinds), "speed", "kind", aspect="cube")
    )


def test_plain_panels_do_not_split_a_shared_colour_bar():
    def titles(first):
        look = {"color": "load", "vmin": 0, "vmax": 9}
        panels = [motes.scatter(DATA, "speed", "gain", **each) for each in (first, look, look)]
        return words_of(motes.grid(panels)).count("load")

    assert titles({"color": "0.7"}) == 1
    assert titles({"color": "#21918c"}) == 2  # which is on the map
    assert titles({"color": np.random.default_rng(0).random((60, 3))}) == 2


def test_categories_with_one_name_and_colour_have_one_entry():
    names = {"kind": {"C1": "C", "C2": "C", "C3": "C"}}
    palette = {"C1": "gray", "C2": "gray", "C3": "black", "N": "blue"}
    data = DATA.assign(kind=[*palette] * 15)
    figure = motes.scatter(data, "speed", "gain", color="kind", labels=names, palette=palette)
    (key,) = panel_keys(plot_of(figure).panels[0])
    assert [entry.categories for entry in key.entries] == [{"C1", "C2"}, {"C3"}, {"N"}]
    look = {"color": "kind", "labels": names, "palette": palette | {"C3": "gray"}}
    assert words_of(motes.scatter(data, "speed", "gain", legend="on data", **look)).count("C") == 1


def test_a_translucent_band_is_keyed_by_a_patch_as_pale_as_it():
    corners = [(0, 0), (9, 0), (9, 9), (0, 9)]
    band = motes.mesh(corners, [(0, 1, 2, 3)], color="red", opacity=0.2, title="95%")
    (key,), _ = keys_for(plot_of(motes.overlay(motes.scatter(DATA, "speed", "gain"), band)))
    assert key.entries[0].symbol == "patch" and np.allclose(key.entries[0].color, (1, 0.8, 0.8))


@pytest.mark.parametrize("gain", [(98, 99), (50, 50)])
def test_limits_hold_for_narrow_and_for_constant_values(gain):
    rows = {"speed": (0, 100), "gain": gain}
    plot = plot_of(motes.lines(rows, "speed", "gain", ylim=(0, 100), aspect="cube"))
    assert np.allclose(plot.transform.to_data(plot.view.framing.box)[:, 1], (0, 100), atol=4)


def test_a_lines_only_peak_is_inside_its_axes():
    gain = np.where(np.arange(100) == 40, 40, np.linspace(0, 1, 100))
    plot = plot_of(motes.lines({"speed": range(100), "gain": gain}, "speed", "gain", aspect="cube"))
    assert plot.transform.to_data(plot.view.framing.box)[1, 1] > 40


def test_an_axis_keeps_its_numbers_if_no_named_one_is_on_it():
    assert "4" in words_of(
        motes.scatter(DATA, "speed", "gain", labels={"x": {70: "a"}, "y": {70: "b"}})
    )


def test_a_later_layers_bars_run_to_the_end_of_a_log_axis_that_it_inherits():
    wide = motes.scatter(
        {"speed": (0, 5), "gain": (1e-3, 100)}, "speed", "gain", log="y", aspect="equal"
    )
    bars = motes.scatter({"speed": (1, 2), "gain": (1, 2)}, "speed", "gain", yerr=3)
    with pytest.warns(motes.MotesWarning, match="2 error bars reach 0"):
        assert motes.overlay(wide, bars).scene.cones.ends[:, 1].min() <= -3
