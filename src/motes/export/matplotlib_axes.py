"""A picture as one panel of the user's own matplotlib figure, with that figure's kind of key."""

import math
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.page.canvas import AxesCanvas
from motes.page.ink import arrow, draw_groups
from motes.page.naming import Naming
from motes.page.page_layout import PageLayout, keys_for
from motes.page.panel_picture import Picture, panel_guides
from motes.page.size import PageSize
from motes.page.theme import Theme
from motes.page.typesetting import for_matplotlib
from motes.page.vignette import feathered
from motes.plot import mathtext
from motes.plot.guides.legend import (
    LARGEST_DISC,
    MOST_ENTRIES,
    SIZE_COLOR,
    CategoryKey,
    ColorBar,
    Key,
    SizeKey,
)
from motes.plot.plot import Plot
from motes.plot.scales.strokes import StrokeKey
from motes.scene import Frame
from motes.scene.memory import FRAME_BYTES, memory_for
from motes.scene.settings import RenderOptions

# A marker's outline, which matplotlib scales to the marker's size, and some sizes in points.
_ARROW = arrow(np.array([(-1, 0), (1, 0)]), 0.14, (0, 0, 0)).corners
_SYMBOL_RADII, _LONGEST_ARROW = {"dot": 3, "patch": 3, "line": 0.8, "dashes": 0.8, "arrow": 7}, 26
_ROWS = 20
_BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
_BELOW: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
# The size in pixels of what each of the user's axes was filled with.
_sizes: WeakKeyDictionary[Any, tuple[int, int]] = WeakKeyDictionary()


def draw_into(ax: Any, plot: Plot, size: tuple[int, int], options: RenderOptions) -> None:
    """The data coordinates of `ax` become the picture's pixels. Several panels come as a page."""
    with memory_for(*size, FRAME_BYTES):
        _draw_into(ax, plot, size, options)


def _draw_into(ax: Any, plot: Plot, size: tuple[int, int], options: RenderOptions) -> None:
    (width, height), page, background = size, plot.page, plot.view.background
    if is_page := _is_page(plot):
        layout = PageLayout.lay_out(plot, PageSize.checked(*size))
        frames = layout.render(options)
        ax.set(
            xlim=(0, width),
            ylim=(height, 0),
            aspect="equal",
            facecolor=layout.under.background or "none",
        )
    else:
        frame = plot.render(plot.panels[0], size, options, transparent=page.axes)
        blends = plot.data_layers and _blends_in(ax, background)
        image = feathered(frame) if blends else frame.rgba
        ax.imshow(image, extent=(0, width, height, 0), origin="upper", aspect="equal")
        ax.set_facecolor(background if page.axes and not isinstance(background, str) else "none")
    _sizes[ax] = size
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if is_page:
        units = layout.under.size.units
        layout.draw(
            frames, AxesCanvas.on(ax.inset_axes((0, 0, 1, 1)), units, _points(ax) / units[0])
        )
    else:
        _decorate(ax, plot, size, frame)


def project_into(ax: Any, plot: Plot, points: Array) -> Array:
    """Where points in world space fall, in the coordinates of axes that `draw_into` has filled."""
    if not hasattr(ax, "figure") or ax not in _sizes:
        raise MotesError("ax must be axes that to_matplotlib has drawn into.")
    if not _is_page(plot):
        return plot.view.camera.project(points, *_sizes[ax])
    return PageLayout.lay_out(plot, PageSize.checked(*_sizes[ax])).project(plot.view.camera, points)


def _is_page(plot: Plot) -> bool:
    return len(plot.pictures) > 1 or bool(plot.page.letters or plot.page.row_titles)


def _decorate(ax: Any, plot: Plot, size: tuple[int, int], frame: Frame) -> None:
    page, keys = plot.page, keys_for(plot)[0]
    if titles := list(filter(None, [page.title, plot.panels[0].title])):
        ax.set_title(**for_matplotlib(mathtext.joined(titles, ": "), "label"))
    for key in keys:
        if isinstance(key, ColorBar):
            _color_bar(ax, key, page.legend == "bottom")
    paper = plot.view.background if plot.data_layers else "transparent"
    picture = Picture(size, size[0] / _points(ax), Theme.on(paper))
    panel, scale = plot.panels[0], picture.magnification(plot)
    picture.check_scale_bar(plot, scale)
    tripod = picture.tripod_box([plot]) if page.tripod else None
    fit = partial(Naming.fit, picture, [plot], panel, reserved=(tripod or ())[:1])
    on_data = page.legend == "on data" and fit(of_clusters=True)
    listed = [key for key in keys if not (on_data and isinstance(key, CategoryKey) and key.on_data)]
    _legend(ax, listed, page.legend == "bottom", scale)
    over = [picture.scale_bar(plot, scale).moved(0, -1.6 * picture.theme.body_size)]
    over += picture.tripod(plot, *tripod) if tripod else []
    if naming := on_data or fit(of_clusters=False):
        over.append(naming.inks(plot, panel, frame))
    axes = replace(picture.axes(plot, panel_guides(panel), clipped=False), clip=None)
    for zorder, groups in ((-1, [axes]), (1, over)):
        if any(group.inks for group in groups):
            inset = ax.inset_axes((0, 0, 1, 1), zorder=zorder)
            draw_groups(AxesCanvas.on(inset, picture.rect.size, 1), groups)


