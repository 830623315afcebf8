"""Notes in a picture's corners, such as a count or a fit's score."""

from collections.abc import Sequence

import numpy as np

from motes.page.ink import Ink, InkGroup, Plates, Rect, TextLine
from motes.page.panel_picture import Picture
from motes.page.typesetting import LINE_HEIGHT, widest, wrapped
from motes.plot.names import notes_of
from motes.plot.panels import Panel
from motes.plot.plot import Plot

_INSET, _PAD = 0.3, 0.25  # in text sizes


def lay_out_notes(picture: Picture, plot: Plot, panel: Panel, taken: Sequence[Rect]) -> InkGroup:
    """Each moves towards the middle until it is clear of what is `taken`, and of the others."""
    theme, size = picture.theme, picture.theme.body_size
    room, taken, inks = picture.field(plot).grown(-_INSET * size), list(taken), list[Ink]()
    pad, step = _PAD * size, LINE_HEIGHT * size
    for corner, texts in notes_of(panel).items():
        lines = [
            n for text in texts for n in wrapped(text, size, max(room.size[0] - 2 * pad, size))
        ]
        width, height = widest(lines, size) + 2 * pad, len(lines) * step
        left = room.left if corner.endswith("left") else room.right - width
        tops = np.arange(room.top, max(room.bottom - height, room.top) + 1e-9, pad)
        tops = tops if corner.startswith("top") else room.top + room.bottom - height - tops
        boxes = [Rect(left, top, left + width, top + height) for top in tops.tolist()]
        box = next((each for each in boxes if not any(map(each.overlaps, taken))), boxes[0])
        taken.append(box)
        inks.append(Plates(np.array([box]), theme.paper))
        inks += [
            TextLine(left + pad, box.top + (row + 0.5) * step, line, size, theme.text)
            for row, line in enumerate(lines)
        ]
    return InkGroup(tuple(inks))
