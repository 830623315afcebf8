"""Opacity is coverage: against closed forms and the reference."""

from dataclasses import replace

import numpy as np
import pytest
from cloud import cloud
from scenes import random_scene, rms, with_opacity, with_segments
from tracers import CPU, on_each_tracer, on_each_tracer_with

import motes
from motes.renderers.sampling import Sampling
from motes.scene.color import to_linear

MODES = ["off", "hard", "soft", "volume", "bounce"]
HEAD_ON = motes.Camera((0, -5, 0), projection="orthographic", fov=2)


def alpha(tracer, spheres=None, segments=None, shadows="hard", camera=HEAD_ON):
    scene = motes.Scene(spheres, camera, background="transparent", segments=segments)
    return tracer.render(scene, *tracer.size(9, 9), shadows).rgba[..., 3]


@on_each_tracer_with("shadows", MODES, gpu=np.s_[::4])
@pytest.mark.parametrize("apart", [0, 0.01, 0.5])
@pytest.mark.parametrize(
    ("count", "opacity"), [(1, 0.3), (2, 0.5), (40, 0.03), (700, 0.001), (9, 0)]
)
def test_shapes_in_line_cover_all_but_what_passes_each(tracer, count, opacity, apart, shadows):
    spheres = motes.Spheres(np.arange(count)[:, None] * (0, apart, 0), 0.3, opacity=opacity)
    np.testing.assert_allclose(
        alpha(tracer, spheres, None, shadows), 255 * (1 - (1 - opacity) ** count), atol=0.6
    )


@on_each_tracer
@pytest.mark.parametrize("end", [(2, 0, 0), (0, 2, 0), (0.1, 2, 0), (0, 0, 0)])
@pytest.mark.parametrize("eye", [(0, -5, 0), (0, -0.1, 0)])
def test_a_capsule_covers_once_however_it_is_cut_and_from_inside(tracer, end, eye):
    capsule = motes.Segments([np.negative(end)], [end], 0.2, opacity=0.4)
    assert (alpha(tracer, None, capsule, camera=replace(HEAD_ON, position=eye)) == 102).all()


def test_a_million_coincident_points_are_as_opaque_as_they_add_up_to():
    assert (alpha(CPU, motes.Spheres(np.zeros((10**6, 3)), 1, opacity=0.01)) == 255).all()


@on_each_tracer
def test_colours_are_laid_front_to_back_and_coincident_ones_by_row(tracer):
    rng = np.random.default_rng(0)
    depths, colors, opacity = rng.integers(0, 4, 60), rng.random((60, 3)), rng.uniform(0, 0.12, 60)
    spheres = motes.Spheres(depths[:, None] * (0, 1, 0), 0.3, colors, "flat", opacity=opacity)
    frame = tracer.render(motes.Scene(spheres, HEAD_ON, tone_map="clamp"), 3, 3, "off")
    expected, order = np.ones(3), np.argsort(depths, kind="stable")
    for row in order[::-1]:
        expected += opacity[row] * (to_linear(colors[row]) - expected)
    np.testing.assert_allclose(to_linear(frame.rgba[1, 1, :3] / 255), expected, atol=0.004)
    assert frame.index[1, 1] == order[0]


@on_each_tracer_with(("count", "opacity"), [(1, 0.3), (2, 0.5), (50, 0.02)], gpu=np.s_[1:2])
@pytest.mark.parametrize("shadows", ["hard", "soft", "bounce"])
def test_shadows_pass_what_the_shapes_do(tracer, count, opacity, shadows):
    above = np.tile((0.0, 0, 9), (count, 1))
    scene = motes.Scene(
        motes.Spheres(above, 1, "black", opacity=opacity),
        motes.Camera((0, -3, 3), fov=3),
        planes=motes.Plane((0, 0, 0), (0, 0, 1), "white"),
        lights=motes.Light(direction=(0, 0, 1), intensity=1),
        segments=motes.Segments([(-5, 0, 20)], [(5, 0, 22)], 0.5, "black", opacity=0.25),
        ambient=0,
        max_bounces=0,
        tone_map="clamp",
    )
    light = to_linear(tracer.render(scene, 8, 8, shadows, 256).rgba[..., 0] / 255)
    np.testing.assert_allclose(light, 0.75 * (1 - opacity) ** count, atol=0.008)


@on_each_tracer_with(
    ("seed", "shadows"), [(1, "hard"), (2, "off"), (3, "soft"), (4, "hard")], gpu=np.s_[2:3]
)
def test_random_scenes_converge_to_the_reference(tracer, seed, shadows):
    tracer.assert_converges(
        with_opacity(with_segments(random_scene(seed, 8), seed, 6), seed), shadows
    )


@pytest.mark.parametrize("shadows", ["soft", "hard", "bounce"])
def test_twenty_thousand_faint_points_are_smooth_at_the_default_samples(shadows):
    centers, labels, radius = cloud(20_000)
    colors = np.random.default_rng(0).uniform(0.1, 1, (12, 3))[labels]
    spheres = motes.Spheres(centers, 2 * radius, colors, opacity=0.15)
    # A window on a picture of 1600 x 1200, with as many samples as that has.
    scene = motes.Scene(spheres, motes.Camera((0, 0, 3.5), centers[0], (0, 1, 0), fov=1.5))
    samples = Sampling.checked(1600, 1200, shadows, None, 0, scene).samples
    frame, converged = (motes.render(scene, 80, 60, shadows, n, n) for n in (samples, 512))
    assert (converged.layer == 0).mean() > 0.8
    assert rms(frame, converged) < 6
