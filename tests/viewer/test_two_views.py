"""Two viewers of one figure follow each other."""

import numpy as np
import pandas as pd
from filmed import xyz
from viewer import clusters
from viewer.browsing import until
from viewer.clusters import render

import motes


def test_each_view_takes_on_what_the_other_changes_and_undoes_nothing(view):
    fig = clusters.figure(clusters.table(40), shadows="off")
    older, newer = view(fig), view(fig, beside=True)
    newer.drag(30, 10)
    newer.toggle("left")
    newer.root.get_by_label("Dark").check()
    newer.settle()
    posed = fig.camera
    older.root.get_by_role("button", name="left 40", pressed=False).wait_for()
    older.point(100, 80)
    older.settle()
    older.leave()
    assert np.array_equal(older.picture(), render(fig, older.size))
    assert (fig.camera, len(fig.scene.spheres)) == (posed, 120)
    assert posed != clusters.CAMERA

    older.root.get_by_label("Colour by").select_option("mass")
    older.page.keyboard.press("f")
    newer.root.locator(".motes-ramp").wait_for()
    newer.root.get_by_role("button", name="Frozen", pressed=True).wait_for()
    frozen = fig.light
    newer.point(60, 60)
    assert np.array_equal(newer.picture(), older.picture())
    assert fig.light == frozen

    newer.page.keyboard.press("b")
    newer.outline([(2, 2), (100, 158)])
    rows = until(lambda: fig.selection)
    older.root.get_by_text(f"{len(rows)} selected").wait_for()
    assert pd.read_csv(older.download("CSV").path())["row"].tolist() == rows


def test_a_view_goes_to_the_frame_that_the_other_shows(view, tmp_path):
    (tmp_path / "a.xyz").write_text(xyz(*([("C", step - 2, 0, 1)] for step in range(3))))
    fig = motes.scatter(tmp_path / "a.xyz", camera=clusters.CAMERA, shadows="off")
    older, newer = view(fig), view(fig, beside=True)
    first = older.picture()
    newer.slider("Frame").fill("2")
    older.root.locator("output").get_by_text("2").wait_for()
    assert np.array_equal(older.picture(), newer.picture())
    assert not np.array_equal(older.picture(), first)
    assert fig.scene.spheres.centers.tolist() == [[0, 0, 1]]


def test_an_open_view_follows_an_edit_in_code(view):
    fig = clusters.figure(clusters.table(20), shadows="off")
    tab = view(fig)
    fig.edit(color="mass", size=2, zlim=(None, 1.5), background="navy")
    tab.root.locator(".motes-ramp").wait_for()
    picture = tab.picture()
    assert np.array_equal(picture, render(fig, tab.size))
    assert np.abs(tab.canvas("live") - picture).mean() < 3
    assert tab.counts()[0] == f"{len(fig.scene.spheres)} points"
