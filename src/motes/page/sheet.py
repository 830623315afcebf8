"""Groups of inks as pixels, or as a PDF or an SVG."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from motes.checks import Array, Vector
from motes.page.canvas import AxesCanvas, Canvas
from motes.page.ink import InkGroup, draw_groups
from motes.page.size import PageSize
from motes.page.vector_files import vector_file


@dataclass(frozen=True, eq=False)
class Sheet:
    """Groups of inks on a page of some size. With no `background` it is clear."""

    size: PageSize
    groups: tuple[InkGroup, ...] = ()
    background: Vector | None = None

    @property
    def is_empty(self) -> bool:
        return not any(group.inks for group in self.groups)

    @cached_property
    def pixels(self) -> Array:
        """RGBA."""
        from motes.page.raster import RasterCanvas

        draw_groups(canvas := RasterCanvas.of(self.size, self.background), self.groups)
        return canvas.pixels

    def document(self, form: str, draw: Callable[[Canvas], None]) -> bytes:
        """A "pdf" or an "svg" of the sheet's size and background, with what `draw` puts on it."""
        from matplotlib.figure import Figure

        size = self.size
        figure = Figure(size.inches, size.resolution, facecolor=self.background or "none")
        figure.set_layout_engine("none")
        draw(AxesCanvas.on(figure.add_axes((0, 0, 1, 1)), size.units, size.points_per_unit))
        return vector_file(figure, form)
