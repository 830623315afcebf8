"""`shadows="bounce"`: the furnace, the reference, and the same bytes however it is run."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import random_scene, with_opacity, with_segments
from tracers import on_each_tracer, on_each_tracer_with

import motes
from motes.scene.color import to_linear, to_srgb

SKY = 0.5


def furnace(spheres, segments=None, **more):
    background, camera = to_srgb(np.full(3, SKY)), motes.Camera((2, -4, 2), fov=22)
    settings = {"ambient": SKY, "max_bounces": 64, "tone_map": "clamp", "segments": segments}
    return motes.Scene(spheres, camera, (), [], background, **settings | more)


@on_each_tracer_with("opacity", [1, 0.4], gpu=np.s_[:1])
@pytest.mark.parametrize(("count", "radius"), [(1, 0.8), (300, 0.12), (50_000, 0.012)])
def test_white_shapes_vanish_under_an_even_sky(tracer, count, radius, opacity):
    points, white = (
        np.random.default_rng(0).uniform(-0.7, 0.7, (count, 3)),
        ("white", motes.Material()),
    )
    spheres = motes.Spheres(points, radius, *white, opacity=opacity)
    scene = furnace(spheres, motes.Segments(points[:30], points[:30][::-1], 0.02, *white))
    frame = tracer.render(scene, 32, 24, "bounce", 8)
    assert (frame.layer == 0).mean() > 0.25
    np.testing.assert_allclose(to_linear(frame.rgba[..., :3] / 255), SKY, rtol=0.02)


@on_each_tracer
def test_a_path_is_bounded_and_each_bounce_adds_light(tracer):
    points = np.random.default_rng(0).uniform(-0.7, 0.7, (300, 3))
    scene = furnace(motes.Spheres(points, 0.12, "white", motes.Material()))
    frames = [
        tracer.render(replace(scene, max_bounces=n), 32, 24, "bounce", 16) for n in (0, 1, 3, 12)
    ]
    assert (np.diff([frame.rgba.mean() for frame in frames]) > 1).all()
    assert frames[0].stats.reflection_rays == 0


@on_each_tracer
def test_inside_a_sphere_each_bounce_keeps_the_albedo(tracer):
    """A lamp at the centre gives 1 + a + a² + ... times the direct light, roulette or not."""
    albedo = np.array([0.2, 0.5, 0.8])
    scene = motes.Scene(
        motes.Spheres([(0, 0, 0)], 1, to_srgb(albedo), motes.Material()),
        motes.Camera((0.1, 0.2, 0)),
        lights=motes.Light(position=(0, 0, 0), intensity=0.2),
        ambient=0,
        max_bounces=7,
        tone_map="clamp",
    )
    light = to_linear(tracer.render(scene, *tracer.size(16, 16), "bounce", 256).rgba[..., :3] / 255)
    expected = 0.2 * sum(albedo**power for power in range(1, 9))
    np.testing.assert_allclose(light.mean(axis=(0, 1)), expected, rtol=0.015)


@on_each_tracer_with("seed", [1, 2, 3, 7, 11], gpu=np.s_[:4:3])
def test_random_scenes_converge_to_the_reference(tracer, seed):
    scene = with_segments(random_scene(seed, 6), seed, 4)
    scene = replace(scene, max_bounces=[2, 0, 3][seed % 3 if seed != 7 else 2])
    tracer.assert_converges(with_opacity(scene, seed) if seed in (2, 7) else scene, "bounce")


def test_the_floors_shadow_takes_the_colour_of_what_is_on_it():
    scene = motes.Scene(
        motes.Spheres([(0, 0, 1)], 1, "red"),
        motes.Camera((0, -7, 2)),
        floor=motes.Floor((0, 0, 0), (0, 0, 1)),
    )
    x, y = scene.camera.project([(0, -0.6, 0)], 80, 60)[0].astype(int)
    red, green, blue, _ = motes.render(scene, 80, 60, "bounce", 64).rgba[y, x].astype(int)
    assert red > green + 15 and green == blue


@pytest.mark.parametrize("shadows", ["hard", "soft", "volume", "bounce"])
@pytest.mark.parametrize("seed", [2, 3])
def test_threads_and_passes_do_not_change_the_bytes(seed, shadows):
    scene = with_segments(random_scene(seed, 500), seed)
    lens = replace(scene, camera=replace(scene.camera, aperture=0.05))
    for each in (lens, with_opacity(scene, seed)):
        expected = motes.render(each, 101, 75, shadows, 11, seed=5, threads=1)
        *_, last = motes.render_progressive(each, 101, 75, shadows, 11, 5, 3, blocks=(8, 2))
        for frame in (last, motes.render(each, 101, 75, shadows, 11, seed=5, threads=7)):
            for name in ("rgba", "index", "depth", "layer", "stats"):
                assert np.array_equal(getattr(frame, name), getattr(expected, name)), name
