"""What is drawn under and over one panel's picture, and so changes with the camera or the step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.page.box_axes import lay_out_axes
from motes.page.corner_axes import lay_out_tripod, tripod_bounds
from motes.page.ink import InkGroup, Plates, Rect, Silhouette, Strokes, TextLine
from motes.page.theme import Theme
from motes.plot.filters import AtStep, Between
from motes.plot.guides.axes import AxisGuide, shared_guides
from motes.plot.guides.sight import drawn_sample, seen_depth
from motes.plot.panels import Panel
from motes.plot.plot import Plot

SCALE_BAR_HEIGHT = 2.2  # in text sizes
_STRAY = 0.15  # of a picture, by which the corners of its box may lie outside


@dataclass(frozen=True)
class Picture:
    """A picture of so many `pixels`, with `scale` of them to a unit, and its top left at (0, 0).

    Its axes have `margins` round it: left, top, right and bottom. Those that are `untitled` or
    `unnumbered` leave these words to a neighbour's.
    """

    pixels: tuple[int, int]
    scale: float
    theme: Theme
    margins: tuple[float, ...] = (0, 0, 0, 0)
    untitled: tuple[int, ...] = ()
    unnumbered: tuple[int, ...] = ()

    @classmethod
    def sized(cls, units: Array, scale: float, theme: Theme) -> "Picture":
        width, height = np.maximum(np.round(units * scale), 1).astype(int).tolist()
        return cls((width, height), scale, theme)

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.pixels[0] / self.scale, self.pixels[1] / self.scale)

    @property
    def outer(self) -> Rect:
        """The picture's box with its margins."""
        return Rect(*np.add(self.rect, np.multiply(self.margins, (-1, -1, 1, 1))))

    @property
    def aspect(self) -> float:
        return self.pixels[0] / self.pixels[1]

    def project(self, plot: Plot, points: Array) -> Array:
        """From world space to layout units."""
        return plot.view.camera.project(points, *self.pixels) / self.scale

    def magnification(self, plot: Plot) -> float:
        """Layout units to a world unit, at the depth of the points that are seen."""
        camera = plot.view.camera
        half = camera.half_height(self.aspect) * seen_depth(plot.panels[0], camera, self.aspect)
        return self.rect.bottom / (2 * half)

    def axes(self, plot: Plot, guides: tuple[AxisGuide, ...], clipped: bool = True) -> InkGroup:
        """The axes' inks. Unless they are `clipped`, their words may stand outside the margins."""
        view = plot.view
        if not (plot.page.axes and view.framing and guides):
            return InkGroup()
        box = self._box_in_sight(plot, view.framing.box) if len(guides) == 2 else view.framing.box
        if (box[0] > box[1]).any():
            return InkGroup()
        project, room = partial(self.project, plot), self.outer.grown(1)
        guides = tuple(
            replace(
                guide,
                name="" if axis in self.untitled else guide.name,
                numbered=axis not in self.unnumbered,
            )
            for axis, guide in enumerate(guides)
        )
        inks = lay_out_axes(box, guides, view.camera, project, self.theme)
        shown = (
            n for n in inks if not (clipped and isinstance(n, TextLine)) or room.holds(n.bounds)
        )
        return InkGroup(tuple(shown), clip=room)

    def field(self, plot: Plot) -> Rect:
        """The part of the picture inside a flat figure's axes, or else all of it."""
        if not is_chart(plot):
            return self.rect
        assert plot.view.framing
        spots = self.project(plot, plot.view.framing.box).clip(0, self.rect.size)
        return Rect(*spots.min(axis=0), *spots.max(axis=0))

    def overhang(self, plot: Plot) -> Array:
        """How far the axes' words stand out of the picture on each side.

        Once a camera has gone in so close that the box is well outside, they get no room.
        """
        guides, framing = set(map(panel_guides, plot.panels)), plot.view.framing
        if framing and max(map(len, guides)) == 3:
            corners = self.project(plot, np.array(list(product(*framing.box.T))))
            if not (np.abs(corners / self.rect.size - 0.5) < 0.5 + _STRAY).all():
                return np.zeros(4)
        words = (box for each in guides for box in self.axes(plot, each, clipped=False).words)
        boxes = np.array([self.rect, *(box.grown(self.theme.margin / 2) for box in words)])
        return np.asarray(((boxes - self.rect) * (-1, -1, 1, 1)).max(axis=0))

    def scale_bar(self, plot: Plot, magnification: float) -> InkGroup:
        """The scale bar, which lies under the picture's left corner."""
        bar, theme, size = plot.page.scale_bar, self.theme, self.theme.body_size
        if bar is None:
            return InkGroup()
        length, label = bar.fitting(self.rect.right / magnification)
        left, y = theme.margin + size / 2, self.rect.bottom + self.margins[3] + 0.8 * size
        right = left + length * magnification
        line = Strokes(np.array([[(left, y), (right, y)]]), theme.text, 0.22 * size, cap="butt")
        return InkGroup((line, TextLine(right + size / 2, y, label, size, theme.text)))

    def check_scale_bar(self, plot: Plot, magnification: float) -> None:
        bar, width = plot.page.scale_bar, self.rect.right / magnification
        if bar and bar.length and not bar.fits(width):
            fault = "long to fit" if bar.length * bar.factor > width / 2 else "short to see"
            raise MotesError(
                f"A scalebar of {bar.length:g} is too {fault} in a picture that is "
                f"{width / bar.factor:.3g} wide."
            )

    def tripod_box(self, views: Sequence[Plot]) -> tuple[Rect, Array]:
        """The box at the bottom left that holds the tripod in all these views, and its origin."""
        tripod, outer = views[0].page.tripod, self.outer
        assert tripod
        bounds = tripod_bounds(tripod, [each.view.camera for each in views], self.theme)
        origin = np.array([outer.left - bounds.left, outer.bottom - bounds.bottom])
        origin += np.array([1, -1]) * self.theme.margin / 2
        return Rect(*np.add(bounds, np.tile(origin, 2))), origin

    def covers_points(self, plot: Plot, box: Rect) -> bool:
        """Whether anything drawn in that box would lie on the data."""
        camera = plot.view.camera
        height = 2 * camera.half_height(self.aspect) * camera.distance
        for panel in plot.panels:
            points, side = drawn_sample(panel, 10_000)
            left, top, right, bottom = box.grown(self.rect.bottom * min(side / height, 1 / 8))
            spots = self.project(plot, points)
            if ((spots > (left, top)) & (spots < (right, bottom))).all(axis=1).any():
                return True
        return False

    def tripod(self, plot: Plot, box: Rect, origin: Array) -> list[InkGroup]:
        """The tripod, on a plate if a movie brings points under it."""
        assert plot.page.tripod
        arms = lay_out_tripod(plot.page.tripod, plot.view.camera, self.theme).moved(*origin)
        plate = Plates(np.array([box]), self.theme.paper, 0.8)
        return [InkGroup((plate,)), arms] if self.covers_points(plot, box) else [arms]

    def caption(self, plot: Plot) -> InkGroup:
        """A movie's step, in the picture's top left corner."""
        theme, size = self.theme, self.theme.heading_size
        if not plot.page.caption:
            return InkGroup()
        text = TextLine(theme.margin, theme.margin + size / 2, plot.page.caption, size, theme.text)
        return InkGroup((Plates(np.array([text.bounds.grown(0.35 * size)]), theme.paper), text))

    def outline(self, plot: Plot, cloud: Cloud | None) -> InkGroup:
        """The outline of all the points, which shows where each facet lies among them."""
        if cloud is None:
            return InkGroup()
        spots = self.project(plot, cloud.centers[cloud.canonical_sample])
        color = tuple(0.45 * np.array(self.theme.faint) + 0.55 * np.array(self.theme.paper))
        return InkGroup((Silhouette.of(spots, self.rect, color),), clip=self.rect)

    def _box_in_sight(self, plot: Plot, box: Array) -> Array:
        """A flat figure's box is cut to the picture, so that its ticks stay in sight."""
        camera = plot.view.camera
        ends = self.project(plot, box[[0, 1]] * (1, 1, 0) + (0, 0, box[0, 2]))
        if (
            not np.allclose(camera.axes[:2], np.eye(3)[:2], atol=1e-6)
            or not np.isfinite(ends).all()
        ):
            return box
        corners = np.array([(0, self.rect.bottom), (self.rect.right, 0)])
        shares = (corners - ends[0]) / (ends[1] - ends[0])
        low, high = box[0, :2] + shares * (box[1, :2] - box[0, :2])
        return np.array(
            [[*np.maximum(low, box[0, :2]), box[0, 2]], [*np.minimum(high, box[1, :2]), box[1, 2]]]
        )


def panel_guides(panel: Panel) -> tuple[AxisGuide, ...]:
    return tuple(shared_guides(panel.data_layers))


def is_chart(plot: Plot) -> bool:
    """Whether it is flat, with an axis along the bottom of its pictures and one up their left."""
    is_square_on = np.allclose(plot.view.camera.axes[:2], np.eye(3)[:2], atol=1e-6)
    has_axes = plot.page.axes and plot.view.framing is not None
    return has_axes and is_square_on and all(len(panel_guides(n)) == 2 for n in plot.panels)


def faceted_cloud(panel: Panel) -> Cloud | None:
    """The points that are shown in any of the facets, if the panel is one of those."""
    for layer in panel.data_layers:
        if layer.encodings.facet is not None:
            shared = tuple(n for n in layer.style.filters if isinstance(n, AtStep | Between))
            if len(cloud := replace(layer.style, filters=shared).shown(layer.cloud)):
                return cloud
    return None
