"""Each kind of shape, opacity and the lens in OpenGL, against the reference and closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import OTHER_KINDS, errors, sheet, with_kinds, with_opacity, with_segments

import motes
from motes import Camera, Light, Scene, Segments, Spheres, reference
from motes.scene import Shapes
from motes.scene.rotations import facing

CAMERA = Camera((2, -4, 2), fov=34)


def in_gl(scene, width, height, shadows="off", samples=1):
    return motes.Figure(scene, shadows).render(width, height, samples=samples, backend="gl")


def mixed(seed, **camera):
    """With no reflections, which OpenGL does not trace."""
    rng = np.random.default_rng(seed)
    spheres = Spheres(rng.uniform(-1, 1, (12, 3)), 0.25, rng.uniform(0.1, 1, (12, 3)))
    return with_segments(Scene(spheres, replace(CAMERA, **camera), max_bounces=0), seed, count=16)


@pytest.mark.parametrize(
    "camera",
    [{}, {"projection": "orthographic"}, {"position": (0.1, -0.3, 0.2), "fov": 100}],
    ids=["perspective", "orthographic", "among them"],
)
@pytest.mark.parametrize("seed", range(3))
def test_shapes_match_the_reference(seed, camera):
    scene = with_kinds(mixed(seed, **camera), seed, OTHER_KINDS if seed else ())
    frame, expected = in_gl(scene, 120, 90), reference.render(scene, 120, 90, "off")
    assert ((expected.layer == 0) & (expected.index < 0)).mean() > 0.02
    assert ((frame.index == expected.index) & (frame.layer == expected.layer)).mean() > 0.999
    assert np.isclose(frame.depth, expected.depth, rtol=1e-4).mean() > 0.999
    assert (errors(frame, expected) <= 1).mean() > 0.998


@pytest.mark.parametrize("end", [(0, 3, 0), (0, 0, 0)], ids=["along the axis", "no length"])
def test_a_capsule_seen_end_on_is_a_sphere(end):
    camera = Camera((0, -5, 0), projection="orthographic")
    capsule = in_gl(Scene(None, camera, segments=Segments([(0, 0, 0)], [end], 1)), 41, 41)
    assert errors(capsule, in_gl(Scene(Spheres([(0, 0, 0)], 1), camera), 41, 41)).max() <= 1


@pytest.mark.parametrize("gap", [0, 3], ids=["coincident", "in line"])
def test_two_shapes_of_a_half_cover_three_quarters(gap):
    sphere = Spheres([(0, 0, 0)], 1, opacity=0.5)
    capsule = Segments([(0, gap, 0)], [(0, gap, 0)], 1, opacity=0.5)
    scene = Scene(sphere, Camera((0, -9, 0)), background="transparent", segments=capsule)
    assert in_gl(scene, 9, 9, samples=4).rgba[4, 4, 3] == round(0.75 * 255)


@pytest.mark.parametrize(
    "scene",
    [
        with_opacity(with_kinds(mixed(0), 0, count=3), 0),
        with_kinds(mixed(1, aperture=0.08), 1, count=3),
    ],
    ids=["opacity", "aperture"],
)
def test_converges_on_the_reference(scene):
    """No further from it than a second run of the reference itself is."""
    first, second = (reference.render(scene, 48, 36, "off", 96, seed) for seed in (0, 1))
    frame = in_gl(scene, 48, 36, samples=96)
    assert errors(frame, first).mean() < errors(second, first).mean()
    assert errors(frame, in_gl(mixed(0), 48, 36, samples=4)).mean() > 3


@pytest.mark.parametrize("opacity", [0.3, 1])
def test_a_thicket_of_capsules_casts_the_shadow_that_rays_find(opacity):
    rng = np.random.default_rng(0)
    starts = rng.uniform((-1, -1, 1), (1, 1, 1.5), (300, 3))
    thicket = Segments(starts, starts + rng.normal(0, 0.12, (300, 3)), 0.012, opacity=opacity)
    ground = motes.Plane((0, 0, 0), (0, 0, 1), "white", material=motes.Material())
    sun, camera = Light(direction=(0, 0, 1)), Camera((0, -0.01, 0.6), fov=90)
    scene = Scene(None, camera, [ground], [sun], segments=thicket, ambient=0)

    def light(frame):
        return motes.scene.color.to_linear(frame.rgba[..., 0] / 255).mean()

    full = light(in_gl(scene, 64, 64))
    traced, marched = reference.render(scene, 64, 64, "hard"), in_gl(scene, 64, 64, "volume")
    assert 1 - light(marched) / full == pytest.approx(1 - light(traced) / full, rel=0.15)
    assert light(traced) < 0.95 * full


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_the_grid_shades_each_kind_as_it_does_on_the_cpu(kind):
    ground = motes.Triangles(sheet(3)[0] * 1.5 - (0, 0, 1.2), sheet(3)[1], "white")
    scene = with_kinds(mixed(0), 1, [kind], 40)
    scene = scene.with_shapes(Shapes.join([scene.shapes, ground]))
    expected = motes.render(scene, 100, 75, "volume")
    assert errors(expected, motes.render(scene, 100, 75, "off")).mean() > 2
    assert (errors(in_gl(scene, 100, 75, "volume"), expected) <= 3).mean() > 0.995


def test_discs_in_one_plane_do_not_speckle():
    rng, normal = np.random.default_rng(0), np.array([[0.36, -0.48, 0.8]])
    centers = np.cross(rng.uniform(-1, 1, (200, 3)), normal) + 0.3
    discs = motes.Ellipsoids(centers, (0.2, 0.2, 0), facing(normal), rng.random((200, 3)))
    scene = Scene(camera=CAMERA, ellipsoids=discs)
    assert (
        in_gl(scene, 120, 90).index == reference.render(scene, 120, 90, "off").index
    ).mean() > 0.999
