"""The real shaders' pictures, against the tracer's "volume"."""

from dataclasses import replace

import numpy as np
import pytest
from cloud import cloud

import motes
from motes import Camera, Floor, Light, Plane, Scene, Sky, Spheres
from motes.renderers.gl import batches, film
from motes.renderers.gl.device import on_device
from motes.renderers.gl.scene import GlScene
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import Sampling

SIZE = 120, 90
FINISHES = ["flat", "matte", "glossy", "metallic"]
POINTS, LABELS, RADIUS = cloud(1_500)
COLORS = np.random.default_rng(0).uniform(0.2, 1, (12, 3))[LABELS]
CAMERA = Camera((1.7, -2.6, 1.5), (0, 0, -0.15), fov=34)
GROUND = (0, 0, -0.95), (0, 0, 1)
LAMPS = [
    Light(direction=(-1, -1, 2), size=10, intensity=0.3),
    Light(direction=(1, 0, 0.4), color="orange", intensity=0.3),
    Light(position=(0, -2, 1), size=0.3, color="cyan", falloff=2),
    Light(position=tuple(POINTS[0]), color="red", falloff=0.5),
    Light(direction=(0, 0.2, -1), color="lime", intensity=0.2),
]


def scene(finish="matte", **changes):
    return replace(Scene(Spheres(POINTS, 1.5 * RADIUS, COLORS, finish), CAMERA), **changes)


def moved(scale, shift):
    def place(points):
        return np.asarray(points, float) * scale + shift

    return Scene(
        Spheres(place(POINTS), 1.5 * RADIUS * scale, COLORS),
        replace(CAMERA, position=place(CAMERA.position), look_at=place(CAMERA.look_at)),
        lights=[Light(position=place((-1, -2, 3)), size=0.4 * scale)],
        floor=Floor(place(GROUND[0]), GROUND[1]),
    )


def plot(finish):
    return motes.scatter(POINTS, color=LABELS, finish=finish).scene


SCENES = {
    **{finish: lambda finish=finish: plot(finish) for finish in FINISHES},
    "mixed finishes": lambda: scene([FINISHES[label % 3] for label in LABELS]),
    "planes": lambda: scene(
        planes=[Plane(*GROUND, checker="teal", checker_size=0.5), Plane((0, 2, 0), (0, 1, 0))],
        background=Sky(),
    ),
    "orthographic": lambda: scene(
        camera=replace(CAMERA, projection="orthographic"), floor=Floor(*GROUND)
    ),
    "transparent": lambda: scene(background="transparent", floor=Floor(*GROUND)),
    "interreflection": lambda: scene(floor=Floor(*GROUND), interreflection=0.8),
    "five lights": lambda: scene(lights=LAMPS, floor=Floor(*GROUND), tone_map="clamp"),
    "five lights on a plane": lambda: scene(lights=LAMPS, planes=[Plane(*GROUND)]),
    "no light": lambda: scene(lights=[], floor=Floor(*GROUND)),
    "floor from below": lambda: scene(floor=Floor((0, 0, 2), (0, 0, 1))),
    "inside the cloud": lambda: scene(camera=Camera(POINTS.mean(axis=0), POINTS[1], fov=100)),
    "far from the origin": lambda: moved(1, (6e5, 5e6, 100)),
    "tiny": lambda: moved(1e-30, 0),
    "huge": lambda: moved(1e40, 1e42),
}


def in_gl(scene, width, height, shadows="volume", samples=None):
    return motes.Figure(scene, shadows).render(width, height, samples=samples, backend="gl")


def difference(frame, expected):
    return np.abs(frame.rgba.astype(int) - expected.rgba)


