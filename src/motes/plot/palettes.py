"""Colours for categories, and colour maps for numbers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.errors import MotesError, notice, suggestion
from motes.scene.color import parse_color, to_linear

# Saturated enough to keep their identity in shadow. None is grey: that means missing. The first
# ten differ in lightness as well as hue, and so stay apart with protanopia and deuteranopia.
_FIRST = """
3585dc fc9b0d 2aa17c ee501e 6d30ad 8b5231 ff8ac4 28c6fe eae44f 0f7280
c0358f 9be3a4 6f8a26 d4b3f2 ffc3a0 a8202f 2b3f9e 4fd14b c78f4f a56ff0
"""
# Colours that are closer than this in Oklab are taken for each other.
_CONFUSABLE = 0.1
MOST_DISTINCT = 512
_RAMP_STEPS = 256

# Björn Ottosson's Oklab, in which distance follows perceived difference.
_RGB_TO_CONES = np.array(
    [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
)
_CONES_TO_LAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)


def distinct_colors(count: int) -> Array:
    """(count, 3) sRGB. Each is the farthest from those before, so more never changes the first."""
    colors = list(from_hex(_FIRST.split()))
    if count > len(colors):
        levels = np.arange(15, 256, 15) / 255
        pool = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
        lightness, a, b = _oklab(pool).T
        chroma = np.hypot(a, b)
        pool = pool[(lightness > 0.45) & (lightness < 0.88) & (chroma > 0.06) & (chroma < 0.18)]
        lab = _oklab(pool)
        room = np.linalg.norm(lab - _oklab(colors)[:, None], axis=2).min(axis=0)
        while len(colors) < min(count, MOST_DISTINCT):
            best = room.argmax()
            colors.append(pool[best])
            room = np.minimum(room, np.linalg.norm(lab - lab[best], axis=1))
    return np.array(colors)[np.arange(count) % len(colors)]


def palette_colors(palette: Any, count: int) -> Array:
    """(count, 3) sRGB from a list of colours or a colour map."""
    if np.iterable(palette) and not isinstance(palette, str):
        colors = np.array([parse_color("Each colour of palette", _opaque(c)) for c in palette])
        if len(colors) == 0:
            raise MotesError("palette has no colours.")
    else:
        colormap = _colormap("palette", palette)
        qualitative = colormap.N <= 32
        places = np.arange(colormap.N) if qualitative else np.linspace(0.05, 0.95, count)
        colors = colormap(places)[:, :3]
    if len(colors) < count:
        notice(f"palette has {len(colors):,} colours for {count:,} categories, so they repeat.")
    return np.asarray(colors[np.arange(count) % len(colors)])


def fill_in(labels: Sequence[str], named: Mapping[str, Any], defaults: Array) -> Array:
    """Each label's `named` colour, or else its default, or else one unlike those that are named."""
    colors, is_named = defaults.copy(), np.array([label in named for label in labels], bool)
    for place in np.flatnonzero(is_named).tolist():
        colors[place] = parse_color(f"palette[{labels[place]!r}]", _opaque(named[labels[place]]))
    clashing = ~is_named & confusable(colors, colors[is_named])
    colors[clashing] = unused_colors(colors[~clashing], int(clashing.sum()))
    return colors


def confusable(colors: Any, others: Any) -> Array:
    """Whether each of the `colors` (N, 3) could be taken for one of the `others`."""
    return np.asarray(_clearance(colors, others) < _CONFUSABLE)


def unused_colors(used: Any, count: int) -> Array:
    """(count, 3) distinct colours: the first that are unlike the `used`, or the least like."""
    if count == 0:
        return np.empty((0, 3))
    pool = distinct_colors(min(len(used) + count + 20, MOST_DISTINCT))
    order = np.argsort(-_clearance(pool, used).clip(max=_CONFUSABLE), kind="stable")
    return np.asarray(pool[order[np.arange(count) % len(order)]])


def ramp_colors(cmap: Any) -> Array:
    """A colour map, or a list of colours to blend, as a table of sRGB from low to high."""
    steps = (np.arange(_RAMP_STEPS) + 0.5) / _RAMP_STEPS
    if isinstance(cmap, str) or not np.iterable(cmap):
        return np.asarray(_colormap("cmap", cmap)(steps)[:, :3])
    stops = np.array([parse_color("Each colour of cmap", _opaque(color)) for color in cmap])
    if len(stops) < 2:
        raise checks.refuse("cmap", "a colour map, or two or more colours", cmap)
    shares = np.linspace(0, 1, _RAMP_STEPS), np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(*shares, channel) for channel in stops.T])


def from_hex(digits: Iterable[str]) -> Array:
    """(N, 3) sRGB from strings of six hexadecimal digits."""
    return np.frombuffer(bytes.fromhex("".join(digits)), np.uint8).reshape(-1, 3) / 255


def _colormap(option: str, value: Any) -> Any:
    from matplotlib import colormaps, colors

    if isinstance(value, colors.Colormap):
        return value
    if isinstance(value, str) and value in colormaps:
        return colormaps[value]
    error = checks.refuse(option, "one of matplotlib's colour maps", value)
    raise MotesError(f"{error}{suggestion(value, colormaps) if isinstance(value, str) else ''}")


def _opaque(color: Any) -> Any:
    """Colour maps and other libraries' palettes give RGBA."""
    return color[:3] if isinstance(color, tuple | list | np.ndarray) and len(color) == 4 else color


def _clearance(colors: Any, others: Any) -> Array:
    """How far each colour is from the nearest of the others."""
    ours, theirs = (_oklab(np.reshape(each, (-1, 3))) for each in (colors, others))
    distances = (np.linalg.norm(ours - other, axis=1) for other in theirs[:MOST_DISTINCT])
    return reduce(np.minimum, distances, np.full(len(ours), np.inf))


def _oklab(srgb: Any) -> Array:
    return np.asarray(np.cbrt(to_linear(srgb) @ _RGB_TO_CONES.T) @ _CONES_TO_LAB.T)
