"""Share a page out between its title, its keys and its panels."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import notice, without_notices
from motes.page.chart_grid import are_charts, lined_up
from motes.page.headings import letter_of, title_group
from motes.page.ink import InkGroup, Rect
from motes.page.key_layout import KeyRoom
from motes.page.panel_grid import (
    CellGrid,
    CellSearch,
    PanelRequest,
    Surround,
    best_way,
    most_in,
    panel_aspect,
)
from motes.page.panel_picture import Picture
from motes.page.size import LEAST_PAGE, PageSize
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT
from motes.plot import mathtext
from motes.plot.guides.legend import CategoryKey, Key
from motes.plot.names import has_names
from motes.plot.plot import Plot

_LEAST_SHARE = 0.3  # of its slot, that a picture keeps however long its axes' words are
_LEAST_WITH_AXES = 7  # text sizes, on a picture's shorter side
_WIDEST_ROW_GAP = 0.15  # of a row's height, beyond which rows would not seem to belong together


class Arrangement(NamedTuple):
    """Each panel's picture, the pixel of its top left corner, and all the page's words and keys."""

    pictures: tuple[Picture, ...]
    corners: tuple[tuple[int, int], ...]
    groups: tuple[InkGroup, ...]
    way: int = 0


@dataclass(frozen=True, eq=False)
class Arranger:
    """Lays out a page whose `shared` keys serve all the panels.

    `views` are the page in some of a movie's frames, or else the plot alone. Given the `way` of an
    earlier arrangement, it tries no other.
    """

    plot: Plot
    size: PageSize
    theme: Theme
    shared: Sequence[Key]
    requests: Sequence[PanelRequest]
    views: Sequence[Plot]
    way: int | None = None

    def arrange(self) -> Arrangement:
        theme, (width, height) = self.theme, self.size.units
        title = title_group(self.plot.page.title or "", theme, theme.title_size, width, height / 4)
        title = title.moved(width / 2, theme.margin)
        area = Rect(0, title.height and title.height + theme.margin, width, height)
        area = area._replace(left=self._row_title_width)
        with without_notices():
            beside = self._shared_keys(area)[1]
        ways = [(each, c) for each in self._searches(area, beside) for c in each.choices()]
        way = self.way if self.way is not None and self.way < len(ways) else best_way(ways)
        search, choice = ways[way]
        keys = [] if search.guests is self.shared else self._shared_keys(area)[0]
        panels = self._panels(search.grid(choice), search.area)
        return panels._replace(groups=(title, *keys, *panels.groups), way=way)

    def _searches(self, area: Rect, beside: Rect) -> Iterator[CellSearch]:
        """An empty cell may take the shared keys, or else the longest legend of one panel.

        `beside` is what the shared keys otherwise leave of the `area`.
        """
        yield (plain := CellSearch(self.plot, self.requests, self.theme, beside))
        if self.shared and self.plot.page.legend is True:
            yield replace(plain, area=area, guests=self.shared)
        lists = [
            (number, key)
            for number, request in enumerate(self.requests)
            for key in request.keys
            if isinstance(key, CategoryKey) and request.part.page.legend is True
        ]
        if lists:
            number, key = max(lists, key=lambda each: sum(len(e.label) for e in each[1].entries))
            requests, own = list(self.requests), self.requests[number]
            requests[number] = own._replace(keys=[each for each in own.keys if each is not key])
            # Away from its panel, it must say which that is.
            letter = letter_of(self.plot.page.letters, number)
            words = dict.fromkeys(filter(None, [letter, own.title, key.title]))
            if letter or own.title:
                guest = replace(key, title=mathtext.joined(list(words), ": "))
                yield replace(plain, requests=requests, guests=[guest])

    @property
    def _row_title_width(self) -> float:
        """Room for a line, or for two if a title would not fit along its row."""
        titles, theme = self.plot.page.row_titles, self.theme
        if not titles:
            return 0.0
        length = 0.7 * self.size.units[1] / len(titles)
        groups = (
            title_group(
                n, theme, theme.heading_size, length, 2.01 * LINE_HEIGHT * theme.heading_size
            )
            for n in titles
        )
        return max(group.height for group in groups) + theme.margin / 2

    def _shared_keys(self, area: Rect) -> tuple[list[InkGroup], Rect]:
        """The keys, and the area that they leave."""
        margin, (width, height) = self.theme.margin, area.size
        below = self.plot.page.legend == "bottom"
        if not (below or self.theme.print):
            width = LEAST_PAGE[0] + 2 * margin
        room = width - 2 * margin, height - 2 * margin
        keys = KeyRoom(self.theme, *room, below, self.requests[0].magnification).lay_out(
            self.shared
        )
        if not keys.groups:
            return [], area
        if below:
            x, y = (area.left + area.right - keys.width) / 2, area.bottom - keys.height - margin
            left = area._replace(bottom=y - margin / 3)
        else:
            x, y = area.right - keys.width - margin, (area.top + area.bottom - keys.height) / 2
            left = area._replace(right=x - margin / 3)
        return keys.moved(x, y), left

    def _panels(self, grid: CellGrid, area: Rect) -> Arrangement:
        """Columns and rows take what they use, and the room that is left is shared out evenly."""
        pictures, cells = self._pictures(grid), grid.cells
        row, column = np.divmod(np.arange(len(cells)), grid.columns)
        outer = np.array([picture.outer.size for picture in pictures])
        taken = np.array([(cell.beside, cell.beneath) for cell in cells])
        used = np.maximum(outer + taken, [(c.least_width, c.right.height) for c in cells])
        widths = most_in(column, used[:, 0])
        heights = most_in(row, used[:, 1]) + grid.heads
        empty = column[-1] + 1
        if grid.guests.groups:
            widths[empty] += max(grid.guests.width - widths[empty:].sum(), 0)
            heights[-1] = max(heights[-1], grid.guests.height + grid.heads[-1])
        lefts = _spread(area.left, area.right, widths, np.inf)
        tops = _spread(area.top, area.bottom, heights, grid.gap + _WIDEST_ROW_GAP * heights.mean())
        tops, heights = tops + grid.heads, heights - grid.heads

        is_lined_up = are_charts(self.plot)
        corners, groups = [], self._row_titles(tops, heights, lefts[0], grid)
        for n, (picture, cell) in enumerate(zip(pictures, cells, strict=True)):
            start = np.array([lefts[column[n]], tops[row[n]]])
            room = Rect(*start, *(start + np.array([widths[column[n]], heights[row[n]]])))
            # Pictures of one view line up, and one that is alone stands in the middle of its cell.
            peers = np.array([each.part is self.requests[n].part for each in self.requests])
            peers |= is_lined_up
            keys = (
                taken[peers & (column == column[n]), 0].max(),
                taken[peers & (row == row[n]), 1].max(),
            )
            corner = start + (room.size - outer[n] - keys) / 2 + picture.margins[:2]
            corners.append((round(corner[0] * self.size.scale), round(corner[1] * self.size.scale)))
            groups += _surroundings(cell, room, picture, corner)
        if grid.guests.groups:
            x = (lefts[empty] + lefts[-1] + widths[-1] - grid.guests.width) / 2
            groups += grid.guests.moved(x, tops[-1] + (heights[-1] - grid.guests.height) / 2)
        return Arrangement(tuple(pictures), tuple(corners), tuple(groups))

    def _row_titles(
        self, tops: Array, heights: Array, right: float, grid: CellGrid
    ) -> list[InkGroup]:
        theme, width = grid.theme, self._row_title_width - self.theme.margin / 2
        groups = []
        for text, top, height in zip(self.plot.page.row_titles, tops, heights, strict=False):
            title = title_group(
                text,
                theme,
                theme.heading_size,
                height + 2 * theme.margin,
                width + 0.01,
                upright=True,
            )
            groups.append(title.moved(right - title.height - grid.gap / 2, top + height / 2))
        return groups

    def _pictures(self, grid: CellGrid) -> list[Picture]:
        """Panels of one view have the same size."""
        if are_charts(self.plot):
            return _mentioning_cramped(lined_up(self.plot, grid, self.size.scale))
        pictures: list[Picture] = []
        for number, part in enumerate(self.plot.parts):
            slot, views = grid.slots[len(pictures)], [each.parts[number] for each in self.views]
            fit = partial(self._picture, part, theme=grid.theme, trim=len(grid.cells) > 1)
            if not part.page.tripod:
                pictures += [fit(slot)] * len(part.panels)
                continue
            # The tripod is at the left of the view's last row, and only there takes room.
            row, column = np.divmod(len(pictures) + np.arange(len(part.panels)), grid.columns)
            shape = (grid.columns, row[-1] + 1) if not self.plot.neighbours else (1, 1)
            plain, bearer = _clear_of_tripod(part, views, slot, fit, np.array(shape))
            sides = np.ones((len(row), 4), bool)
            sides[:, 0], sides[:, 3] = column == column[row == row[-1]][0], row == row[-1]
            margins = np.where(sides, bearer.margins, plain.margins).tolist()
            pictures += [replace(plain, margins=tuple(each)) for each in margins]
        return pictures

    def _picture(self, plot: Plot, slot: Array, theme: Theme, trim: bool) -> Picture:
        """The largest that leaves its axes' words room in the `slot`.

        To `trim` it to the shape of the fitted view keeps a panel's title and keys close to it.
        """
        view, sized = plot.view, partial(Picture.sized, scale=self.size.scale, theme=theme)
        if not (trim and view.is_centred and view.pose and view.pose.zoom <= 1):
            return _filling(plot, slot, sized) if plot.page.axes else sized(slot)
        shape = np.minimum(slot, slot[::-1] * view.camera.min_aspect ** np.array([1, -1]))
        if not plot.page.axes:
            needs_room = plot.page.legend == "on data" or any(map(has_names, plot.panels))
            return sized(np.array([slot[0], shape[1]]) if needs_room else shape)
        picture = _shrunk_to_fit(plot, slot, lambda share: sized(share * shape))
        return _mentioning_cramped([picture])[0]


def _mentioning_cramped(pictures: list[Picture]) -> list[Picture]:
    if any(min(each.rect.size) < _LEAST_WITH_AXES * each.theme.tick_size for each in pictures):
        notice("The panels have little room for axes. Use a larger page or a smaller font_size.")
    return pictures


def _surroundings(cell: Surround, room: Rect, picture: Picture, corner: Array) -> list[InkGroup]:
    """A panel's letter and title above its `room`, and its keys round the picture at `corner`."""
    outer = Rect(*np.add(picture.outer, np.tile(corner, 2)))
    middle, reach = corner[0] + picture.rect.right / 2, cell.title_width / 2
    title = max(min(middle, room.right - reach), room.left + cell.letter.width + reach)
    below = max(min(middle - cell.below.width / 2, room.right - cell.below.width), room.left)
    right = (outer.top + outer.bottom - cell.right.height) / 2
    right = max(min(right, room.bottom - cell.right.height), room.top)
    return [
        cell.title.moved(title, room.top - (cell.head + cell.title.height) / 2),
        cell.letter.moved(room.left, room.top - cell.head),
        *cell.right.moved(outer.right + cell.space, right),
        *cell.below.moved(below, outer.bottom + cell.foot),
    ]


