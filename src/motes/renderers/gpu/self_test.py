"""A tiny scene that a device must draw as the CPU does before it is trusted.

`python -m motes.renderers.gpu.self_test` stores the CPU's answer anew.
"""

from importlib.resources import files
from typing import NamedTuple

import numpy as np
from PIL import Image

from motes.checks import Array
from motes.images import save_image
from motes.renderers.cpu.session import CpuSession
from motes.renderers.gpu.device import GpuDevice, GpuUnavailable
from motes.renderers.gpu.session import GpuSession
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import Sampling
from motes.scene import (
    Camera,
    Cones,
    Ellipsoids,
    Floor,
    Light,
    Scene,
    Segments,
    Spheres,
    Triangles,
)

_SIZE = 20, 12
_ANSWER = files("motes.renderers.gpu") / "self_test.png"


class Trial(NamedTuple):
    """A ray that grazes an edge may fall either way, and the denoiser spreads what that changes."""

    sampling: Sampling
    most_wrong: int  # pixels


TOLERANCE = 2  # levels by which a pixel may differ, and not be wrong
TRIALS = (
    Trial(Sampling(*_SIZE, "hard", 4, 0), 3),
    Trial(Sampling(*_SIZE, "soft", 8, 0), 24),
    Trial(Sampling(*_SIZE, "bounce", 8, 0), 24),
)


def trial_scene() -> Scene:
    """Every kind of shape, a mirror, a translucent sphere, and a tree with more than one leaf."""
    row = np.linspace((-2.2, -0.9, 0.2), (2.2, -0.9, 0.2), 18)
    return Scene(
        Spheres(
            [*row, (0, 0.8, 0.7), (0.2, -1.2, 0.8)],
            [0.2] * 18 + [0.7, 0.4],
            [(0.8, 0.2, 0.1)] * 18 + [(0.9, 0.9, 0.9), (0.1, 0.2, 0.9)],
            ["matte"] * 18 + ["mirror", "glossy"],
            opacity=[1] * 19 + [0.5],
        ),
        Camera((0, -6, 4), (0, 0, 0.5), fov=24),
        lights=[Light(direction=(-1, -0.5, 2), size=8)],
        floor=Floor((0, 0, 0), (0, 0, 1)),
        segments=Segments([(-2.2, 0, 0.4)], [(-1.9, 0, 1.2)], 0.3, (0.1, 0.6, 0.2)),
        cones=Cones([(-1.1, 0, 0)], [(-1.1, 0, 1.5)], 0.5, 0.1, (0.9, 0.6, 0.1)),
        ellipsoids=Ellipsoids(
            [(1.1, 0, 0.6), (2, -0.3, 0.5)], [(0.3, 0.4, 0.6), (0.5, 0.4, 0)], None, (0.5, 0.1, 0.6)
        ),
        triangles=Triangles([(0.8, 1, 0.6), (2.6, 1, 0.2), (1.9, 1, 1.7)], [(0, 1, 2)], np.eye(3)),
        max_bounces=2,
    )


def stored_answers() -> list[Array]:
    """The CPU's RGBA picture for each of the trials."""
    with _ANSWER.open("rb") as file:
        return np.split(np.asarray(Image.open(file).convert("RGBA")), len(TRIALS))


def check_device(device: GpuDevice) -> None:
    prepared = PreparedScene(trial_scene())
    for (sampling, most_wrong), answer in zip(TRIALS, stored_answers(), strict=True):
        rgba = GpuSession(device, prepared, sampling, threads=1).finish().rgba
        if (np.abs(rgba - answer.astype(int)) > TOLERANCE).any(axis=2).sum() > most_wrong:
            raise GpuUnavailable(f"{device.name} drew a test picture wrongly")


if __name__ == "__main__":
    sessions = (CpuSession(PreparedScene(trial_scene()), each.sampling, 1) for each in TRIALS)
    save_image(np.vstack([each.finish().rgba for each in sessions]), str(_ANSWER))
