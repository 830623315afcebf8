"""The colours and sizes of a page's text and lines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motes.checks import Array, Vector
from motes.page.size import BODY_SIZE, LEAST_PAGE, PageSize
from motes.plot import studio

# Text sizes for a legend to try, each with the share of the page's width that it may then take.
_ON_SCREEN = ((10.5, 0.27), (9.5, 0.29), (8.5, 0.31), (7.5, 0.34), (6.5, 0.38), (5.5, 0.42))
_IN_PRINT = ((BODY_SIZE, 0.3), (BODY_SIZE, 0.42), (8.6, 0.42), (7.2, 0.45))


@dataclass(frozen=True)
class Theme:
    """The colours and the text sizes of a page.

    On a screen, sizes are graded. In `print` all text has one size, as journals ask.
    """

    paper: Vector
    text: Vector
    faint: Vector
    print: bool = False
    margin: float = 14.0
    title_size: float = 15.0
    heading_size: float = 10.5
    body_size: float = 9.5
    tick_size: float = 8.5
    legend_sizes: tuple[tuple[float, float], ...] = _ON_SCREEN

    @classmethod
    def on(cls, background: Any, size: PageSize | None = None) -> "Theme":
        paper = studio.page_color(background)
        text = np.array((0.93, 0.94, 0.95) if studio.is_dark(paper) else (0.13, 0.14, 0.16))
        colors = paper, tuple(text), tuple(0.2 * text + 0.8 * np.array(paper))
        if size is None or size.font_size is None:
            return cls(*colors)
        sizes = _IN_PRINT[:2] if size.exact else _IN_PRINT
        return cls(*colors, True, 5.0, BODY_SIZE, BODY_SIZE, BODY_SIZE, BODY_SIZE, sizes)

    @property
    def letter_size(self) -> float:
        return self.heading_size * (1 if self.print else 1.25)

    def for_panels(self, cell: Array) -> "Theme":
        """On a screen, what belongs to one of several panels is smaller, as is its `cell`."""
        if self.print or (across := max(np.divide(LEAST_PAGE, np.maximum(cell, 1)))) < 1.3:
            return self
        factor = max(1.1 / across**0.4, 0.55)
        names = "margin", "heading_size", "body_size", "tick_size"
        sizes = tuple((size * factor, share + 0.1) for size, share in self.legend_sizes)
        return replace(self, legend_sizes=sizes, **{n: getattr(self, n) * factor for n in names})
