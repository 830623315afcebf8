"""Each check passes what differs only as honest renderers do, and fails what is other work."""

import numpy as np
import pytest
from harness import agreement, workload

from motes import Camera

VIEW = workload.View(160, 120)
CLOUD = workload.load_cloud("benchmark", 3000)


def dots(cloud=CLOUD, view=VIEW, background=0):
    """A picture of the cloud, two pixels a point, made without a renderer."""
    camera = Camera(view.position, view.look_at, view.up, view.fov)
    x, y = camera.project(cloud.centers, view.width, view.height).astype(int).T
    picture = np.full((view.height, view.width, 3), background, np.uint8)
    for step in (0, 1):
        picture[y.clip(0, view.height - 1), (x + step).clip(0, view.width - 1)] = cloud.colors * 255
    return picture


def hits():
    random = np.random.default_rng(0)
    rows = random.integers(-500, 500, 10_000).clip(-1)
    return np.where(rows < 0, np.inf, random.uniform(3, 4, len(rows))), rows


def test_hits_agree_through_rounding_and_ties():
    distance, rows = hits()
    assert agreement.same_hits((distance, rows), (distance.astype(np.float32), rows), 0.002).passed
    tied = np.where(rows < 0, -1, rows + 1)
    assert agreement.same_hits((distance, rows), (distance, tied), 0.002).passed


@pytest.mark.parametrize(
    ("shift", "row"), [(np.inf, -1), (0.001, None), (0.0001, 777), (np.nan, None)], ids=str
)
def test_a_few_lost_or_misplaced_hits_disagree(shift, row):
    good, (distance, rows) = hits(), hits()
    spoilt = np.flatnonzero(rows >= 0)[:10]
    distance[spoilt] += shift
    rows[spoilt] = row or rows[spoilt]
    assert not agreement.same_hits(good, (distance, rows), 0.002).passed
    assert not agreement.same_hits((distance, rows), good, 0.002).passed


def test_blocked_rays_may_differ_only_rarely():
    blocked = hits()[1] >= 0
    assert agreement.same_blocked(blocked, blocked ^ (np.arange(10_000) < 5)).passed
    assert agreement.same_blocked(blocked, blocked ^ (np.arange(10_000) < 20)) == (
        False,
        "0.200% of rays differ",
    )


def test_nothing_does_not_agree_with_nothing():
    misses = np.full(9, np.inf), np.full(9, -1)
    assert not agreement.same_hits(misses, misses, 1).passed
    for level in (0, 255):
        blank = np.full((40, 40, 3), level, np.uint8)
        assert not agreement.same_colors(blank, blank).passed
        assert not agreement.same_outline(blank, blank).passed
    assert not agreement.same_light(blank * 0, blank * 0).passed


@pytest.mark.parametrize(
    "check", [agreement.same_light, agreement.same_colors, agreement.same_outline]
)
def test_pictures_agree_through_noise_but_not_from_another_view(check):
    picture = dots()
    noisy = (picture * np.random.default_rng(0).uniform(0.9, 1.1, picture.shape)).round()
    assert check(picture, noisy.astype(np.uint8)).passed
    other_cloud = workload.Cloud("other", *workload.cloud(3000, seed=1))
    from_the_side = VIEW._replace(position=(2.5, 0, 2.5))
    for other in (picture[::-1], picture[:, ::-1], dots(other_cloud), dots(view=from_the_side)):
        assert not check(picture, other).passed


def test_only_the_light_check_minds_brightness():
    dimmer = (dots() * 0.9).astype(np.uint8)
    assert not agreement.same_light(dots(), dimmer).passed
    assert agreement.same_colors(dots(), dimmer).passed


def test_only_the_outline_check_forgives_framing_and_palette():
    reframed = np.pad(dots(background=255).repeat(2, 0).repeat(2, 1), [(9, 0), (70, 0), (0, 0)])
    assert agreement.same_outline(dots(), reframed[..., ::-1]).passed
    assert not agreement.same_colors(dots(), dots()[..., ::-1]).passed


def test_noise_is_not_diluted_by_the_background():
    converged = np.zeros((20, 20, 4), np.uint8)
    converged[..., 3], converged[:2, :, :3] = 255, 100
    picture = converged.copy()
    picture[0, :, :3], picture[1, :, :3] = 99, 107
    assert agreement.noise(picture, converged) == pytest.approx(5)


def test_camera_rays_pass_through_every_pixel_centre_in_blocks():
    rays = workload.camera_rays(VIEW)
    camera = Camera(VIEW.position, VIEW.look_at, VIEW.up, VIEW.fov)
    pixels = camera.project(rays.origins + rays.directions, VIEW.width, VIEW.height) - 0.5
    np.testing.assert_allclose(pixels, pixels.round(), atol=1e-3)
    assert len(np.unique(pixels.round(), axis=0)) == VIEW.width * VIEW.height
    assert (np.ptp(pixels.round().reshape(-1, 16, 2), axis=1) == 3).all()


def test_a_movies_error_tells_steady_noise_from_flicker_and_from_smear():
    rng = np.random.default_rng(0)
    phases = np.linspace(0, 2 * np.pi, 36, False)[:, None, None, None] + rng.random((30, 40, 3)) * 7
    exact = 40 * np.sin(phases) + (200, 50, 50)
    noise = rng.normal(0, 2, exact.shape[:3])[..., None]
    assert agreement.MovieError.of(exact + noise[0], exact) == pytest.approx((2, 0, 0), abs=0.06)
    assert agreement.MovieError.of(exact + noise, exact) == pytest.approx(
        (2, 2 * 2**0.5, 0), abs=0.06
    )
    lagging = 0.9 * exact + 0.1 * np.roll(exact, 1, axis=0)
    assert agreement.MovieError.of(lagging, exact).smear == pytest.approx(0.1, abs=0.005)
