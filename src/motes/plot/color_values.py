"""Ways to read colours, or values to colour by, from a cloud.

They are plain functions, to be bound with `partial`, so that a style can be sent to a worker.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.roster import per_row
from motes.data.values import factorize
from motes.plot.palettes import from_hex
from motes.readers.rgb import RgbColumns, unit_rgb

PLAIN = (0.42, 0.62, 0.9)


def constant(color: Vector, cloud: Cloud) -> Vector:
    return color


def own_rgb(columns: RgbColumns, cloud: Cloud) -> Array:
    table = cloud.dataset.table
    return columns.decode(cloud.kept(table[[name for name in columns.names if name in table]]))


def channels(names: tuple[str, ...], cloud: Cloud) -> Array:
    return np.column_stack([cloud.numbers("color", name) for name in names])


def given_rgb(rgb: Array, cloud: Cloud) -> Array:
    return np.asarray(cloud.kept(per_row(cloud.dataset, "color", rgb)))


def scaled(read: Callable[[Cloud], Array], full_scale: int, cloud: Cloud) -> Array:
    return unit_rgb(read(cloud), full_scale)


def hex_rgb(source: Any, cloud: Cloud) -> Array:
    codes, found = factorize(cloud.column("color", source))
    digits = (code[1:7] if len(code) > 4 else "".join(2 * c for c in code[1:]) for code in found)
    return np.vstack([from_hex(digits), [np.nan] * 3]).astype(np.float32).take(codes, axis=0)


def filled(read: Callable[[Cloud], Array], na_color: Vector, cloud: Cloud) -> Array:
    rgb = read(cloud)
    if np.isnan(rgb.min()):
        rgb[np.isnan(rgb).any(axis=1)] = na_color
    return rgb
