"""Fade a picture into the page round it."""

import numpy as np

from motes.checks import Array
from motes.scene import Frame

# The widest margin, as a share of a picture's shorter side.
_FEATHER = 0.12


def feathered(frame: Frame) -> Array:
    """The picture, fading out in the margins round the points, or a shadow would end in a line."""
    rgba, drawn = frame.rgba.copy(), frame.layer >= 0
    widest = max(1, round(_FEATHER * min(drawn.shape)))
    depth = np.arange(widest, dtype=np.float32)[:, None]
    margins = np.arange(widest + 1, dtype=np.float32)
    fades = np.sin(np.where(depth < margins, depth / margins.clip(1), 1) * np.pi / 2) ** 2
    for turns in range(4):  # each side in turn is on top
        alpha, near = (np.rot90(plane, turns)[:widest] for plane in (rgba[..., 3], drawn))
        # The margin stops short of the first point in each column, and widens again at 45 degrees.
        margin = np.where(near.any(axis=0), near.argmax(axis=0) - 1, widest)
        across = np.arange(len(margin))
        for _ in range(2):
            margin = (np.minimum.accumulate(margin - across) + across)[::-1]
        alpha[:] = alpha * fades.take(margin.clip(0), axis=1) + 0.5
    return rgba
