"""A view that took time to find is never lost: not by the wheel, and not on its way to code."""

import shlex

import numpy as np
import pandas as pd
import pytest
from viewer import clusters
from viewer.browsing import pixels, targets, until
from viewer.clusters import place, render

import motes
from motes.cli import main


def strip(**options):
    """A long, flat scan, whose near end is far nearer than its middle."""
    points = np.random.default_rng(0).uniform((-0.6, -10, 0), (0.6, 10, 0.05), (2500, 3))
    camera = motes.Camera((2, -16, 5), fov=40, **options)
    return motes.scatter(points, radius=0.06, camera=camera, shadows="off", floor=False), points


def scroll(tab, notches):
    for done in range(0, notches, 2):  # two a frame, for frames are slow
        tab.page.mouse.wheel(0, -120 * min(notches - done, 2))
        tab.frames(1)
    tab.settle()


def covered(fig, tab):
    return (fig.render(*tab.size, samples=1).index >= 0).mean()


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_zoom_closes_in_on_the_surface_and_turning_goes_round_it(view, projection):
    fig, points = strip(projection=projection)
    tab = view(fig)
    tab.press("Studio")
    seen = targets(fig.render(*tab.size, samples=1).index)
    x, y, row = seen[np.abs(points[seen[:, 2]] - (0, -7, 0)).sum(axis=1).argmin()].tolist()
    before = covered(fig, tab)
    tab.point(x, y)
    scroll(tab, 12)
    assert covered(fig, tab) > 3 * before
    scroll(tab, 30)
    tab.drag(25, 10)
    tab.settle()
    assert fig.render(*tab.size, samples=1).index.max() >= 0
    # At its closest a sphere's radius is a quarter of the height.
    assert np.linalg.norm(fig.camera.project(points[[row]], *tab.size) - (x, y)) < 160 / 4 + 1


def test_zooming_at_empty_space_keeps_the_cloud_in_sight(view):
    fig, _ = strip()
    tab = view(fig)
    tab.point(15, 100)
    scroll(tab, 25)
    assert covered(fig, tab) > 0.1


@pytest.mark.parametrize(("size", "slide"), [((600, 150), (110, 0)), ((320, 700), (0, 170))])
def test_pictures_of_another_shape_hold_all_that_was_seen(view, size, slide):
    fig = clusters.figure(camera=None, shadows="off", legend=False)
    tab = view(fig, size=size)
    tab.page.keyboard.down("Shift")
    tab.drag(*slide)
    tab.page.keyboard.up("Shift")
    assert np.array_equal(tab.picture(), render(fig, size))
    points = clusters.table()[list("xyz")]
    for figure in fig, clusters.figure(legend=False, camera=tab.camera()):
        assert (np.abs(figure.project(points, *size) / size - 0.5) < 0.5).all()
        assert (np.abs(figure.project(points, 1600, 1200) / (1600, 1200) - 0.5) < 0.5).all()


def test_turning_in_a_wide_window_does_not_shrink_the_saved_cloud(view):
    fig = clusters.figure(camera=None, shadows="off")
    before = (fig.render(160, 120, 1).index >= 0).mean()
    tab = view(fig, size=(600, 150))
    tab.stage.press("ArrowLeft")
    tab.settle()
    assert (fig.render(160, 120, 1).index >= 0).mean() > 0.7 * before


def test_a_lamp_that_has_gone_is_in_no_output_however_slow_the_frames(view, tmp_path):
    fig = clusters.figure()
    tab = view(fig)
    own = tab.picture()
    tab.point(*place("left", tab.size))
    assert np.abs(tab.picture() - own).mean() > 2
    tab.page.evaluate("""() => {
        document.querySelector(".motes-stage").dispatchEvent(new PointerEvent("pointerleave"));
        [...document.querySelectorAll("button")].findLast((it) => it.innerText === "CLI").click();
    }""")
    words = tab.root.locator("code").text_content()
    until(lambda: fig.light.position is None)
    assert "light" not in words

    clusters.table().to_csv(tmp_path / "a.csv", index=False)
    command = words.replace("FILE", f"{tmp_path}/a.csv").removeprefix("motes ")
    page = f" -o {tmp_path}/a.png --width 200 --height 160 --no-legend"
    assert main(shlex.split(command + page)) == 0
    assert np.abs(pixels((tmp_path / "a.png").read_bytes()) - own).mean() < 0.05


def test_a_tab_that_closes_at_once_leaves_its_last_view(view):
    fig = clusters.figure(shadows="off")
    tab = view(fig)
    tab.stage.evaluate("""stage => {
        stage.dispatchEvent(new KeyboardEvent("keydown", { key: "-", bubbles: true }));
        dispatchEvent(new Event("pagehide"));
        window.setTimeout = () => 0;
        for (let timer = 0; timer < 1000; timer++) clearTimeout(timer);
    }""")
    until(lambda: fig.camera != clusters.CAMERA)


NAMES = [f"Effector memory CD8-positive, alpha-beta T cell, donor {n}" for n in range(60)]


def sixty():
    return clusters.figure(clusters.table().assign(name=pd.Categorical(NAMES * 10, NAMES)))


def test_long_names_are_whole_and_can_be_searched(view):
    fig = sixty()
    tab = view(fig, size=(200, 600))
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth || !e.clientWidth).length"
    assert tab.root.locator(".motes-label").evaluate_all(clipped) == 0
    tab.root.get_by_role("searchbox").fill("DONOR 5")
    found = [NAMES[5], *NAMES[50:]]
    assert tab.root.locator(".motes-label:visible").all_text_contents() == found
    tab.root.get_by_role("searchbox").press("Enter")
    tab.settle()
    assert {NAMES[row % 60] for row in fig.scene.spheres.rows} == set(found)


def test_every_control_is_in_reach_on_a_phone(view):
    fig = sixty()
    tab = view(fig, size=(390 - 248, 664))
    out_of_reach = """all => all.filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const there = document.elementFromPoint(x + width / 2, y + height / 2);
        return !control.parentElement.contains(there) || height < 16;
    }).map((control) => control.outerHTML)"""
    controls = tab.root.locator(".motes-controls :is(button, select, input):visible")
    assert controls.count() >= 16
    assert controls.evaluate_all(out_of_reach) == []

    only = tab.root.get_by_role("button", name=f"Only {NAMES[59]}")
    assert only.evaluate("button => getComputedStyle(button).opacity") == "1"
    only.tap()
    until(lambda: len(fig.scene.spheres) == 10)
    assert controls.evaluate_all(out_of_reach) == []
