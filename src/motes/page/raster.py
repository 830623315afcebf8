"""A canvas of pixels. It drives Agg directly, for a figure and its axes are slow to import."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.cbook import is_math_text
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from motes.checks import Array, Vector
from motes.page.canvas import Box, Canvas, Lettering
from motes.page.size import PageSize
from motes.page.typesetting import for_matplotlib
from motes.plot.mathtext import text_engine

_LEAD = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True, kw_only=True)
class RasterCanvas(Canvas):
    """A canvas that draws straight into pixels.

    `to_pixels` takes layout units to Agg's pixels, which count from the bottom left.
    """

    renderer: Any
    to_pixels: Affine2D

    @classmethod
    def of(cls, size: PageSize, background: Vector | None) -> "RasterCanvas":
        """With no `background` it is clear."""
        renderer: Any = RendererAgg(*size.pixels, size.resolution)  # type: ignore[no-untyped-call]
        renderer.mathtext_parser.__class__ = type(text_engine().mathtext_parser)  # this thread's
        to_pixels = Affine2D().scale(size.scale, -size.scale).translate(0, size.pixels[1])
        canvas = cls(unit=size.points_per_unit, renderer=renderer, to_pixels=to_pixels)
        if background:  # many times as fast as Agg fills a rectangle
            color = np.floor(255 * np.append(background, 1) + 0.5).astype(np.uint8)
            canvas.pixels.view("<u4")[...] = color.view("<u4")
        return canvas

    @property
    def pixels(self) -> Array:
        """RGBA, and not a copy."""
        return np.asarray(self.renderer.buffer_rgba())

    def text(self, at: Array, text: str, lettering: Lettering) -> None:
        shown = for_matplotlib(text)
        line, is_math = shown["text"], shown["parse_math"] and is_math_text(shown["text"])
        line = line.replace(r"\$", "$") if shown["parse_math"] and not is_math else line
        if not line.strip():
            return
        weight, turn = "bold" if lettering.bold else "normal", math.radians(lettering.angle)
        size = lettering.size * self.unit
        font = FontProperties(family=shown["fontfamily"], size=size, weight=weight)
        x, y = self.to_pixels.transform(at + self.origin)
        if lead := _LEAD[lettering.align]:
            lead *= self.renderer.get_text_width_height_descent(line, font, is_math)[0]
        start = x - lead * math.cos(turn), self.renderer.height - y + lead * math.sin(turn)
        pen = self.renderer.new_gc()
        pen.set_foreground(tuple(lettering.rgba), isRGBA=True)
        self.renderer.draw_text(pen, *start, line, font, lettering.angle % 360, is_math)

    def stroke(self, lines: Array, rgba: Array, width: float, cap: str) -> None:
        pen = self._pen(width)
        pen.set_capstyle(cap)
        for line, color in zip(lines, np.broadcast_to(rgba, (len(lines), 4)).tolist(), strict=True):
            pen.set_foreground(tuple(color), isRGBA=True)
            self.renderer.draw_path(pen, Path(line + self.origin), self.to_pixels)

    def fill(self, shapes: Sequence[Sequence[Array]], rgba: Array) -> None:
        pen, colors = self._pen(0), np.broadcast_to(rgba, (len(shapes), 4)).tolist()
        for outlines, color in zip(shapes, colors, strict=True):
            self.renderer.draw_path(pen, self.path(outlines), self.to_pixels, tuple(color))

    def image(self, pixels: Array, box: Box) -> None:
        """`pixels` are sRGB from 0 to 1."""
        (left, top), (right, bottom) = (
            self.to_pixels.transform(self.placed(box)).round().astype(int)
        )
        sides = zip(pixels.shape, (max(top - bottom, 1), max(right - left, 1)), strict=False)
        rows, columns = (((np.arange(new) + 0.5) * old / new).astype(int) for old, new in sides)
        rgba = np.insert(pixels[rows[::-1]][:, columns], 3, 1, axis=2)
        self.renderer.draw_image(self._pen(0), left, bottom, (255 * rgba + 0.5).astype(np.uint8))

    def _pen(self, width: float) -> Any:
        pen = self.renderer.new_gc()
        pen.set_linewidth(width * self.unit)
        if self.clip:
            corners = self.to_pixels.transform(self.placed(self.clip))
            pen.set_clip_rectangle(Bbox(np.sort(corners, axis=0)))
        return pen
