"""A page: the pictures of the points, with a title, keys and axes round them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from motes.checks import Array
from motes.errors import notice, without_notices
from motes.images import lay_over
from motes.page.arrange import Arrangement, Arranger
from motes.page.ink import Canvas, InkGroup, Rect, draw_groups, draw_image
from motes.page.sheet import Sheet
from motes.page.size import PageSize
from motes.page.theme import Theme
from motes.page.vignette import feathered
from motes.plot.guides.legend import CategoryKey, Key, SizeKey, shared_keys
from motes.plot.plot import Plot
from motes.scene import Camera, Frame

# Pixels to a unit, below which a font has nothing to draw.
_LEAST_SCALE = 0.1


@dataclass(frozen=True, eq=False)
class PageLayout:
    """Each panel's picture lies between the sheet `under` it and the sheet `over` it.

    A sheet is drawn once, and can then be laid round any number of pictures. With `has_names`,
    the legend stands on the data.
    """

    arrangement: Arrangement
    under: Sheet
    over: Sheet
    camera: Camera | None = None
    has_names: bool = False

    @classmethod
    def lay_out(cls, plot: Plot, size: PageSize) -> "PageLayout":
        if size.scale < _LEAST_SCALE and (asked := decorations(plot)):
            notice("{} x {} is too small for the {}.".format(*size.pixels, " and ".join(asked)))
            plot = bare(plot)
        has_names = plot.page.legend == "on data"
        arrangement = _arranged(plot, size, has_names)
        if has_names and not all(arrangement.picture.names(plot, p) for p in plot.panels):
            notice("There is no room on the data for all the names, so they stand beside it.")
            arrangement, has_names = _arranged(plot, size, has_names=False), False
        paper = plot.view.background
        under = Sheet(size, background=paper if isinstance(paper, tuple) else None)
        return cls(arrangement, under, Sheet(size), None, has_names).seeing(plot)

    @property
    def picture_size(self) -> tuple[int, int]:
        return self.arrangement.picture.pixels

    @property
    def shows_through(self) -> bool:
        """Whether anything lies under the pictures, which must then leave their background out."""
        return any(group.clip for group in self.under.groups)

    def seeing(self, plot: Plot) -> "PageLayout":
        """The same page, with its axes and names as they are at another moment of a movie."""
        picture, corners, groups = self.arrangement
        places = [np.divide(corner, picture.scale) for corner in corners]
        under = self.under
        if under.size.scale < _LEAST_SCALE:
            return self
        if self.camera is None or (self.shows_through and plot.view.camera != self.camera):
            drawn = zip(picture.backdrops(plot), places, strict=True)
            beneath = (group.moved(*place) for backdrop, place in drawn for group in backdrop)
            under = replace(under, groups=(*groups, *beneath))
        last_row = next(place for place in places if place[1] == places[-1][1])
        over = [picture.scale_bar(plot).moved(*last_row), picture.caption(plot).moved(*places[0])]
        for panel, place in zip(plot.panels, places, strict=True) if self.has_names else ():
            over.append((picture.names(plot, panel) or InkGroup()).moved(*place))
        return replace(
            self, under=under, over=Sheet(under.size, tuple(over)), camera=plot.view.camera
        )

    def project(self, camera: Camera, points: Array) -> Array:
        """Where points in world space fall on the page, in the first panel."""
        return np.add(camera.project(points, *self.picture_size), self.arrangement.corners[0])

    def compose(self, frames: Sequence[Frame], threads: int | None = None) -> Array:
        """The whole page as RGBA, from a frame for each panel."""
        if self._is_one_picture and self.over.is_empty:
            return frames[0].rgba
        page = np.array(frames[0].rgba if self._is_one_picture else self.under.pixels)
        for frame, corner in zip(frames, self.arrangement.corners, strict=True):
            if not self._is_one_picture:
                lay_over(page, self._blended(frame), corner, threads)
        if not self.over.is_empty:
            lay_over(page, self.over.pixels, (0, 0), threads)
        return page

    def document(self, frames: Sequence[Frame], form: str) -> bytes:
        """A "pdf" or an "svg", in which text and lines stay vectors."""
        return self.under.document(form, partial(self.draw, frames))

    def draw(self, frames: Sequence[Frame], canvas: Canvas) -> None:
        draw_groups(canvas, self.under.groups)
        for frame, corner in zip(frames, self.arrangement.corners, strict=True):
            pixels = np.append(corner, np.add(corner, self.picture_size))
            rect = Rect(*pixels / self.under.size.scale)
            draw_image(replace(canvas, zorder=1), self._blended(frame), rect)
        draw_groups(canvas, self.over.groups, zorder=2)

    @property
    def _is_one_picture(self) -> bool:
        return self.under.is_empty and self.picture_size == self.under.size.pixels

    def _blended(self, frame: Frame) -> Array:
        is_plain = self.under.background is not None or frame.rgba[0, 0, 3] < 255
        return feathered(frame) if is_plain and not self._is_one_picture else frame.rgba


def keys_for(plot: Plot) -> tuple[list[Key], list[list[Key]]]:
    """The keys that the page shows: those that all its panels share, and each one's own."""
    return shared_keys(plot.panels) if plot.page.legend else ([], [[] for _ in plot.panels])


def decorations(plot: Plot) -> list[str]:
    """What the page has beside the points."""
    (shared, own), page = keys_for(plot), plot.page
    asked = {
        "legend": shared or any(own),
        "title": page.title or any(panel.title for panel in plot.panels),
        "axes": page.axes,
        "scale bar": page.scale_bar,
    }
    return [name for name, wanted in asked.items() if wanted]


def bare(plot: Plot) -> Plot:
    """With nothing on its page but its pictures."""
    page = replace(plot.page, title=None, legend=False, axes=False, scale_bar=None)
    return replace(plot, page=page, panels=tuple(replace(p, title="") for p in plot.panels))


def _arranged(plot: Plot, size: PageSize, has_names: bool) -> Arrangement:
    def listed(keys: list[Key]) -> list[Key]:
        """Names on the data take the place of the lists of a column's categories."""
        return [
            k
            for k in keys
            if not (has_names and isinstance(k, CategoryKey) and k.entries[0].categories)
        ]

    theme, (shared, own) = Theme.on(_paper(plot), size), keys_for(plot)
    arranger = Arranger(plot, size, theme, listed(shared), list(map(listed, own)), 1.0)
    # A key to sizes is to the picture's scale, which depends on the room that the key takes.
    for _ in range(3 * any(isinstance(key, SizeKey) for keys in (shared, *own) for key in keys)):
        with without_notices():
            magnification = arranger.arrange().picture.magnification(plot)
        arranger = replace(arranger, magnification=magnification)
    return arranger.arrange()


def _paper(plot: Plot) -> object:
    """A sky fills the pictures only, and the page round them is clear."""
    return plot.view.background if isinstance(plot.view.background, tuple) else "transparent"
