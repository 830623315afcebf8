"""What a page is drawn with: text, lines and patches."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.page.canvas import Canvas, Lettering
from motes.page.typesetting import text_width

_SILHOUETTE_CELLS = 220
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_CIRCLE = np.exp(2j * np.pi * np.arange(49) / 48).view(float).reshape(-1, 2)
_PLATE_OPACITY, _PLATE_ROUNDING = 0.86, 3.0


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def round(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def size(self) -> tuple[float, float]:
        return self.right - self.left, self.bottom - self.top

    def grown(self, margin: float) -> "Rect":
        return Rect(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def overlaps(self, other: "Rect") -> bool:
        return all(self[i] < other[i + 2] and other[i] < self[i + 2] for i in (0, 1))

    def holds(self, other: "Rect") -> bool:
        return all(self[i] <= other[i] and other[i + 2] <= self[i + 2] for i in (0, 1))


@dataclass(frozen=True)
class TextLine:
    """One line of text, whose middle is at the height `y`."""

    x: float
    y: float
    text: str
    size: float
    color: Vector
    align: str = "left"
    bold: bool = False
    angle: float = 0.0
    opacity: float = 1.0

    @cached_property
    def bounds(self) -> Rect:
        width, turn = text_width(self.text, self.size, self.bold), math.radians(self.angle)
        cos, sin = math.cos(turn), math.sin(turn)
        shift = width * {"left": 0.5, "center": 0, "right": -0.5}[self.align]
        extent = abs(cos) * width + abs(sin) * self.size, abs(sin) * width + abs(cos) * self.size
        return Rect.round(self.x + cos * shift, self.y - sin * shift, *extent)

    @property
    def cover(self) -> list[Rect]:
        """Boxes that cover it more closely than its bounds do, if it is slanted."""
        bounds, width = self.bounds, text_width(self.text, self.size, self.bold)
        if self.angle % 90 == 0:
            return [bounds]
        count, turn = max(math.ceil(width / self.size), 1), np.radians(self.angle)
        along, middle = np.array([np.cos(turn), -np.sin(turn)]), np.add(bounds[:2], bounds[2:]) / 2
        extent = np.abs(along) * width / count + np.abs(along[::-1]) * self.size
        shares = (np.arange(count) + 0.5) / count - 0.5
        return [Rect.round(*(middle + share * width * along), *extent) for share in shares]

    def draw(self, canvas: Canvas) -> None:
        # Placed by the baseline, so that neighbours line up whatever letters they hold.
        drop, turn = 0.35 * self.size, np.radians(self.angle)
        at = np.array([self.x + drop * np.sin(turn), self.y + drop * np.cos(turn)])
        rgba = *self.color, self.opacity
        canvas.text(at, self.text, Lettering(self.size, self.bold, rgba, self.align, self.angle))


@dataclass(frozen=True, eq=False)
class Strokes:
    """Segments, shaped (N, 2, 2), with one colour and opacity or one each."""

    segments: Array
    color: Vector | Array
    width: float
    cap: str = "round"
    opacity: Array | float = 1.0

    def draw(self, canvas: Canvas) -> None:
        canvas.stroke(self.segments, _with_opacity(self.color, self.opacity), self.width, self.cap)


@dataclass(frozen=True)
class Swatch:
    x: float
    y: float
    radius: float
    color: Vector
    outline: Vector
    symbol: str = "dot"

    def draw(self, canvas: Canvas) -> None:
        ends = np.array([(self.x - self.radius, self.y), (self.x + 1.4 * self.radius, self.y)])
        if self.symbol == "arrow":
            arrow(ends, 0.4 * self.radius, self.color).draw(canvas)
            return
        if self.symbol in ("line", "dashes"):
            shares = np.array([(0, 1)] if self.symbol == "line" else [(0, 0.38), (0.62, 1)])
            Strokes(
                ends[0] + shares[..., None] * (ends[1] - ends[0]),
                self.color,
                0.5 * self.radius,
                "butt",
            ).draw(canvas)
            return
        rim = self.radius * (_SQUARE if self.symbol == "patch" else _CIRCLE) + (self.x, self.y)
        canvas.fill([[rim[:-1]]], _with_opacity(self.color))
        # An outline only where the swatch would be lost, as a white one is on white.
        if np.abs(np.subtract(self.color, self.outline)).max() < 0.25:
            canvas.stroke(rim[None], _with_opacity(self.outline), 0.6, "round")


@dataclass(frozen=True, eq=False)
class Plates:
    """Rounded boxes (N, 4) of paper under text on a picture. A halo would turn it into outlines."""

    boxes: Array
    color: Vector
    opacity: Array | float = 1.0

    def draw(self, canvas: Canvas) -> None:
        boxes = self.boxes[:, None]
        radius = ((boxes[..., 3:] - boxes[..., 1:2]) / 2).clip(max=_PLATE_ROUNDING)
        quarters = np.repeat(np.arange(4), 5)
        turns = (quarters + np.tile(np.linspace(0, 1, 5), 4)) * np.pi / 2
        is_far = np.array([(1, 1), (0, 1), (0, 0), (1, 0)], bool)[quarters]
        middles = np.where(is_far, boxes[..., 2:] - radius, boxes[..., :2] + radius)
        outlines = middles + radius * np.column_stack([np.cos(turns), np.sin(turns)])
        colors = _with_opacity(self.color, _PLATE_OPACITY * self.opacity)
        canvas.fill([[outline] for outline in outlines], colors)


@dataclass(frozen=True, eq=False)
class FilledShape:
    """A filled polygon with these `corners` (N, 2)."""

    corners: Array
    color: Vector

    def draw(self, canvas: Canvas) -> None:
        canvas.fill([[self.corners]], _with_opacity(self.color))


@dataclass(frozen=True, eq=False)
class Bar:
    """The strip of colours in a colour bar.

    `colors` (K, 3) from the bottom up, or if `level`, from the left. A pointed end says that values
    go on past it, and has their colour, one of the two `tips`.
    """

    rect: Rect
    colors: Array
    tips: Array
    pointed: tuple[bool, bool]
    level: bool = False

    def draw(self, canvas: Canvas) -> None:
        left, top, right, bottom = self.rect
        image = self.colors[None] if self.level else self.colors[::-1, None]
        canvas.image(image, self.rect)
        low = np.array(
            [(left, top), (left, bottom)] if self.level else [(left, bottom), (right, bottom)]
        )
        high = np.array(
            [(right, top), (right, bottom)] if self.level else [(left, top), (right, top)]
        )
        forward = np.array((1, 0) if self.level else (0, -1))
        ends = (low, -forward, self.tips[0]), (high, forward, self.tips[1])
        for base, way, color in compress(ends, self.pointed):
            tip = base.mean(axis=0) + 0.7 * min(self.rect.size) * way
            corners = [base[0] - 0.7 * way, base[0], tip, base[1], base[1] - 0.7 * way]
            FilledShape(np.array(corners), color).draw(canvas)


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The shape of a cloud on the page.

    It fills where `density`, a grid over the `rect`, is above a half.
    """

    rect: Rect
    density: Array
    color: Vector

    @classmethod
    def of(cls, spots: Array, rect: Rect, color: Vector) -> "Silhouette":
        """Each spot becomes a small disc, and discs that are near each other run together."""
        left, top, right, bottom = rect
        cells = np.maximum(np.multiply(rect.size, _SILHOUETTE_CELLS / max(rect.size)), 2).astype(
            int
        )
        bounds = (left, right), (top, bottom)
        counts = np.histogramdd(spots[np.isfinite(spots).all(axis=1)], cells, bounds)[0]
        across, down = (np.exp(-((np.arange(n) - np.arange(n)[:, None]) ** 2) / 4) for n in cells)
        return cls(rect, (across @ counts.clip(max=1) @ down).T, color)

    def draw(self, canvas: Canvas) -> None:
        from contourpy import contour_generator

        (left, top, right, bottom), (down, across) = self.rect, self.density.shape
        grid = np.linspace(left, right, across), np.linspace(top, bottom, down)
        contours = contour_generator(*grid, self.density, fill_type="OuterOffset")
        found: Any = contours.filled(0.5, 1e9)
        shapes = [np.split(points, starts[1:-1]) for points, starts in zip(*found, strict=True)]
        canvas.fill(shapes, _with_opacity(self.color))


