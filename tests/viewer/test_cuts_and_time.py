"""The sliders, and the way from what they leave to every output."""

import re
import shlex
import threading

import numpy as np
import pandas as pd
import pytest
from filmed import filmed, xyz
from viewer import clusters
from viewer.browsing import targets, until
from viewer.clusters import render

import motes
from motes.cli import main
from motes.data.sources.frame_reader import FrameReader

RECORD = """
    window.received = [];
    const { parse } = JSON;
    JSON.parse = (...given) => {
        const message = parse(...given);
        if (message?.type) received.push(message.type);
        return message;
    };
"""


def shows(tab, text):
    tab.root.locator("output[aria-busy=false]").get_by_text(text, exact=True).wait_for()
    tab.settle()


def test_a_cut_is_a_limit_and_sends_no_points(view):
    edges = np.c_[np.arange(0, 590, 10), np.arange(10, 600, 10)]
    fig = clusters.figure(edges=edges)
    tab = view(fig, script=RECORD)
    tab.page.evaluate("received.length = 0")
    tab.slider("x to").fill("170")
    tab.slider("z from").fill("30")
    picture = tab.picture()
    assert set(tab.page.evaluate("received")) == {"pass"}

    right, bottom = (
        tab.slider(name).get_attribute("aria-valuetext") for name in ("x to", "z from")
    )
    left = clusters.table().query(f"x <= {right} and z >= {bottom}")
    assert 200 < len(left) < 500
    assert fig.scene.spheres.rows.tolist() == left.index.tolist()
    assert np.array_equal(picture, render(fig, tab.size))
    assert np.abs(tab.canvas("live") - picture).mean() < 4
    tab.stage.press("a")
    until(lambda: fig.selection == left.index.tolist())
    view(fig, "file").root.get_by_text(f"{len(left)} points").wait_for()


def in_steps():
    return clusters.table(30).assign(day=[10, 2, 1] * 40)


def test_a_column_is_played_and_its_step_reaches_every_output(view, tmp_path):
    data = in_steps()
    fig = clusters.figure(data, shadows="off", legend=False)
    whole_movie = filmed(fig, tmp_path / "before", time="day")
    fig.edit(step={"day": 1})
    tab = view(fig)
    shows(tab, "day: 1")
    tab.stage.press(".")
    shows(tab, "day: 2")
    assert fig.scene.spheres.rows.tolist() == data.query("day == 2").index.tolist()
    picture = tab.picture()
    assert np.array_equal(picture, render(fig, tab.size))
    np.testing.assert_array_equal(filmed(fig, tmp_path / "after", time="day"), whole_movie)

    saved = view(fig, "file")
    shows(saved, "day: 2")
    assert np.abs(saved.picture() - picture).mean() < 1.5
    saved.press("Play")
    for day in (10, 1):
        saved.root.get_by_text(f"day: {day}", exact=True).wait_for()
    saved.slider("day").fill("0")
    shows(saved, "day: all")
    saved.stage.press("a")
    saved.root.get_by_text("120 selected").wait_for()


def test_time_is_checked_and_is_a_flag_of_the_html_file(tmp_path, page):
    in_steps().to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(motes.MotesError, match="dya"):
        clusters.figure(in_steps()).show(time="dya")
    assert main(shlex.split(f"render {tmp_path}/a.csv -o {tmp_path}/a.html --time day")) == 0
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_text("day: 1", exact=True).wait_for()


def trajectory(tmp_path, damaged=None):
    """Five frames of a chain that rises."""
    frames = [[("C", 1.4 * n - 2, 0, step * 0.6) for n in range(4)] for step in range(5)]
    if damaged:
        frames[damaged][1] = "C", "oops", 0, 0
    (tmp_path / "a.xyz").write_text(xyz(*frames))
    return {"data": tmp_path / "a.xyz", "camera": clusters.CAMERA, "bonds": True, "floor": False}


