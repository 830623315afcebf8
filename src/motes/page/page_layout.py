"""A page: the pictures of the points, with a title, keys, axes and names round them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import notice, without_notices
from motes.images import lay_over
from motes.page.arrange import Arrangement, Arranger
from motes.page.canvas import Canvas
from motes.page.ink import InkGroup, Rect, draw_groups
from motes.page.naming import Naming
from motes.page.panel_grid import PanelRequest
from motes.page.panel_picture import Picture, faceted_cloud, panel_guides
from motes.page.sheet import Sheet
from motes.page.size import PageSize
from motes.page.theme import Theme
from motes.page.vignette import feathered
from motes.plot.guides.legend import TO_SCALE, CategoryKey, Key, shared_keys
from motes.plot.names import has_names
from motes.plot.page import Page
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.scene import Camera, Frame
from motes.scene.settings import RenderOptions

# Pixels to a unit, below which a font has nothing to draw.
_LEAST_SCALE = 0.1


class Footage(NamedTuple):
    """What a page must know of its movie: the plot of the first frame, and that in later `views`.

    In a flight the scale of the pictures changes.
    """

    views: Sequence[Plot]
    flies: bool


class _Window(NamedTuple):
    """One panel's place on the page, with what holds still there through a movie.

    One panel of each view has its scale bar, at a `magnification`, and its tripod's box and origin.
    """

    picture: Picture
    corner: tuple[int, int]
    naming: Naming | None
    magnification: float | None
    tripod: tuple[Rect, Array] | None

    def placed(self, groups: Sequence[InkGroup]) -> list[InkGroup]:
        return [group.moved(*np.divide(self.corner, self.picture.scale)) for group in groups]


@dataclass(frozen=True, eq=False)
class PageLayout:
    """Each panel's picture lies between the sheet `under` it and the sheet that goes `over` it.

    The sheet under holds the `fixed` words and keys. It is drawn once, and can then be laid round
    any number of pictures.
    """

    plot: Plot
    windows: tuple[_Window, ...]
    fixed: tuple[InkGroup, ...]
    under: Sheet
    flies: bool = False

    @classmethod
    def lay_out(cls, plot: Plot, size: PageSize, footage: Footage | None = None) -> "PageLayout":
        if size.scale < _LEAST_SCALE and (asked := decorations(plot)):
            notice("{} x {} is too small for the {}.".format(*size.pixels, " and ".join(asked)))
            plot, footage = bare(plot), None
        on_data = [part.page.legend == "on data" for part, _ in plot.pictures]
        views = footage.views if footage else [plot]
        has_words = size.scale >= _LEAST_SCALE
        arrangement = _arranged(plot, size, on_data, views)
        windows = _windows(plot, arrangement, on_data, footage, has_words)
        if has_words and not all(window.naming for window in windows):
            notice("There is no room on the data for all the names, so they stand beside it.")
            arrangement = _arranged(plot, size, on_data := [False] * len(on_data), views)
            windows = _windows(plot, arrangement, on_data, footage, has_words)
        paper = plot.view.background
        under = Sheet(size, background=paper if isinstance(paper, tuple) else None)
        layout = cls(views[0], windows, arrangement.groups, under, bool(footage and footage.flies))
        return replace(layout, under=layout._under(views[0]))

    @property
    def picture_size(self) -> tuple[int, int]:
        """The size of the first panel's picture, in pixels."""
        return self.windows[0].picture.pixels

    @property
    def shows_through(self) -> bool:
        """Whether anything lies under the pictures, which must then leave their background out."""
        return any(group.clip for group in self.under.groups)

    def seeing(self, plot: Plot) -> "PageLayout":
        """The same page at another moment of its movie."""
        cameras = ([part.view.camera for part in each.parts] for each in (plot, self.plot))
        has_turned = self.shows_through and next(cameras) != next(cameras)
        return replace(self, plot=plot, under=self._under(plot) if has_turned else self.under)

    def render(self, options: RenderOptions) -> list[Frame]:
        """A frame for each panel."""
        frames: list[Frame] = []
        for part in self.plot.parts:
            size = self.windows[len(frames)].picture.pixels
            frames += part.render_panels(size, options, self.shows_through)
        return frames

    def project(self, camera: Camera, points: Array) -> Array:
        """Where points in world space fall on the page, in the first panel."""
        return np.add(camera.project(points, *self.picture_size), self.windows[0].corner)

    def over(self, frames: Sequence[Frame] | None = None) -> Sheet:
        """Scale bars, tripods, captions and names. Those of points that `frames` hide are faint."""
        groups, previous = list[InkGroup](), None
        for number, (window, part, panel) in enumerate(self._panels()):
            picture, own = window.picture, list[InkGroup]()
            if window.naming is None:  # the page is too small for words
                continue
            if window.magnification:
                scale = picture.magnification(part) if self.flies else window.magnification
                own.append(picture.scale_bar(part, scale))
            own += picture.tripod(part, *window.tripod) if window.tripod else []
            own += [picture.caption(part)] * (part is not previous)
            own.append(window.naming.inks(part, panel, frames[number] if frames else None))
            groups, previous = groups + window.placed(own), part
        return Sheet(self.under.size, tuple(groups))

    def fingerprint(self) -> bytes:
        """Bytes that change with the words that belong to this moment of a movie."""
        captions = repr([part.page.caption for part in self.plot.parts]).encode(errors="replace")
        names = (w.naming.fingerprint(part, panel) for w, part, panel in self._panels() if w.naming)
        return b"".join([captions, *names])

    def draw_paper(self) -> Array | None:
        """The pixels that lie under the pictures, if any do. They are kept for `compose`."""
        return None if self._is_one_picture else self.under.pixels

    def compose(self, frames: Sequence[Frame], threads: int | None = None) -> Array:
        """The whole page as RGBA, from a frame for each panel."""
        over = self.over(frames)
        if self._is_one_picture and over.is_empty:
            return frames[0].rgba
        page = np.array(frames[0].rgba if self._is_one_picture else self.under.pixels)
        for frame, window in zip(frames, self.windows, strict=True):
            if not self._is_one_picture:
                lay_over(page, self._blended(frame), window.corner, threads)
        if not over.is_empty:
            lay_over(page, over.pixels, (0, 0), threads)
        return page

    def document(self, frames: Sequence[Frame], form: str) -> bytes:
        """A "pdf" or an "svg", in which text and lines stay vectors."""
        return self.under.document(form, partial(self.draw, frames))

    def draw(self, frames: Sequence[Frame], canvas: Canvas) -> None:
        draw_groups(canvas, self.under.groups)
        for frame, window in zip(frames, self.windows, strict=True):
            pixels = np.append(window.corner, np.add(window.corner, window.picture.pixels))
            rect = Rect(*pixels / self.under.size.scale)
            replace(canvas, zorder=1).image(self._blended(frame), rect)
        draw_groups(canvas, self.over(frames).groups, zorder=2)

    def _panels(self) -> list[tuple[_Window, Plot, Panel]]:
        return [(w, *picture) for w, picture in zip(self.windows, self.plot.pictures, strict=True)]

    def _under(self, plot: Plot) -> Sheet:
        """Most panels have the same axes and outline, which are laid out once."""
        if self.under.size.scale < _LEAST_SCALE:
            return self.under
        outline, axes, groups = cache(Picture.outline), cache(Picture.axes), list(self.fixed)
        for window, (part, panel) in zip(self.windows, plot.pictures, strict=True):
            picture = window.picture
            beneath = (
                outline(picture, part, faceted_cloud(panel)),
                axes(picture, part, panel_guides(panel)),
            )
            groups += window.placed(beneath)
        return replace(self.under, groups=tuple(groups))

    @property
    def _is_one_picture(self) -> bool:
        return self.under.is_empty and self.picture_size == self.under.size.pixels

    def _blended(self, frame: Frame) -> Array:
        is_plain = self.under.background is not None or frame.rgba[0, 0, 3] < 255
        return feathered(frame) if is_plain and not self._is_one_picture else frame.rgba


