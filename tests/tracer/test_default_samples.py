"""Large pictures cast fewer shadow rays than camera rays, and stop sampling plain tiles."""

from dataclasses import replace

import numpy as np
import pytest
from cloud import cloud
from scenes import errors, rms

import motes
from motes.renderers.sampling import Sampling

SIZE = 1600, 1000
FROM_ABOVE = motes.Camera((0, 0, 10), up=(0, 1, 0), projection="orthographic")


def pixel_side(camera):
    return 1 / np.ptp(camera.project([(0, 0, 0), (1, 0, 0)], *SIZE)[:, 0])


def cluster(radius_in_pixels, **looks):
    """It covers about a hundredth of the picture."""
    centers, labels, _ = cloud(int(40_000 / radius_in_pixels**2) + 30)
    colors = np.random.default_rng(0).uniform(0.1, 1, (12, 3))[labels]
    pixel = pixel_side(FROM_ABOVE)
    spheres = motes.Spheres(centers * 150 * pixel, radius_in_pixels * pixel, colors, **looks)
    return motes.Scene(spheres, FROM_ABOVE, lights=[motes.Light(direction=(-1, 1, 1), size=8)])


@pytest.mark.parametrize(("radius", "casting"), [(0.5, 16), (1.5, 12), (5, 7), (14, 4), (60, 4)])
def test_the_larger_the_spheres_the_fewer_samples_cast_rays(radius, casting):
    scene = cluster(radius)
    default, given = (motes.render(scene, *SIZE, "soft", n) for n in (None, casting))
    assert default.samples == 16
    assert default.stats.occlusion_rays == given.stats.occlusion_rays > 0
    assert default.stats.shadow_rays == given.stats.shadow_rays > 0


@pytest.mark.parametrize(("radius", "peer"), [(1.5, 12), (5, 8), (14, 8)])
def test_the_other_samples_lessen_the_error_and_add_no_bias(radius, peer):
    scene = cluster(radius)
    converged = motes.render(scene, *SIZE, "soft", 256, seed=1)
    default, given = (motes.render(scene, *SIZE, "soft", n) for n in (None, peer))
    assert rms(default, converged) < rms(given, converged)
    shown = converged.index >= 0
    assert default.rgba[shown].mean(axis=0) == pytest.approx(
        converged.rgba[shown].mean(axis=0), abs=0.5
    )


def test_all_samples_cast_rays_if_they_were_asked_for_or_cannot_be_pooled():
    scene = cluster(14)
    assert Sampling.checked(*SIZE, "soft", None, 0, scene).shadow_samples == 4
    assert Sampling.checked(*SIZE, "soft", 16, 0, scene).shadow_samples is None
    for other in (
        cluster(14, opacity=0.5),
        cluster(14, materials="mirror"),
        replace(scene, lights=[motes.Light(direction=(0, 0, 1), color="red")]),
        replace(scene, camera=motes.Camera((0, 0, 10), up=(0, 1, 0), aperture=0.01)),
    ):
        assert Sampling.checked(*SIZE, "soft", None, 0, other).shadow_samples is None


@pytest.mark.parametrize("radius", [5, 14])
def test_the_bytes_depend_on_neither_passes_nor_threads(radius):
    scene = replace(cluster(radius), floor=motes.Floor((0, 0, -0.6), (0, 0, 1)))
    whole = motes.render(scene, *SIZE, "soft", None, threads=1)
    *_, last = motes.render_progressive(scene, *SIZE, "soft", None, threads=3)
    assert np.array_equal(last.rgba, whole.rgba)
    assert last.stats == whole.stats


def test_tiles_inside_one_sphere_take_four_samples_and_are_opaque():
    pixel = pixel_side(FROM_ABOVE)
    ball = motes.Spheres([(0, 0, 0)], 300 * pixel, "teal")
    scene = motes.Scene(ball, FROM_ABOVE, background="transparent")
    default, given = (motes.render(scene, *SIZE, "soft", n) for n in (None, 16))
    saved = given.stats.camera_rays - default.stats.camera_rays
    assert saved == pytest.approx(12 * np.pi * 300**2, rel=0.03)
    assert (default.rgba[..., 3] == given.rgba[..., 3]).mean() > 0.9999
    assert errors(default, given)[given.rgba[..., 3] == 255].mean() < 0.2


def test_no_speck_in_front_of_large_spheres_is_lost():
    rng, pixel = np.random.default_rng(0), pixel_side(FROM_ABOVE)
    specks = np.c_[rng.uniform(-100, 100, (100, 2)), np.full(100, 500)]
    balls = np.c_[rng.uniform(-9, 9, (200, 2)), np.zeros(200)]
    spheres = motes.Spheres(
        np.vstack([specks, balls]) * pixel,
        np.repeat([0.2, 300], [100, 200]) * pixel,
        np.repeat([(1, 1, 1), (0, 0, 0)], [100, 200], axis=0),
        "flat",
    )
    scene = motes.Scene(spheres, FROM_ABOVE, background="black")
    default, given = (motes.render(scene, *SIZE, "soft", n) for n in (None, 16))
    assert default.stats.occlusion_rays < given.stats.occlusion_rays / 3
    assert given.rgba[..., 0].astype(bool).sum() >= 100
    assert np.array_equal(default.rgba[..., 0] > 0, given.rgba[..., 0] > 0)


def test_a_highlight_in_shadow_leaves_no_speck():
    pixel = pixel_side(FROM_ABOVE)
    centers, radii = np.array([(0, 0, 0), (-200, 200, 200)]) * pixel, np.array([21, 120]) * pixel
    spheres = motes.Spheres(centers, radii, (0.9, 0.22, 0.2), "glossy")
    scene = motes.Scene(spheres, FROM_ABOVE, lights=[motes.Light(direction=(-1, 1, 1), size=8)])
    default, converged = (motes.render(scene, *SIZE, "soft", n) for n in (None, 256))
    darker = converged.rgba.astype(int) - default.rgba
    assert darker[488:512, 788:812].max() <= 12
