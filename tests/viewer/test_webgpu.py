"""The viewer traces by itself, in Chromium's software WebGPU."""

import base64
import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scenes import ROOT, random_scene, with_kinds, with_opacity, with_segments
from viewer.browsing import until

import motes
from motes.images import on_white
from motes.renderers.gpu import program
from motes.viewer import assets

SIZE = 48, 36
# Ways in which a graphics card may differ from SwiftShader. A blank page has no WebGPU.
API = """
    const adapters = window.GPUAdapter?.prototype ?? {};
    const devices = window.GPUDevice?.prototype ?? {};
"""
HARDWARE = (
    API
    + """
    Object.defineProperty(adapters, "info", { get: () => ({ architecture: "card" }) });
    Object.defineProperty(adapters, "isFallbackAdapter", { get: () => false });
"""
)
CLOCK = """
    const now = performance.now.bind(performance);
    let last = 0, time = 0;
    performance.now = () => (time += (window.pace ?? 1e-4) * -(last - (last = now())));
"""
WRONG = (
    API
    + """
    const { createShaderModule } = devices;
    devices.createShaderModule = function ({ code }) {
        return createShaderModule.call(this, { code: code.replace("*255+", "*240+") });
    };
"""
)
KEPT = (
    API
    + """
    const { requestDevice } = adapters;
    adapters.requestDevice = async function () {
        return (window.card = await requestDevice.call(this));
    };
"""
)
SMALL = """
    const { createBuffer } = devices;
    devices.createBuffer = function (wanted) {
        return createBuffer.call(this, { ...wanted, size: window.isFull ? 2 ** 40 : wanted.size });
    };
"""


@pytest.fixture(scope="module")
def browser_name():
    return "webgpu"


def table(count=120):
    points = np.random.default_rng(0).normal(size=(count, 3))
    rows = pd.DataFrame(points, columns=list("xyz"))
    return rows.assign(
        kind=np.where(rows.x > 0, "east", "west"), mass=rows.x * rows.y, day=np.arange(count) % 2
    )


def distance(picture, figure, **settings):
    """In levels RMS, from the figure's own picture."""
    expected = np.asarray(on_white(figure.render(*picture.shape[1::-1], **settings).rgba))
    assert expected.std() > 10
    return np.sqrt(np.mean((picture - expected) ** 2))


def posted(tab):
    return tab.root.locator(".motes-notice").first.text_content()


def test_the_offline_file_at_rest_is_the_png_at_each_step_and_without_a_group(view):
    rows = table()
    figure = motes.scatter(rows, color="kind", radius=0.3)

    def only(kept):
        spheres = figure.scene.spheres.take(np.flatnonzero(kept))
        return motes.Figure(replace(figure.scene, spheres=spheres), "soft")

    tab = view(figure, "file", size=(SIZE[0], SIZE[1] + 40), tracer="gpu", time="day")
    first, expected = tab.picture(), only(rows.day == 0)
    assert distance(first, expected) < 3 < distance(tab.canvas("live"), expected)

    tab.page.keyboard.press(".")
    tab.root.get_by_title("west", exact=True).dispatch_event("click")
    expected = only((rows.day == 1) & (rows.kind == "east"))
    assert distance(tab.picture(), expected) < 3 < distance(first, expected)
    assert not posted(tab)


@pytest.mark.filterwarnings("ignore:An HTML file bounces")
@pytest.mark.parametrize(("seed", "shadows"), [(2, "hard"), (7, "bounce")])
def test_every_kind_of_shape_is_packed_as_python_packs_it(view, seed, shadows, monkeypatch):
    scene = with_kinds(with_segments(random_scene(seed, 40), seed, 6), seed, count=6)
    scene = replace(scene, max_bounces=1, background="white")
    if shadows == "hard":
        scene = with_opacity(replace(scene, camera=replace(scene.camera, aperture=0.02)), 0)
    else:  # in two bands
        monkeypatch.setattr("motes.viewer.tracer.BUFFER_BYTES", 2**15)
    figure = motes.Figure(scene, shadows)
    assert distance(view(figure, "file", size=(24, 16), tracer="gpu").picture(), figure) < 3


