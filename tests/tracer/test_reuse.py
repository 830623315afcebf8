"""Light that is worked out once: the ray log, the occlusion map, and layers that share a ray."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from cloud import cloud
from scenes import cloud_scene, random_scene, rms, with_kinds, with_opacity, with_segments

import motes
from motes.renderers.cpu.renderer import CpuRenderer
from motes.renderers.ray_log import RayLog
from motes.renderers.tour import Tour
from motes.scene.settings import RenderOptions

SIZE = 120, 90
FLOOR = motes.Floor((0, 0, -1), (0, 0, 1))


def relit(scene):
    spheres = motes.Spheres(
        scene.spheres.centers, scene.spheres.radii, "teal", opacity=scene.spheres.opacity
    )
    light = motes.Light(direction=(1, -0.3, 0.8), size=12)
    return replace(scene, spheres=spheres, lights=[light], ambient=0.3)


def draw(renderer, scene, like=None, shadows="soft", passes=False):
    prepared = renderer.prepare(scene, like)
    session = renderer.start(prepared, *SIZE, shadows)
    for each in session.passes(coarse=True) if passes else ():
        session.advance(*each)
    return session.resolve() if passes else session.finish(), prepared


def fuzzy(count=3000, radius=0.03, **looks):
    centers, labels, _ = cloud(count)
    colors = np.random.default_rng(0).uniform(0.1, 1, (12, 3))[labels]
    spheres = motes.Spheres(centers, radius, colors, "matte", **looks)
    return replace(cloud_scene(centers, radius, floor=FLOOR), spheres=spheres)


def turned(scene, turns):
    angle = 2 * np.pi * turns
    return replace(scene, camera=motes.Camera((4 * np.cos(angle), 4 * np.sin(angle), 2)))


@pytest.mark.parametrize("seed", range(8))
def test_a_log_changes_no_byte_and_spares_rays(seed):
    scene = random_scene(seed, 60)
    scene = with_kinds(with_segments(scene, seed), seed) if seed % 2 else scene
    scene = with_opacity(scene, seed) if seed % 3 == 2 else scene
    plain = CpuRenderer(RenderOptions(samples=9, threads=1))
    logging = CpuRenderer(RenderOptions(samples=9, threads=3), log=RayLog())
    first, prepared = draw(logging, scene, passes=seed < 4)
    assert np.array_equal(first.rgba, draw(plain, scene)[0].rgba)

    again, _ = draw(logging, relit(scene), prepared, passes=seed % 4 > 1)
    fresh, _ = draw(plain, relit(scene))
    assert np.array_equal(again.rgba, fresh.rgba) and np.array_equal(again.index, fresh.index)
    assert again.stats.shadow_rays == fresh.stats.shadow_rays
    assert again.stats.occlusion_rays < fresh.stats.occlusion_rays / 2
    assert again.stats.camera_rays < fresh.stats.camera_rays or not scene.shapes.opaque


@pytest.mark.parametrize(
    "change",
    [
        lambda scene: turned(scene, 0.01),
        lambda scene: replace(scene, floor=motes.Floor((0, 0, -0.8), (0, 0, 1))),
        lambda scene: replace(scene, planes=[motes.Plane((0, 0, -0.2), (0, 0, 1))], floor=None),
        lambda scene: replace(scene, shadow_depth=0.3),
        lambda scene: fuzzy(radius=0.031),
        lambda scene: fuzzy(opacity=0.9),
    ],
)
def test_a_log_is_not_used_for_another_view_or_other_shapes(change):
    scene, plain = fuzzy(), CpuRenderer(RenderOptions(samples=4))
    logging = replace(plain, log=RayLog())
    _, prepared = draw(logging, scene)
    again, fresh = (draw(each, change(scene), prepared)[0] for each in (logging, plain))
    assert np.array_equal(again.rgba, fresh.rgba)


def test_an_abandoned_pass_leaves_nothing_false_in_the_log():
    scene, plain = fuzzy(), CpuRenderer(RenderOptions(samples=8))
    logging = replace(plain, log=RayLog())
    session = logging.start(logging.prepare(scene), *SIZE, "soft")
    session.advance(1, 4)
    session.abandon()
    session.advance(1, 8)
    assert np.array_equal(draw(logging, scene)[0].rgba, draw(plain, scene)[0].rgba)


@pytest.mark.parametrize("radius", [0.012, 0.05])
def test_a_tour_spares_occlusion_rays_at_no_more_error_or_flicker(radius):
    scene = replace(fuzzy(int(5 / radius**2), radius), floor=None)
    plain = CpuRenderer(RenderOptions())
    touring = replace(plain, tour=Tour.of(lambda frame: turned(scene, frame / 60).camera, 60))
    views = [turned(scene, frame / 60) for frame in (6, 7)]
    converged = [motes.render(view, *SIZE, "soft", 1024, seed=1) for view in views]
    shown = (converged[0].index >= 0) & (converged[1].index >= 0)

    def measures(renderer):
        frames = [draw(renderer, view)[0] for view in views]
        a, b = (
            (frame.rgba.astype(float) - exact.rgba)[shown, :3]
            for frame, exact in zip(frames, converged, strict=True)
        )
        return frames[0].stats.occlusion_rays, np.std([a, b]), np.std(a - b), np.mean([a, b])

    (rays, error, flicker, bias), usual = measures(touring), measures(plain)
    assert rays < usual[0] / 4
    assert error < 1.02 * usual[1] and flicker < 1.02 * usual[2]
    assert abs(bias) < 0.3


def test_a_tours_frames_depend_on_neither_threads_nor_order_nor_process():
    scene = with_segments(fuzzy(), 0)
    tour = Tour.of(lambda frame: turned(scene, frame / 40).camera, 40)
    here = CpuRenderer(RenderOptions(threads=1), tour=tour, log=RayLog())
    draw(here, turned(scene, 0.5))
    there = pickle.loads(pickle.dumps(replace(here, options=RenderOptions(threads=3))))
    ours, theirs = (draw(each, turned(scene, 0.1))[0] for each in (here, there))
    assert np.array_equal(ours.rgba, theirs.rgba)
    assert here.fingerprint() == there.fingerprint() != replace(here, tour=None).fingerprint()


def test_samples_that_are_asked_for_use_no_map():
    scene, plain = fuzzy(), CpuRenderer(RenderOptions(samples=8))
    touring = replace(plain, tour=Tour([scene.camera]))
    assert np.array_equal(draw(touring, scene)[0].rgba, draw(plain, scene)[0].rgba)


@pytest.mark.parametrize(
    ("count", "radius", "thick"), [(400, 0.03, False), (3000, 0.02, False), (3000, 0.15, True)]
)
def test_faint_shapes_take_fewer_rays_only_where_they_are_thick(count, radius, thick):
    scene = replace(fuzzy(count, radius, opacity=0.2), floor=None)
    converged = motes.render(scene, *SIZE, "soft", 512, seed=1)
    default, given = (motes.render(scene, *SIZE, "soft", n) for n in (None, 64))
    share = default.stats.occlusion_rays / given.stats.occlusion_rays
    assert share < 0.8 if thick else 0.95 < share < 1.01
    assert rms(default, converged) < rms(motes.render(scene, *SIZE, "soft", 24), converged)
    shown = converged.index >= 0
    assert default.rgba[shown].mean(axis=0) == pytest.approx(
        converged.rgba[shown].mean(axis=0), abs=0.3
    )
    *_, last = motes.render_progressive(scene, *SIZE, "soft", None, threads=3)
    assert np.array_equal(last.rgba, default.rgba)
