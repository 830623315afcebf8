"""What the controls do to each kind of mark in the browser is what they do to the figure."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from scenes import ROOT
from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter
from viewer.browsing import pixels, targets, until
from viewer.talking import asked

import motes
from motes.cli import main

PLAIN = {"shadows": "off", "floor": False, "axes": False}
PAGE = 240, 160
SIDES, WAY = ["a", "b", "c"], ["u", "v", "w"]


def table(folder):
    """Three groups of eight, side by side along x."""
    random, group = np.random.default_rng(0), np.arange(24) // 8
    places = random.uniform(-1, 1, (24, 3)) * (1.3, 2, 2) + np.outer(3 * group, (1, 0, 0))
    values = np.c_[places, random.normal(0, 0.6, (24, 3)), random.uniform(0.2, 0.6, (24, 3))]
    data = pd.DataFrame(values, columns=[*"xyz", *WAY, *SIDES])
    data.assign(kind=np.take(["red", "green", "blue"], group)).to_csv(folder / "a.csv", index=False)
    return folder / "a.csv"


def drawn(function, **options):
    return lambda folder: function(table(folder), *"xyz", color="kind", **options, **PLAIN)


def hill(_):
    x, y = np.mgrid[-2:2:9j, -2:2:9j]
    return motes.surface(x + 0.4 * y, y, 2 * np.exp(-(x**2) - y**2), **PLAIN)


def fan(folder):
    faces = np.random.default_rng(1).permutation(24).reshape(-1, 3)
    return motes.mesh(pd.read_csv(table(folder))[[*"xyz"]].to_numpy(), faces, **PLAIN)


def crystal(_):
    file = ROOT / "examples" / "perovskite.xyz"
    options = {"repeat": (2, 1, 1), "polyhedra": "Ti", "text": "element", "cell": False}
    return motes.scatter(file, **options, **PLAIN)


CHAIN = {"edges": [(n, n + 1) for n in range(23)], "edge_radius": np.linspace(0.03, 0.2, 23)}
FIGURES = {
    "arrows": drawn(motes.scatter, arrows=WAY, arrow_scale=1.5, radius=0.25),
    "bare arrows": drawn(motes.arrows, vectors=WAY, scale=2, radius=0.1),
    "error bars": drawn(motes.scatter, xerr="a", zerr=("b", "c"), radius=0.15),
    "boxes": drawn(motes.boxes, extents=SIDES, yaw="u", radius=0.08),
    "edge values": drawn(motes.scatter, edge_color=np.arange(23.0), radius=0.25, **CHAIN),
    "discs": drawn(motes.scatter, shape="disc", normals=WAY, radius=0.5),
    "ellipsoids": drawn(motes.scatter, shape="ellipsoid", semiaxes=SIDES),
    "envelopes": drawn(motes.scatter, envelope="ellipsoid", radius=0.25),
    "hulls": drawn(motes.scatter, envelope="hull", radius=0.25),
    "mesh": fan,
    "surface": hill,
    "polyhedra": crystal,
}


def strays(tab):
    """The pixels of either picture that are unlike all their neighbours in the other."""
    # A live picture has one sample here, so what is thin or translucent is right only on average.
    both = tab.picture(), tab.canvas("live")
    traced, live = (uniform_filter(each, (2, 2, 1)) for each in both)

    def beyond(one, other):
        low, high = (each(other, (3, 3, 1)) for each in (minimum_filter, maximum_filter))
        return ((one < low - 12) | (one > high + 12)).any(axis=2)

    return (beyond(live, traced) | beyond(traced, live)).sum() / (traced < 250).any(axis=2).sum()


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.filterwarnings("ignore:.*(no envelope|no room)")
def test_the_controls_reach_every_mark_and_its_code(view, name, tmp_path):
    fig = FIGURES[name](tmp_path)
    tab = view(fig)
    for entry in tab.root.locator("div.motes-entry > button:first-child").all()[-1:]:
        entry.click()
    tab.root.get_by_label("Point size").fill("0.6")
    tab.root.get_by_role("slider", name=re.compile("^z.* to")).fill("150")
    assert strays(tab) < 0.1

    tab.press("Studio")
    seen = targets(fig.render(*tab.size, samples=1).index)
    if name not in ("envelopes", "surface", "polyhedra"):  # a frame names no row, or any corner
        for x, y, row in np.random.default_rng(0).choice(seen, 2).tolist():
            tab.point(x, y)
            assert tab.card(row)
    tab.stage.press("a")
    shown = until(lambda: fig.selection)
    assert set(seen[:, 2]) <= set(shown)

    command, python, page = asked(fig, False), asked(fig, True), saved(fig, tmp_path, *PAGE)
    if command["note"]:
        assert name in ("edge values", "mesh", "surface") and "fig.edit(" in python["text"]
    else:
        size = "--width {} --height {} --samples 1".format(*PAGE)
        assert main(shlex.split(f"{command['text']} {size} -o {tmp_path}/b.png")[1:]) == 0
        assert np.abs(pixels((tmp_path / "b.png").read_bytes()) - page).mean() < 0.01


def saved(fig, folder, *size):
    fig.save(folder / "a.png", *size, samples=1)
    return pixels((folder / "a.png").read_bytes())


def opacities(tab):
    tab.settle()
    read = "all => all.map(text => [text.textContent, +text.getAttribute('fill-opacity')])"
    return dict(tab.stage.locator("text").evaluate_all(read))


def test_a_name_is_faint_while_a_point_or_a_face_hides_its_own(view):
    places = [(-2, -2, 0), (-2, 2, 0), (2, 2, 0), (0, 2, 2)]
    data = pd.DataFrame(places, columns=[*"xyz"]).assign(name=["near", "far", "walled", "free"])
    camera = motes.Camera((0, -14, 0), (0, 0, 0), up=(0, 0, 1), projection="orthographic")
    points = motes.scatter(data, color="name", text="name", radius=0.4, camera=camera, **PLAIN)
    wall = motes.mesh(np.array([(1, 0, -1), (4, 0, -1), (1, 0, 2.0)]), [(0, 1, 2)])
    tab = view(motes.overlay(points, wall), "file")
    assert opacities(tab) == {"near": 1, "far": 0.4, "walled": 0.4, "free": 1}
    tab.toggle("near")
    assert opacities(tab) == {"far": 1, "walled": 0.4, "free": 1}


def test_all_names_that_have_room_show_at_rest_and_few_in_motion(view):
    grid = np.c_[np.mgrid[:12, :16].reshape(2, -1).T * (1.8, 1), np.zeros(192)]
    above = {"camera": {"direction": (0, 0, 1)}, "projection": "orthographic", "radius": 0.1}
    fig = motes.scatter(grid, text=np.arange(192), color="red", **above, **PLAIN)
    tab = view(fig, "file", size=(560, 440))
    boxes = np.array([box for _, box in tab.words()])
    assert len(boxes) == 192
    gaps = np.maximum(boxes[:, None, :2] - boxes[:, 2:], boxes[:, :2] - boxes[:, None, 2:])
    assert (gaps.max(axis=2) < -1).sum() == 192, "Each overlaps only itself."
    tab.drag(6, 0, release=False)
    assert 100 < len(tab.words()) <= 120
    tab.page.mouse.up()
