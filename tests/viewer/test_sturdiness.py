"""Browsers that fall short, and data that bites."""

import numpy as np
import pytest
from viewer import clusters
from viewer.clusters import place, render

import motes
from motes import limits
from motes.renderers.gl.sources import sources
from motes.renderers.grid_layout import GridLayout

MARKUP = "</script><img src=x onerror=alert(1)> $body <!--"

NO_WEBGL = """
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind === "webgl2" ? null : getContext.call(this, kind, options);
    };
"""
BAD_COMPILER = """
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, text) {
        shaderSource.call(this, shader, text.replace("sampler3D", "sampler4D"));
    };
"""
KEEP_CONTEXT = """
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        const context = getContext.call(this, kind, options);
        if (kind === "webgl2") window.gl = context;
        return context;
    };
"""
LOSE_CONTEXT = """() => new Promise((resolve) => {
    gl.canvas.addEventListener("webglcontextlost", () => resolve());
    gl.getExtension("WEBGL_lose_context").loseContext();
})"""
FAULTS = pytest.mark.parametrize(
    ("script", "reason"),
    [(NO_WEBGL, "no WebGL2"), (BAD_COMPILER, "rejected a shader")],
    ids=["no WebGL2", "bad compiler"],
)


@FAULTS
def test_python_draws_when_the_browser_cannot(view, script, reason):
    fig = clusters.figure()
    tab = view(fig, script=script)
    assert reason in tab.root.get_by_role("status").first.text_content()
    tab.stage.press("ArrowLeft")
    assert np.array_equal(tab.picture(), render(fig, tab.size))
    assert fig.camera != clusters.CAMERA
    assert np.array_equal(tab.canvas("live"), fig.render(*tab.size, samples=1).rgba[..., :3])


@FAULTS
def test_a_file_falls_back_on_its_still(view, script, reason):
    tab = view(clusters.figure(), "file", script, wait=False)
    tab.reach("still")
    assert reason in tab.root.get_by_role("status").first.text_content()
    still = tab.root.get_by_role("img")
    assert still.is_visible()
    assert still.evaluate("async image => (await image.decode(), image.naturalWidth)") == 160


def test_a_large_cloud_is_not_left_to_software_webgl(view):
    fig = clusters.figure(clusters.table(30_000), radius=0.02, shadows="off")
    tab = view(fig)
    assert "no graphics card" in tab.root.get_by_role("status").first.text_content()
    assert np.array_equal(tab.picture(), render(fig, tab.size))


def test_a_lost_context_is_replaced_until_it_keeps_happening(view):
    tab = view(clusters.figure(), "file", KEEP_CONTEXT)
    before = tab.picture()
    for _ in range(3):
        tab.root.locator(".motes-live").evaluate("canvas => canvas.width = 1")
        tab.page.evaluate(LOSE_CONTEXT)
        assert np.abs(tab.picture() - before).mean() < 1.5  # the samples may be fewer
    tab.page.evaluate(LOSE_CONTEXT)
    tab.reach("still")


def test_the_live_picture_outlasts_python(view):
    tab = view(clusters.figure())
    tab.servers.close()
    tab.root.get_by_text("Python has stopped").wait_for()
    with tab.page.expect_download():
        tab.press("PNG")
    tab.final, before = "live", tab.canvas("live")
    tab.stage.press("+")
    assert np.abs(tab.picture() - before).mean() > 5


@pytest.mark.parametrize("host", ["file", "server"])
def test_markup_stays_text(view, host):
    data = clusters.table().replace({"left": MARKUP}).rename(columns={"name": MARKUP})
    tab = view(clusters.figure(data, color=MARKUP, title=MARKUP, hover=["mass"]), host)
    tab.point(*place("left", tab.size))
    tab.root.get_by_role("tooltip").locator("b", has_text=MARKUP).wait_for()
    assert tab.page.title() == MARKUP
    for part in (".motes-title", ".motes-key .motes-heading", ".motes-label", "option"):
        assert MARKUP in tab.root.locator(part).all_text_contents()
    assert tab.page.locator("img").count() == 0


@pytest.mark.parametrize(
    "points",
    [[[1.0, 2.0, 3.0]], clusters.table(50)[list("xyz")].add([6e5, 5e6, 100])],
    ids=["one point", "map coordinates"],
)
def test_awkward_clouds_are_drawn_as_they_are_traced(view, points):
    fig = motes.scatter(np.array(points), shadows="off")
    tab = view(fig, "file")
    traced = render(fig, tab.size)
    drawn = (traced < 250).any(axis=2)
    assert np.median(np.abs(tab.picture() - traced)[drawn]) < 8


def test_the_most_that_a_scene_can_hold_fits_the_least_that_webgl2_promises(view):
    """The limits are those of tables 6.28 to 6.34 in OpenGL ES 3.0."""
    lights = [
        motes.Light(direction=(n - 8, -3, 9), intensity=0.05) for n in range(limits.MAX_LIGHTS)
    ]
    spheres = motes.Spheres([[0, 0, 1]], 1.0, [[1, 0, 0]])
    floor = motes.Plane((0, 0, 0), (0, 0, 1))
    scene = motes.Scene(spheres=spheres, camera=clusters.CAMERA, lights=lights, planes=[floor])
    script = """
        window.widest = 0;
        const { texStorage2D } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.texStorage2D = function (...values) {
            widest = Math.max(widest, ...values.slice(3));
            texStorage2D.apply(this, values);
        };
        const { getParameter } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.getParameter = function (name) {
            return name === this.MAX_TEXTURE_SIZE ? 2048 : getParameter.call(this, name);
        };
    """
    tab = view(motes.Figure(scene), "file", script, size=(2400, 8))
    assert tab.page.evaluate("widest") == 2048

    # No uniform takes more than four vectors an element, and only matrices take more than one.
    vectors = tab.page.evaluate(
        """programs => programs.map(([vertex, fragment]) => {
            const gl = (window.spare ??= new OffscreenCanvas(1, 1).getContext("webgl2"));
            const program = gl.createProgram();
            const stages = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]];
            for (const [kind, text] of stages) {
                const shader = gl.createShader(kind);
                gl.shaderSource(shader, text);
                gl.compileShader(shader);
                gl.attachShader(program, shader);
            }
            gl.linkProgram(program);
            const matrices = ["3", "2x3", "2x4", "4x3"].map((shape) => gl[`FLOAT_MAT${shape}`]);
            let total = 0;
            for (let n = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); n--; ) {
                const { size, type } = gl.getActiveUniform(program, n);
                total += size * (matrices.includes(type) ? 4 : 1);
            }
            return total;
        })""",
        [list(source[:2]) for source in sources().values()],
    )
    assert min(vectors) > 0
    assert max(vectors) <= 224

    cube = np.random.default_rng(0).random((1000, 3))
    layout = GridLayout.choose(
        limits.MAX_POINTS, cube, np.full(1000, 1e-6), (cube.min(0), cube.max(0))
    )
    assert max(layout.shape) <= 256