Ink = TextLine | Strokes | Swatch | Plates | FilledShape | Bar | Silhouette


@dataclass(frozen=True)
class InkGroup:
    """Marks that belong together, with their top left at `origin`. Lines stop at `clip`."""

    inks: tuple[Ink, ...] = ()
    width: float = 0.0
    height: float = 0.0
    origin: tuple[float, float] = (0.0, 0.0)
    clip: Rect | None = None

    @property
    def words(self) -> list[Rect]:
        """The bounds of its lines of text, from its own top left."""
        return [ink.bounds for ink in self.inks if isinstance(ink, TextLine)]

    def moved(self, x: float, y: float) -> "InkGroup":
        return replace(self, origin=(self.origin[0] + x, self.origin[1] + y))


def arrow(ends: Array, width: float, color: Vector) -> FilledShape:
    """An arrow that points right, between two `ends` (2, 2), with a shaft of that width."""
    (left, y), (right, _) = ends
    width = min(width, (right - left) / 6)
    xs = left, right - 3.5 * width, right - 3.5 * width, right
    upper = np.column_stack([xs, width * np.array([0.5, 0.5, 1.35, 0])])
    return FilledShape(np.vstack([upper, upper[-2::-1] * (1, -1)]) + np.array([0, y]), color)


def draw_groups(canvas: Canvas, groups: Iterable[InkGroup], zorder: int = 0) -> None:
    """Silhouettes lie under all the rest."""
    placed = [
        (replace(canvas, origin=g.origin, zorder=zorder, clip=g.clip), g.inks) for g in groups
    ]
    inks = [(ink, own) for own, inks in placed for ink in inks]
    for ink, own in sorted(inks, key=lambda pair: not isinstance(pair[0], Silhouette)):
        ink.draw(own)


def _with_opacity(color: Vector | Array, opacity: Array | float = 1.0) -> Array:
    """RGBA rows: one for all, or one each."""
    rgb, alpha = np.reshape(color, (-1, 3)), np.reshape(opacity, (-1, 1))
    count = len(rgb) if len(alpha) == 1 else len(alpha)
    return np.hstack([np.broadcast_to(rgb, (count, 3)), np.broadcast_to(alpha, (count, 1))])