def test_even_light_a_far_camera_and_the_pointers_lamp_without_pythons_tracer(view, monkeypatch):
    monkeypatch.delattr("motes.viewer.background_render.BackgroundRender.start")
    figure = motes.scatter(table(), color="mass", radius=0.3)
    camera = figure.camera
    away = camera.look_at + 30 * np.subtract(camera.position, camera.look_at)
    figure.camera = replace(camera, position=away, fov=camera.fov / 30)
    tab = view(figure, script=HARDWARE, size=SIZE)
    even = tab.picture()
    assert figure.scene.shadow_depth is not None
    assert distance(even, figure) < 3

    tab.point(24, 18)
    tab.frames(2)
    tab.page.keyboard.press("f")
    lit = tab.picture()
    assert figure.light.falloff
    assert distance(lit, figure) < 3 < distance(even, figure)


def test_it_traces_while_moving_only_if_frames_are_quick(view):
    mirrors = motes.Spheres([(-0.5, 0, 0), (0.5, 0, 0)], 0.5, ["red", "white"], ["matte", "mirror"])
    figure = motes.Figure(motes.Scene(mirrors, motes.Camera((0, -3, 0), fov=30)), "hard")
    tab = view(figure, "file", CLOCK, SIZE, tracer="gpu")

    def is_reflected():
        """While it is dragged to and fro. WebGL's mirror shows only the sky."""
        tab.point(30, 20)
        tab.point(20, 20)
        tab.frames(4)
        assert tab.root.get_attribute("data-state") == "moving"
        red, green, _ = tab.canvas("live")[:, 26:].T
        return (red > green + 60).any()

    red, green, _ = tab.canvas("live")[:, 26:].T
    assert not (red > green + 60).any()
    tab.point(20, 20)
    tab.page.mouse.down()
    until(is_reflected)
    tab.page.evaluate("window.pace = 100")
    until(lambda: not is_reflected())
    tab.page.mouse.up()


def test_a_software_adapter_is_left_alone_unless_it_is_asked_for(view):
    tab = view(motes.scatter(table()), "file", KEPT, SIZE)
    assert tab.page.evaluate("navigator.gpu.requestAdapter().then(Boolean)")
    tab.frames(5)
    assert tab.root.get_attribute("data-state") == "live"
    assert tab.page.evaluate("window.card") is None and not posted(tab)


def test_a_card_that_draws_the_test_picture_wrongly_is_not_used(view):
    tab = view(motes.scatter(table()), "file", WRONG, SIZE, wait=False, tracer="gpu")
    tab.root.get_by_text("drew a test picture wrongly, so the picture is not traced").wait_for()
    tab.reach("live")
    assert tab.canvas("live").std() > 5


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("card.destroy()", "was reset"), ("window.isFull = true", "driver failed")],
)
def test_python_takes_over_from_a_card_that_fails(view, fault, reason):
    figure = motes.scatter(table(), radius=0.3, shadows="hard")
    tab = view(figure, script=KEPT + SMALL, size=(24, 18), tracer="gpu")
    tab.page.evaluate(fault)
    tab.page.keyboard.press("s")
    assert distance(tab.picture(), figure) == 0
    assert re.fullmatch(f".*{reason}.*, so Python traces the picture.", posted(tab))


def test_the_tracer_adds_less_than_a_quarter_to_a_file(tmp_path):
    """Its sources count here as they are written, which is more than the file holds."""
    motes.scatter(ROOT / "examples" / "digits.csv").save(tmp_path / "a.html")
    text = (tmp_path / "a.html").read_text()
    archive = zlib.decompress(base64.b64decode(re.search(r'octet-stream">(.*?)<', text)[1]))
    tracing = json.loads(archive[4 : 4 + int.from_bytes(archive[:4], "little")])["parts"][0]
    tracing = tracing["scene"]["tracing"]
    scripts = (ROOT / "src" / "motes" / "viewer" / "static").glob("gpu-*.js")
    parts = json.dumps(tracing), program.source(), *(assets.read(file.name) for file in scripts)
    added = len(base64.b64encode(zlib.compress("".join(parts).encode())))
    assert 20_000 < added < (len(text) - added) / 4
