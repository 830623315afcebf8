"""The figure follows the viewer, and the traced picture is the figure's own."""

from dataclasses import replace

import numpy as np
import pytest
from viewer import clusters
from viewer.browsing import pixels, targets, until
from viewer.clusters import CAMERA, render

import motes


def moved(fig):
    """How far the camera's target has gone, its distance as a share, and its turn in degrees."""
    before, after = (np.subtract(c.position, c.look_at) for c in (CAMERA, fig.camera))
    turn = np.degrees(np.arctan2(*after[1::-1]) - np.arctan2(*before[1::-1]))
    shift = np.linalg.norm(np.subtract(fig.camera.look_at, CAMERA.look_at))
    return shift, np.linalg.norm(after) / np.linalg.norm(before), turn


def reset(tab, fig):
    tab.stage.press("r")
    tab.settle()
    assert fig.camera == CAMERA


def touch(tab, *steps):
    session = tab.page.context.new_cdp_session(tab.page)
    kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
    for kind, fingers in zip(kinds, [*steps, []], strict=True):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.settle()


def test_mouse_keyboard_and_touch_move_the_camera(view):
    fig = clusters.figure(shadows="off")
    tab = view(fig)
    tab.drag(20, 0)
    tab.settle()
    assert moved(fig) == pytest.approx((0, 1, -np.degrees(0.5)), abs=1e-6)

    reset(tab, fig)
    tab.drag(30, 20, button="right")
    tab.settle()
    assert fig.camera.project([CAMERA.look_at], *tab.size)[0] == pytest.approx((130, 100))

    reset(tab, fig)
    tab.point(100, 80)
    tab.page.mouse.wheel(0, -200)
    until(lambda: moved(fig)[1] < 0.9)

    reset(tab, fig)
    for key in ("ArrowLeft", "Shift+ArrowUp", "-"):
        tab.stage.press(key)
    tab.settle()
    shift, distance, turn = moved(fig)
    assert (shift > 0.1, distance, turn > 5) == (True, pytest.approx(1.2), True)

    reset(tab, fig)
    touch(tab, [(100, 100)], [(120, 100)])
    touch(tab, [(80, 80), (120, 80)], [(60, 80), (140, 80)])
    assert moved(fig)[1:] == pytest.approx((0.5, -np.degrees(0.5)))


def test_clicks_select_rows(view):
    data = clusters.table()
    data.loc[0, "z"] = np.nan
    with pytest.warns(motes.MotesWarning):
        fig = clusters.figure(data, shadows="off")
    tab = view(fig)
    chosen = np.random.default_rng(0).choice(targets(fig.render(*tab.size, samples=1).index), 2)
    places, rows = chosen[:, :2].tolist(), chosen[:, 2].tolist()
    tab.click(*places[0])
    until(lambda: fig.selection == rows[:1])
    tab.page.keyboard.down("Shift")
    tab.click(*places[1])
    tab.page.keyboard.up("Shift")
    until(lambda: fig.selection == rows)
    tab.stage.press("Escape")
    until(lambda: fig.selection == [])


def test_the_figure_takes_on_every_control(view):
    fig = clusters.figure()
    tab = view(fig)
    first = tab.picture()
    tab.root.get_by_label("Finish").select_option("glossy")
    tab.root.get_by_label("Point size").fill("-1")
    tab.root.get_by_label("Dark").check()
    tab.press("Only left")
    picture = tab.picture()
    left = clusters.table().query("name == 'left'")
    assert np.array_equal(fig.scene.spheres.centers, left[list("xyz")])
    assert fig.scene.spheres.radii == pytest.approx(0.075)
    assert picture[0, 0].max() < 30
    assert np.array_equal(picture, render(fig, tab.size))

    tab.toggle("left")
    assert np.ptp(tab.picture(), axis=(0, 1)).max() == 0
    tab.press("Reset")
    assert np.array_equal(tab.picture(), first)

    tab.root.get_by_label("Colour by").select_option("mass")
    tab.root.locator(".motes-ramp").wait_for()
    assert np.array_equal(tab.picture(), render(clusters.figure(color="mass"), tab.size))


def test_the_viewer_follows_code_and_a_saved_file_follows_the_viewer(view):
    fig = clusters.figure(shadows="off")
    tab = view(fig)
    camera = fig.camera = replace(CAMERA, position=(9, -9, 6))
    fig.light = (1, 0, 1)
    tab.root.get_by_role("button", name="Frozen", pressed=True).wait_for()
    tab.toggle("above")
    picture = tab.picture()
    assert fig.camera == camera
    assert np.array_equal(picture, render(fig, tab.size))
    assert np.abs(view(fig, "file").picture() - picture).mean() < 1.5


@pytest.mark.parametrize("host", ["file", "server"])
def test_the_png_is_the_picture_with_its_legend(view, host):
    tab = view(clusters.figure(palette=["#f00", "#0f0", "#00f", "#f0f"]), host)
    with tab.page.expect_download() as download:
        tab.press("PNG")
    saved, width = pixels(download.value.path().read_bytes()), tab.size[0]
    assert np.array_equal(saved[:, :width], tab.picture())
    in_legend = set(map(tuple, saved[:, width:].reshape(-1, 3).tolist()))
    assert in_legend >= {(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)}


def test_studio_mode_shows_a_light_that_was_set_while_the_viewer_was_open(view):
    fig = clusters.figure(shadows="off")
    tab = view(fig)
    fig.light = (1, 0, 1)
    tab.root.get_by_role("button", name="Frozen", pressed=True).wait_for()
    tab.root.get_by_role("button", name="Studio").click()
    picture = tab.picture()
    assert fig.light.direction == (1, 0, 1)
    assert np.array_equal(
        picture, render(clusters.figure(shadows="off", light=(1, 0, 1)), tab.size)
    )
