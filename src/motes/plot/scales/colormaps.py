"""Colour maps for numbers, from matplotlib's or from a list of colours."""

from typing import Any, NamedTuple

import numpy as np

from motes import checks
from motes.checks import Array
from motes.errors import MotesError, suggestion
from motes.scene.color import parse_color, to_linear

NA_COLOR = (211 / 255,) * 3  # lightgray
_STEPS = 256
# In Oklab: how much lighter or darker than both ends the middle of a diverging map is, how much
# chroma it may have, and how far apart the ends are, which those of a cyclic map are not.
_ARM, _NEUTRAL, _APART = 0.1, 0.12, 0.05

# Björn Ottosson's Oklab, in which distance follows perceived difference.
_RGB_TO_CONES = np.array(
    [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
)
_CONES_TO_LAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)


class ColorMap(NamedTuple):
    """sRGB with alpha: `steps` (K, 4) from low to high, and the colours of values off the map."""

    steps: Array
    under: Array
    over: Array
    bad: Array | None = None

    @classmethod
    def of(cls, cmap: Any) -> "ColorMap":
        """From one of matplotlib's maps, its name, or a list of colours to blend."""
        if isinstance(cmap, str) or not np.iterable(cmap):
            theirs = matplotlib_map("cmap", cmap)
            steps, bad = theirs((np.arange(_STEPS) + 0.5) / _STEPS), theirs.get_bad()
            # A bad colour that was never set is transparent.
            return cls(steps, theirs.get_under(), theirs.get_over(), bad if bad[3] else None)
        stops = np.array([parse_rgba("Each colour of cmap", color) for color in cmap])
        if len(stops) < 2:
            raise checks.refuse("cmap", "a colour map, or two or more colours", cmap)
        shares = np.linspace(0, 1, _STEPS), np.linspace(0, 1, len(stops))
        steps = np.column_stack([np.interp(*shares, channel) for channel in stops.T])
        return cls(steps, stops[0], stops[-1])

    @property
    def diverges(self) -> bool:
        """Whether two unlike arms, both darker or both lighter, meet in a neutral middle."""
        lab = oklab(self.steps[:, :3])
        lightness, half = lab[:, 0], len(lab) // 2
        middle = lab[half - 1 : half + 1].mean(axis=0)
        away = (lightness - middle[0]) * np.sign(lightness[0] - middle[0])
        arms = away[:half][::-1], away[half:]
        steady = (
            arm[-1] > _ARM and (np.maximum.accumulate(arm) - arm).max() < 0.05 for arm in arms
        )
        is_neutral = np.hypot(*middle[1:]) < _NEUTRAL
        return bool(all(steady) and is_neutral and np.linalg.norm(lab[0] - lab[-1]) > _APART)

    def without_lowest(self, share: float) -> "ColorMap":
        steps = self.steps[int(share * len(self.steps)) :]
        return self._replace(steps=steps, under=steps[0])


def matplotlib_map(option: str, value: Any) -> Any:
    """A `matplotlib.colors.Colormap`, from itself or its name."""
    from matplotlib import colormaps, colors

    if isinstance(value, colors.Colormap):
        return value
    if isinstance(value, str) and value in colormaps:
        return colormaps[value]
    error = checks.refuse(option, "one of matplotlib's colour maps", value)
    raise MotesError(f"{error}{suggestion(value, colormaps) if isinstance(value, str) else ''}")


def parse_rgba(name: str, color: Any) -> Array:
    """(4,) sRGB and alpha, which is 1 unless it is a fourth number or in a hex string."""
    from matplotlib.colors import to_rgba

    if isinstance(color, tuple | list | np.ndarray) and np.shape(color) == (4,):
        alpha = checks.number(f"The alpha of {name}", color[3], 0, 1)
        return np.array([*parse_color(name, color[:3]), alpha])
    rgb = parse_color(name, color)
    return np.array([*rgb, to_rgba(color)[3] if isinstance(color, str) else 1])


def oklab(srgb: Any) -> Array:
    return np.asarray(np.cbrt(to_linear(srgb) @ _RGB_TO_CONES.T) @ _CONES_TO_LAB.T)
