"""The `color` option: where the values come from, and which scale paints them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.roster import row_count
from motes.data.values import factorize
from motes.errors import MotesError, notice
from motes.plot.options import CATEGORY_OPTIONS, RAMP_OPTIONS, ColorEncoding
from motes.plot.presets import Preset
from motes.plot.scales import color_values
from motes.plot.scales.categories import Categories
from motes.plot.scales.colormaps import NA_COLOR, parse_rgba
from motes.plot.scales.label_columns import evident_label, is_categorical
from motes.plot.scales.ramp import Ramp
from motes.readers.dates import text_dates
from motes.readers.rgb import find_rgb, full_scale, unit_rgb
from motes.readers.units import with_unit

HEIGHT = "height"
_NEARLY_BLACK = 0.15
_HEX = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_CHANNELS = [rf"{word}|(?<![a-z]){word[0]}f?(?![a-z])" for word in ("red", "green", "blue")]
_SCALE_OPTIONS = (Categories, "categories", CATEGORY_OPTIONS), (Ramp, "numbers", RAMP_OPTIONS)


@dataclass(frozen=True, eq=False)
class Coloring:
    """The fitted rule that gives each point of a layer its colour.

    `read` gives a cloud's values for `scale` to paint or, with no scale, its colours. A `plain`
    colour is that of every point. `own_alpha` reads an alpha that does not come from the scale.
    """

    about: str
    read: Callable[[Cloud], Any]
    scale: Categories | Ramp | None = None
    photographic: bool = False
    plain: Vector | None = None
    own_alpha: Callable[[Cloud], Array | float] | None = None

    @property
    def is_opaque(self) -> bool:
        return not self.own_alpha and (not self.scale or self.scale.is_opaque)

    def paint(self, cloud: Cloud) -> Array:
        """sRGB, (N, 3) or one for all."""
        values = self.read(cloud)
        return self.scale.paint(values) if self.scale else np.asarray(values, dtype=np.float32)

    def alpha(self, cloud: Cloud) -> Array | float:
        """The colours' alpha, (N,) or one for all."""
        if self.own_alpha:
            return self.own_alpha(cloud)
        return self.scale.alpha(self.read(cloud)) if self.scale and not self.is_opaque else 1.0

    def receding(self, cloud: Cloud) -> Array | None:
        """A mask of the points that give way to the others, or None if none do."""
        return self.scale.receding(self.read(cloud)) if self.scale else None


def fit_coloring(cloud: Cloud, up: Vector, encoding: ColorEncoding) -> Coloring:
    """The colouring that the encoding ask for, or that suits the data if they ask for none."""
    coloring = _choose(cloud, up, encoding)
    if not (cloud.in_memory or coloring.is_opaque):
        raise MotesError(
            "A cloud in partitions cannot have colours with an alpha below 1, for each part is "
            "drawn on its own.\nPass opaque colours, or a part that fits in memory."
        )
    for kind, what, names in _SCALE_OPTIONS:
        idle = [name for name in names if getattr(encoding, name) is not None]
        if idle and not isinstance(coloring.scale, kind):
            notice(f"The colours do not come from {what}, so {idle[0]} has no effect.")
    return coloring


def _choose(cloud: Cloud, up: Vector, encoding: ColorEncoding) -> Coloring:
    color = encoding.color
    if color is None:
        return _unasked(cloud, up, encoding)
    if isinstance(color, str) and not cloud.has_column(color):
        if color == HEIGHT:
            return _by_height(cloud, up, encoding)
        if is_color(color):
            return _one_color(color)
        if "," in color:  # several columns, as a command line gives them
            color = names_in(color)
            for name in color:
                cloud.column("color", name)
    if isinstance(color, tuple | list) or (isinstance(color, np.ndarray) and color.ndim == 1):
        if len(color) == 3 and all(isinstance(c, str) and cloud.has_column(c) for c in color):
            return _by_three_columns(cloud, tuple(color), encoding)
        if _are_columns(color, cloud):
            raise _meant_panels(color)
        # Three numbers for three points are values, unless they come as a tuple.
        single = isinstance(color, tuple) or len(color) != row_count(cloud.dataset, color)
        if single and len(color) in (3, 4) and all(isinstance(c, Real) for c in color):
            return _one_color(color)
    if (channels := _as_channels(color)) is not None:
        return _by_array(cloud, channels, encoding)
    return _by_column(cloud, color, encoding)


