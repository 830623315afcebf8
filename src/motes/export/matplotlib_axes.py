"""A picture as one panel of the user's own matplotlib figure, with that figure's kind of key."""

import math
from typing import Any

from motes.errors import notice
from motes.plot.layout import axes_of, feathered, keys_for
from motes.plot.legend import MOST_ENTRIES, SIZE_COLOR, CategoryKey, ColorBar, Key, SizeKey
from motes.plot.marks import LITERAL, draw_marks
from motes.plot.plot import Plot
from motes.plot.ticks import date_ticks
from motes.scene.settings import RenderOptions
from motes.text import printable

_ROWS = 20
_BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}


def draw_into(ax: Any, plot: Plot, size: tuple[int, int], options: RenderOptions) -> None:
    """The data coordinates of `ax` become the picture's pixels."""
    (width, height), page, background = size, plot.page, plot.view.background
    frame = plot.render(plot.panels[0], size, options, transparent=page.axes)
    picture = feathered(frame) if plot.data_layers and _blends_in(ax, background) else frame.rgba
    ax.imshow(picture, extent=(0, width, height, 0), origin="upper", aspect="equal")
    ax.set(xticks=[], yticks=[], facecolor="none")
    ax.spines[:].set_visible(False)
    if page.title:
        ax.set_title("\n".join(map(printable, page.title.splitlines())), **LITERAL)
    keys = keys_for(plot)
    for key in keys:
        if isinstance(key, ColorBar):
            _color_bar(ax, key)
    _legend(ax, keys)
    if page.axes:
        ax.set_facecolor("none" if isinstance(background, str) else background)
        ax.apply_aspect()
        pixels_to_point = width / (ax.bbox.width * 72 / ax.figure.dpi)
        marks = axes_of(plot, size, pixels_to_point)
        points = width / pixels_to_point, height / pixels_to_point
        draw_marks(ax.inset_axes((0, 0, 1, 1), zorder=-1), marks, points)


def _blends_in(ax: Any, background: Any) -> bool:
    """Whether the picture's background is that of the figure round it."""
    return isinstance(background, str) or tuple(background) == ax.figure.get_facecolor()[:3]


def _legend(ax: Any, keys: list[Key]) -> None:
    """The first key to categories, and then the others under headings of their own."""
    from matplotlib.lines import Line2D

    title, listed = "", list[tuple[str, Any, float]]()
    for key in keys:
        if isinstance(key, CategoryKey):
            if listed:
                listed.append((key.title, "none", 0))
            else:
                title = key.title
            listed += [(entry.label, entry.color, 3) for entry in key.entries[:MOST_ENTRIES]]
            if (count := len(key.entries)) > MOST_ENTRIES:
                notice(f"The legend has room for {MOST_ENTRIES} of {count:,} categories.")
        elif isinstance(key, SizeKey):
            listed.append((key.title, "none", 0))
            listed += [(label, SIZE_COLOR, 0.7 * radius) for label, radius in key.discs]
    if not listed:
        return
    # A colour bar has the place beside the picture.
    place = {"loc": "lower right"} if any(isinstance(key, ColorBar) for key in keys) else _BESIDE
    legend = ax.legend(
        [Line2D([], [], color=c, marker="o", markersize=2 * r, linestyle="") for _, c, r in listed],
        ["-"] * len(listed),  # matplotlib would hide a label that starts with "_"
        title=printable(title),
        ncols=math.ceil(len(listed) / _ROWS),
        frameon=False,
        alignment="left",
        handletextpad=0.2,
        **place,
    )
    legend.get_title().set(**LITERAL)
    for text, (label, _, _) in zip(legend.get_texts(), listed, strict=True):
        text.set(text=printable(label), **LITERAL)


def _color_bar(ax: Any, key: ColorBar) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    ramp = key.ramp
    colors = ScalarMappable(Normalize(ramp.low, ramp.high), ListedColormap(ramp.colors))
    extend = ("neither", "min", "max", "both")[ramp.clipped[0] + 2 * ramp.clipped[1]]
    bar = ax.figure.colorbar(colors, ax=ax, shrink=0.6, extend=extend)
    bar.set_label(printable(key.title), **LITERAL)
    if ramp.dates:
        values, labels = date_ticks(ramp.low, ramp.high, 5)
        bar.set_ticks(values, labels=labels)
