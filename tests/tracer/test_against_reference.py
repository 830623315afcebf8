from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scenes import assert_same_picture, cloud_scene, errors, random_scene, showcase
from tracers import on_each_tracer, on_each_tracer_with

import motes
from motes.scene.color import to_linear

RAY_KINDS = ["camera_rays", "shadow_rays", "occlusion_rays", "reflection_rays", "culled"]


def assert_same_counts(stats, expected):
    for kind in RAY_KINDS:  # a ray that grazes an edge may fall either way
        assert getattr(stats, kind) == pytest.approx(getattr(expected, kind), rel=1e-3, abs=2), kind


@on_each_tracer
def test_the_showcase_matches_and_what_differs_lies_on_edges(tracer):
    frame, expected = tracer.both(showcase(), *tracer.size(480, 360))
    assert_same_picture(frame, expected)
    assert_same_counts(frame.stats, expected.stats)
    padded = np.pad(expected.rgba.astype(int), [(1, 1), (1, 1), (0, 0)], "edge")
    contrast = np.ptp(sliding_window_view(padded, (3, 3), axis=(0, 1)), axis=(-1, -2)).max(axis=-1)
    assert (contrast[errors(frame, expected) > 1] > 1).all()


@on_each_tracer_with("seed", range(24), gpu=np.s_[::5])
def test_random_scenes_match(tracer, seed):
    frame, expected = tracer.both(random_scene(seed), 131, 98)
    assert_same_picture(frame, expected)
    assert_same_counts(frame.stats, expected.stats)
    near = (frame.index == expected.index) & (expected.depth < 100)
    np.testing.assert_allclose(frame.depth[near], expected.depth[near], rtol=2e-4)
    assert (np.isinf(frame.depth) == np.isinf(expected.depth)).mean() >= 0.999


@on_each_tracer_with("seed", [3, 4, 5], gpu=np.s_[:1])
@pytest.mark.parametrize("shadows", ["hard", "off"])
def test_supersampled_pictures_match(tracer, seed, shadows):
    assert_same_picture(*tracer.both(random_scene(seed, 20), 96, 72, shadows=shadows, samples=4))


@pytest.mark.parametrize("seed", [1, 3, 7, 8])
def test_soft_light_matches_within_the_references_own_noise(seed):
    scene = random_scene(seed, 20)

    def light(renderer, seed):
        rgba = renderer(scene, 32, 24, shadows="soft", samples=128, seed=seed).rgba
        return to_linear(rgba[..., :3] / 255)

    first, second = light(motes.reference.render, 0), light(motes.reference.render, 1)
    ours, expected = light(motes.render, 0), (first + second) / 2
    assert ours.mean() == pytest.approx(expected.mean(), rel=0.005)
    assert np.sqrt(np.mean((ours - expected) ** 2)) < np.sqrt(np.mean((first - second) ** 2))


def test_interreflection_brings_soft_light_nearer_to_bounced_light():
    rng = np.random.default_rng(0)
    spheres = motes.Spheres(rng.normal(0, 0.4, (1500, 3)), 0.08, "#e0609a")
    floor = motes.Floor((0, 0, -1.3), (0, 0, 1))
    scene = motes.Scene(spheres, motes.Camera((2, -6, 3)), floor=floor)
    bounced = motes.render(scene, 80, 60, "bounce", 128)
    plain, imitated = (
        errors(motes.render(replace(scene, interreflection=share), 80, 60, "soft", 128), bounced)
        for share in (0, 1)
    )
    for part in (bounced.index >= 0, bounced.index < 0):
        assert imitated[part].mean() < 0.9 * plain[part].mean()


def test_the_counts_add_up():
    stats = motes.render(showcase(), 160, 120).stats
    assert stats.camera_rays == 19_200
    assert stats.rays == stats.camera_rays + stats.shadow_rays + stats.reflection_rays
    assert stats.rays_per_pixel == stats.rays / 19_200
    assert 0 < stats.culled_share == stats.culled / stats.rays < 1
    expected = motes.reference.render(showcase(), 160, 120).stats
    assert stats.culled_share == pytest.approx(expected.culled_share, rel=1e-3)
    assert stats.sphere_tests_saved == 6 * stats.culled
    assert f"{stats.shadow_rays:,}" in str(stats)


@on_each_tracer
@pytest.mark.parametrize(
    "light",
    [
        motes.Light(position=(0, 0, -3)),
        motes.Light(direction=(0.3, 0, -1)),
        motes.Light(position=(0, 0, 3)),
    ],
)
def test_a_plane_shadows_exactly_when_it_hides_the_light(tracer, light):
    scene = cloud_scene([(0, 0, 0)], 0.7, planes=[motes.Plane((0, 0, -1), (0, 0, 1))], lights=light)
    frame, expected = tracer.both(scene, 80, 60)
    assert_same_picture(frame, expected)
    unlit = tracer.render(replace(scene, lights=[]), 80, 60)
    assert (frame.rgba == unlit.rgba).all() == ((light.position or light.direction)[2] < 0)


