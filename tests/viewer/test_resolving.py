"""The tracer's passes, as they reach the screen."""

import re
from pathlib import Path

import numpy as np
from viewer import clusters
from viewer.browsing import pixels
from viewer.clusters import place, render

import motes
from motes.scene.file import load_scene

SPHERES = Path(__file__).parents[2] / "examples" / "spheres.toml"

RECORD_PASSES = """
    window.passes = new Map();
    new MutationObserver(() => {
        const text = document.querySelector(".motes-hud")?.textContent;
        if (!text?.startsWith("Pass") || passes.has(text)) return;
        const pen = document.querySelector(".motes-traced").getContext("2d");
        const row = new Uint32Array(pen.getImageData(0, 100, pen.canvas.width, 1).data.buffer);
        passes.set(text, [...row.keys()].filter((x) => x && row[x] !== row[x - 1]));
    }).observe(document, { childList: true, subtree: true });
"""
# Python's messages wait in `held` while there is one, as on a slow network.
DELAY = """
    window.sent = [];
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
        sent.push(JSON.parse(text).type);
        send.call(this, text);
    };
    Object.defineProperty(WebSocket.prototype, "onmessage", { set(receive) {
        this.addEventListener("message", (event) =>
            window.held ? held.push(() => receive(event)) : receive(event));
    } });
"""


def test_the_screen_resolves_to_the_figures_own_render(view):
    fig = clusters.figure(floor=True, shadows="soft")
    tab = view(fig)
    tab.drag(25, -10)
    tab.settle()
    screen = pixels(tab.stage.screenshot(animations="disabled"))
    assert fig.camera != clusters.CAMERA
    above_hud = slice(tab.size[1] - 60)
    assert np.array_equal(screen[above_hud], render(fig, tab.size)[above_hud])

    stats = fig.render(*tab.size).stats
    hud = tab.root.locator(".motes-hud").text_content()
    rays, culled = re.fullmatch(
        r"Pass (?:\d+) of \d+ · \d+ samples · (.+) rays/pixel · (\d+)% culled", hud
    ).groups()
    assert abs(float(rays) - stats.rays_per_pixel) <= 0.051
    assert abs(int(culled) - 100 * stats.culled_share) <= 0.51


def test_a_scene_resolves_through_blocks(view):
    fig = motes.Figure(load_scene(SPHERES))
    tab = view(fig, script=RECORD_PASSES)
    passes = tab.page.evaluate("[...passes]")
    assert [text.split(" · ")[1] for text, _ in passes[:5]] == [
        *(f"blocks of {size}" for size in (24, 12, 6, 3)),
        "1 sample",
    ]
    assert [np.gcd.reduce(edges) for _, edges in passes[:5]] == [24, 12, 6, 3, 1]
    assert np.array_equal(tab.picture(), render(fig, tab.size))


def test_a_move_cancels_the_trace_and_its_late_passes_are_not_shown(view):
    fig = clusters.figure()
    tab = view(fig, script=DELAY)
    tab.page.evaluate("window.held = []")
    tab.stage.press("ArrowLeft")
    tab.page.wait_for_function("() => held.length >= 2")
    tab.page.evaluate("sent.length = 0")
    tab.drag(40, 0, release=False)
    assert "cancel" in tab.page.evaluate("sent")
    tab.page.evaluate("held.forEach((deliver) => deliver()); held = null")
    tab.frames(30)
    opacity = "canvas => getComputedStyle(canvas).opacity"
    assert tab.root.locator(".motes-traced").evaluate(opacity) == "0"

    tab.page.mouse.up()
    assert np.array_equal(tab.picture(), render(fig, tab.size))


def test_hovering_keeps_the_traced_picture(view):
    tab = view(clusters.figure(), script=DELAY)
    x, y = place("left", tab.size)
    tab.point(x, y)
    tab.settle()
    tab.page.evaluate("sent.length = 0")
    for step in range(-9, 10, 3):
        tab.point(x + step, y)
        tab.settle()
    tab.stage.press("f")
    tab.point(*place("right", tab.size))
    tab.settle()
    assert set(tab.page.evaluate("sent")) == {"inspect", "view"}  # others hear of the freezing