def _spread(start: float, stop: float, lengths: Array, widest_gap: float) -> Array:
    """Where each of these lengths starts, with even gaps between and half a gap at each end."""
    gap = np.clip((stop - start - lengths.sum()) / len(lengths), 0, widest_gap)
    first = (start + stop - lengths.sum() - gap * (len(lengths) - 1)) / 2
    return np.asarray(first + np.append(0, (lengths + gap).cumsum()[:-1]))


def _clear_of_tripod(
    plot: Plot, views: Sequence[Plot], slot: Array, fit: Callable[[Array], Picture], shape: Array
) -> tuple[Picture, Picture]:
    """The largest picture that has no points under its tripod, without and with the room for it.

    It may give way left or below, and the columns and rows of a grid's `shape` share the loss.
    """
    box = (whole := fit(slot)).tripod_box(views)[0]
    if not whole.covers_points(plot, box):
        return whole, whole
    needed = np.minimum((box.right - whole.outer.left, whole.outer.bottom - box.top), slot / 2)

    def giving(room: Array) -> tuple[Picture, Picture]:
        picture = fit(slot - room / shape)
        margins = np.add(picture.margins, (room[0], 0, 0, room[1]))
        return picture, replace(picture, margins=tuple(margins))

    pairs = [giving(needed * share) for share in ((0.5, 0), (0, 0.5), (1, 0), (0, 1))]
    clear = [(a, b) for a, b in pairs if not b.covers_points(plot, b.tripod_box(views)[0])]
    aspect = panel_aspect(plot)
    return max(clear or pairs[2:], key=lambda p: min(p[0].rect.right / aspect, p[0].rect.bottom))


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
        return bool((picture.outer.size > slot + 1).any())

    shares = np.linspace(_LEAST_SHARE, 1, 32).tolist()
    return with_margins(shares[max(bisect(shares, False, key=overflows) - 1, 0)])
