"""A legend on the data: each cluster's name on it or beside it, and no two overlapping."""

from collections.abc import Callable, Sequence

import numpy as np

from motes.checks import Array
from motes.page.ink import Ink, Plate, Rect, Strokes, TextLine
from motes.page.placing import Placer, Wish
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT, widest, wrapped
from motes.plot.guides.anchors import Anchor
from motes.plot.guides.legend import Entry
from motes.scene.geometry import even_sample

# In text sizes: the padding of a name's plate, its stripe of colour, the indent that this takes,
# and the longest line.
_PAD, _STRIPE, _INDENT, _LONGEST = 0.3, 0.3, 0.4, 17.0
_HIDING = 30.0  # how many text sizes a name would rather move than hide a whole cluster
_MOST_COVERED = 0.4  # names that hide more of the picture are no better than none
_SPOTS = 1200


def lay_out_names(
    anchors: Sequence[Anchor],
    project: Callable[[Array], Array],
    room: Rect,
    theme: Theme,
    size: float,
) -> list[Ink] | None:
    """`project` takes world points to layout units. None if there is no room for all the names.

    Each name in turn takes the free place that is near its cluster and hides little.
    """
    if not anchors:
        return []
    samples = [even_sample(anchor.sample, max(_SPOTS // len(anchors), 8)) for anchor in anchors]
    # A large cluster counts for more than a small one, but not in proportion.
    weights, counts = np.array([anchor.weight for anchor in anchors]), list(map(len, samples))
    costs = np.repeat(_HIDING * np.sqrt(weights / weights.mean()).clip(0.7) / counts, counts)
    anchors = sorted(anchors, key=lambda anchor: -anchor.weight)
    lines = [wrapped(anchor.entry.label, size, _LONGEST * size) for anchor in anchors]
    extents = np.array([(widest(rows, size), len(rows) * LINE_HEIGHT * size) for rows in lines])
    extents += np.array([_INDENT + 2 * _PAD, 0.1]) * size
    if extents.prod(axis=1).sum() > _MOST_COVERED * np.prod(room.size):
        return None
    placer = Placer(room, size)
    placer.spare(project(np.vstack(samples)), costs)
    spots = project(np.array([anchor.point for anchor in anchors]))
    leaders, inks = [], []
    for anchor, spot, rows, extent in zip(anchors, spots, lines, extents, strict=True):
        if (offset := placer.place(Wish(spot[None], extent, None, max(room.size)))) is None:
            return None
        plate = Rect.round(*spot + offset, *extent)
        if np.hypot(*((nearest := spot.clip(plate[:2], plate[2:])) - spot)) > 0.1:
            leaders.append([spot, nearest])
        inks += _name(anchor.entry, rows, plate, theme, size)
    return [Strokes(np.reshape(leaders, (-1, 2, 2)), theme.text, 0.5), *inks]


def _name(entry: Entry, rows: list[str], plate: Rect, theme: Theme, size: float) -> list[Ink]:
    """Its colour is a stripe down its left edge, for a disc would pass for a point."""
    left, middle = plate.left + _PAD * size, plate.top + (LINE_HEIGHT + 0.1) * size / 2
    x = plate.left + _STRIPE * size / 2
    ends = np.array([[(x, plate.top), (x, plate.bottom)]])
    lines = (
        TextLine(left + _INDENT * size, middle + row * LINE_HEIGHT * size, text, size, theme.text)
        for row, text in enumerate(rows)
    )
    return [Plate(plate, theme.paper), Strokes(ends, entry.color, _STRIPE * size, "butt"), *lines]
