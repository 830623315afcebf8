"""Groups of inks as pixels, or as a PDF or an SVG."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from motes.checks import Array, Vector
from motes.page.ink import Canvas, InkGroup, draw_groups
from motes.page.size import PageSize
from motes.page.vector_files import vector_file


@dataclass(frozen=True, eq=False)
class Sheet:
    """With no `background` it is clear."""

    size: PageSize
    groups: tuple[InkGroup, ...] = ()
    background: Vector | None = None

    @property
    def is_empty(self) -> bool:
        return not any(group.inks for group in self.groups)

    @cached_property
    def pixels(self) -> Array:
        """RGBA."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        # A hair over, for the canvas rounds its size down.
        width, height = np.add(self.size.pixels, 1e-6) / self.size.resolution
        canvas = self._canvas((width, height))
        draw_groups(canvas, self.groups)
        figure: Any = canvas.ax.figure
        agg: Any = FigureCanvasAgg(figure)
        renderer = agg.get_renderer()
        pixels = np.asarray(renderer.buffer_rgba())
        if self.background:  # many times as fast as Agg fills a rectangle
            color = np.floor(255 * np.append(self.background, 1) + 0.5).astype(np.uint8)
            pixels.view("<u4")[...] = color.view("<u4")
        figure.patch.set_visible(False)
        figure.draw(renderer)
        return pixels

    def document(self, form: str, draw: Callable[[Canvas], None]) -> bytes:
        """A "pdf" or an "svg" of the sheet's size and background, with what `draw` puts on it."""
        draw(canvas := self._canvas(self.size.inches))
        return vector_file(canvas.ax.figure, form)

    def _canvas(self, inches: tuple[float, float]) -> Canvas:
        from matplotlib.figure import Figure

        figure = Figure(inches, self.size.resolution, facecolor=self.background or "none")
        figure.set_layout_engine("none")
        return Canvas.on(figure.add_axes((0, 0, 1, 1)), self.size.units, self.size.points_per_unit)
