"""Choose the columns and rows of a page of panels, and where each panel's own keys stand.

Several ways are tried, and the one that shows the points largest is kept.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import without_notices
from motes.page.headings import letter_group, title_group
from motes.page.ink import InkGroup, Rect
from motes.page.key_layout import KeyBlock, KeyRoom
from motes.page.panel_picture import SCALE_BAR_HEIGHT
from motes.page.theme import Theme
from motes.plot.guides.legend import ColorBar, Key
from motes.plot.plot import Plot

_TRIED = 3  # numbers of columns
_HANDICAP = 0.96  # keys leave the right of their pictures only for a gain


class PanelRequest(NamedTuple):
    """What one panel asks of its cell. `part` is the plot that it belongs to.

    A world unit is `magnification` layout units long in its picture.
    """

    part: Plot
    title: str
    keys: Sequence[Key]
    magnification: float


class Surround(NamedTuple):
    """What stands round a panel's picture: above it, to its `right` and `below` it.

    The `foot` holds a scale bar, and keys keep some `space` from the picture.
    """

    letter: InkGroup
    title: InkGroup
    right: KeyBlock
    below: KeyBlock
    foot: float
    space: float

    @property
    def head(self) -> float:
        return max(self.title.height, self.letter.height)

    @property
    def beside(self) -> float:
        """With more space after a key than before it, or it would seem to be the next panel's."""
        return self.right.width and self.right.width + 2.5 * self.space

    @property
    def beneath(self) -> float:
        return self.below.height + self.foot

    @property
    def title_width(self) -> float:
        return max((box.size[0] for box in self.title.words), default=0)

    @property
    def least_width(self) -> float:
        return max(self.below.width, self.letter.width + self.title_width)


class CellGrid(NamedTuple):
    """The `cells`, row by row, and the `slots` (N, 2) that they leave for pictures and axes.

    `heads` are the heights of the rows' titles and letters. Cells are a `gap` apart. `guests`
    go where the last row has no panel.
    """

    columns: int
    theme: Theme
    gap: float
    cells: list[Surround]
    slots: Array
    heads: Array
    guests: KeyBlock
    merit: float


def panel_aspect(plot: Plot) -> float:
    """The width over the height of a panel that the fitted view would fill."""
    return float(np.clip(plot.view.camera.min_aspect or 4 / 3, 0.5, 4))


def column_counts(plot: Plot, width: float, height: float) -> list[int]:
    """The one that was asked for, or else all, those that show bare pictures largest first."""
    count = len(plot.pictures)
    aspect = float(np.mean([panel_aspect(part) for part, _ in plot.pictures]))

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        return min(width / columns / aspect, height / rows) * math.sqrt(count / (rows * columns))

    if plot.page.ncols:
        return [min(plot.page.ncols, count)]
    return sorted(range(count, 0, -1), key=merit, reverse=True)


class Choice(NamedTuple):
    """A number of `columns`, and whether colour bars and other keys go below their pictures."""

    columns: int
    bars_below: bool
    lists_below: bool

    def is_below(self, key: Key, legend: bool | str) -> bool:
        if legend is not True:
            return legend == "bottom"
        return self.bars_below if isinstance(key, ColorBar) else self.lists_below


