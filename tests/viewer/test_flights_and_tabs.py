"""The viewer collects the views of a flight, and has a tab for each view of a page."""

import shlex

import numpy as np
import pandas as pd
import pytest
from filmed import decoded, difference
from plotted import blob, saved

import motes
from motes.cli import main
from motes.figure.figure import plot_of
from motes.images import on_white
from motes.scene.settings import RenderOptions

SIZE = 240, 200
QUICK = {"shadows": "off", "floor": False}


def table(folder):
    pd.DataFrame(blob(60), columns=[*"xyz"]).to_csv(folder / "a.csv", index=False)
    return motes.scatter(folder / "a.csv", **QUICK)


def flown(tab):
    """Add three views. Return the first and the last, and what was copied."""
    first = tab.picture()
    tab.press("Flight")
    tab.press("Flight")
    assert tab.root.locator(".motes-flight span").inner_text() == "1 view"
    for _ in range(2):
        for key in "ArrowLeft", "ArrowLeft", "ArrowUp":  # a notice covers so small a picture
            tab.stage.press(key)
        text = tab.copied("Flight")
    return first, tab.picture(), text


def test_the_copied_command_flies_from_the_first_view_to_the_last(view, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = view(table(tmp_path), size=SIZE)
    first, last, command = flown(tab)
    size = ["--width", "240", "--height", "200", "--frames", "3", "--samples", "4"]
    assert main([*shlex.split(command)[1:], *size]) == 0
    frames = decoded(tmp_path / "motes.mp4")[0]
    apart = difference(first[..., :3], last[..., :3])
    assert difference(frames[0], first[..., :3]) < apart / 3
    assert difference(frames[-1], last[..., :3]) < apart / 3

    tab.press("Take the last view out of the flight")
    assert tab.copied("Copy the flight's Python").count("motes.Camera(") == 2


def test_a_file_copies_the_flight_alone(view, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = view(figure := table(tmp_path), "file", size=SIZE)
    flags = shlex.split(flown(tab)[2])
    small = ["--width", "32", "--height", "32", "--frames", "2", "--samples", "1"]
    assert main(["render", "a.csv", *flags, *small]) == 0
    assert len(decoded(tmp_path / "motes.mp4")[0]) == 2
    code = tab.copied("Copy the flight's Python").replace("cameras=", "32, 32, frames=3, cameras=")
    exec(code, {"fig": figure, "motes": motes})
    assert len(decoded(tmp_path / "motes.mp4")[0]) == 3


def page_of(folder):
    red = motes.scatter(folder / "a.csv", color="red", title="Red", **QUICK)
    blue = motes.scatter(folder / "a.csv", color="blue", elev=80, **QUICK)
    inner = motes.grid([red, blue], share_view=False)
    return motes.grid([table(folder), inner], share_view=False, letters=True)


@pytest.fixture
def paged(tmp_path):
    table(tmp_path)
    return page_of(tmp_path)


def test_each_tab_shows_and_poses_its_own_figure(view, paged, tmp_path):
    before, tab = plot_of(paged).parts, view(paged, size=SIZE)
    names = tab.root.locator(".motes-tabs button").all_inner_texts()
    assert [name.split() for name in names] == [["a"], ["b", "Red"], ["c"]]
    tab.press("c")
    tab.settle()
    tab.drag(30, -20)
    shown, after = tab.picture(), plot_of(paged).parts
    moved = [old.view.camera != new.view.camera for old, new in zip(before, after, strict=True)]
    assert moved == [False, False, True]
    frame = after[2].render(after[2].panels[0], tab.size, RenderOptions())
    assert np.array_equal(shown, on_white(frame.rgba))

    tab.page.keyboard.press("a")
    tab.root.get_by_role("switch").last.click()
    tab.settle()
    assert len(paged.selection) > 30
    assert len({part.view.background for part in plot_of(paged).parts}) == 1
    exec(tab.copied("Python"), names := {})
    pages = [saved(each, tmp_path, 300, 120) for each in (paged, names["fig"])]
    assert pages[0][0, 0, :3].max() < 50 and difference(*pages) < 0.01


def test_a_file_has_every_tab_and_remembers_how_it_was_left(view, paged):
    tab = view(paged, "file", size=(260, 200))
    tab.drag(30, 0)
    left = tab.picture()
    tab.press("c")
    red, green, blue = np.moveaxis(tab.picture()[..., :3], -1, 0)
    assert ((blue > 150) & (red < 60) & (green < 60)).sum() > 100
    tab.press("a")
    assert difference(tab.picture(), left) < 0.01
