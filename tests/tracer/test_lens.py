from dataclasses import replace

import numpy as np
import pytest
from scenes import errors, random_scene, with_opacity, with_segments
from tracers import on_each_tracer_with

import motes


def with_lens(scene, aperture):
    return replace(scene, camera=replace(scene.camera, aperture=aperture))


@on_each_tracer_with(
    ("seed", "shadows"), [(0, "off"), (1, "hard"), (2, "soft"), (3, "bounce")], gpu=np.s_[1:2]
)
def test_blurred_scenes_converge_to_the_reference(tracer, seed, shadows):
    scene = replace(with_segments(random_scene(seed, 6), seed, 3), max_bounces=1)
    tracer.assert_converges(
        with_lens(with_opacity(scene, 1) if seed == 1 else scene, 0.15), shadows
    )


@pytest.mark.parametrize("shadows", ["off", "hard", "soft", "volume", "bounce"])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("distance", [10, 1000])
def test_only_the_plane_of_focus_is_sharp_and_blur_is_as_wide_as_the_lens_makes_it(
    distance, projection, shadows
):
    camera = motes.Camera((0, -distance, 0), fov=np.degrees(4 / distance), projection=projection)
    centers = np.array([(-1, 0, 0), (1, 3, 0)])
    scene = motes.Scene(motes.Spheres(centers, 0.2), camera, background="transparent")
    sharp, blurred = (motes.render(with_lens(scene, a), 120, 80, shadows, 256) for a in (0, 0.1))
    assert np.array_equal(blurred.index, sharp.index)
    assert np.abs(blurred.rgba[:, :60, 3].astype(int) - sharp.rgba[:, :60, 3]).mean() < 0.1

    def spread(frame):
        alpha, rows = frame.rgba[:, 60:, 3].sum(axis=1), np.arange(80) - 39.5
        return np.average(rows**2, weights=alpha)

    # Blurring by a disc adds a quarter of its radius squared to the variance along an axis.
    radius = np.ptp(camera.project([centers[1], centers[1] + (0, 0, 0.3)], 120, 80)[:, 1])
    assert spread(blurred) - spread(sharp) == pytest.approx(radius**2 / 4, rel=0.03)


@pytest.mark.parametrize("aperture", [0, 0.1])
@pytest.mark.parametrize("seed", range(6))
def test_skipping_empty_tiles_loses_nothing(seed, aperture):
    """A plane out of sight makes no tile sure to be empty."""
    rng = np.random.default_rng(seed)
    count = [3, 300, 30_000][seed % 3]
    spheres = motes.Spheres(rng.standard_t(2, (count, 3)) * 0.1, 10 ** rng.uniform(-3, -1.5, count))
    camera = motes.Camera((0, -3, 0), projection=["perspective", "orthographic"][seed % 2])
    scene = with_lens(
        motes.Scene(spheres, camera, floor=motes.Floor((0, 0, -0.5), (0, 0, 1))), aperture
    )
    scene = with_segments(scene, seed, 5) if seed > 2 else scene
    scene = replace(scene, max_bounces=0)
    whole = replace(scene, planes=motes.Plane((0, -1e6, 0), (0, 1, 0)))
    frame, expected = (motes.render(each, 203, 150, "off", 8) for each in (scene, whole))
    assert errors(frame, expected).max() == 0
    assert frame.stats.camera_rays == expected.stats.camera_rays
