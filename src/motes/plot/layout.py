"""A page: the picture of the points, with a title, a key and axes round it."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from motes.checks import Array, Vector
from motes.errors import notice
from motes.output import PathLike, replacing
from motes.plot import studio
from motes.plot.axes import lay_out_axes
from motes.plot.key_layout import lay_out_keys
from motes.plot.legend import Key, keys_of
from motes.plot.marks import LINE_HEIGHT, Ink, Mark, Text, draw_marks, wrapped
from motes.plot.plot import Plot
from motes.scene import Camera, Frame

# In points. A page of any size in pixels is the smallest of its shape that holds 8 x 6 inches.
_LEAST_PAGE = 576.0, 432.0
_MARGIN, _TITLE_SIZE = 14.0, 15.0
# As a share of a picture's shorter side.
_FEATHER = 0.12
# Pixels to a point, below which a font has nothing to draw.
_LEAST_SCALE = 0.1
_EMBEDDING: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "motes"}
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

Placed = tuple[float, float, list[Mark]]  # marks, and where their origin is


@dataclass(frozen=True, eq=False)
class PageLayout:
    """The picture is `panel` pixels wide and high, in the bottom left corner.

    A page is drawn once, and can then be laid round any number of pictures.
    """

    width: int
    height: int
    panel: tuple[int, int]
    blocks: tuple[Placed, ...] = ()
    axes: tuple[Mark, ...] = ()
    background: Vector | None = None

    @classmethod
    def lay_out(cls, plot: Plot, width: int, height: int) -> "PageLayout":
        page = cls(width, height, (width, height))
        if not decorations(plot):
            return page
        if page._scale < _LEAST_SCALE:
            notice(f"{width} x {height} is too small for the {' and '.join(decorations(plot))}.")
            return page
        options, scale, paper = plot.page, page._scale, plot.view.background
        ink = Ink.on(studio.page_color(paper))
        right, bottom = width / scale, height / scale

        top, title = _title(options.title or "", ink, right, bottom)
        blocks = [(right / 2, 0.0, title)]
        if keys := lay_out_keys(keys_for(plot), ink, _LEAST_PAGE[0], bottom - top - 3 * _MARGIN):
            right -= max(key.width for key in keys) + _MARGIN
            y = (top + bottom + _MARGIN - sum(key.height + _MARGIN for key in keys)) / 2
            for key in keys:
                blocks.append((right, y, key.marks))
                y += key.height + _MARGIN
            right -= _MARGIN / 3
        background = None if isinstance(paper, str) else paper
        panel = round(right * scale), round((bottom - top) * scale)
        axes = axes_of(plot, panel, scale) if options.axes else ()
        return cls(width, height, panel, tuple(blocks), tuple(axes), background)

    def seen_from(self, plot: Plot) -> "PageLayout":
        """The same page, with its axes as another camera sees them."""
        if not self.axes:
            return self
        return replace(self, axes=tuple(axes_of(plot, self.panel, self._scale)))

    def project(self, camera: Camera, points: Any) -> Array:
        return np.add(camera.project(points, *self.panel), (0, self._top))

    def compose(self, frame: Frame) -> Array:
        """The whole page as RGBA."""
        from PIL import Image

        if not self.blocks:
            return frame.rgba
        page = Image.fromarray(self._layer).copy()
        page.alpha_composite(Image.fromarray(feathered(frame)), (0, self._top))
        return np.asarray(page)

    def save_vector(self, frame: Frame, path: PathLike) -> None:
        """Text and lines stay vectors, and the picture is embedded pixel for pixel."""
        from matplotlib import rc_context

        suffix = Path(path).suffix.lower()
        # In memory first, for matplotlib's PDF writer hides a full disk behind an error of its own.
        document = io.BytesIO()
        with rc_context(_EMBEDDING):
            figure = self._figure(feathered(frame) if self.blocks else frame.rgba)
            whole = {"bbox_inches": figure.bbox_inches, "facecolor": figure.get_facecolor()}
            figure.savefig(
                document, format=suffix[1:], dpi="figure", metadata=_UNDATED[suffix], **whole
            )
        with replacing(path) as draft:
            draft.write_bytes(document.getvalue())

    @property
    def _scale(self) -> float:
        return min(self.width / _LEAST_PAGE[0], self.height / _LEAST_PAGE[1])

    @property
    def _top(self) -> int:
        return self.height - self.panel[1]

    @cached_property
    def _layer(self) -> Array:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        canvas: Any = FigureCanvasAgg(self._figure())
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())

    def _figure(self, picture: Array | None = None) -> Any:
        from matplotlib.figure import Figure

        dpi = 72 * self._scale
        # A hair over, for the canvas rounds its size down.
        inches = (self.width + 1e-6) / dpi, (self.height + 1e-6) / dpi
        figure = Figure(inches, dpi, facecolor=self.background or "none")
        figure.set_layout_engine("none")
        for x, y, marks in self.blocks:
            if marks:
                size = self.width / self._scale, self.height / self._scale
                draw_marks(figure.add_axes((0, 0, 1, 1)), marks, size, (x, y))
        if self.axes or picture is not None:
            right, bottom = np.divide(self.panel, self._scale)
            ax = figure.add_axes((0, 0, self.panel[0] / self.width, self.panel[1] / self.height))
            if picture is not None:
                ax.imshow(
                    picture, extent=(0, right, bottom, 0), aspect="auto", interpolation="none"
                )
            draw_marks(ax, self.axes, (right, bottom))
        return figure


def keys_for(plot: Plot) -> list[Key]:
    return [key for layer in plot.data_layers for key in keys_of(layer.style) if plot.page.legend]


def axes_of(plot: Plot, size: tuple[int, int], scale: float) -> list[Mark]:
    view = plot.view
    assert view.framing
    ink, names = Ink.on(studio.page_color(view.background)), plot.data_layers[0].cloud.axes
    return lay_out_axes(view.framing.box, names, view.camera, size, scale, ink)


def decorations(plot: Plot) -> list[str]:
    """What the page has beside the points."""
    asked = {"legend": keys_for(plot), "title": plot.page.title, "axes": plot.page.axes}
    return [name for name, wanted in asked.items() if wanted]


def feathered(frame: Frame) -> Array:
    """The picture, fading out in the margins round the points, or a shadow would end in a line."""
    rgba, drawn = frame.rgba.copy(), frame.layer >= 0
    reach = max(1, round(_FEATHER * min(drawn.shape)))
    depth = np.arange(reach, dtype=np.float32)[:, None]
    for turns in range(4):  # each side in turn is on top
        alpha, near = (np.rot90(plane, turns)[:reach] for plane in (rgba[..., 3], drawn))
        # The margin stops short of the first point in each column, and widens again at 45 degrees.
        margin = np.where(near.any(axis=0), near.argmax(axis=0) - 1, reach)
        across = np.arange(len(margin))
        for _ in range(2):
            margin = (np.minimum.accumulate(margin - across) + across)[::-1]
        share = np.where(depth < margin, depth / margin.clip(1).astype(np.float32), 1)
        alpha[:] = alpha * np.sin(share * np.pi / 2) ** 2 + 0.5
    return rgba


def _title(title: str, ink: Ink, width: float, height: float) -> tuple[float, list[Mark]]:
    """Its height, and its lines centred on x = 0. A long one shrinks to a quarter of the page."""
    if not title:
        return 0.0, []
    size = _TITLE_SIZE
    while len(lines := wrapped(title, size, width - 2 * _MARGIN)) * LINE_HEIGHT * size > height / 4:
        size *= 0.85
    step = LINE_HEIGHT * size
    marks: list[Mark] = [
        Text(0, _MARGIN + (row + 0.5) * step, line, size, ink.text, "center")
        for row, line in enumerate(lines)
    ]
    return _MARGIN + len(lines) * step, marks