def _points(ax: Any) -> float:
    """How wide the picture is on the user's figure."""
    ax.apply_aspect()
    return float(ax.bbox.width * 72 / ax.figure.dpi)


def _blends_in(ax: Any, background: Any) -> bool:
    """Whether the picture's background is that of the figure round it."""
    return isinstance(background, str) or tuple(background) == ax.figure.get_facecolor()[:3]


def _handle(color: Any, symbol: str = "dot", radius: float = 3, length: float = 0) -> Any:
    """The artist that stands beside a label in a legend. Its sizes are in points."""
    from matplotlib.lines import Line2D

    if symbol in ("line", "dashes"):
        style: Any = "-" if symbol == "line" else "--"
        return Line2D([], [], color=color, ls=style, linewidth=2 * radius, solid_capstyle="butt")
    marker: Any = {"dot": "o", "patch": "s"}.get(symbol, _ARROW)
    size = length or 2 * radius
    return Line2D([], [], color=color, marker=marker, markersize=size, ls="", markeredgewidth=0)


def _handles(key: CategoryKey | SizeKey | StrokeKey, magnification: float) -> list[tuple[str, Any]]:
    """A key's labels, each with its artist."""
    if isinstance(key, CategoryKey):
        if (count := len(key.entries)) > MOST_ENTRIES:
            notice(f"The legend has room for {MOST_ENTRIES} of {count:,} categories.")
        shown = key.entries[:MOST_ENTRIES]
        return [(e.label, _handle(e.color, e.symbol, _SYMBOL_RADII[e.symbol])) for e in shown]
    if isinstance(key, SizeKey):
        factor = min(key.radius * magnification / LARGEST_DISC, 1.5) if key.radius else 0.7
        return [(label, _handle(SIZE_COLOR, "dot", factor * r)) for label, r in key.discs]
    symbol, handles = "arrow" if key.are_arrows else "line", []
    for stroke in key.strokes:
        label, radius, length = stroke.within(_LONGEST_ARROW / magnification)
        sizes = radius * magnification if radius else 7, (length or 0) * magnification
        handles.append((label, _handle(key.color, symbol, *sizes)))
    return handles


def _legend(ax: Any, keys: list[Key], below: bool, magnification: float) -> None:
    """Draw the first key to categories, and then the others under headings of their own."""
    title, listed = "", list[tuple[str, Any]]()
    for key in (key for key in keys if not isinstance(key, ColorBar)):
        if not listed and isinstance(key, CategoryKey):
            title = key.title
        elif key.title:
            listed.append((key.title, _handle("none")))
        listed += _handles(key, magnification)
    if not listed:
        return
    below ^= any(isinstance(key, ColorBar) for key in keys)  # a colour bar has taken that place
    legend = ax.legend(
        [each for _, each in listed],
        ["-"] * len(listed),  # matplotlib would hide a label that starts with "_"
        title=title and "-",
        ncols=min(len(listed), 3) if below else math.ceil(len(listed) / _ROWS),
        frameon=False,
        alignment="left",
        handletextpad=0.2,
        **(_BELOW if below else _BESIDE),
    )
    legend.get_title().set(**for_matplotlib(title))
    for text, (label, _) in zip(legend.get_texts(), listed, strict=True):
        text.set(**for_matplotlib(label))


def _color_bar(ax: Any, key: ColorBar, below: bool) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    ramp = key.ramp
    # Any other bar runs from 0 to 1, and takes the ticks that the page would give it.
    is_plain = ramp.is_linear
    ends = (ramp.low, ramp.high) if is_plain else (0, 1)
    cmap = ListedColormap(ramp.colors).with_extremes(under=ramp.tips[0], over=ramp.tips[1])
    colors = ScalarMappable(Normalize(*ends), cmap)
    extend = ("neither", "min", "max", "both")[ramp.clipped[0] + 2 * ramp.clipped[1]]
    place = {"location": "bottom", "pad": 0.03} if below else {}
    bar = ax.figure.colorbar(colors, ax=ax, shrink=0.6, extend=extend, **place)
    bar.set_label(**for_matplotlib(key.title, "label"))
    if ramp.dates or not is_plain:
        values, labels = key.tick_values(5) if is_plain else key.ticks(5)
        bar.set_ticks(values, labels=labels)
