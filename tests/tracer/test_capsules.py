"""Capsules in the SIMD tracer, against the float64 reference."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import assert_same_picture, assert_same_rays, both, errors, random_scene, with_segments
from tracers import on_each_tracer, on_each_tracer_with

import motes
from motes.renderers.forest import trees_of
from motes.renderers.prepared import PreparedScene
from motes.renderers.primitives import Primitive
from motes.renderers.primitives.tubes import TubePrimitive


def lines_scene(starts, ends, radii, camera=None, **more):
    colors = np.random.default_rng(0).uniform(0.2, 1, (len(starts), 3))
    if np.array_equal(
        starts[:-1], ends[1:]
    ):  # at a joint two surfaces coincide, and either may win
        colors = colors[0]
    segments = motes.Segments(starts, ends, radii, colors)
    return motes.Scene(None, camera or motes.Camera((2, -4, 2)), segments=segments, **more)


@pytest.mark.parametrize("seed", range(12))
def test_random_scenes_match_ray_by_ray(seed):
    frame, expected = both(with_segments(random_scene(seed, 20), seed), 131, 98)
    assert_same_rays(frame, expected)
    assert ((frame.index == -1) & (frame.layer == 0) & np.isfinite(frame.depth)).sum() > 100
    for kind in ("shadow_rays", "reflection_rays", "culled", "spheres"):
        assert getattr(frame.stats, kind) == pytest.approx(getattr(expected.stats, kind), 2e-3, 3)


@on_each_tracer_with(
    ("scale", "shift"), [(1e-9, 0), (1e-3, 1e3), (1e9, 0), (1, 1e9), (1e9, 1e9)], gpu=np.s_[-1:]
)
def test_units_and_place_do_not_matter(tracer, scale, shift):
    scene = with_segments(random_scene(7, 20, scale, shift), 1)
    assert_same_rays(*tracer.both(scene, 120, 90))


AWKWARD = {
    "no length": lambda rng: (*[rng.uniform(-1, 1, (40, 3))] * 2, 0.15),
    "almost no length": lambda rng: (p := rng.uniform(-1, 1, (40, 3)), p + 1e-9, 0.15),
    "long and thin": lambda rng: (*rng.uniform(-1.5, 1.5, (2, 60, 3)), 0.004),
    "one": lambda rng: ([(-1, 0, 0)], [(1, 0, 0)], 0.3),
    "a chain": lambda rng: ((p := rng.normal(0, 0.15, (51, 3)).cumsum(0))[1:], p[:-1], 0.05),
    "a star": lambda rng: (np.zeros((50, 3)), rng.normal(0, 0.7, (50, 3)), np.linspace(0.02, 0.04)),
    "duplicates": lambda rng: (*rng.uniform(-1, 1, (2, 3, 3)).repeat(40, axis=1), 0.1),
    "to a far outlier": lambda rng: (
        rng.uniform(-1, 1, (60, 3)),
        np.r_[rng.uniform(-1, 1, (59, 3)), [(-1e9, 3e8, 2e8)]],
        0.03,
    ),
    "round the camera": lambda rng: (
        np.r_[rng.uniform(-1, 1, (30, 3)), [(-20, 0, 0)]],
        np.r_[rng.uniform(-1, 1, (30, 3)), [(20, 0, 0)]],
        [0.05] * 30 + [9],
    ),
}


@on_each_tracer
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_segments_alone_match(tracer, name):
    floor = motes.Floor((0, 0, -1.2), (0, 0, 1))
    assert_same_rays(
        *tracer.both(lines_scene(*AWKWARD[name](np.random.default_rng(1)), floor=floor), 120, 90)
    )


@on_each_tracer_with("axis", [(0, 0, 1), (0, -1, 0), (0.6, 0.48, 0.64)], gpu=np.s_[1:])
def test_rays_along_the_axis_meet_the_cap(tracer, axis):
    axis = np.array(axis)
    middles = np.cross(np.random.default_rng(0).uniform(-1, 1, (12, 3)), axis)
    camera = motes.Camera(5 * axis, projection="orthographic")
    lights = motes.Light(direction=axis)
    assert_same_rays(
        *tracer.both(
            lines_scene(middles - axis, middles + axis, 0.1, camera, lights=lights), 101, 101
        )
    )


@on_each_tracer_with("power", range(-9, 10, 3), gpu=np.s_[-1:])
@pytest.mark.parametrize("shadows", ["hard", "soft", "bounce"])
@pytest.mark.parametrize(("length", "radius"), [(0, 0.5), (0.5, 0.3), (3, 0.02)])
def test_a_capsule_never_hits_itself(tracer, length, radius, power, shadows):
    rng, scale = np.random.default_rng(power + 9), 10.0**power
    middle, axis = rng.normal(size=(2, 3)) * [[1e3], [0.3 * length]]
    camera = motes.Camera(np.add(middle, (2, -4, 2)) * scale, middle * scale)
    light = motes.Light(direction=rng.normal(size=3))
    scene = lines_scene(
        [(middle - axis) * scale], [(middle + axis) * scale], radius * scale, camera
    )
    # With bounced light and no lamp, the sky lights all of a convex shape alike.
    scene = replace(scene, lights=[] if shadows == "bounce" else light)
    frame, unshadowed = (tracer.render(scene, 200, 150, mode, 2) for mode in (shadows, "off"))
    assert (frame.layer == 0).sum() > 20
    if shadows == "bounce":
        rgba = tracer.render(replace(scene, background="transparent"), 200, 150, shadows, 2).rgba
        assert np.ptp(rgba[rgba[..., 3] == 255], axis=0).max() <= 1
    else:
        assert errors(frame, unshadowed).max() <= 1


def test_long_edges_are_cut_so_that_their_boxes_stay_small():
    starts, ends = np.random.default_rng(0).uniform(-1, 1, (2, 2000, 3))
    (bvh,) = trees_of(PreparedScene(lines_scene(starts, ends, 1e-3)).bvh(1))
    low, high = bvh.nodes.reshape(-1, 3, 2, 16)[(bvh.first_leaf - 1) // 16 :].transpose(2, 0, 3, 1)
    volumes = np.prod((high - low).clip(0), axis=-1)
    assert volumes.sum() < 3 * 8  # uncut, each of 125 leaves would nearly fill the cube


def test_volume_shadows_fall_along_a_capsule():
    roof = np.mgrid[-1:0:30j, -0.5:0.5:30j, 1:1:1j].reshape(3, -1).T
    scene = motes.Scene(
        motes.Spheres(roof, 0.04),
        motes.Camera((0, -6, 1.5)),
        lights=motes.Light(direction=(0, 0, 1)),
        segments=motes.Segments([(-1, 0, 0)], [(1, 0, 0)], 0.1),
    )
    x, y = scene.camera.project([(-0.5, 0, 0.09), (0.6, 0, 0.09)], 160, 120).astype(int).T
    volume, exact = (
        motes.render(scene, 160, 120, mode, 4).rgba[y, x, 2] for mode in ("volume", "soft")
    )
    assert volume[0] < volume[1] - 50
    np.testing.assert_allclose(volume, exact, atol=15)


def test_scenes_that_share_spheres_do_not_share_segments():
    scene = random_scene(0, 30)
    variants = [scene, with_segments(scene, 1), with_segments(scene, 2)]
    for each in variants + variants:
        assert_same_picture(*both(each, 60, 45))


@pytest.mark.parametrize("shadows", ["soft", "bounce"])
def test_culling_a_few_lines_loses_none_of_their_shadow(shadows, monkeypatch):
    def picture():
        scene = with_segments(random_scene(3, 60), 0, count=20)
        return motes.render(scene, 100, 75, shadows, 4).rgba

    culled = picture()
    monkeypatch.setattr(TubePrimitive, "guards", Primitive.guards)
    assert np.array_equal(culled, picture())
