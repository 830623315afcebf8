"""Share a page out between its title, its keys and its panels."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import notice
from motes.page.ink import InkGroup, Rect, TextLine
from motes.page.key_layout import KeyRoom
from motes.page.panel_picture import SCALE_BAR_HEIGHT, Picture
from motes.page.size import LEAST_PAGE, PageSize
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT, wrapped
from motes.plot.guides.legend import Key
from motes.plot.plot import Plot

_LEAST_SHARE = 0.3  # of its slot, that a picture keeps however long its axes' words are
_LEAST_WITH_AXES = 7  # text sizes, on a picture's shorter side


class Arrangement(NamedTuple):
    """Every panel has the same `picture`, with its top left pixel at one of the `corners`."""

    picture: Picture
    corners: tuple[tuple[int, int], ...]
    groups: tuple[InkGroup, ...]


def panel_aspect(plot: Plot) -> float:
    """The width over the height of a panel that the fitted view would fill."""
    return float(np.clip(plot.view.camera.min_aspect or 4 / 3, 0.5, 4))


def grid_shape(plot: Plot, width: float, height: float) -> tuple[int, int]:
    """Columns and rows. Unless they were asked for, those that show the points largest."""
    count, aspect = len(plot.panels), panel_aspect(plot)

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        return min(width / columns / aspect, height / rows) * math.sqrt(count / (rows * columns))

    columns = min(plot.page.ncols or max(range(count, 0, -1), key=merit), count)
    return columns, math.ceil(count / columns)


@dataclass(frozen=True, eq=False)
class Arranger:
    """`shared` keys serve all the panels, and each panel has its `own` besides."""

    plot: Plot
    size: PageSize
    theme: Theme
    shared: Sequence[Key]
    own: Sequence[Sequence[Key]]
    magnification: float

    def arrange(self) -> Arrangement:
        theme, (width, height) = self.theme, self.size.units
        title = _title(self.plot.page.title or "", theme, theme.title_size, width, height / 4)
        title = title.moved(width / 2, theme.margin)
        area = Rect(0, title.height and title.height + theme.margin, width, height)
        keys, area = self._shared_keys(area)
        if self.plot.page.scale_bar:
            area = area._replace(bottom=area.bottom - SCALE_BAR_HEIGHT * theme.body_size)
        panels = self._panels(area)
        return panels._replace(groups=(title, *keys, *panels.groups))

    @property
    def _below(self) -> bool:
        return self.plot.page.legend == "bottom"

    def _shared_keys(self, area: Rect) -> tuple[list[InkGroup], Rect]:
        """The keys, and the area that they leave."""
        margin, (width, height) = self.theme.margin, area.size
        if not (self._below or self.theme.print):
            width = LEAST_PAGE[0] + 2 * margin
        room = KeyRoom(
            self.theme, width - 2 * margin, height - 2 * margin, self._below, self.magnification
        )
        groups, wide, high = room.lay_out(self.shared)
        if not groups:
            return [], area
        if self._below:
            x, y = (area.right - wide) / 2, area.bottom - high - margin
            left = area._replace(bottom=y - margin / 3)
        else:
            x, y = area.right - wide - margin, (area.top + area.bottom - high) / 2
            left = area._replace(right=x - margin / 3)
        return [group.moved(x, y) for group in groups], left

    def _panels(self, area: Rect) -> Arrangement:
        plot, scale = self.plot, self.size.scale
        columns, rows = grid_shape(plot, *area.size)
        theme, is_single = self.theme.for_panels(max(columns, rows)), len(plot.panels) == 1
        gap = 0 if is_single else theme.margin / 2
        cell = np.divide(np.subtract(area.size, gap), (columns, rows)) - gap
        titles = [
            _title(p.title, theme, theme.heading_size, cell[0], cell[1] / 3) for p in plot.panels
        ]
        head = max(title.height for title in titles)
        room = KeyRoom(theme, cell[0], cell[1] - head, self._below, self.magnification)
        keys = [room.lay_out(own) for own in self.own]
        side = np.max([extent for _, *extent in keys], axis=0) * (not self._below, self._below)
        side[0] += 1.5 * gap * bool(side[0])  # or a key would seem to be the next panel's
        picture = self._picture(cell - side - (0, head), theme, trim=not is_single)

        before, after = np.reshape(picture.margins, (2, 2))
        slot = before + picture.rect.size + after
        used = slot + side + (0, head)
        # Spare room is shared out across the page, but rows stay together.
        pitch = np.array([cell[0], min(cell[1], used[1] + 2 * gap)]) + gap
        start = np.add(area[:2], (area.size - pitch * (columns, rows) + pitch - used) / 2)
        corners, groups = [], []
        for number, (title, (own, wide, high)) in enumerate(zip(titles, keys, strict=True)):
            x, y = start + pitch * divmod(number, columns)[::-1] + (0, head)
            corners.append((round((x + before[0]) * scale), round((y + before[1]) * scale)))
            groups.append(title.moved(x + before[0] + picture.rect.right / 2, y - title.height))
            place = (
                ((slot[0] - wide) / 2, slot[1]) if self._below else (slot[0], (slot[1] - high) / 2)
            )
            groups += [group.moved(x + place[0], y + place[1]) for group in own]
        return Arrangement(picture, tuple(corners), tuple(groups))

    def _picture(self, slot: Array, theme: Theme, trim: bool) -> Picture:
        """The largest that leaves its axes' words room in the `slot`.

        To `trim` it to the shape of the fitted view keeps a panel's title and keys close to it.
        """
        plot, view = self.plot, self.plot.view
        sized = partial(Picture.sized, scale=self.size.scale, theme=theme)
        if not (view.is_fitted and view.pose and view.pose.zoom <= 1 and not view.pose.target):
            return sized(slot)
        if not trim:
            return _filling(plot, slot, sized) if plot.page.axes else sized(slot)
        shape = np.minimum(slot, slot[::-1] * view.camera.min_aspect ** np.array([1, -1]))
        if not plot.page.axes:
            return sized(shape)
        picture = _shrunk_to_fit(plot, slot, lambda share: sized(share * shape))
        if min(picture.rect.size) < _LEAST_WITH_AXES * theme.tick_size:
            notice(
                "The panels have little room for axes. Use a larger page or a smaller font_size."
            )
        return picture


def _filling(plot: Plot, slot: Array, sized: Callable[[Array], Picture]) -> Picture:
    """A picture that takes all of the slot but for the margins that its axes need."""
    margins = np.zeros(4)
    for _ in range(5):
        size = np.maximum(slot - margins[:2] - margins[2:], _LEAST_SHARE * slot)
        picture = replace(sized(size), margins=tuple(margins))
        if ((needed := picture.overhang(plot)) <= margins).all():
            break
        margins = np.maximum(margins, 1.25 * needed)
    return picture


def _shrunk_to_fit(plot: Plot, slot: Array, at_share: Callable[[float], Picture]) -> Picture:
    """The picture at the largest share of its size at which it and its axes fit the slot."""

    def with_margins(share: float) -> Picture:
        picture = at_share(share)
        return replace(picture, margins=tuple(picture.overhang(plot)))

    def overflows(share: float) -> bool:
        picture = with_margins(share)
        before, after = np.reshape(picture.margins, (2, 2))
        return bool((before + picture.rect.size + after > slot + 1).any())

    shares = np.linspace(_LEAST_SHARE, 1, 32).tolist()
    return with_margins(shares[max(bisect(shares, False, key=overflows) - 1, 0)])


def _title(title: str, theme: Theme, size: float, width: float, height: float) -> InkGroup:
    """Its lines are centred on x = 0. A long one shrinks to fit the `height`."""
    if not title:
        return InkGroup()
    width = max(width - 2 * theme.margin, size)
    while len(lines := wrapped(title, size, width)) * LINE_HEIGHT * size > height and size > 1:
        size *= 0.85
    step = LINE_HEIGHT * size
    inks = (
        TextLine(0, (row + 0.5) * step, n, size, theme.text, "center")
        for row, n in enumerate(lines)
    )
    return InkGroup(tuple(inks), width, len(lines) * step)
