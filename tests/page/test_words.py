"""Names, the legend on the data, the scale bar and the keys."""

from dataclasses import replace
from itertools import combinations

import anndata
import numpy as np
import pandas as pd
import pytest
from plotted import SVG, blob, saved, svg_of, table, texts_of, word_boxes

import motes


def clusters(count, seed, spread=0.05):
    random = np.random.default_rng(seed)
    middles, which = random.uniform(-1, 1, (count, 3)), np.arange(3000) % count
    data = pd.DataFrame(middles[which] + random.normal(0, spread, (3000, 3)), columns=list("xyz"))
    return data.assign(kind=[f"cell type {number}" for number in which]), middles


def test_labels_rename_axes_keys_and_values(tmp_path):
    data = table(type=[1, 2], mass=[1.0, 9.0])
    labels = {"z": "Height (m)", "mass": "Weight", "type": {1: "Water"}}
    texts = texts_of(
        motes.scatter(data, color="type", size="mass", axes=True, labels=labels), tmp_path
    )
    assert {"Height (m)", "Weight", "type", "Water", "2"} <= set(texts)
    assert not {"z", "mass"} & set(texts)
    with pytest.raises(motes.MotesError, match="Did you mean 'mass'"):
        motes.scatter(data, labels={"mas": "Weight"})


def test_only_the_callers_text_is_mathtext(tmp_path):
    figure = motes.scatter(table(v=["$x_1$"]), color="v", title=r"$\mathit{CD4}$ in $\mu$m")
    root = svg_of(figure, tmp_path)
    letters = {span.text: span.get("style") for span in root.iter(f"{SVG}tspan")}
    assert "oblique" in letters["D"] and "μ" in letters
    assert "$x_1$" in [text.text for text in root.iter(f"{SVG}text")]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [4, 18])
def test_names_on_the_data_are_by_their_clusters_and_do_not_overlap(count, seed):
    data, middles = clusters(count, seed)
    figure = motes.scatter(data, color="kind", legend="on data")
    boxes = dict(word_boxes(figure, 1200, 900))
    assert set(boxes) == set(data.kind)
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
    for number, spot in enumerate(figure.project(middles, 1200, 900)):
        box = boxes[f"cell type {number}"]
        assert np.hypot(*(spot.clip(box.min, box.max) - spot)) < 110


def test_names_with_no_room_stand_beside_the_picture(tmp_path):
    data = table(kind=[f"a rather long name for cell type {number}" for number in range(110)])
    with pytest.warns(motes.MotesWarning, match="room") as caught:
        assert "kind" in texts_of(motes.scatter(data, color="kind", legend="on data"), tmp_path)
    assert any("no room on the data" in str(each.message) for each in caught)


def test_a_legend_at_the_bottom_is_below_every_point():
    figure = motes.scatter(table(v=list("abcde")), color="v", legend="bottom")
    lowest = figure.project(blob(), 800, 600)[:, 1].max()
    words = word_boxes(figure, 800, 600)
    assert len(words) == 6 and all(box.ymin > lowest for _, box in words)


@pytest.mark.parametrize("ahead", [0.1, 1, 10])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_the_scale_bar_is_true_at_the_points_that_are_seen(projection, ahead, tmp_path):
    data = pd.DataFrame(blob(3000) * 70, columns=["x (nm)", "y (nm)", "z (nm)"])
    figure = motes.scatter(data, *data, scalebar=True, projection=projection, floor=False)
    eye, target = np.array(figure.camera.position), np.array(figure.camera.look_at)
    figure.camera = replace(figure.camera, look_at=eye + ahead * (target - eye))
    (label,) = texts_of(figure, tmp_path)
    number, unit = label.split()
    rows = figure.render(200, 150, samples=1).index
    seen, right = data.to_numpy()[rows[rows >= 0]], np.cross(target - eye, figure.camera.up)
    ends = (seen, seen + float(number) * right / np.linalg.norm(right))
    expected = np.median(np.diff([figure.project(end, 800, 600)[:, 0] for end in ends], axis=0))
    (bar,) = svg_of(figure, tmp_path, 800, 600).iterfind(f".//{SVG}g/{SVG}path[@clip-path]")
    length = np.ptp(np.array(bar.get("d").split()[1::3], float)) * 800 / 576
    assert (unit, length) == ("nm", pytest.approx(expected, rel=0.02))


