"""The tripod in a picture's corner: an arrow for each axis, with its name at the tip."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from motes.checks import Array
from motes.page.ink import FilledShape, Ink, InkGroup, Rect, Strokes, TextLine
from motes.page.theme import Theme
from motes.page.typesetting import clipped, text_width
from motes.plot.guides.tripod import Tripod
from motes.scene import Camera

# In text sizes: an arm, its head, and the longest name.
_ARM, _HEAD, _LONGEST = 2.6, 0.55, 9.0
_END_ON = 0.15  # an arm that is seen shorter than this share of its length is left out


def lay_out_tripod(tripod: Tripod, camera: Camera, theme: Theme) -> InkGroup:
    """The tripod's inks about (0, 0). A name with no room at its tip goes beside that."""
    size, inks, taken = theme.tick_size, list[Ink](), list[Rect]()
    seen = np.array(tripod.directions) @ camera.axes[:2].T * (1, -1)
    lengths = np.linalg.norm(seen, axis=1)
    arms = [at for at in np.argsort(-lengths.round(6), kind="stable") if lengths[at] > _END_ON]
    for at in arms:
        way, tip = seen[at] / lengths[at], _ARM * size * seen[at]
        head = _HEAD * size * min(1, 2 * lengths[at])
        base, side = tip - head * way, 0.36 * _HEAD * size * way[::-1] * (1, -1)
        inks.append(Strokes(np.array([[(0, 0), base]]), theme.text, 0.8))
        inks.append(FilledShape(np.array([tip, base + side, base - side]), theme.text))
        taken += [Rect.round(x, y, 1, 1) for x, y in np.linspace(0, 0.9 * tip, 6)]
    for at in arms:
        text = clipped(tripod.names[at], size, _LONGEST * size)
        way, half = seen[at] / lengths[at], np.array([text_width(text, size), size]) / 2
        side = way[::-1] * (1, -1)
        side *= np.sign(side @ (seen[at] - seen[arms].sum(axis=0))) or 1  # away from the others
        for gap, out in product(np.arange(0.25, 2 * _LONGEST, 0.1), (way, side, -side)):
            x, y = size * (_ARM * seen[at] + gap * out) + half * (1.6 * out).clip(-1, 1)
            name = TextLine(x, y, text, size, theme.text, "center")
            if not any(map(name.bounds.grown(0.1 * size).overlaps, taken)):
                break
        inks.append(name)
        taken.append(name.bounds)
    return InkGroup(tuple(inks))


def tripod_bounds(tripod: Tripod, cameras: Sequence[Camera], theme: Theme) -> Rect:
    """A box about its origin that holds it in all these views."""
    inks = (ink for camera in cameras for ink in lay_out_tripod(tripod, camera, theme).inks)
    boxes: Array = np.array([(0, 0, 0, 0), *(n.bounds for n in inks if isinstance(n, TextLine))])
    return Rect(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)).grown(0.4 * theme.tick_size)