@pytest.mark.parametrize("name", SCENES)
def test_matches_the_tracer(name):
    staged = SCENES[name]()
    frame, expected = (each(staged, *SIZE, "volume", 4) for each in (in_gl, motes.render))
    same = frame.index == expected.index
    assert same.mean() > 0.999 and (expected.index >= 0).mean() > 0.05
    np.testing.assert_allclose(frame.depth[same], expected.depth[same], rtol=1e-3)

    error = difference(frame, expected)
    assert error.mean() < 0.2
    # Most of a picture is background, which would hide a fault in the rest.
    assert error[expected.index >= 0].mean() < 0.5 and np.quantile(error, 0.999) <= 3


@pytest.mark.parametrize("shadows", ["soft", "hard", "off"])
def test_every_kind_of_shadow_comes_from_the_grid(shadows):
    figure = motes.scatter(POINTS, color=LABELS, shadows=shadows)
    frame = figure.render(*SIZE, samples=1, backend="gl")
    lit, shaded = (motes.render(figure.scene, *SIZE, each) for each in ("off", "volume"))
    expected, other = (lit, shaded) if shadows == "off" else (shaded, lit)
    assert difference(frame, expected).mean() < 0.2 and difference(frame, other).mean() > 2


def test_index_and_depth_match_the_reference_where_spheres_cross():
    rng = np.random.default_rng(0)
    finishes, rows = rng.choice(FINISHES, 40).tolist(), rng.permutation(40) + 2**40
    spheres = Spheres(POINTS[:40], rng.uniform(0.1, 0.3, 40), "teal", finishes, rows=rows)
    staged = Scene(spheres, CAMERA, [Plane((0, 0, -0.3), (0, 0.2, 1))])
    frame, expected = in_gl(staged, *SIZE), motes.reference.render(staged, *SIZE)
    assert (frame.index == expected.index).mean() > 0.999 and len(np.unique(frame.index)) > 10
    assert np.isclose(frame.depth, expected.depth, rtol=1e-4).mean() > 0.999


def test_edges_are_antialiased():
    disc = Scene(Spheres([(0, 0, 0)], 1), Camera((0, -5, 0)), background="transparent")
    alpha = in_gl(disc, 40, 40).rgba[..., 3] / 255
    radius = 20 * np.tan(np.arcsin(1 / 5)) / np.tan(np.radians(15))
    assert alpha.sum() == pytest.approx(np.pi * radius**2, rel=0.003)
    assert ((alpha > 0) & (alpha < 1)).sum() > 5 * radius


@pytest.mark.parametrize(
    "spheres",
    [Spheres([], 1), Spheres([(0, 0, 0)], 50), Spheres([*POINTS, (1e30, 0, 0)], 0.05)],
    ids=["none", "round the camera", "an outlier"],
)
def test_odd_scenes(spheres):
    staged = Scene(spheres, CAMERA, floor=Floor(*GROUND))
    frame, expected = (each(staged, 33, 17, "volume", 1) for each in (in_gl, motes.render))
    assert (frame.index == expected.index).all() and difference(frame, expected).mean() < 0.2


def test_tiles_and_batches_leave_no_seams(monkeypatch):
    whole = in_gl(scene(floor=Floor(*GROUND)), *SIZE, samples=2)
    monkeypatch.setattr(film, "TILE", 50)
    monkeypatch.setattr(batches, "MOST_SHAPES", 400)
    pieces = in_gl(scene(floor=Floor(*GROUND)), *SIZE, samples=2)
    assert (pieces.index == whole.index).mean() > 0.9995 and difference(pieces, whole).mean() < 0.01


def test_relighting_a_scene_gives_the_picture_of_a_fresh_one():
    before = scene(floor=Floor(*GROUND))
    after = replace(before, lights=LAMPS[2:3])

    def relit(device):
        staged = GlScene(device, PreparedScene(before), shadows=True)
        exposed = film.GlFilm(staged, Sampling.checked(*SIZE, "volume", 1, 0))
        first, _ = exposed.resolve()
        staged.relight(after)
        return first, exposed.resolve()[0]

    first, second = on_device(relit)
    assert (second == in_gl(after, *SIZE, samples=1).rgba).all() and (first != second).any()
