"""Line up a grid of flat charts, so that those of a row or a column read as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.page.panel_grid import CellGrid, most_in
from motes.page.panel_picture import Picture, is_chart, panel_guides
from motes.plot.guides.axes import AxisGuide
from motes.plot.plot import Plot

_SAME_RANGE = 0.015  # of an axis' length, by which its ticks may miss a neighbour's
_LEAST_SHARE, _ROUNDS = 0.3, 4


def are_charts(plot: Plot) -> bool:
    """Whether the page has several panels, all flat and whole within their axes."""

    def is_whole(part: Plot) -> bool:
        view = part.view
        return bool(view.is_centred and view.pose and view.pose.zoom <= 1) and not part.page.tripod

    return len(plot.pictures) > 1 and all(is_chart(part) and is_whole(part) for part in plot.parts)


def lined_up(plot: Plot, grid: CellGrid, scale: float) -> list[Picture]:
    """Pictures with the margins of their row and column, and with `scale` pixels to a unit.

    An axis that a whole column or row has in common is written only at the bottom or the left.
    """
    parts = [part for part, _ in plot.pictures]
    row, column = np.divmod(np.arange(len(parts)), grid.columns)
    aspects = np.array([part.view.camera.min_aspect for part in parts], float)
    guides = [panel_guides(panel) for _, panel in plot.pictures]
    columns = [np.flatnonzero(column == n)[::-1] for n in column]
    rows = [np.flatnonzero(row == n) for n in row]
    blanks = [
        _left_to_others(n, lines, parts, guides)
        for n, lines in enumerate(zip(columns, rows, strict=True))
    ]
    views = np.unique([id(part) for part in parts], return_inverse=True)[1]

    def sized(margins: Array) -> list[Picture]:
        widths = _shared_out(grid.slots[:, 0], margins[:, 0] + margins[:, 2], column)
        heights = _shared_out(grid.slots[:, 1], margins[:, 1] + margins[:, 3], row)
        heights = _least_in(views, np.minimum(heights, widths / aspects))[views]
        bare = (
            Picture.sized(height * np.array([aspect, 1]), scale, grid.theme)
            for height, aspect in zip(heights, aspects, strict=True)
        )
        return [
            replace(picture, margins=tuple(own), untitled=untitled, unnumbered=unnumbered)
            for picture, own, (untitled, unnumbered) in zip(bare, margins, blanks, strict=True)
        ]

    margins = np.zeros((len(parts), 4))
    for _ in range(_ROUNDS):  # a smaller picture has other ticks, and may wrap its titles
        pairs = list(zip(sized(margins), parts, strict=True))
        found = {pair: pair[0].overhang(pair[1]) for pair in dict.fromkeys(pairs)}
        sides = zip(np.transpose([found[pair] for pair in pairs]), (column, row) * 2, strict=True)
        needed = np.column_stack([most_in(line, side)[line] for side, line in sides])
        if (needed <= margins + 0.5).all():
            break
        margins = np.maximum(margins, needed)
    return sized(margins)


def _shared_out(slots: Array, margins: Array, lines: Array) -> Array:
    """The length of each picture, once the columns or the rows have pooled their margins."""
    room = _least_in(lines, slots)
    share = max(1 - most_in(lines, margins).sum() / room.sum(), _LEAST_SHARE)
    return np.asarray(share * room[lines])


def _least_in(groups: Array, values: Array) -> Array:
    return np.asarray(values.max() - most_in(groups, values.max() - values))


def _left_to_others(
    number: int,
    lines: Sequence[Array],
    parts: Sequence[Plot],
    guides: Sequence[tuple[AxisGuide, ...]],
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The axes of a panel that need no title, and those that need no numbers either.

    `lines` are the panels of its column and of its row, the outermost first.
    """
    untitled, unnumbered = list[int](), list[int]()
    for axis, line in enumerate(lines):
        along = [guides[n][axis] for n in line]
        if number == line[0] or len({guide.name for guide in along}) > 1:
            continue
        untitled.append(axis)
        if _have_same_ticks(axis, [parts[n] for n in line], along):
            unnumbered.append(axis)
    return tuple(untitled), tuple(unnumbered)


def _have_same_ticks(axis: int, parts: Sequence[Plot], guides: Sequence[AxisGuide]) -> bool:
    """Whether the axes are as long as each other on the page, and span the same values."""
    kinds = {(n.scale.kind, n.scale.log, n.scale.zone, n.categories) for n in guides}
    boxes = [part.view.framing.box[:, axis] for part in parts if part.view.framing]
    ends = [n.scale.to_data(box) for n, box in zip(guides, boxes, strict=True)]
    aspects = np.array([part.view.camera.min_aspect for part in parts], float)
    if len(kinds) > 1 or np.ptp(aspects) > 2 * _SAME_RANGE * aspects.min():
        return False
    misses = np.abs(guides[0].scale.to_world(np.ravel(ends)).reshape(-1, 2) - boxes[0])
    return bool(misses.max() <= _SAME_RANGE * np.ptp(boxes[0]))
