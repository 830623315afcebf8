"""What is written twice, in JavaScript and in Python, gives the same numbers."""

import base64
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scenes import cloud_scene, sheet, with_kinds, with_opacity, with_segments
from viewer.browsing import SLOW_CLOCK

import motes
from motes.renderers.gl import uniforms
from motes.renderers.gl.uniforms import ShaderSpace
from motes.renderers.prepared import PreparedScene
from motes.scene import Shapes

STATIC = Path(motes.__file__).parent / "viewer" / "static"
# The first value that each uniform of each name is given, and the grid's texels.
RECORD = """
    const gl = WebGL2RenderingContext.prototype, { getUniformLocation, texImage3D } = gl;
    window.given = {};
    gl.getUniformLocation = function (program, name) {
        return Object.assign(getUniformLocation.call(this, program, name), { name });
    };
    for (const setter of Object.keys(gl).filter((name) => /^uniform.*v$/.test(name))) {
        const set = gl[setter];
        gl[setter] = function (location, ...values) {
            given[location.name.replace("[0]", "")] ??= values.at(-1);
            set.call(this, location, ...values);
        };
    }
    gl.texImage3D = function (...values) {
        window.texels = new Blob([values.at(-1)]);
        texImage3D.apply(this, values);
    };
"""
TEXELS = """() => new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result) });
    reader.readAsDataURL(texels);
})"""
# What is given is all that matters, and drawing is most of the cost.
NO_DRAWING = "gl.drawArrays = gl.drawArraysInstanced = () => {};"
LIGHTS = [
    motes.Light(direction=(-1, -1, 2), size=10, intensity=0.5),
    motes.Light(position=(0, -3, 1), size=0.3, color="orange", falloff=2),
]


def mixed(**camera):
    points = np.random.default_rng(0).uniform(-1, 1, (150, 3))
    scene = cloud_scene(points, 0.08, lights=LIGHTS, planes=[motes.Plane((0, 0, -2), (0, 0.1, 1))])
    scene = with_segments(scene, 0, count=12)
    return replace(scene, camera=replace(scene.camera, **camera))


def test_the_grid_is_the_same_cell_by_cell(view):
    corners = np.random.default_rng(1).uniform(-1, 1, (9, 3))
    corners[-1] *= 50  # far out of the grid
    line = motes.Segments(corners[:-1], corners[1:], 0.03, opacity=0.6)
    scene = with_kinds(mixed(), 0)
    shell = motes.Ellipsoids([(0, 0, 0)], (1, 0.9, 0.8), opacity=0.2)
    vertices, faces = sheet(30, lambda x, y: 0.3 * x * y)
    scene = replace(with_opacity(scene, 0), segments=line)
    shapes = Shapes.join([scene.shapes, shell, motes.Triangles(vertices / 2, faces)])
    scene = scene.with_shapes(
        shapes.map(lambda s: s.changed(opacity=(s.opacity * 255).round() / 255))
    )
    tab = view(motes.Figure(scene, "volume"), "file", RECORD + NO_DRAWING, size=(24, 16))
    expected = PreparedScene(scene).grid().values
    packed = base64.b64decode(tab.page.evaluate(TEXELS).partition(",")[2])
    texels = np.reshape(np.frombuffer(packed, np.float32), expected.shape[::-1]).T
    assert (expected > 0).sum() > 5000
    np.testing.assert_allclose(texels.clip(0), expected.clip(0), atol=1e-5)
    assert (texels >= expected - 1e-5).all(), "A ray may skip less empty space, but never more."


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_the_uniforms_are_the_same(view, projection):
    scene, size = mixed(projection=projection, min_aspect=2), np.array((48, 32))
    # Software WebGL draws with hard shadows, so the lights' sizes would not be given.
    card = "WebGL2RenderingContext.prototype.getExtension = new Proxy(gl.getExtension, { apply: "
    card += "(get, self, [name]) => /debug/.test(name) ? null : get.call(self, name) });"
    script = RECORD + NO_DRAWING + card
    tab = view(motes.Figure(scene, "soft"), "file", script, size=tuple(size.tolist()))
    space, camera = ShaderSpace(*scene.bulk), scene.camera
    window = space.pixel_size(camera, *size) * np.array([*(-size / 2), *size])
    expected = space.camera(camera) | space.through_lens(camera, window, np.zeros(2))
    expected |= space.lights(scene.lights) | space.blockers(scene.planes) | uniforms.look(scene)
    given = tab.page.evaluate("given")
    for name, value in expected.items():
        np.testing.assert_allclose(given[name], np.ravel(value), atol=1e-12, err_msg=name)


@pytest.mark.parametrize(
    "scene",
    [
        mixed(),
        with_opacity(with_kinds(mixed(), 1), 0),
        mixed(aperture=0.05),
        replace(mixed(), spheres=None),
        with_kinds(mixed(), 2),
        with_kinds(replace(mixed(), spheres=None, segments=None), 3),
    ],
    ids=["capsules", "opacity", "aperture", "no spheres", "every kind", "only the other kinds"],
)
def test_the_passes_give_the_same_picture(view, scene):
    """Hard lights and no mirrors, since software WebGL takes one shadow ray."""
    scene = replace(scene, lights=[replace(light, size=0) for light in LIGHTS], max_bounces=0)
    figure, size = motes.Figure(scene, "volume"), (64, 48)
    samples = 48 if scene.camera.aperture or not scene.shapes.opaque else 4
    expected = figure.render(*size, samples=samples, backend="gl").rgba[..., :3].astype(int)
    difference = np.abs(view(figure, "file", SLOW_CLOCK, size=size).picture() - expected).mean()
    assert difference < (0.15 if samples == 4 else 1.2)


def test_each_script_since_the_first_release_is_linted_and_type_checked():
    first = """aim camera cloud code controls device dom drafts figure film gestures grid host-file
    host-server host-widget legend lighting live loader marks notices picture points probe snapshot
    stage traced uniforms vectors viewer watch wire world"""
    unchecked = {
        f.stem for f in STATIC.glob("*.js") if not f.read_text().startswith("// @ts-check")
    }
    assert unchecked <= set(first.split())


def test_even_light_comes_and_goes_with_colour_by(view):
    points = np.random.default_rng(0).uniform(-1, 1, (400, 3))
    table = dict(zip("xyz", points.T, strict=True), mass=points[:, 0] ** 2)
    light = motes.Light(direction=(-1, -1, 2))
    options = {"light": light, "floor": False, "radius": 0.15}
    figure, size = motes.scatter(table, color="mass", hover=["z"], **options), (64, 48)
    tab = view(figure, "file", RECORD + SLOW_CLOCK, size=size)
    assert figure.scene.shadow_depth is not None
    expected = motes.Figure(figure.scene, "volume").render(*size, samples=4, backend="gl")
    assert np.abs(tab.picture() - expected.rgba[..., :3]).mean() < 0.3

    # Ordinary light has contact shading live, which OpenGL's picture lacks.
    tab.page.evaluate("given = {}")
    tab.root.get_by_label("Colour by").select_option("z")
    tab.settle()
    scene, given = motes.scatter(table, color="z", **options).scene, tab.page.evaluate("given")
    assert scene.shadow_depth is None
    for name in ("u_ambient", "u_interreflection", "u_unshaded", "u_depths"):
        np.testing.assert_allclose(given[name], np.ravel(uniforms.look(scene)[name]), atol=1e-12)
