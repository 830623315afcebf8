"""Unpack the Gaussian splats of PlayCanvas's compressed PLY into the usual PLY's columns.

Each run of 256 splats is a chunk, which holds the ranges that their bit fields are shares of.
"""

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError
from motes.readers.columns import XYZ
from motes.readers.rgb import CONSTANT_HARMONIC, SPLAT_CHANNELS
from motes.readers.shape_columns import SPLAT_ROTATION

PACKED = ("packed_position", "packed_rotation", "packed_scale", "packed_color")
_CHUNK = 256


def unpacked_splats(chunks: pd.DataFrame, vertices: pd.DataFrame) -> pd.DataFrame:
    ranges = [
        f"{end}_{stem}{axis}" for end in ("min", "max") for stem in ("", "scale_") for axis in XYZ
    ]
    if len(chunks) * _CHUNK < len(vertices) or not all(name in chunks for name in ranges):
        raise MotesError("Its splats are compressed, and it lacks the chunks that unpack them.")
    position, rotation, scale, color = (vertices[name].to_numpy().astype("u4") for name in PACKED)

    def within(name: str, shares: Array) -> Array:
        if f"min_{name}" not in chunks or f"max_{name}" not in chunks:
            return shares  # The first version had no ranges of colour.
        ends = (chunks[f"{end}_{name}"].to_numpy("f4") for end in ("min", "max"))
        low, high = (np.repeat(each, _CHUNK)[: len(shares)] for each in ends)
        return np.asarray(low + shares * (high - low))

    *rgb, alpha = _shares(color, 8, 8, 8, 8)
    with np.errstate(all="ignore"):
        columns = {a: within(a, s) for a, s in zip(XYZ, _shares(position, 11, 10, 11), strict=True)}
        for name, channel, shares in zip(SPLAT_CHANNELS, "rgb", rgb, strict=True):
            columns[name] = (within(channel, shares) - 0.5) / np.float32(CONSTANT_HARMONIC)
        columns["opacity"] = np.log(alpha / (1 - alpha)).clip(-20, 20)
        for number, shares in enumerate(_shares(scale, 11, 10, 11)):
            columns[f"scale_{number}"] = within(f"scale_{XYZ[number]}", shares)
    return pd.DataFrame(columns | dict(zip(SPLAT_ROTATION, _quaternions(rotation).T, strict=True)))


def _shares(packed: Array, *widths: int) -> list[Array]:
    """Bit fields of these widths, from the highest to the lowest, each as 0 to 1."""
    shifts = [sum(widths[place + 1 :]) for place in range(len(widths))]
    tops = (2**width - 1 for width in widths)
    return [(packed >> s & top).astype("f4") / top for s, top in zip(shifts, tops, strict=True)]


def _quaternions(packed: Array) -> Array:
    """Undo "smallest three": two bits say which component is the largest, and is left out."""
    others = (np.column_stack(_shares(packed, 10, 10, 10)) - 0.5) * 2**0.5
    is_largest = (packed >> 30)[:, None] == np.arange(4)
    quaternions = np.empty((len(packed), 4), np.float32)
    quaternions[~is_largest] = others.ravel()
    quaternions[is_largest] = np.sqrt((1 - (others**2).sum(axis=1)).clip(0))
    return quaternions
