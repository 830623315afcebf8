"""All that a still shows: axes, the scale bar, names, panels, layers and lines."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from viewer import clusters
from viewer.browsing import pixels, targets, until
from viewer.clusters import render

import motes
from motes.figure.figure import plot_of

SIZE = 420, 340
CUBE = {"aspect": "cube", "shadows": "off"}


def unlike():
    """Columns whose scales differ, and whose ticks cannot be taken for each other's."""
    random = np.random.default_rng(0)
    columns = {"a": (0.5, 9.5), "b": (105, 195), "c": (3, 6)}
    data = pd.DataFrame({name: random.uniform(*ends, 40) for name, ends in columns.items()})
    return data.assign(c=10 ** data["c"])


def spot(fig, tab, points):
    return fig.camera.project(plot_of(fig).place("points", points), *tab.size)


def ticks(tab):
    """Each number on the picture, and the spot on an axis that its tick starts from."""
    lines = tab.lines()
    starts = lines[np.isclose(np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1), 4)]
    found = {}
    for text, (left, top, right, bottom) in tab.words():
        if text.replace(".", "").isdecimal():
            gaps = np.abs(starts[:, 1] - starts[:, 1].clip((left, top), (right, bottom)))
            found[float(text)] = starts[np.hypot(*gaps.T).argmin(), 0]
    return found


@pytest.mark.parametrize("host", ["server", "file"])
def test_ticks_stand_at_their_values_as_the_camera_turns(view, host):
    data = unlike()
    fig = motes.scatter(data, "a", "b", "c", log="z", labels={"a": r"$\alpha_1$"}, **CUBE)
    tab = view(fig, host, size=SIZE)
    ends = plot_of(fig).transform.to_data(plot_of(fig).view.framing.box)
    for _ in range(3):
        fig.camera = tab.camera() or fig.camera
        assert {"α₁", "b", "c"} <= {text for text, _ in tab.words()}
        found = {value: at for value, at in ticks(tab).items() if value < 1000}
        assert {value < 100 for value in found} == {True, False}
        for value, at in found.items():
            sides = [*ends.T]
            sides[value >= 100] = [value]
            assert np.hypot(*(spot(fig, tab, list(product(*sides))) - at).T).min() < 0.1
        tab.drag(70, 10)
        tab.settle()


def test_a_flat_figure_pans_and_zooms_and_keeps_its_ticks_in_sight(view):
    data = unlike()[["a", "b"]]
    fig = motes.scatter(data, "a", "b", **CUBE)
    tab = view(fig, size=SIZE)
    points = data.to_numpy()
    before = spot(fig, tab, points)
    tab.drag(30, -20)
    tab.settle()
    np.testing.assert_allclose(spot(fig, tab, points) - before, [(30, -20)] * 40, atol=0.1)

    x, y = spot(fig, tab, points[:1])[0]
    tab.point(x, y)
    for _ in range(5):
        tab.page.mouse.wheel(0, -300)
    tab.settle()
    assert np.ptp(spot(fig, tab, points)[:, 0]) > 9 * np.ptp(before[:, 0])
    assert spot(fig, tab, points[:1])[0] == pytest.approx((x, y), abs=10)
    found = ticks(tab)
    assert 2 <= sum(value < 100 for value in found) <= len(found) - 2
    for value, at in found.items():
        side = int(value >= 100)
        assert spot(fig, tab, [(value, value)])[0, side] == pytest.approx(at[side], abs=0.1)


def test_the_scale_bar_is_true_at_the_points_that_are_seen(view):
    fig = clusters.figure(scalebar=True, labels={"x": "x (nm)"}, shadows="off")
    tab, lengths = view(fig), set()
    for _ in range(2):
        ((text, _),), ((start, end),) = tab.words(), tab.lines()
        number, unit = text.split()
        rows = fig.render(200, 150, samples=1).index
        seen = fig.scene.spheres.centers[rows[rows >= 0]]
        across = spot(fig, tab, np.add(seen, (float(number), 0, 0))) - spot(fig, tab, seen)
        assert np.median(across[:, 0]) == pytest.approx(end[0] - start[0], rel=0.02)
        assert unit == "nm"
        lengths.add(number)
        for _ in range(6):
            tab.stage.press("-")
        tab.settle()
    assert len(lengths) == 2


@pytest.mark.parametrize("host", ["server", "file"])
def test_names_follow_their_clusters_and_never_overlap(view, host):
    fig = clusters.figure(legend="on data", shadows="off")
    tab = view(fig, host, size=SIZE)
    tab.drag(-25, 10)
    tab.toggle("right")
    tab.settle()
    camera, words = tab.camera(), dict(tab.words())
    assert words.keys() == {"left", "behind", "above"}
    for name, box in words.items():
        middle = camera.project([clusters.MIDDLES[name]], *tab.size)[0]
        assert np.hypot(*(np.reshape(box, (2, 2)).mean(axis=0) - middle)) < 45
    for one, other in combinations(words.values(), 2):
        assert (np.maximum(one[:2], other[:2]) > np.minimum(one[2:], other[2:])).any()


