"""`text` and `annotate`, measured by matplotlib and read back from files."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from filmed import filmed
from matplotlib.figure import Figure
from plotted import SVG, blob, movie_words, quietly, saved, svg_of, table, texts_of, word_boxes

import motes
from motes.cli import main

QUICK = {"shadows": "off", "floor": False}
SIZE = 800, 600


def apart(boxes):
    return not any(box.padded(-0.5).count_overlaps(boxes[:n]) for n, box in enumerate(boxes))


def test_only_the_rows_that_have_a_name_and_are_drawn_get_one(tmp_path):
    data = table(6, name=["ant", None, "", "bee", "cut", "old"], keep=[1, 1, 1, 1, 0, 1])
    figure = motes.scatter(
        data, text="name", where="keep > 0", labels={"name": {"old": "new"}}, color="red"
    )
    assert texts_of(figure, tmp_path) == ["ant", "bee", "new"]
    numbered = motes.scatter(blob(3), text=[7.0, np.nan, 0.1 + 0.2])
    assert texts_of(numbered, tmp_path) == ["7", "0.3"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scales", [{}, {"log": "z", "aspect": "cube", "zlim": (100, 0.01)}])
def test_names_are_near_their_points_on_the_page_and_apart(scales, seed):
    points = blob(40, seed) + np.array([0, 0, 1.5])
    names = [f"name {number}" for number in range(40)]
    figure = motes.scatter(points, text=names, **scales).annotate("a place", (0, 0, 1))
    words = word_boxes(figure, *SIZE)
    boxes = dict(words)
    assert apart([box for _, box in words])
    spots = figure.project([*points, (0, 0, 1)], *SIZE)
    for name, spot in zip([*names, "a place"], spots, strict=True):
        box = boxes[name]
        assert 0 < np.hypot(*(spot.clip(box.min, box.max) - spot)) < 120
        assert (box.min >= 0).all() and (box.max <= SIZE).all()


def test_a_name_that_had_to_move_has_a_leader_to_its_point(tmp_path):
    points = np.vstack([blob(8) / 100, [(-1, -1, -1), (1, 1, 1)]])
    figure = motes.scatter(points, text=[*"abcdefgh", None, "alone"], radius=0.002, **QUICK)
    paths = svg_of(figure, tmp_path, 576, 432).iterfind(f".//{SVG}path[@clip-path]")
    lines = [
        np.array(p.get("d").split()[1:3], float)
        for p in paths
        if "stroke-width: 0.5" in p.get("style")
    ]
    spots = figure.project(points[:8], 576, 432)
    assert len(lines) == 8 and np.abs(np.array(lines) - spots).max() < 1


def test_names_with_no_room_are_counted():
    figure = motes.scatter(blob(2100), text=[f"gene {n}" for n in range(2100)])
    with pytest.warns(motes.MotesWarning, match="names have no room") as caught:
        words = word_boxes(figure, *SIZE)
    assert str(caught[0].message).startswith(f"{2100 - len(words):,} of 2,100")
    assert len(words) > 100 and apart([box for _, box in words])


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize(("opacity", "is_faint"), [(1, True), (0.1, False)])
def test_the_name_of_a_hidden_point_is_faint(projection, opacity, is_faint, tmp_path):
    view = {"elev": 0, "azim": -90, "projection": projection, **QUICK}
    named = motes.scatter([(0, 3, 0), (2, 3, 0)], text=["hidden", "seen"], radius=0.2, **view)
    figure = motes.overlay(named, motes.scatter([(0, 0, 0)], radius=1, opacity=opacity))
    styles = {text.text: text.get("style") for text in svg_of(figure, tmp_path).iter(f"{SVG}text")}
    assert ("opacity" in styles["hidden"], "opacity" in styles["seen"]) == (is_faint, False)


def test_names_stay_text_and_only_an_annotation_is_mathtext(tmp_path):
    awkward = ["$x_1$", "<b>&amp;</b>", r"\frac{", "Zoë"]
    figure = motes.scatter(blob(4), text=awkward, **QUICK).annotate(r"$\mu$", (0, 0, 0))
    root = svg_of(figure, tmp_path)
    assert set(awkward) <= {text.text for text in root.iter(f"{SVG}text")}
    assert [span.text for span in root.iter(f"{SVG}tspan")] == ["μ"]
    figure.save(tmp_path / "a.pdf", 160, 120, samples=1)
    read = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], encoding="utf-8")
    assert set(awkward) <= set(read.split())
    ax = figure.to_matplotlib(Figure().add_subplot(), 160, 120, samples=1)
    assert set(awkward) <= {text.get_text() for text in ax.child_axes[0].texts}


def test_each_facet_names_its_own_rows_and_an_annotation_follows_its_figure(tmp_path):
    data = table(4, kind=["k1", "k2"], name=list("abcd"))
    figure = motes.scatter(data, facet="kind", text="name", color="red").annotate("here", (0, 0, 0))
    assert texts_of(figure, tmp_path) == ["k1", "k2", "here", "a", "c", "here", "b", "d"]
    one, other = motes.scatter(blob(9)).annotate("one", (0, 0, 0)), motes.scatter(blob(9))
    for both in (motes.overlay(other, one), motes.grid([other, one], share_view=False)):
        assert texts_of(both, tmp_path) == ["one"]


@pytest.mark.parametrize(
    "movie", [{}, {"cameras": [{"azim": 0}, {"azim": 70, "zoom": 3}]}, {"time": "t"}]
)
def test_in_a_movie_names_move_with_their_points_and_never_overlap(movie, tmp_path):
    start, drift = blob(24), blob(24, 1) / 80
    count = 60 if "time" in movie else 1
    data = pd.concat(
        pd.DataFrame(start + t * drift, columns=list("xyz")).assign(
            t=t, kind=["left", "right"] * 12, name=[f"point {n}" for n in range(24)]
        )
        for t in range(count)
    )
    figure = motes.scatter(data, text="name", color="kind", legend="on data", **QUICK)
    frames = movie_words(figure, frames=60, **movie)
    offsets = {}
    for plot, words in frames:
        boxes = [word.bounds for word in words]
        assert not any(a.overlaps(b) for n, a in enumerate(boxes) for b in boxes[:n])
        assert all(min(box) >= 0 and box.right <= 576 and box.bottom <= 432 for box in boxes)
        spots = plot.view.camera.project(plot.panels[0].shapes.spheres.centers, 576, 432)
        for word in (word for word in words if word.text.startswith("point")):
            spot = spots[int(word.text[6:])]
            if (np.abs(spot - (288, 216)) < (160, 130)).all():  # an edge would push it back
                offsets.setdefault(word.text, []).append(np.subtract((word.x, word.y), spot))
    assert len(offsets) > 15 and np.mean([len(words) for _, words in frames]) > 12
    for each in offsets.values():  # it only makes way for its sphere as that grows
        assert np.ptp(each, axis=0).max() < (25 if "cameras" in movie else 4)
    if "cameras" not in movie:
        assert (
            np.mean([sum(w.text in ("left", "right") for w in words) for _, words in frames]) > 1.8
        )


def test_a_movie_is_not_resumed_with_other_names(traced, tmp_path):
    for last in "ab":
        data = table(2, t=[0, 1], name=["same", last])
        quietly(filmed, motes.scatter(data, text="name", **QUICK), tmp_path, time="t")
    assert len(traced) == 3


def test_an_annotation_outside_the_picture_is_mentioned(tmp_path):
    figure = motes.scatter(blob(9), **QUICK).annotate("far", (0, 0, 50))
    with pytest.warns(motes.MotesWarning, match="outside the picture"):
        assert texts_of(figure, tmp_path) == []
    figure.camera = replace(figure.camera, look_at=(0, 0, 50))
    assert texts_of(figure, tmp_path) == ["far"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: motes.scatter(table(name=["a"]), text="nmae"), "Did you mean 'name'"),
        (lambda: motes.scatter(blob(), text=["a"]), "text has 1 values"),
        (lambda: motes.scatter(blob(), text=True), "text must be"),
        (lambda: motes.scatter(blob()).annotate(3, (0, 0, 0)), "text must be"),
        (lambda: motes.scatter(blob()).annotate("a", (0, 0)), "point"),
        (lambda: motes.scatter(blob()).annotate("a", blob(2)), "one point"),
        (lambda: motes.scatter(blob()).annotate("a", (0, 0, np.nan)), "point"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(motes.MotesError, match=message):
        make()


def test_the_command_has_the_same_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(4, name=list("abcd"), k=["p", "q"]).to_csv("a.csv", index=False)
    flags = "--text name --annotate a=b=0,0,0 --facet k --letters --row-titles One,Two --unit nm "
    flags += "--scalebar 0.5 --axes corner --camera direction=[1,1,1] --xlim 1,-1 --samples 1"
    assert (
        main(["render", "a.csv", "-o", "a.svg", "--width=200", "--height=300", *flags.split()]) == 0
    )
    look = {"unit": "nm", "scalebar": 0.5, "axes": "corner", "camera": {"direction": (1, 1, 1)}}
    figure = motes.scatter("a.csv", text="name", facet="k", xlim=(1, -1), **look)
    figure = motes.grid(
        [figure.annotate("a=b", (0, 0, 0))], letters=True, row_titles=["One", "Two"]
    )
    figure.save("b.svg", 200, 300, samples=1)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_font_lacks_comes_from_another(tmp_path):
    figure = motes.scatter(
        blob(2), text=["a \N{MATHEMATICAL BOLD FRAKTUR CAPITAL A}", "b"], **QUICK
    )
    saved(figure, tmp_path)
    figure.save(tmp_path / "a.pdf", 160, 120, samples=1)
    assert next(svg_of(figure, tmp_path).iter(f"{SVG}style")).text.count("@font-face") == 2
