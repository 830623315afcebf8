"""What is drawn under and over one panel's picture, and so changes with the camera or the step."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from motes.checks import Array
from motes.layout.axes import lay_out_axes
from motes.layout.marks import Block, Lines, Mark, Plate, Rect, Silhouette, Text
from motes.layout.names import lay_out_names
from motes.layout.theme import Theme
from motes.plot.anchors import cluster_anchors
from motes.plot.guides import axis_guides
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.scene import Camera

# In text sizes.
SCALE_BAR_HEIGHT = 2.2


@dataclass(frozen=True)
class Picture:
    """A picture of so many `pixels`, with `scale` of them to a unit, and its top left at (0, 0).

    Its axes have `margins` round it: left, top, right and bottom.
    """

    pixels: tuple[int, int]
    scale: float
    theme: Theme
    margins: tuple[float, ...] = (0, 0, 0, 0)

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.pixels[0] / self.scale, self.pixels[1] / self.scale)

    def magnification(self, camera: Camera) -> float:
        """Layout units to a world unit, at the point that is looked at."""
        half = camera._half_height(self.pixels[0] / self.pixels[1]) * camera._distance
        return self.rect.bottom / (2 * half)

    def axes(self, plot: Plot, clipped: bool = True) -> Block:
        """Unless they are `clipped`, their words may stand outside the margins."""
        view = plot.view
        if not (plot.page.axes and view.framing):
            return Block()
        guides = max(map(axis_guides, plot.data_layers), key=len)
        marks = lay_out_axes(
            view.framing.box, guides, view.camera, partial(self._project, plot), self.theme
        )
        room = Rect(*np.add(self.rect, np.multiply(self.margins, (-1, -1, 1, 1)))).grown(1)
        shown = (m for m in marks if not (clipped and isinstance(m, Text)) or room.holds(m.bounds))
        return Block(tuple(shown), clip=room)

    def context(self, plot: Plot) -> Block:
        """The outline of all the points, which shows where each facet lies among them."""
        if not (layers := [layer for layer in plot.data_layers if layer.fitted.is_facet]):
            return Block()
        cloud, theme = layers[0].cloud, self.theme
        spots = self._project(plot, cloud.centers[cloud.canonical_sample])
        color = tuple(0.45 * np.array(theme.faint) + 0.55 * np.array(theme.paper))
        return Block((Silhouette.of(spots, self.rect, color),), clip=self.rect)

    def overhang(self, plot: Plot) -> Array:
        """How far the axes' words stand out of the picture on each side."""
        words = (m.bounds for m in self.axes(plot, clipped=False).marks if isinstance(m, Text))
        boxes = np.array([self.rect, *(box.grown(self.theme.margin / 2) for box in words)])
        return np.asarray(((boxes - self.rect) * (-1, -1, 1, 1)).max(axis=0))

    def names(self, plot: Plot, panel: Panel) -> Block | None:
        """The legend on the data, or None if it has no room there."""
        anchors = cluster_anchors(panel, plot.view.camera, self.pixels[0] / self.pixels[1])
        project = partial(self._project, plot)
        for size in dict.fromkeys(
            min(size, self.theme.body_size) for size, _ in self.theme.legend_sizes
        ):
            marks = lay_out_names(anchors, project, self.rect.grown(-1), self.theme, size)
            # Names that hide most of the picture are no better than none.
            if marks is not None and _covered(marks) < 0.4 * np.prod(self.rect.size):
                return Block(tuple(marks))
        return None

    def scale_bar(self, plot: Plot) -> Block:
        """It lies under the picture's left corner."""
        bar, theme, size = plot.page.scale_bar, self.theme, self.theme.body_size
        if bar is None:
            return Block()
        magnification = self.magnification(plot.view.camera)
        length, label = bar.fitting(0.3 * self.rect.right / magnification)
        left, y = theme.margin + size / 2, self.rect.bottom + self.margins[3] + 0.8 * size
        right = left + length * magnification
        line = Lines(np.array([[(left, y), (right, y)]]), theme.text, 0.22 * size, cap="butt")
        return Block((line, Text(right + size / 2, y, label, size, theme.text)))

    def caption(self, plot: Plot) -> Block:
        """A movie's step, in the picture's top left corner."""
        theme, size = self.theme, self.theme.heading_size
        if not plot.page.caption:
            return Block()
        text = Text(theme.margin, theme.margin + size / 2, plot.page.caption, size, theme.text)
        return Block((Plate(text.bounds.grown(0.35 * size), theme.paper), text))

    def _project(self, plot: Plot, points: Array) -> Array:
        return plot.view.camera.project(points, *self.pixels) / self.scale


def _covered(marks: list[Mark]) -> float:
    return sum(float(np.prod(mark.rect.size)) for mark in marks if isinstance(mark, Plate))
