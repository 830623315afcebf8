"""The viewer collects the views of a flight."""

import shlex

import pandas as pd
from filmed import decoded, difference
from plotted import blob

import motes
from motes.cli import main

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