def test_a_name_on_the_data_has_a_stripe_of_its_colour_and_no_disc(tmp_path):
    data, look = clusters(2, 0)[0], {"palette": ["red", "blue"], "radius": 1e-6, "floor": False}
    page = saved(motes.scatter(data, color="kind", legend="on data", **look), tmp_path, 1200, 900)
    down, across = np.nonzero((page == (255, 0, 0, 255)).all(axis=2))
    assert np.ptp(down) > 4 * np.ptp(across) > 0


def test_hundreds_of_names_stand_on_a_large_page_and_none_overlap():
    data = clusters(180, 0, 0.01)[0]
    figure = motes.scatter(data, color=data.kind.str[10:], legend="on data")
    boxes = [box for _, box in word_boxes(figure, 1200, 900)]
    assert len(boxes) == 180 and not any(a.count_overlaps(boxes[:n]) for n, a in enumerate(boxes))


@pytest.mark.parametrize("seed", range(12))
def test_the_size_key_has_three_values_that_the_data_reach(seed, tmp_path):
    random = np.random.default_rng(seed)
    low = 10 ** random.uniform(-3, 5)
    values = random.uniform(low, low * (1 + 10 ** random.uniform(-2, 2)), 300)
    words = word_boxes(motes.scatter(table(v=values), size="v"), 800, 600)
    shown = [float(text.replace(",", "")) for text, _ in words[1:]]
    assert len(set(shown)) == 3 and values.min() <= min(shown) and max(shown) <= values.max()


def test_the_size_keys_discs_are_as_large_as_the_spheres(tmp_path):
    data = {"x": [0, 1, 2], "y": [0, 2, 1], "v": [10, 20, 40]}
    options = {"size": "v", "radius": 0.06, "color": "red", "finish": "flat", "shadows": "off"}
    page = saved(motes.scatter(data, "x", "y", **options), tmp_path, 1200, 900)[..., :3]
    spheres, discs = ((page == color).all(axis=2).sum() for color in [(255, 0, 0), (140, 145, 153)])
    assert discs == pytest.approx(spheres, rel=0.08)


def test_a_highlights_legend_has_one_entry_for_the_rest(tmp_path):
    figure = motes.scatter(table(v=list("abcde")), color="v", highlight=["b", "d"])
    assert texts_of(figure, tmp_path) == ["v", "b", "d", "other"]


def test_naming_an_axis_that_is_not_drawn_is_mentioned():
    with pytest.warns(motes.MotesWarning, match="no axes are drawn"):
        motes.scatter(table(), labels={"x": "Length"})
    for shown in ({"axes": True}, {"color": "x"}, {"scalebar": True}):
        motes.scatter(table(), labels={"x": "Length (m)"}, **shown)


def test_a_scale_bar_says_that_it_does_not_hold_for_stretched_heights(tmp_path):
    figure = motes.scatter(table(), aspect=(1, 1, 3), scalebar=True, labels={"x": "East (m)"})
    (label,) = texts_of(figure, tmp_path)
    assert label.endswith(" m (horizontal)")


def test_zeros_stand_once_in_a_key(tmp_path):
    cells = anndata.AnnData(np.arange(300.0)[:, None] % 5, obsm={"X_umap": blob()})
    cells.var_names = ["CD3D"]
    figure = motes.scatter(cells, basis="umap", color="CD3D")
    assert texts_of(figure, tmp_path).count("0") == 1
