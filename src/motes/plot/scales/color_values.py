"""Ways to read colours, or values to colour by, from a cloud.

They are plain functions, to be bound with `partial`, so that a style can be sent to a worker.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.roster import per_row
from motes.data.values import factorize
from motes.plot.scales.palettes import from_hex
from motes.readers.rgb import RgbColumns, unit_rgb

PLAIN = (0.42, 0.62, 0.9)

T = TypeVar("T")


def constant(value: T, cloud: Cloud) -> T:
    return value


def own_rgb(columns: RgbColumns, cloud: Cloud) -> Array:
    """The colours that the data came with."""
    table = cloud.dataset.table
    return columns.decode(cloud.kept(table[[name for name in columns.names if name in table]]))


def channels(names: tuple[str, ...], cloud: Cloud) -> Array:
    return np.column_stack([cloud.numbers("color", name) for name in names])


def given(values: Array, cloud: Cloud) -> Array:
    """The entries, of one for each row, that belong to the cloud's points."""
    return np.asarray(cloud.kept(per_row(cloud.dataset, "color", values)))


def given_alpha(alpha: Array, cloud: Cloud) -> Array:
    """From a column (N, 1) in 0..1. A point that has none is opaque."""
    return np.nan_to_num(given(alpha, cloud)[:, 0], nan=1)


def scaled(read: Callable[[Cloud], Array], full_scale: int, cloud: Cloud) -> Array:
    return unit_rgb(read(cloud), full_scale)


def hex_rgb(source: Any, cloud: Cloud) -> Array:
    """The colours of a column of hex strings, with NaN for a missing one."""
    codes, table = _hex_table(source, cloud)
    return np.vstack([table[:, :3], [np.nan] * 3]).astype(np.float32).take(codes, axis=0)


def hex_alpha(source: Any, cloud: Cloud) -> Array:
    codes, table = _hex_table(source, cloud)
    return np.asarray(np.append(table[:, 3], 1).take(codes))


def filled(read: Callable[[Cloud], Array], na_color: Vector, cloud: Cloud) -> Array:
    """The colours that `read` gives, with `na_color` in place of NaN."""
    rgb = read(cloud)
    if np.isnan(rgb.min()):
        rgb[np.isnan(rgb).any(axis=1)] = na_color
    return rgb


def _hex_table(source: Any, cloud: Cloud) -> tuple[Array, Array]:
    """Each point's code, and the sRGB and alpha (K, 4) that the codes stand for."""
    codes, found = factorize(cloud.column("color", source))
    digits = (code[1:] if len(code) > 5 else "".join(2 * c for c in code[1:]) for code in found)
    return codes, from_hex((each.ljust(8, "f") for each in digits), channels=4)