def _are_columns(names: Any, cloud: Cloud) -> bool:
    is_short = 0 < len(names) < len(cloud.dataset.table)
    return is_short and all(isinstance(name, str) and cloud.has_column(name) for name in names)


def _unasked(cloud: Cloud, up: Vector, encoding: ColorEncoding) -> Coloring:
    dataset, preset = cloud.dataset, Preset.of(cloud)
    if columns := find_rgb(dataset.table):
        rgb = columns.decode(dataset.table)
        if (rgb != rgb[0]).any():
            own = _by_rgb(partial(color_values.own_rgb, columns), encoding)
            return replace(own, about="the data's own colours", photographic=preset.is_photographic)
    if dataset.color is not None:
        return _by_column(cloud, dataset.color, encoding)
    if preset.colors_by_height:
        return _by_height(cloud, up, encoding)
    label = evident_label(cloud)
    return (
        plain_coloring(color_values.PLAIN) if label is None else _by_column(cloud, label, encoding)
    )


def plain_coloring(color: Vector) -> Coloring:
    return Coloring("one colour", partial(color_values.constant, color), plain=color)


def _one_color(color: Any) -> Coloring:
    *rgb, alpha = parse_rgba("color", color).tolist()
    own_alpha = partial(color_values.constant, alpha) if alpha < 1 else None
    return replace(plain_coloring(tuple(rgb)), own_alpha=own_alpha)


def _by_height(cloud: Cloud, up: Vector, encoding: ColorEncoding) -> Coloring:
    read = partial(Cloud.heights, up=up)
    heights = read(cloud)
    # A few birds or stray returns would take up most of the map.
    low, high = np.percentile(heights.to_numpy()[cloud.sample(65_536)], [0.2, 99.8])
    is_free = all(
        each is None for each in (encoding.vmin, encoding.vmax, encoding.vcenter, encoding.norm)
    )
    span = (float(low), float(high)) if is_free and cloud.dataset.faces is None else None
    ramp = Ramp.fit(HEIGHT, cloud, read, encoding, cloud.transform.scales[2].unit, span)
    if encoding.cmap is None and encoding.vcenter is None:
        # The ground would get the darkest end, on which no shadow shows.
        ramp = replace(ramp, cmap=ramp.cmap.without_lowest(0.2))
    return Coloring(HEIGHT, read, ramp)


def _by_three_columns(cloud: Cloud, names: tuple[str, ...], encoding: ColorEncoding) -> Coloring:
    """Red, green and blue, unless they are genes or measurements that were meant for panels."""
    read, pairs = partial(color_values.channels, names), zip(_CHANNELS, names, strict=True)
    if all(re.search(pattern, name.lower()) for pattern, name in pairs):
        return _by_channels(cloud, read, encoding)
    if not cloud.dataset.gene_columns.isdisjoint(names):
        raise _meant_panels(names)
    try:
        coloring = _by_channels(cloud, read, encoding)
    except MotesError as error:
        raise _meant_panels(names, f" {error}") from None
    brightest = coloring.paint(cloud.take(cloud.sample(16_384))).max(axis=1)
    if np.quantile(brightest, 0.9) < _NEARLY_BLACK:
        raise _meant_panels(names, " These would be nearly black: if meant, pass an (N, 3) array.")
    return coloring


def _meant_panels(names: Any, reason: str = "") -> MotesError:
    return MotesError(
        f"color takes one column or gene, or three columns of red, green and blue.{reason}\n"
        f"For a picture of each, pass panels={list(names)!r}."
    )


def _by_array(cloud: Cloud, channels: Array, encoding: ColorEncoding) -> Coloring:
    """A row of red, green, blue and perhaps alpha for each point. Alpha has a scale of its own."""
    coloring = _by_channels(cloud, partial(color_values.given, channels[:, :3]), encoding)
    if channels.shape[1] == 3:
        return coloring
    alpha = partial(color_values.given_alpha, unit_rgb(channels[:, 3:]))
    return replace(coloring, own_alpha=alpha if alpha(cloud).min() < 1 else None)


