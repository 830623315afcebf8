"""Scenes and comparisons that several test files share."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import motes
from motes.scene.color import to_linear

ROOT = Path(__file__).parent.parent
FINISHES = ["flat", "matte", "glossy", "metallic", "mirror"]
OTHER_KINDS = ("cones", "ellipsoids", "triangles")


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


def with_kinds(scene, seed, kinds=OTHER_KINDS, count=12):
    """With cones, ellipsoids or triangles through its bulk, of every form that each can take."""
    rng, (middle, size) = np.random.default_rng(seed), scene.bulk

    def places(*shape):
        return middle + size * rng.uniform(-0.8, 0.8, (*shape, 3))

    def looks():
        return rng.uniform(0.1, 1, (count, 3)), rng.choice(FINISHES, count).tolist()

    starts, radii = places(count), size * rng.uniform(0.02, 0.15, (2, count))
    ends = starts + size * rng.normal(size=(count, 3)) * rng.choice([0.05, 0.2, 0.6], (count, 1))
    radii[0, 0::4], radii[1, 1::4], radii[1, 2::4] = 0, 0, radii[0, 2::4]  # tips and cylinders
    semiaxes = size * rng.uniform(0.04, 0.3, (count, 3))
    semiaxes[0::2, seed % 3] = 0
    corners = places(count, 1) + size * rng.normal(0, 0.2, (count, 3, 3))
    normals = np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1))[:, None]
    normals = normals / np.linalg.norm(normals, axis=2, keepdims=True) + rng.normal(
        0, 0.2, (count, 3, 3)
    )
    made = {
        "cones": motes.Cones(starts, ends, *radii, *looks()),
        "ellipsoids": motes.Ellipsoids(
            places(count), semiaxes, rng.normal(size=(count, 4)), *looks()
        ),
        "triangles": motes.Triangles(
            corners.reshape(-1, 3),
            np.arange(3 * count).reshape(-1, 3),
            rng.uniform(0.1, 1, (count * [3, 1][seed % 2], 3)),
            looks()[1],
            normals=normals.reshape(-1, 3) if seed % 3 else None,
        ),
    }
    return replace(scene, **{kind: made[kind] for kind in kinds})


def with_opacity(scene, seed):
    """With some of its shapes faint, some invisible and some still opaque."""
    rng = np.random.default_rng(seed)

    def faded(shapes):
        return shapes.changed(opacity=np.float32(rng.choice([0, 0.15, 0.5, 0.8, 1], len(shapes))))

    return scene.with_shapes(scene.shapes.map(faded))


def sheet(side, height=lambda x, y: 0 * x):
    """The vertices and faces of a grid over -1..1."""
    x, y = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j].reshape(2, -1)
    low = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1, 1)
    faces = low + np.array([(0, side, side + 1), (0, side + 1, 1)])
    return np.c_[x, y, height(x, y)], faces.reshape(-1, 3)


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


def assert_same_rays(frame, expected, rtol=2e-4):
    assert (frame.layer == expected.layer).mean() >= 0.999
    near = np.isfinite(expected.depth) & (frame.layer >= 0) & (expected.layer >= 0)
    assert (
        near.any() and np.isclose(frame.depth[near], expected.depth[near], rtol, 0).mean() > 0.998
    )
    assert_same_picture(frame, expected)


def both(scene, *size, **settings):
    return motes.render(scene, *size, **settings), motes.reference.render(scene, *size, **settings)


def rms(frame, converged):
    """The error in levels of 255, over the pixels that show a shape."""
    error = frame.rgba[..., :3].astype(float) - converged.rgba[..., :3]
    return np.sqrt(np.mean(error[converged.layer >= 0] ** 2))


def assert_converges(scene, shadows, render=motes.render, converged=1024):
    """To the reference's picture, in the mean and in each pixel, within its own noise."""

    def light(renderer, samples, seed):
        rgba = renderer(scene, 40, 30, shadows, samples, seed).rgba.reshape(-1, 4) / 255
        return np.c_[to_linear(rgba[:, :3]) * rgba[:, 3:], rgba[:, 3]]

    first, second = (light(motes.reference.render, 48, seed) for seed in (0, 1))
    expected, noise = (first + second) / 2, np.sqrt(np.mean((first - second) ** 2, axis=0))
    error = light(render, 48 if shadows == "off" else converged, 0) - expected
    allowed = 0.003 * expected.mean(axis=0) + 2 * noise / np.sqrt(len(error))  # four sigmas
    assert (np.abs(error.mean(axis=0)) <= allowed).all()
    assert np.sqrt(np.mean(error[:, :3] ** 2)) < np.sqrt(np.mean(noise[:3] ** 2))