@dataclass(frozen=True, eq=False)
class CellSearch:
    """A search for the grid of cells that shows a `plot`'s panels largest in an `area`.

    Keys that are `guests` need an empty cell.
    """

    plot: Plot
    requests: Sequence[PanelRequest]
    theme: Theme
    area: Rect
    guests: Sequence[Key] = ()

    def choices(self) -> list[Choice]:
        free = [k for r in self.requests if r.part.page.legend is True for k in r.keys]
        kinds = {isinstance(key, ColorBar) for key in free}
        bars, lists = ((False, True)[: 1 + (kind in kinds)] for kind in (True, False))
        is_even = not (self.plot.neighbours or any(request.keys for request in self.requests))
        counts = column_counts(self.plot, *self.area.size)[: 1 if is_even else _TRIED]
        counts = [each for each in counts if len(self.requests) % each or not self.guests]
        return [Choice(*each) for each in product(counts, bars, lists)]

    def grid(self, choice: Choice) -> CellGrid:
        count, columns = len(self.requests), choice.columns
        shape = np.array([columns, math.ceil(count / columns)])
        theme = self.theme.for_panels(self.area.size / shape) if count > 1 else self.theme
        gap = 0 if count == 1 else theme.margin / 2
        total = np.subtract(self.area.size, gap) - gap * shape
        row, column = np.divmod(np.arange(count), columns)
        aspects = np.array([panel_aspect(request.part) for request in self.requests])

        # Keys are fitted to even cells first, and then to the cells that this gives.
        with without_notices():
            cells = [self._surround(n, total / shape, theme, choice) for n in range(count)]
        across = most_in(column, [cell.beside for cell in cells])
        down = most_in(row, [cell.head for cell in cells]) + most_in(
            row, [c.beneath for c in cells]
        )
        shares = np.bincount(column, aspects) / np.bincount(column)
        widths = across + max(total[0] - across.sum(), 0) * shares / shares.sum()
        heights = down + max(total[1] - down.sum(), 0) / shape[1]
        sizes = np.column_stack([widths[column], heights[row]])
        cells = [self._surround(n, size, theme, choice) for n, size in enumerate(sizes)]

        heads = most_in(row, [cell.head for cell in cells])
        slots = (
            sizes - [(cell.beside, cell.beneath) for cell in cells] - np.outer(heads[row], (0, 1))
        )
        for part in {request.part for request in self.requests}:  # one view has one size
            own = [request.part is part for request in self.requests]
            slots[own] = slots[own].min(axis=0).clip(1)
        # A legend beside a picture takes a share of the width that it is given.
        room = widths[column[-1] + 1 :].sum() / theme.legend_sizes[-1][1], heights[-1] - heads[-1]
        guests = KeyRoom(theme, *room, False, self.requests[0].magnification).lay_out(self.guests)

        merit = np.exp(np.log(np.minimum(slots[:, 0] / aspects, slots[:, 1])).mean())
        merit *= ((count + bool(self.guests)) / shape.prod()) ** 0.25
        merit *= _HANDICAP ** (choice.bars_below + choice.lists_below + 2 * bool(self.guests))
        blocks = [guests, *(block for cell in cells for block in (cell.right, cell.below))]
        merit *= min(block.legibility for block in blocks)
        return CellGrid(columns, theme, gap, cells, slots, heads, guests, float(merit))

    def _surround(self, number: int, size: Array, theme: Theme, choice: Choice) -> Surround:
        request, (width, height) = self.requests[number], size.tolist()
        letter = letter_group(self.plot.page.letters, number, theme)
        room = width - 2 * letter.width, height / 3
        title = title_group(request.title, theme, theme.heading_size, *room)
        last = max(n for n, each in enumerate(self.requests) if each.part is request.part)
        has_bar = request.part.page.scale_bar and number // choice.columns == last // choice.columns
        foot = SCALE_BAR_HEIGHT * theme.body_size if has_bar else 0.0
        room = (width, height - max(title.height, letter.height) - foot)
        legend = request.part.page.legend

        def block(below: bool) -> KeyBlock:
            keys = [key for key in request.keys if choice.is_below(key, legend) == below]
            return KeyRoom(theme, *room, below, request.magnification).lay_out(keys)

        return Surround(letter, title, block(False), block(True), foot, 0.5 * theme.body_size)


def best_way(ways: Sequence[tuple[CellSearch, Choice]]) -> int:
    """The place of the one that shows the points largest."""
    with without_notices():
        return int(np.argmax([search.grid(c).merit for search, c in ways])) if ways[1:] else 0


def most_in(groups: Array, values: Sequence[float] | Array) -> Array:
    """The largest of the values in each group."""
    most = np.zeros(groups.max() + 1)
    np.maximum.at(most, groups, values)
    return most
