"""The lasso and the box, and the rows that they select."""

import csv

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from viewer import clusters
from viewer.browsing import until

import motes

# It crosses itself, and has a notch.
OUTLINE = [(20, 60), (180, 20), (185, 130), (150, 70), (100, 150), (30, 110), (60, 40)]


def draw(tab, corners):
    tab.point(*corners[0])
    tab.page.mouse.down()
    for corner in corners[1:]:
        tab.point(*corner)
    tab.page.mouse.up()


def rows_within(fig, data, corners, size):
    rows = np.flatnonzero(data["x"].notna())
    spots = fig.camera.project(data[list("xyz")].iloc[rows], *size)
    return rows[Path(corners).contains_points(spots)].tolist()


@pytest.mark.parametrize("each", [150, 2000], ids=["listed", "as bits"])
def test_a_lasso_selects_the_rows_that_matplotlib_finds_in_it(view, each):
    data = clusters.table(each)
    data.loc[5:300:7, "x"] = np.nan
    with pytest.warns(motes.MotesWarning):
        fig = clusters.figure(data, shadows="off", radius=0.05)
    tab = view(fig)
    tab.press("Lasso")
    draw(tab, OUTLINE)
    expected = rows_within(fig, data, OUTLINE, tab.size)
    assert each < len(expected) < 3.8 * each
    assert until(lambda: fig.selection) == expected
    assert fig.camera == clusters.CAMERA
    tab.page.reload()
    tab.root.get_by_text(f"{len(expected):,} selected").wait_for()


def test_a_box_adds_with_shift_and_passes_hidden_points_by(view):
    fig, names = clusters.figure(shadows="off"), clusters.table()["name"]
    tab = view(fig)
    tab.toggle("behind")
    tab.stage.press("b")
    draw(tab, [(2, 2), (100, 158)])
    assert set(names[until(lambda: fig.selection)]) == {"left"}
    tab.page.keyboard.down("Shift")
    draw(tab, [(198, 2), (100, 158)])
    tab.page.keyboard.up("Shift")
    until(lambda: fig.selection == np.flatnonzero(names != "behind").tolist())
    tab.press("Clear")
    until(lambda: fig.selection == [])


def test_more_points_than_one_message_holds(view):
    points = np.random.default_rng(0).uniform(-1, 1, (2**20 + 999, 3)).astype(np.float32)
    fig = motes.scatter(points, color="red", shadows="off", radius=0.002)
    tab = view(fig, size=(40, 32))
    tab.stage.press("a")
    until(lambda: len(fig.selection) == len(points))
    assert fig.selection[-1] == len(points) - 1


TEXTS = ["=1+1", "+SUM(A1)", "-2", "@a", 'say "a, b"\nc', "Zürich", "x" * 300, None]


@pytest.mark.parametrize("host", ["file", "server"])
def test_the_rows_are_saved_as_csv_and_text_stays_text(view, host):
    data = clusters.table(6).assign(**{"=note": TEXTS * 3, "tenth": np.arange(24) / -10})
    data.loc[0, "x"] = np.nan
    with pytest.warns(motes.MotesWarning):
        fig = clusters.figure(data, shadows="off", hover=["=note", "tenth"])
    tab = view(fig, host)
    tab.stage.press("a")
    with tab.page.expect_download() as download:
        tab.press("CSV")
    saved, expected = pd.read_csv(download.value.path()), data.iloc[1:]
    assert saved["row"].tolist() == expected.index.tolist()
    assert saved["name"].tolist() == expected["name"].tolist()
    assert saved["tenth"].tolist() == expected["tenth"].tolist()
    np.testing.assert_allclose(saved[list("xyz")], expected[list("xyz")], atol=1e-5)
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        notes = [row["'=note"] for row in csv.DictReader(file)]
    assert notes[7:15] == [*(f"'{text}" for text in TEXTS[:4]), *TEXTS[4:7], ""]


def test_shortcuts_work_on_a_fresh_page_and_after_a_control_was_used(view):
    fig = clusters.figure(shadows="off")
    tab = view(fig)
    tab.page.keyboard.press("b")
    draw(tab, [(2, 2), (198, 158)])
    assert until(lambda: fig.selection)
    tab.press("Turn")
    tab.page.keyboard.press("Escape")
    until(lambda: not fig.selection)
