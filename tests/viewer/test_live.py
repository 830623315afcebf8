"""What WebGL draws, in an HTML file, where no traced picture covers it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.ndimage
from viewer import clusters
from viewer.browsing import targets
from viewer.clusters import brightness, place

import motes

DIGITS = Path(__file__).parents[2] / "examples" / "digits.csv"
COUNT_CALLS = """
    window.calls = { texImage3D: 0, drawArrays: 0 };
    for (const name in calls) {
        const original = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function (...values) {
            calls[name]++;
            return original.apply(this, values);
        };
    }
"""


@pytest.mark.parametrize("host", ["file", "server"])
def test_the_cluster_pointed_at_lights_up(view, page, host):
    page.emulate_media(reduced_motion="no-preference")
    tab = view(clusters.figure(shadows="soft"), host)
    seen = {}
    for name in ("left", "right"):
        tab.point(*place(name, tab.size))
        seen[name] = brightness(tab.picture())
    assert seen["left"]["left"] > 1.5 * seen["right"]["left"]
    assert seen["right"]["right"] > 1.5 * seen["left"]["right"]
    assert seen["left"]["behind"] < 1.2 * seen["right"]["behind"]


def test_the_light_can_be_frozen_or_put_on_the_selection(view):
    tab = view(clusters.figure(), "file")
    tab.click(*place("left", tab.size))
    pointed = tab.picture()
    tab.page.keyboard.press("f")
    tab.click(*place("right", tab.size))
    assert brightness(tab.picture()) == pytest.approx(brightness(pointed), abs=1)

    tab.press("Selected")
    selected = brightness(tab.picture())
    assert selected["right"] > 1.5 * brightness(pointed)["right"]
    assert selected["left"] < brightness(pointed)["left"] / 1.5


def test_shadows_go_with_the_switch_or_with_the_group_that_casts_them(view):
    tab = view(clusters.figure(light=clusters.THROUGH_ABOVE), "file")
    shadowed = brightness(tab.picture())

    def gain():
        return {name: now / shadowed[name] for name, now in brightness(tab.picture()).items()}

    tab.root.get_by_label("Shadows").uncheck()
    switched = gain()
    assert switched["right"] > 1.15 * switched["left"] > 1.15

    tab.root.get_by_label("Shadows").check()
    tab.toggle("above")
    hidden = gain()
    assert hidden["right"] > 1.15
    assert hidden["left"] == pytest.approx(1, abs=0.01)


def test_a_file_opens_offline_on_the_same_view(view, page):
    fig = clusters.figure(shadows="volume", floor=True, title="Four balls")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    tab = view(fig, "file")
    assert np.abs(tab.picture() - clusters.render(fig, tab.size)).mean() < 2
    assert {url.partition(":")[0] for url in requests} <= {"file", "blob", "data"}
    assert tab.page.title() == "Four balls"
    assert tab.root.locator(".motes-label").all_text_contents() == sorted(clusters.MIDDLES)


def test_the_grid_is_rebuilt_only_for_new_points_and_nothing_is_drawn_at_rest(view):
    tab = view(clusters.figure(hover=["mass"]), "file", COUNT_CALLS)
    tab.drag(30, 10)
    tab.point(*place("left", tab.size))
    tab.root.get_by_label("Dark").check()
    tab.root.get_by_label("Finish").select_option("glossy")
    tab.root.get_by_label("Colour by").select_option("mass")
    tab.root.locator(".motes-ramp").wait_for()
    tab.settle()
    assert tab.page.evaluate("calls.texImage3D") == 1

    tab.root.get_by_label("Point size").fill("1")
    tab.settle()
    at_rest = tab.page.evaluate("calls")
    assert at_rest["texImage3D"] == 2
    tab.frames(60)
    assert tab.page.evaluate("calls") == at_rest


@pytest.mark.parametrize(("host", "projection"), [("file", "orthographic"), ("server", None)])
def test_a_pick_among_thousands_returns_the_callers_row(view, host, projection):
    data = clusters.table(1000)
    data.loc[[3, 7, *range(100, 400)], "x"] = np.nan
    pose = {"camera": None, "projection": projection} if projection else {}
    with pytest.warns(match="302"):
        fig = clusters.figure(data, radius=0.08, shadows="off", hover=["mass"], **pose)
    tab = view(fig, host, size=(300, 240))
    tab.press("Studio")
    visible = targets(fig.render(*tab.size, samples=1).index)
    for x, y, row in np.random.default_rng(1).choice(visible, 10).tolist():
        tab.point(x, y)
        values = tab.card(row)
        assert (values["name"], float(values["mass"])) == (data["name"][row], row / 4)


def test_a_cluster_in_shadow_has_round_points_and_the_floor_is_as_light_as_the_tracers(view):
    fig = motes.scatter(DIGITS, color="digit")
    tab = view(fig, "file", size=(320, 280))
    frame = fig.render(*tab.size)
    live, traced = tab.picture().mean(axis=2), frame.rgba[..., :3].mean(axis=2)
    digits = np.where(frame.index < 0, -1, pd.read_csv(DIGITS)["digit"].to_numpy()[frame.index])
    inside = scipy.ndimage.binary_erosion(digits == 8, iterations=3)  # it lies in the shade
    detail = [(each - scipy.ndimage.gaussian_filter(each, 3))[inside] for each in (live, traced)]
    assert detail[0].std() > 0.8 * detail[1].std()
    assert np.corrcoef(detail)[0, 1] > 0.6

    floor = scipy.ndimage.binary_erosion(frame.index < 0, iterations=2)
    assert (255 - live[floor]).mean() == pytest.approx((255 - traced[floor]).mean(), rel=0.15)
    assert np.abs(live - traced)[floor].mean() < 0.4 * (255 - traced[floor]).mean()


def test_flat_values_come_from_the_first_vertex_where_the_driver_prefers_that(view):
    script = """
        const { getExtension } = WebGL2RenderingContext.prototype;
        const offered = { FIRST_VERTEX_CONVENTION_WEBGL: 1 };
        offered.provokingVertexWEBGL = (mode) => window.mode = mode;
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return name === "WEBGL_provoking_vertex" ? offered : getExtension.call(this, name);
        };
    """
    tab = view(clusters.figure(clusters.table(2), shadows="off"), "file", script)
    assert tab.page.evaluate("mode") == 1