@on_each_tracer
def test_a_plane_through_an_orthographic_film_is_not_skipped(tracer):
    scene = motes.Scene(
        motes.Spheres([(0, 0, 0.6), (0, 0, -0.6)], 0.4),
        motes.Camera((0, -5, 0.1), (0, 0, 0.1), projection="orthographic"),
        planes=[motes.Plane((0, 0, 0), (0, 0, 1))],
        lights=motes.Light(direction=(0, -1, 1)),
    )
    frame, expected = tracer.both(scene, 60, 80)
    assert_same_picture(frame, expected)
    assert frame.rgba[frame.index == 1].mean() < frame.rgba[frame.index == 0].mean() - 10


AWKWARD = {
    "duplicates": lambda rng: (rng.uniform(-1, 1, (6, 3)).repeat(70, axis=0), 0.3),
    "one place": lambda rng: (np.zeros((100, 3)), rng.choice([0.2, 0.5, 0.7], 100)),
    "outliers": lambda rng: (np.r_[rng.uniform(-1, 1, (200, 3)), np.eye(3) * 1e9], 0.1),
    "flat": lambda rng: (rng.uniform(-1, 1, (300, 3)) * (1, 1, 0), 0.05),
    "a line": lambda rng: (rng.uniform(-1, 1, (100, 1)) * (1, 0, 0), 0.05),
    "mixed radii": lambda rng: (rng.uniform(-1, 1, (200, 3)), 10 ** rng.uniform(-4, -0.5, 200)),
    "a planet below": lambda rng: (
        np.r_[rng.uniform(-0.6, 0.6, (40, 3)), [(0, 0, -101)]],
        [0.1] * 40 + [100],
    ),
    "round the camera": lambda rng: (rng.uniform(-1, 1, (30, 3)), [0.2] * 29 + [20]),
    "nothing": lambda rng: (np.empty((0, 3)), 1),
}


@on_each_tracer
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_clouds_match(tracer, name):
    assert_same_picture(
        *tracer.both(cloud_scene(*AWKWARD[name](np.random.default_rng(1))), 120, 90)
    )


@on_each_tracer
@pytest.mark.parametrize("eye", [(0, 0, 5), (0, -5, 0), (5, 0, 0)])
def test_rays_along_an_axis_match(tracer, eye):
    lattice = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T * 0.5
    camera = motes.Camera(eye, projection="orthographic")
    scene = motes.Scene(motes.Spheres(lattice, 0.21), camera, lights=motes.Light(direction=eye))
    assert_same_picture(*tracer.both(scene, 101, 101))


@pytest.mark.parametrize("shadows", ["hard", "soft", "volume"])
@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e7)])
def test_units_and_place_do_not_change_the_picture(scale, shift, shadows):
    for seed in (1, 7):
        expected = motes.render(random_scene(seed, 200), 120, 90, shadows, 2)
        frame = motes.render(random_scene(seed, 200, scale, shift), 120, 90, shadows, 2)
        assert_same_picture(frame, expected)
        hit = (frame.index == expected.index) & (frame.index >= 0)
        np.testing.assert_allclose(frame.depth[hit], expected.depth[hit] * scale, rtol=1e-4)


@on_each_tracer_with("distance", [1e2, 1e4, 1e6], gpu=np.s_[-1:])
def test_a_long_lens_matches(tracer, distance):
    scene = random_scene(0, 100)
    camera = motes.Camera((0, -distance, distance / 2), fov=np.degrees(3 / distance))
    assert_same_picture(*tracer.both(replace(scene, camera=camera), 120, 90))


@on_each_tracer
@pytest.mark.parametrize("color", ["tan", "red"])
def test_the_floors_shadow_is_only_faintly_tinted_however_deep(tracer, color):
    scene = motes.Scene(
        motes.Spheres([(0, 0, 1)], 1, color),
        motes.Camera((0, -4, 0.8), (0, 0, 0.2), fov=25),
        lights=[motes.Light(direction=(0, 0, 1))],
        floor=motes.Floor((0, 0, 0), (0, 0, 1)),
        interreflection=1,
    )
    frame = tracer.render(scene, 48, 36, "soft", 16)
    beside = ~sliding_window_view(np.pad(frame.index >= 0, 1), (3, 3)).any(axis=(2, 3))
    floor = frame.rgba[beside][:, :3].astype(float)
    assert floor.min() < 130 and (floor[:, 0] > floor[:, 2]).any()
    assert (np.ptp(floor, axis=1) <= 0.2 * floor.max(axis=1) + 1).all()
