"""Colours for categories, of which no two are the same."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np

from motes.checks import Array
from motes.errors import MotesError
from motes.plot.scales.colormaps import matplotlib_map, oklab, parse_rgba

# Saturated enough to keep their identity in shadow. None is grey: that means missing. The first
# ten differ in lightness as well as hue, and so stay apart with protanopia and deuteranopia.
_FIRST = """
3585dc fca10b 2aa17c e2263e 7420ab 794f1c ff89c2 29cdff e8ec55 086f7f
ca35ac a3e5ad 6f8a26 d3b4f4 ffc5a6 7d1a45 08439b 3fcf3c b88c57 a172f7
"""
# Colours that are closer than this in Oklab are taken for each other.
_CONFUSABLE = 0.1
MOST_DISTINCT = 512
_MOST_QUALITATIVE = 32
# Odd, so that its multiples meet every 24-bit colour once, and golden, so that they spread.
_STRIDE = 10_368_889


def distinct_colors(count: int) -> Array:
    """(count, 3) sRGB, all different. Asking for more never changes the first."""
    colors = from_hex(_FIRST.split())
    if count > len(colors):
        colors = _farthest_apart()
    if count > len(colors):
        codes = np.arange(min(8 * count, 2**24)) * _STRIDE % 2**24
        others = _vivid((codes[~np.isin(codes, _packed(colors)), None] >> [16, 8, 0] & 255) / 255)
        colors = np.vstack([colors, others])
    return np.resize(colors, (count, 3))


def palette_colors(palette: Any, count: int) -> Array:
    """(count, 4) sRGB and alpha from a list or a colour map, with others where it has too few."""
    if np.iterable(palette) and not isinstance(palette, str):
        colors = np.array([parse_rgba("Each colour of palette", color) for color in palette])
        if len(colors) == 0:
            raise MotesError("palette has no colours.")
    else:
        colors = _from_map(matplotlib_map("palette", palette), count)
    return np.vstack([colors, _opaque(unused_colors(colors[:, :3], count - len(colors)))])[:count]


def fill_in(labels: Sequence[str], named: Mapping[str, Array], defaults: Array) -> Array:
    """(K, 4): each label's `named` colour, or else its default, or else one unlike the named."""
    colors, is_named = _opaque(defaults), np.array([label in named for label in labels], bool)
    for place in np.flatnonzero(is_named).tolist():
        colors[place] = named[labels[place]]
    rgb = colors[:, :3]
    clashing = ~is_named & (confusable(rgb, rgb[is_named]) | is_among(rgb, rgb[is_named]))
    rgb[clashing] = unused_colors(rgb[~clashing], int(clashing.sum()))
    return colors


def confusable(colors: Any, others: Any) -> Array:
    """Whether each of the `colors` (N, 3) could be taken for one of the `others`."""
    return np.asarray(_clearance(colors, others) < _CONFUSABLE)


def is_among(colors: Any, others: Any) -> Array:
    """Whether each of the `colors` (N, 3) is one of the `others`, in 8 bits."""
    return np.isin(_packed(colors), _packed(others))


def is_repeat(colors: Any) -> Array:
    """Whether each of the `colors` (N, 3) is an earlier one, in 8 bits."""
    codes = _packed(colors)
    return np.isin(np.arange(len(codes)), np.unique(codes, return_index=True)[1], invert=True)


def unused_colors(used: Any, count: int) -> Array:
    """(count, 3) distinct colours: the first that are unlike the `used`, or the least like."""
    if count <= 0:
        return np.empty((0, 3))
    pool = distinct_colors(len(used) + count + 20)
    pool = pool[~is_among(pool, used)]
    order = np.argsort(-_clearance(pool, used).clip(max=_CONFUSABLE), kind="stable")
    return np.asarray(pool[order[:count]])


def from_hex(digits: Iterable[str], channels: int = 3) -> Array:
    """(N, channels) in 0..1, from strings of two hexadecimal digits for each channel."""
    return np.frombuffer(bytes.fromhex("".join(digits)), np.uint8).reshape(-1, channels) / 255


@cache
def _farthest_apart() -> Array:
    """`MOST_DISTINCT` colours by farthest-point sampling, which starts from `_FIRST`."""
    colors, levels = list(from_hex(_FIRST.split())), np.arange(15, 256, 15) / 255
    pool = _vivid(np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3))
    lab, room = oklab(pool), _clearance(pool, colors)
    while len(colors) < MOST_DISTINCT:
        best = room.argmax()
        colors.append(pool[best])
        room = np.minimum(room, np.linalg.norm(lab - lab[best], axis=1))
    return np.array(colors)


def _vivid(colors: Array) -> Array:
    """Those that are not dark, pale, grey or garish."""
    lightness, a, b = oklab(colors).T
    chroma = np.hypot(a, b)
    kept = (lightness > 0.45) & (lightness < 0.88) & (chroma > 0.06) & (chroma < 0.18)
    return np.asarray(colors[kept])


def _from_map(colormap: Any, count: int) -> Array:
    """A qualitative map's own colours, or `count` that are spread over any other map."""
    colors = colormap(np.arange(colormap.N))
    if colormap.N > _MOST_QUALITATIVE:
        places = np.linspace(0.05, 0.95, count)
        if is_repeat((spread := colormap(places))[:, :3]).any():  # so blend its entries
            entries = np.linspace(0, 1, colormap.N)
            spread = np.column_stack([np.interp(places, entries, each) for each in colors.T])
        colors = spread
    repeats = is_repeat(rgb := colors[:, :3])
    rgb[repeats] = unused_colors(rgb[~repeats], int(repeats.sum()))
    return np.asarray(colors)


def _opaque(colors: Array) -> Array:
    return np.column_stack([colors, np.ones(len(colors))])


def _packed(colors: Any) -> Array:
    return np.asarray(np.rint(np.reshape(colors, (-1, 3)) * 255).astype(int) @ (65_536, 256, 1))


def _clearance(colors: Any, others: Any) -> Array:
    """How far each colour is from the nearest of the others."""
    ours, theirs = (oklab(np.reshape(each, (-1, 3))) for each in (colors, others))
    distances = (np.linalg.norm(ours - other, axis=1) for other in theirs[:MOST_DISTINCT])
    return reduce(np.minimum, distances, np.full(len(ours), np.inf))
