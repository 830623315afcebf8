"""What inks are drawn on: four operations, and their form as matplotlib's artists."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.page.typesetting import for_matplotlib

Box = tuple[float, float, float, float]


class Lettering(NamedTuple):
    """How a line of text is set. `size` is in layout units, and `angle` in degrees."""

    size: float
    bold: bool
    rgba: tuple[float, ...]
    align: str
    angle: float


@dataclass(frozen=True, kw_only=True)
class Canvas(ABC):
    """A surface in layout units from its top left, each `unit` points long.

    All is drawn from `origin`. Lines and fills stop at `clip`.
    """

    unit: float
    origin: tuple[float, float] = (0.0, 0.0)
    zorder: int = 0
    clip: Box | None = None

    @abstractmethod
    def text(self, at: Array, text: str, lettering: Lettering) -> None:
        """One line, whose baseline goes through that place."""

    @abstractmethod
    def stroke(self, lines: Array, rgba: Array, width: float, cap: str) -> None:
        """Polylines (N, K, 2), in one colour or one each."""

    @abstractmethod
    def fill(self, shapes: Sequence[Sequence[Array]], rgba: Array) -> None:
        """Shapes in one colour or one each. A shape is an outline (K, 2), and any holes'."""

    @abstractmethod
    def image(self, pixels: Array, box: Box) -> None:
        """An image that is stretched over a box, with no smoothing."""

    def path(self, outlines: Sequence[Array]) -> Any:
        """Closed outlines as one `matplotlib.path.Path`."""
        from matplotlib.path import Path

        rings = (Path(np.vstack([each, each[:1]]) + self.origin, closed=True) for each in outlines)
        return Path.make_compound_path(*rings)

    def placed(self, box: Box) -> Array:
        """A box's two corners (2, 2), from the origin."""
        return np.asarray(np.reshape(box, (2, 2)) + self.origin)


@dataclass(frozen=True, kw_only=True)
class AxesCanvas(Canvas):
    """matplotlib axes, for a vector file or a caller's own figure."""

    ax: Any

    @classmethod
    def on(cls, ax: Any, size: tuple[float, float], unit: float) -> "AxesCanvas":
        ax.set(xlim=(0, size[0]), ylim=(size[1], 0))
        ax.set_autoscale_on(False)
        ax.set_axis_off()
        return cls(ax=ax, unit=unit)

    def text(self, at: Array, text: str, lettering: Lettering) -> None:
        self.ax.text(
            *(at + self.origin),
            fontsize=lettering.size * self.unit,
            fontweight="bold" if lettering.bold else "normal",
            color=lettering.rgba,
            ha=lettering.align,
            va="baseline",
            rotation=lettering.angle,
            rotation_mode="anchor",
            zorder=self.zorder,
            **for_matplotlib(text, "s"),
        )

    def stroke(self, lines: Array, rgba: Array, width: float, cap: str) -> None:
        from matplotlib.collections import LineCollection

        look: dict[str, Any] = {"colors": rgba, "linewidths": width * self.unit, "capstyle": cap}
        self._add(LineCollection(list(lines + self.origin), **look))

    def fill(self, shapes: Sequence[Sequence[Array]], rgba: Array) -> None:
        from matplotlib.collections import PathCollection

        self._add(PathCollection(list(map(self.path, shapes)), facecolors=rgba, linewidths=0))

    def image(self, pixels: Array, box: Box) -> None:
        """A vector file embeds it pixel for pixel."""
        (left, top), (right, bottom) = self.placed(box)
        look = {"aspect": self.ax.get_aspect(), "interpolation": "none", "origin": "upper"}
        self.ax.imshow(pixels, extent=(left, right, bottom, top), zorder=self.zorder, **look)

    def _add(self, artist: Any) -> None:
        from matplotlib.transforms import Bbox, TransformedBbox

        self.ax.add_artist(artist).set_zorder(self.zorder)
        if self.clip:
            artist.set_clip_box(TransformedBbox(Bbox(self.placed(self.clip)), self.ax.transData))