def test_panels_turn_together_and_share_their_selection(view):
    fig = clusters.figure(color=None, panels=["name", "mass"], shadows="off")
    first = view(fig, size=(400, 200))
    second = first.panel(1)
    second.drag(25, 5)
    first.settle()
    for tab, color in ((first, "name"), (second, "mass")):
        alone = clusters.figure(color=color, camera=fig.camera, shadows="off")
        assert np.abs(tab.picture() - render(alone, tab.size)).mean() < 0.01
    assert fig.camera != clusters.CAMERA
    x, y, row = targets(alone.render(*second.size, samples=1).index)[20].tolist()
    second.click(x, y)
    until(lambda: fig.selection == [row])
    assert first.root.locator(".motes-selected").count() == 2


def test_panels_are_tiled_for_the_window_unless_ncols_is_given(view):
    def columns(tab):
        lefts = "all => all.map((stage) => stage.getBoundingClientRect().left)"
        return len(set(tab.root.get_by_role("application").evaluate_all(lefts)))

    data, options = clusters.table(5), {"facet": "name", "shadows": "off"}
    assert columns(view(clusters.figure(data, **options), size=(640, 120))) == 4
    assert columns(view(clusters.figure(data, **options), size=(320, 260))) == 2
    assert columns(view(clusters.figure(data, ncols=1, **options), size=(640, 200))) == 1


def test_every_layer_can_be_read_and_the_first_selected(view):
    middles = pd.DataFrame(clusters.MIDDLES, index=list("xyz")).T.assign(note=list("pqrs"))
    centroids = clusters.figure(middles, color="black", radius=0.9, hover=["note"])
    fig = motes.overlay(clusters.figure(shadows="off"), centroids)
    tab = view(fig)
    frame = fig.render(*tab.size, samples=1)
    assert np.array_equal(tab.picture(), render(fig, tab.size))
    x, y, row = targets(np.where(frame.layer == 1, frame.index, -1))[0].tolist()
    tab.point(x, y)
    assert tab.card(row)["note"] == "pqrs"[row]
    tab.stage.press("a")
    until(lambda: fig.selection == list(range(600)))


def test_the_png_has_the_axes_and_the_panels(view):
    fig = motes.scatter(unlike()[["a", "b"]], "a", "b", panels=["a", "b"], legend=False, **CUBE)
    tab = view(fig, size=(520, 240))
    with tab.page.expect_download() as download:
        tab.press("PNG")
    saved = pixels(download.value.path().read_bytes())
    tab.page.add_style_tag(content=".motes-hud, .motes-notices { display: none }")
    tab.page.add_style_tag(content=".motes-cell { outline: 0 !important }")
    seen = pixels(tab.root.locator(".motes-grid").screenshot())[: len(saved)]
    assert saved.shape == seen.shape
    assert np.abs(saved - seen).mean() < 0.2 * np.abs(255 - seen).mean()


def test_names_the_tripod_and_a_bar_of_a_given_length_are_live(view):
    middles = pd.DataFrame(clusters.MIDDLES, index=list("xyz")).T.rename_axis("name").reset_index()
    fig = clusters.figure(middles, text="name", axes="corner", scalebar=1.5, shadows="off")
    tab = view(fig.annotate("the origin", (0, 0, 0)), "file", size=SIZE)
    tab.toggle("above")
    tab.settle()
    words = dict(tab.words())
    assert words.keys() == {"left", "behind", "right", "the origin", "1.5", "x", "z"}  # y is end on
    for name, place in {"the origin": (0, 0, 0), "left": clusters.MIDDLES["left"]}.items():
        at, box = spot(fig, tab, [place])[0], np.reshape(words[name], (2, 2))
        assert np.hypot(*(at - at.clip(*box))) < 20
    assert words["x"][0] > words["z"][2] and words["z"][3] < words["x"][1]


def test_the_key_to_arrows_is_as_long_as_the_picture_draws_it(view):
    table = pd.DataFrame({"x": [0, 4, 8], "y": [0, 3, 6], "u": [1, 2, 1], "v": [0, 0, 1]})
    fig = motes.scatter(table, "x", "y", "none", arrows=["u", "v"], arrow_scale=0.5, shadows="off")
    tab = view(fig, "file", size=SIZE)
    entry = tab.root.locator(".motes-entry:has(svg)")
    unit = np.ptp(spot(fig, tab, [(0, 0), (0.5, 0)])[:, 0])
    length = entry.locator("svg").bounding_box()["width"]
    assert length == pytest.approx(float(entry.text_content()) * unit, rel=0.02)
    assert tab.download("PNG").suggested_filename == "motes.png"
