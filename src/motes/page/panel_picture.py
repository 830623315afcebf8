"""What is drawn under and over one panel's picture, and so changes with the camera or the step."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.page.box_axes import lay_out_axes
from motes.page.cluster_names import lay_out_names
from motes.page.ink import InkGroup, Plate, Rect, Silhouette, Strokes, TextLine
from motes.page.theme import Theme
from motes.plot.guides.anchors import cluster_anchors
from motes.plot.guides.axes import AxisGuide, axis_guides
from motes.plot.guides.sight import seen_depth
from motes.plot.panels import Panel
from motes.plot.plot import Plot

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

    @classmethod
    def sized(cls, units: Array, scale: float, theme: Theme) -> "Picture":
        width, height = np.maximum(np.round(units * scale), 1).astype(int).tolist()
        return cls((width, height), scale, theme)

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.pixels[0] / self.scale, self.pixels[1] / self.scale)

    def magnification(self, plot: Plot) -> float:
        """Layout units to a world unit, at the depth of the points that are seen."""
        aspect = self.pixels[0] / self.pixels[1]
        return self.rect.bottom / (
            2
            * plot.view.camera.half_height(aspect)
            * seen_depth(plot.panels[0], plot.view.camera, aspect)
        )

    def backdrops(self, plot: Plot) -> list[tuple[InkGroup, InkGroup]]:
        """What lies under each panel. Most have the same, which is laid out once."""
        outline, axes = cache(partial(self._outline, plot)), cache(partial(self.axes, plot))
        return [(outline(_faceted(panel)), axes(panel_guides(panel))) for panel in plot.panels]

    def axes(self, plot: Plot, guides: tuple[AxisGuide, ...], clipped: bool = True) -> InkGroup:
        """Unless they are `clipped`, their words may stand outside the margins."""
        view = plot.view
        if not (plot.page.axes and view.framing and guides):
            return InkGroup()
        inks = lay_out_axes(
            view.framing.box, guides, view.camera, partial(self._project, plot), self.theme
        )
        room = Rect(*np.add(self.rect, np.multiply(self.margins, (-1, -1, 1, 1)))).grown(1)
        shown = (
            m for m in inks if not (clipped and isinstance(m, TextLine)) or room.holds(m.bounds)
        )
        return InkGroup(tuple(shown), clip=room)

    def overhang(self, plot: Plot) -> Array:
        """How far the axes' words stand out of the picture on each side."""
        axes = (
            self.axes(plot, each, clipped=False) for each in set(map(panel_guides, plot.panels))
        )
        words = (ink.bounds for each in axes for ink in each.inks if isinstance(ink, TextLine))
        boxes = np.array([self.rect, *(box.grown(self.theme.margin / 2) for box in words)])
        return np.asarray(((boxes - self.rect) * (-1, -1, 1, 1)).max(axis=0))

    def names(self, plot: Plot, panel: Panel) -> InkGroup | None:
        """The legend on the data, or None if it has no room there."""
        anchors = cluster_anchors(panel, plot.view.camera, self.pixels[0] / self.pixels[1])
        project = partial(self._project, plot)
        for size in dict.fromkeys(
            min(size, self.theme.body_size) for size, _ in self.theme.legend_sizes
        ):
            inks = lay_out_names(anchors, project, self.rect.grown(-1), self.theme, size)
            if inks is not None:
                return InkGroup(tuple(inks))
        return None

    def scale_bar(self, plot: Plot) -> InkGroup:
        """It lies under the picture's left corner."""
        bar, theme, size = plot.page.scale_bar, self.theme, self.theme.body_size
        if bar is None:
            return InkGroup()
        magnification = self.magnification(plot)
        length, label = bar.fitting(0.3 * self.rect.right / magnification)
        left, y = theme.margin + size / 2, self.rect.bottom + self.margins[3] + 0.8 * size
        right = left + length * magnification
        line = Strokes(np.array([[(left, y), (right, y)]]), theme.text, 0.22 * size, cap="butt")
        return InkGroup((line, TextLine(right + size / 2, y, label, size, theme.text)))

    def caption(self, plot: Plot) -> InkGroup:
        """A movie's step, in the picture's top left corner."""
        theme, size = self.theme, self.theme.heading_size
        if not plot.page.caption:
            return InkGroup()
        text = TextLine(theme.margin, theme.margin + size / 2, plot.page.caption, size, theme.text)
        return InkGroup((Plate(text.bounds.grown(0.35 * size), theme.paper), text))

    def _outline(self, plot: Plot, cloud: Cloud | None) -> InkGroup:
        """The outline of all the points, which shows where each facet lies among them."""
        if cloud is None:
            return InkGroup()
        spots = self._project(plot, cloud.centers[cloud.canonical_sample])
        color = tuple(0.45 * np.array(self.theme.faint) + 0.55 * np.array(self.theme.paper))
        return InkGroup((Silhouette.of(spots, self.rect, color),), clip=self.rect)

    def _project(self, plot: Plot, points: Array) -> Array:
        return plot.view.camera.project(points, *self.pixels) / self.scale


def panel_guides(panel: Panel) -> tuple[AxisGuide, ...]:
    """Those of its first layer that has the most axes."""
    guides = [tuple(axis_guides(layer)) for layer in panel.data_layers]
    return max([(), *guides], key=len)


def _faceted(panel: Panel) -> Cloud | None:
    clouds = (layer.cloud for layer in panel.data_layers if layer.encodings.facet is not None)
    return next(filter(len, clouds), None)