def keys_for(plot: Plot) -> tuple[list[Key], list[list[Key]]]:
    """The keys that the page shows: those that all its panels share, and each one's own."""
    panels = [panel for _, panel in plot.pictures]
    if not any(part.page.legend for part in plot.parts):
        return [], [[] for _ in panels]
    shared, own = shared_keys(panels)
    if plot.neighbours:  # a size on the page means something else in each view
        sizes: list[Key] = [key for key in shared if isinstance(key, TO_SCALE)]
        shared, own = [key for key in shared if key not in sizes], [keys + sizes for keys in own]
    return shared, own


def decorations(plot: Plot) -> list[str]:
    """What the page has beside the points."""
    (shared, own), pages = keys_for(plot), [part.page for part in plot.parts]
    panels, page = [panel for _, panel in plot.pictures], plot.page
    asked = {
        "legend": shared or any(own),
        "title": page.title or page.letters or page.row_titles or any(p.title for p in panels),
        "axes": any(each.axes or each.tripod for each in pages),
        "scale bar": any(each.scale_bar for each in pages),
        "names": any(map(has_names, panels)),
    }
    return [name for name, wanted in asked.items() if wanted]


def bare(plot: Plot) -> Plot:
    """The plot with nothing on its page but its pictures."""

    def stripped(part: Plot) -> Plot:
        panels = tuple(replace(panel, title="") for panel in part.panels)
        return replace(part, page=Page(ncols=part.page.ncols), panels=panels)

    return Plot.of_parts(list(map(stripped, plot.parts)))


