"""Make a banner: python examples/hero.py [hero.webp] [WIDTH]

Seven streams twist round each other, and fray as they go. The data is made here.
"""

import sys

import numpy as np
from PIL import Image

import motes

COLORS = ["#2f7fe8", "#22c3d6", "#5fd068", "#ffd23c", "#ff8a2a", "#f0435a", "#a565f0"]
COUNT = 110_000


def streams():
    random = np.random.default_rng(3)
    stream = random.integers(len(COLORS), size=COUNT)
    along = random.beta(1.5, 2.3, COUNT)
    phase = 2 * np.pi * stream / len(COLORS)
    turn = phase + 10.5 * along**0.8
    girth = 0.1 + 1.6 * along**0.7 + 0.15 * np.sin(11 * along + 2 * phase)
    spine = np.c_[
        12 * along,
        1.25 * girth * np.cos(turn) + 0.9 * np.sin(5.5 * along),
        0.75 * girth * np.sin(turn) + 0.8 * girth,
    ]
    fray = 0.02 + 0.1 * along + 0.3 * along**6
    points = spine + fray[:, None] * random.normal(size=(COUNT, 3))
    radii = (0.013 + 0.01 * along) * random.lognormal(0, 0.42, COUNT).clip(0.5, 3.5)
    above = points[:, 2] > -0.3
    return points[above], stream[above], radii[above]


def main(output="hero.webp", width=1800):
    points, stream, radii = streams()
    camera = motes.Camera((1.5, -17, 8), look_at=(5.95, 0, 1.1), fov=16.3)
    look = {"finish": "glossy", "shadows": "bounce", "aperture": 0.006}
    figure = motes.scatter(
        points, color=stream, palette=COLORS, radius=radii, camera=camera, **look
    )
    frame = figure.render(int(width), int(width) * 2 // 5, samples=256)
    Image.fromarray(frame.rgba).convert("RGB").save(output, quality=88, method=6)


if __name__ == "__main__":
    main(*sys.argv[1:])