def _by_channels(cloud: Cloud, read: Callable[[Cloud], Array], encoding: ColorEncoding) -> Coloring:
    return _by_rgb(partial(color_values.scaled, read, full_scale(read(cloud))), encoding)


def _by_rgb(read: Callable[[Cloud], Array], encoding: ColorEncoding) -> Coloring:
    na_color = encoding.na_color or NA_COLOR
    return Coloring("the colours given", partial(color_values.filled, read, na_color))


def _by_column(cloud: Cloud, source: Any, encoding: ColorEncoding) -> Coloring:
    read = partial(Cloud.column, option="color", source=source)
    values = read(cloud)
    title = "" if values.name is None else str(values.name)
    if not is_categorical(values, encoding) and title not in cloud.dataset.palettes:
        unit = cloud.unit_of(source)
        shown = title if isinstance(source, str | int) else with_unit(title, unit and unit.name)
        return Coloring(title, read, Ramp.fit(shown, cloud, read, encoding, unit))
    if encoding.palette is None and encoding.order is None and values.dtype != "category":
        text_dates(values)  # It refuses dates that were left as text for being ambiguous.
    if encoding.palette is None and _all_hex(values):
        alpha = partial(color_values.hex_alpha, source)
        coloring = _by_rgb(partial(color_values.hex_rgb, source), encoding)
        return replace(coloring, about=title, own_alpha=alpha if alpha(cloud).min() < 1 else None)
    stored = cloud.dataset.palettes.get(title) or _named_colors(values)
    scale = Categories.fit(title, values, _in_codes(cloud, title, encoding), stored)
    cloud.check_labels(title, len(scale.present))
    return Coloring(title, read, scale)


def _in_codes(cloud: Cloud, column: str, encoding: ColorEncoding) -> ColorEncoding:
    """The options, with a format's names for its codes, such as "ground", turned into codes."""
    code, palette = partial(cloud.dataset.code, column), encoding.palette
    if isinstance(palette, Mapping):
        palette = {code(label): color for label, color in palette.items()}
    return replace(
        encoding, palette=palette, order=encoding.order and tuple(map(code, encoding.order))
    )


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def is_one_color(color: Any) -> bool:
    """Whether it is nothing, a colour's name or a tuple of its channels, and so needs no scale."""
    if isinstance(color, tuple):
        return len(color) in (3, 4) and all(isinstance(each, Real) for each in color)
    return color is None or (isinstance(color, str) and is_color(color))


def is_color(name: str) -> bool:
    from matplotlib.colors import is_color_like

    return is_color_like(name) and not name.isdecimal() and name.lower() != "none"


def _as_channels(color: Any) -> Array | None:
    """(N, 3) or (N, 4) numbers as they are. Anything else is None."""
    rows = (
        isinstance(color, list | tuple)
        and color
        and isinstance(color[0], list | tuple | np.ndarray)
    )
    if not rows and len(getattr(color, "shape", ())) != 2:
        return None
    try:
        array = np.asarray(color)
    except ValueError:
        raise MotesError("The rows of color differ in length.") from None
    return array if array.shape[1:] in ((3,), (4,)) else None


def _all_hex(values: pd.Series) -> bool:
    def is_hex(value: object) -> bool:
        return isinstance(value, str) and bool(_HEX.fullmatch(value))

    if values.dtype.kind != "O" or not all(map(is_hex, values.head(64).dropna())):
        return False
    found = factorize(values)[1]
    return len(found) > 0 and all(map(is_hex, found))


def _named_colors(values: pd.Series) -> dict[Any, str]:
    """A palette for labels that are all names of colours, for a blue "red" would mislead."""
    from matplotlib.colors import CSS4_COLORS

    if values.dtype.kind != "O" or not all(
        str(label).lower() in CSS4_COLORS for label in values.head(64).dropna()
    ):
        return {}
    named = {label: str(label).lower() for label in factorize(values)[1]}
    return named if set(named.values()) <= set(CSS4_COLORS) else {}
