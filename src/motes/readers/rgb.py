"""Find the colours that a table carries, and put them on one scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from motes.errors import MotesError

_CHANNEL_NAMES = [
    *([f"{stem}{c}" for c in ("red", "green", "blue")] for stem in ("", "diffuse_", "ambient_")),
    *([f"{stem}{c}" for c in "rgb"] for stem in ("", "color_", "colour_")),
    ["rf", "gf", "bf"],
    *([f"{stem}_{i}" for i in range(3)] for stem in ("rgb", "rgba", "color", "colors", "colours")),
]
RGB = ("red", "green", "blue")
SPLAT_CHANNELS = ["f_dc_0", "f_dc_1", "f_dc_2"]
CONSTANT_HARMONIC = 0.5 / np.sqrt(np.pi)
# Resampled and lit colours in 0..1 stray a little outside it.
_OVERSHOOT = 0.1


@dataclass(frozen=True)
class RgbColumns:
    """The columns that hold a table's colours.

    They are three channels that run to `full_scale`, a Gaussian splat's constant harmonics if that
    is None, or one column of packed colours.
    """

    names: tuple[str, ...]
    full_scale: int | None

    def decode(self, table: pd.DataFrame) -> NDArray[np.float32]:
        """(N, 3) colours in 0..1, from any rows of the table. Rows with none have NaN."""
        if not all(name in table for name in self.names):
            return np.full((len(table), 3), np.nan, np.float32)
        if len(self.names) == 1:
            packed = _packed(table[self.names[0]], binary=True)
            if packed is None:
                return np.full((len(table), 3), np.nan, np.float32)
            channels = (packed[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
        else:
            channels = _stack(table, self.names)
        if self.full_scale is None:
            return np.asarray(np.clip(0.5 + CONSTANT_HARMONIC * channels, 0, 1), np.float32)
        return unit_rgb(channels, self.full_scale)


def unit_rgb(array: ArrayLike, scale: int | None = None) -> NDArray[np.float32]:
    """Divide colours by `scale`, which is by default their `full_scale`. NaN is kept."""
    scale = scale or full_scale(array)
    return np.asarray(np.clip(np.asarray(array).astype(np.float32) / scale, 0, 1), np.float32)


def full_scale(array: ArrayLike) -> int:
    """Decide from the whole array whether colours are 8-bit, 16-bit or in 0..1."""
    try:
        values = np.asarray(array)
    except ValueError as error:
        raise MotesError("RGB colours have rows of different lengths.") from error
    if values.dtype.kind not in "biuf":
        raise MotesError(f"RGB colours must be numbers, not {values.dtype}.")
    if scale := _full_scale(values):
        return scale
    raise MotesError(
        "RGB colours must lie in 0..1, 0..255 or 0..65535, but these span "
        f"{np.nanmin(values):g} to {np.nanmax(values):g}."
    )


def find_rgb(table: pd.DataFrame) -> RgbColumns | None:
    """Look for colours in the columns that usually hold them."""
    spelt = {name.lower(): name for name in table.columns}

    def numeric(names: list[str]) -> tuple[str, ...]:
        found = all(n in spelt and table[spelt[n]].dtype.kind in "iuf" for n in names)
        return tuple(spelt[name] for name in names) if found else ()

    for names in filter(None, map(numeric, _CHANNEL_NAMES)):
        channels = _stack(table, names)
        # Scanners without a camera leave their colour fields at zero.
        if channels.any() and (scale := _full_scale(channels)):
            return RgbColumns(names, scale)
    if names := numeric(SPLAT_CHANNELS):
        return RgbColumns(names, None)
    for name in filter(spelt.__contains__, ("rgb", "rgba", "color", "colour")):
        packed = _packed(table[spelt[name]], binary=name.startswith("rgb"))
        if packed is not None and packed.any():
            return RgbColumns((spelt[name],), 255)
    return None


def _stack(table: pd.DataFrame, names: tuple[str, ...]) -> NDArray[Any]:
    return np.column_stack([table[name].to_numpy() for name in names])


def _full_scale(values: NDArray[np.generic]) -> int | None:
    if values.dtype == np.uint8:
        return 255
    numbers = values.astype(np.float32) if values.dtype.kind != "f" else values
    low, high = (extreme.reduce(numbers, axis=None, initial=0) for extreme in (np.fmin, np.fmax))
    if low < -_OVERSHOOT:
        return None
    return next(
        (scale for scale in (1, 255, 65_535) if high <= np.float64(scale + _OVERSHOOT)), None
    )


def _packed(column: pd.Series, *, binary: bool) -> NDArray[np.uint32] | None:
    """Return 0xRRGGBB for each row, from "#rrggbb" or from the bits of PCL's colour field."""
    if column.dtype.kind == "O":
        codes, labels = pd.factorize(column.astype(str))
        if (codes >= 0).all() and labels.str.fullmatch("#[0-9a-fA-F]{6}").all():
            return np.array([int(label[1:], 16) for label in labels], np.uint32)[codes]
    elif binary and column.dtype in (np.float32, np.uint32, np.int32):
        return np.ascontiguousarray(column).view(np.uint32)
    return None
