"""Scenes and comparisons that several test files share."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import motes
from motes.scene.color import to_linear

ROOT = Path(__file__).parent.parent
FINISHES = ["flat", "matte", "glossy", "metallic", "mirror"]


def showcase():
    return motes.load_scene(ROOT / "examples" / "spheres.toml")


def random_scene(seed, count=None, scale=1.0, shift=0.0):
    """Every feature turns up within a dozen seeds. `scale` and `shift` move the whole of it."""
    rng = np.random.default_rng(seed)
    count = count or int(rng.choice([1, 5, 16, 17, 60, 300]))

    def place(point):
        return np.asarray(point, float) * scale + shift

    spheres = motes.Spheres(
        place(rng.uniform(-1, 1, (count, 3))),
        rng.uniform(0.2, 0.6, count) / count ** (1 / 3) * scale,
        rng.uniform(0.1, 1, (count, 3)),
        rng.choice(FINISHES, count).tolist(),
    )
    camera = motes.Camera(
        place(rng.uniform([2, -5, 0.5], [4, -3, 3])),
        place([0, 0, 0]),
        fov=38,
        projection=["perspective", "perspective", "orthographic"][seed % 3],
    )
    ground = {"point": place([0, 0, -1.7]), "normal": (0, 0.1, 1)}
    checkered = motes.Plane(**ground, checker="gray", checker_size=1.5 * scale, material="glossy")
    wall = motes.Plane(place([-3, 0, 0]), (1, 0, 0), "wheat")
    lights = [
        motes.Light(direction=rng.uniform([-1, -1, 0.5], [1, 0, 1]), size=10),
        motes.Light(position=place([3, 1, 4]), color="peachpuff", size=scale, falloff=9 * scale),
    ]
    return motes.Scene(
        spheres,
        camera,
        planes=[[], [checkered], [checkered, wall], []][seed % 4],
        lights=[lights[:1], lights[1:], lights, lights, None][seed % 5],
        background=["white", motes.Sky(), "transparent"][seed // 2 % 3],
        floor=motes.Floor(**ground) if seed % 4 == 3 else None,
        tone_map="clamp" if seed % 7 == 6 else "rolloff",
        interreflection=[0.7, 0, 0][seed % 3],
    )


def with_segments(scene, seed, count=30):
    """With capsules through its bulk: short and long ones, and one of no length."""
    rng, (middle, size) = np.random.default_rng(seed), scene.bulk
    starts = rng.uniform(-0.7, 0.7, (count, 3))
    ends = starts + rng.normal(size=(count, 3)) * rng.choice([0.05, 0.2, 0.6], (count, 1))
    ends[-1] = starts[-1]
    segments = motes.Segments(
        middle + size * starts,
        middle + size * ends,
        size * rng.uniform(0.02, 0.1, count),
        rng.uniform(0.1, 1, (count, 3)),
        rng.choice(FINISHES, count).tolist(),
    )
    return replace(scene, segments=segments)


def with_opacity(scene, seed):
    """With some of its shapes faint, some invisible and some still opaque."""
    rng, spheres, segments = np.random.default_rng(seed), scene.spheres, scene.segments

    def remade(shapes, *geometry):
        opacity = rng.choice([0, 0.15, 0.5, 0.8, 1], len(shapes))
        looks = shapes.radii, shapes.colors, shapes.materials
        return type(shapes)(*geometry, *looks, opacity=opacity)

    return replace(
        scene,
        spheres=remade(spheres, spheres.centers),
        segments=remade(segments, segments.starts, segments.ends),
    )


def cloud_scene(centers, radii, **more):
    """A plain view of whatever lies about the unit ball."""
    colors = np.random.default_rng(0).uniform(0.2, 1, (len(centers), 3))
    return motes.Scene(motes.Spheres(centers, radii, colors), motes.Camera((2, -4, 2)), **more)


def errors(frame, other):
    """Each pixel's largest difference, in levels of 255."""
    return np.abs(frame.rgba.astype(int) - other.rgba).max(axis=-1)


def assert_same_picture(frame, expected):
    """The hits first, so that a failure names its stage."""
    assert (frame.index == expected.index).mean() >= 0.999
    assert (errors(frame, expected) <= 1).mean() >= 0.999
    assert np.abs(frame.rgba.astype(int) - expected.rgba)[..., :3].mean() < 0.15


def both(scene, *size, **settings):
    return motes.render(scene, *size, **settings), motes.reference.render(scene, *size, **settings)


def rms(frame, converged):
    """The error in levels of 255, over the pixels that show a shape."""
    error = frame.rgba[..., :3].astype(float) - converged.rgba[..., :3]
    return np.sqrt(np.mean(error[converged.layer >= 0] ** 2))


def assert_converges(scene, shadows):
    """To the reference's picture, in the mean and in each pixel, within its own noise."""

    def light(renderer, samples, seed):
        rgba = renderer(scene, 40, 30, shadows, samples, seed).rgba.reshape(-1, 4) / 255
        return np.c_[to_linear(rgba[:, :3]) * rgba[:, 3:], rgba[:, 3]]

    first, second = (light(motes.reference.render, 48, seed) for seed in (0, 1))
    expected, noise = (first + second) / 2, np.sqrt(np.mean((first - second) ** 2, axis=0))
    error = light(motes.render, 48 if shadows == "off" else 1024, 0) - expected
    allowed = 0.003 * expected.mean(axis=0) + 2 * noise / np.sqrt(len(error))  # four sigmas
    assert (np.abs(error.mean(axis=0)) <= allowed).all()
    assert np.sqrt(np.mean(error[:, :3] ** 2)) < np.sqrt(np.mean(noise[:3] ** 2))