def _arranged(
    plot: Plot, size: PageSize, on_data: Sequence[bool], views: Sequence[Plot]
) -> Arrangement:
    def listed(keys: list[Key], is_named: bool) -> list[Key]:
        """Names on the data take the place of the lists of a column's categories."""
        return [k for k in keys if not (is_named and isinstance(k, CategoryKey) and k.on_data)]

    theme, (shared, own) = Theme.on(_paper(plot), size), keys_for(plot)
    requests = [
        PanelRequest(part, panel.title, listed(keys, named), 1.0)
        for (part, panel), keys, named in zip(plot.pictures, own, on_data, strict=True)
    ]
    arranger = Arranger(plot, size, theme, listed(shared, any(on_data)), requests, views)
    # A key to sizes is to the picture's scale, which depends on the room that the key takes.
    for _ in range(2 * any(isinstance(key, TO_SCALE) for keys in (shared, *own) for key in keys)):
        with without_notices():
            pictures, _, _, way = arranger.arrange()
        scale = cache(Picture.magnification)
        requests = [
            r._replace(magnification=scale(p, r.part))
            for r, p in zip(requests, pictures, strict=True)
        ]
        arranger = replace(arranger, requests=requests, way=way)
    return arranger.arrange()


def _windows(
    plot: Plot,
    arrangement: Arrangement,
    on_data: Sequence[bool],
    footage: Footage | None,
    has_words: bool,
) -> tuple[_Window, ...]:
    windows: list[_Window] = []
    for number, part in enumerate(plot.parts):
        views = [each.parts[number] for each in footage.views] if footage else [part]
        first, count = len(windows), len(part.panels)
        corners = arrangement.corners[first : first + count]
        # The scale bar and the tripod are at the left of the view's last row.
        bearer = next(n for n, corner in enumerate(corners) if corner[1] == corners[-1][1])
        picture = arrangement.pictures[first + bearer]
        magnification = picture.magnification(part) if part.page.scale_bar else None
        if magnification and not (footage and footage.flies):
            picture.check_scale_bar(part, magnification)
        tripod = picture.tripod_box(views) if part.page.tripod else None
        for place, (corner, panel) in enumerate(zip(corners, views[0].panels, strict=True)):
            picture = arrangement.pictures[first + place]
            bearings = (magnification, tripod) if place == bearer else (None, None)
            reserved = [*picture.caption(views[0]).words * (place == 0), *(bearings[1] or ())[:1]]
            if has_names(panel) and not footage:
                reserved += picture.axes(part, panel_guides(panel)).words
            naming = has_words and Naming.fit(
                picture,
                views,
                panel,
                of_clusters=on_data[first + place],
                reserved=reserved,
                in_movie=footage is not None,
                moves=panel.layers != part.panels[place].layers,
            )
            windows.append(_Window(picture, corner, naming or None, *bearings))
    return tuple(windows)


def _paper(plot: Plot) -> object:
    """A sky fills the pictures only, and the page round them is clear."""
    return plot.view.background if isinstance(plot.view.background, tuple) else "transparent"
