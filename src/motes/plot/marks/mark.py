"""The interface of a mark, and what marks share."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

from motes import checks
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.plot.extent import Extent
from motes.plot.options import Encodings
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import Coloring
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Sizing
from motes.plot.scales.strokes import StrokeKey
from motes.plot.scales.widths import Widths
from motes.plot.style import Style, StyledPoints
from motes.readers import File
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

Symbol = Literal["dot", "line", "dashes", "arrow", "patch"]
KeySource = Categories | Ramp | Widths | StrokeKey


class MarkContext(NamedTuple):
    """What a mark is fitted to: the points that are drawn at a time, out of the layer's `whole`.

    `extent` is that of their picture, and `main` is the layer's first mark. `query` picked
    the points, from the file at `path` if there is one.
    """

    cloud: Cloud
    whole: Cloud
    extent: Extent
    encodings: Encodings
    style: Style
    main: "Mark"
    query: Query
    path: File | None

    @property
    def beside(self) -> float | None:
        """In an overlay, the radius of the points that the layer is sized with."""
        return self.style.beside

    @property
    def above(self) -> float:
        """In a flat figure, the sign of z on the side that it is seen from."""
        return -1.0 if self.style.up[2] < 0 else 1.0


class NamePlaces(NamedTuple):
    """For each row, the ball in world space that its name stands beside.

    `ways` (N, 3) point to the side that each would rather stand on, as beyond an arrow's tip.
    """

    centers: Array
    radii: Array
    ways: Array | None = None


@dataclass(frozen=True, eq=False)
class Mark:
    """A way to draw rows. It holds what was asked of it and, once fitted, its own sizes.

    It holds no table, so it can go to a worker. A layer's first mark stands for the rows: its
    shapes report them in `Frame.index`, and it chooses the automatic radius.
    """

    # Whether its shapes are spheres at the points, which then hide each other and can be picked.
    draws_spheres: ClassVar[bool] = False
    # Whether its shapes have lengths in the data's units, so that the axes are one space.
    has_lengths: ClassVar[bool] = False
    # Whether its sizes are data, so that no other mark may shrink it to make room.
    has_true_sizes: ClassVar[bool] = False
    # Whether it is seen in one layer, so that its key must show its colours at its opacity.
    is_sheet: ClassVar[bool] = False

    @classmethod
    def asked(cls, options: Any) -> Self | None:
        """The mark, if the options call for it. They are those of its own plotting function."""
        return cls()

    @property
    def symbol(self) -> Symbol:
        """What stands for it in a legend."""
        return "dot"

    def among(self, cloud: Cloud, box: Array) -> Self:
        """The mark in a picture whose layers fill that box (2, 3) of world space."""
        return self

    @property
    def needs_all_rows(self) -> str | None:
        """The option to blame if it cannot be drawn one partition at a time."""
        return None

    @property
    def counts_rows(self) -> bool:
        """Whether it refers to rows by number, which must then follow atoms from step to step."""
        return False

    @property
    def borrowed(self) -> Collection[str]:
        """The colour options that are meant for its own scale, and not for that of the rows."""
        return ()

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """The fitted mark, and the layer's sizing, which it may change."""
        return self, context.style.sizing

    def recolored(self, coloring: Coloring) -> Self:
        """The fitted mark, for a panel with other colours."""
        return self

    def rescaled_for(self, whole: Cloud) -> Self:
        """The fitted mark, with any scale of its own made to cover all a trajectory's steps."""
        return self

    def played_by(self, time: Any, cloud: Cloud, splits: tuple[Any, ...]) -> Self:
        """The fitted mark, once the column `time` is known to hold the cloud's steps."""
        return self

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """Its shapes for these points. Each is anchored to those that it comes and goes with."""
        return []

    def name_places(self, points: StyledPoints) -> NamePlaces:
        """Where `text` names these points, if this is the layer's first mark."""
        return NamePlaces(points.cloud.centers, points.radii)

    def keys(self, style: Style, cloud: Cloud) -> list[KeySource]:
        """The scales of its own that the legend must explain."""
        return []

    def fixtures(self, cloud: Cloud) -> list[ShapeArrays]:
        """Its shapes that stand whichever points are shown."""
        return []

    @property
    def reaches_out(self) -> bool:
        """Whether it may lie outside the hull of the points, so that framing must ask `reach`."""
        return False

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        """Spheres that the frame must hold, besides the points."""
        return []


def take(values: Array, places: Array) -> Array:
    """The values at these places. One value for all stays one."""
    one = checks.compact(values)
    return one if len(one) == 1 else values.take(places, axis=0)