@pytest.mark.parametrize("host", ["server", "file"])
@pytest.mark.filterwarnings("ignore:Frame 2 cannot be shown")
def test_a_damaged_frame_is_named_while_the_last_good_one_stays(view, host, tmp_path):
    given = trajectory(tmp_path, damaged=2) | {"shadows": "off"}
    fig = motes.scatter(**given)
    tab = view(fig, host)
    tab.press("Play")
    tab.root.get_by_text("Frame 2 cannot be shown").wait_for()
    shows(tab, "Frame: 1")
    tolerance = 0.01 if host == "server" else 0.5
    for frame in 1, 3:
        expected = render(motes.scatter(**given, frame=frame), tab.size)
        assert np.abs(tab.picture() - expected).mean() < tolerance
        assert f"frame={frame}" in tab.copied("Python")
        tab.stage.press(".")
        shows(tab, f"Frame: {3 if frame == 1 else 4}")
    if host == "server":
        assert fig.scene.spheres.centers[:, 2] == pytest.approx(2.4)


def test_a_slow_frame_blocks_neither_the_pointer_nor_the_slider(view, tmp_path, monkeypatch):
    go_on, asked, read = threading.Event(), [], FrameReader.read

    def slowly(self, frame):
        if threading.current_thread().name.startswith("motes-steps"):  # and not for the cuts' reach
            asked.append(frame)
        go_on.wait(60)
        return read(self, frame)

    monkeypatch.setattr(FrameReader, "read", slowly)
    fig = motes.scatter(**trajectory(tmp_path), shadows="off")
    tab = view(fig)
    for step in "1234":
        tab.slider("Frame").fill(step)
    tab.drag(20, 0)
    tab.settle()
    x, y, row = targets(fig.render(*tab.size, samples=1).index)[0].tolist()
    tab.point(x, y)
    assert tab.card(row)["element"] == "C"
    assert fig.camera != clusters.CAMERA
    go_on.set()
    shows(tab, "Frame: 4")
    assert set(asked) == {1, 4}


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "-03:30"])
def test_a_cut_of_zoned_times_is_on_their_own_clocks(view, zone):
    times = pd.date_range("2024-07-01 09:00", periods=5, freq="h", tz=zone)
    data = pd.DataFrame({"at": times, "y": range(5)})
    tab = view(motes.scatter(data, "at", "y", aspect="cube", shadows="off"), "file")
    tab.slider("at to").fill("100")
    cut = pd.Timestamp(tab.slider("at to").get_attribute("aria-valuetext"))
    assert abs(cut - times[2]) < pd.Timedelta("1min")
    assert cut.utcoffset() == times[2].utcoffset()


@pytest.mark.parametrize("host", ["server", "file"])
def test_the_label_the_cuts_and_the_png_follow_the_files_steps(view, host, tmp_path):
    """One atom stays, and the other is at z = 0, 4 and 8."""
    (tmp_path / "a.dump").write_text(
        "".join(
            f"ITEM: TIMESTEP\n{500 * n}\nITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id type x y z\n"
            f"1 1 -2 0 0\n2 2 2 0 {4 * n}\n"
            for n in range(3)
        )
    )
    tab = view(motes.scatter(tmp_path / "a.dump", camera=clusters.CAMERA, shadows="off"), host)
    shows(tab, "Frame: 0, step 0")
    tab.slider("z to").fill("150")
    assert tab.slider("z to").get_attribute("aria-valuetext") == "6"
    assert tab.counts() == ("2 points", {"1": "1", "2": "1"})
    tab.slider("Frame").fill("2")
    shows(tab, "Frame: 2, step 1000")
    assert tab.counts() == ("1 point", {"1": "1", "2": "0"})

    tab.press("Play")
    name = tab.download("PNG").suggested_filename
    frame, step = map(int, re.fullmatch(r"motes-frame-(\d)-step-(\d+)\.png", name).groups())
    assert step == 500 * frame
    assert tab.notice() == f"Saved Frame: {frame}, step {step} as {name}."
    assert tab.root.get_by_role("button", name="Pause").count() == 1


def test_counts_follow_a_columns_step_and_are_only_of_the_first_points(view):
    data = in_steps()
    middles = data.groupby("name", as_index=False)[list("xyz")].mean()
    paths = motes.lines(data, color="name", group="name", camera=clusters.CAMERA, shadows="off")
    tab = view(
        motes.overlay(paths, clusters.figure(data), clusters.figure(middles)), "file", time="day"
    )
    assert tab.counts() == ("40 points", dict.fromkeys(clusters.MIDDLES, "10"))
    tab.slider("day").fill("0")
    tab.toggle("left")
    assert tab.counts() == ("90 points", dict.fromkeys(clusters.MIDDLES, "30"))
