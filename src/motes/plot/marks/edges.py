"""Edges: a graph's links between rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.chemistry.copies import places_among
from motes.data.chemistry.molecules import through_walls
from motes.data.cloud import Cloud
from motes.data.edge_values import WEIGHT, edge_values
from motes.data.roster import rows_of
from motes.data.row_pairs import edge_rows
from motes.data.transform import Transform
from motes.data.values import as_numbers
from motes.errors import MotesError, notice
from motes.plot.marks.mark import KeySource, Mark, MarkContext, take
from motes.plot.marks.tubes import SAMPLE, THINNEST, inked_radius
from motes.plot.options import RAMP_OPTIONS, ColorEncoding, Options
from motes.plot.scales import palettes
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import fit_coloring, is_one_color
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Sizing
from motes.plot.scales.widths import Widths
from motes.plot.style import Style, StyledPoints
from motes.readers import Dataset
from motes.scene import Segments
from motes.scene.color import parse_color
from motes.scene.frozen import freeze
from motes.scene.geometry import even_sample
from motes.scene.shapes import ShapeArrays

# The thickest edge, as a share of the usual point's radius and of the smallest one's.
_OF_USUAL, _OF_SMALLEST = 0.26, 0.7
# The edge of the greatest weight is this many times as thick as an even one would be.
_HEAVIEST = 3.4
# An edge's colour is this much a neutral grey.
_MUTED, _GREY = 0.4, 0.66
# Edges are faint where they would hide more than this share of the ink that lines may take.
_MOST_INK, _FAINTEST = 0.5, 0.02
_BESIDE_A_RAMP = "#f6c9a0", "#e2543c", "#5c1140"


@dataclass(frozen=True, eq=False)
class Edges(Mark):
    """Segments between pairs of `rows`, which are worked out from what was `given`.

    In a trajectory, the rows may be places among the ids of some `atoms`. `color` and `radius` are
    as the caller gave them, and become `colors` and `radii`, one for all or for each. With no
    colours, an edge is between those of its points.
    """

    given: Any
    color: Any = None
    radius: Any = None
    ramp_options: Mapping[str, Any] = field(default_factory=dict)
    rows: Array = field(default_factory=lambda: np.empty((0, 2), np.int64))
    atoms: pd.Index | None = None
    radii: Array = field(default_factory=lambda: np.ones(1))
    colors: Array | None = None
    opacity: float = 1.0
    scales: tuple[KeySource, ...] = ()

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        given, color, radius = options.edges, options.edge_color, options.edge_radius
        if given is None and (color is not None or radius is not None):
            raise MotesError("edge_color and edge_radius are for edges, and there are none.")
        takes_ramp = not is_one_color(color) and is_one_color(options.color) and not options.panels
        ramp = {n: v for n, v in options.given().items() if takes_ramp and n in RAMP_OPTIONS}
        return None if given is None else cls(given, color, radius, ramp)

    @property
    def borrowed(self) -> Collection[str]:
        return self.ramp_options

    @property
    def needs_all_rows(self) -> str:
        return "edges"

    @property
    def counts_rows(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, extent, sizing = context.cloud, context.extent, context.style.sizing
        rows, atoms = edge_rows(self.given, cloud.dataset)
        own = rows_of(cloud.dataset, atoms, rows)
        if not np.array_equal(own, rows):
            notice(
                "Atoms have gone since the first step, whose rows edges counts. To count those of "
                "this step, pass read(path, frame=...) as the data."
            )
        inked = extent.span * inked_radius(cloud, cloud.pairs_of(own)[1], extent)
        radii, thinnest = checks.compact(sizing.unscaled_radii(cloud)), extent.span * THINNEST / 2
        usual = float(np.median(even_sample(radii, SAMPLE)))
        even = min(
            max(_MOST_INK * inked, thinnest), _OF_USUAL * usual, _OF_SMALLEST * float(radii.min())
        )
        mark = replace(self, rows=rows, atoms=atoms, radii=np.array([even]), colors=None, scales=())
        if self.radius is not None and len(rows):
            mark = mark._with_radii(context, even, thinnest / 2)
        if self.color is not None and len(rows):
            mark = mark._with_colors(context)
        opacity = _MOST_INK * inked / float(mark.radii.mean()) if self.radius is None else 1
        return replace(mark, opacity=1.0 if opacity > 0.8 else max(opacity, _FAINTEST)), sizing

    def keys(self, style: Style, cloud: Cloud) -> list[KeySource]:
        return list(self.scales)

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """An edge that is shorter through a periodic wall is two halves, as a bond is."""
        cloud = points.cloud
        rows = rows_of(cloud.dataset, self.atoms, self.rows)
        whole, pairs = cloud.pairs_of(rows)
        wrapped, vectors = _through_walls(cloud, rows, whole)
        first, second = np.vstack([pairs, pairs[wrapped, ::-1]]).T
        starts, ends = (cloud.centers.take(end, axis=0) for end in (first, second))
        if len(wrapped):
            halves = np.append(wrapped, np.arange(len(pairs), len(first)))
            middles = cloud.positions[first[halves]] + np.vstack([vectors, -vectors]) / 2
            ends[halves] = cloud.transform.to_world(middles)
        emphasis, opacity = (
            np.minimum(take(each, first), take(each, second))
            for each in (points.emphasis, points.opacity)
        )
        if self.scales and len(checks.compact(points.opacity)) == 1:
            opacity = np.ones(1)  # Points are faded to show such edges, which must match their key.
        numbers = np.append(whole, whole[wrapped])
        if self.colors is None:
            between = (take(points.colors, first) + take(points.colors, second)) / 2
            colors = (1 - _MUTED) * between + _MUTED * _GREY
        else:
            colors = take(self.colors, numbers)
        look = take(self.radii, numbers) * emphasis, colors, points.material
        edges = Segments(freeze(starts), freeze(ends), *look, opacity=self.opacity * opacity)
        return [edges.anchored(points.cloud.anchors[np.column_stack([first, second])])]

    def _values(self, option: str, source: Any, context: MarkContext) -> pd.Series:
        return edge_values(option, source, self.given, self.rows, context.cloud.dataset)

    def _with_radii(self, context: MarkContext, even: float, thinnest: float) -> Self:
        """Values are radii if they can be. Weights, and forces in other units, are scaled."""
        if isinstance(self.radius, float):
            return replace(self, radii=context.cloud.in_axis_unit(np.array([self.radius])))
        values = self._values("edge_radius", self.radius, context)
        if values.dtype.kind not in "biuf":
            raise MotesError(f"edge_radius needs numbers, and these values are {values.dtype}.")
        numbers = np.nan_to_num(as_numbers(values).astype(np.float64), posinf=0, neginf=0)
        low, high = float(abs(numbers).min()), float(abs(numbers).max())
        are_radii = numbers.min() >= 0 and thinnest <= high <= context.extent.span / 8
        if isinstance(self.radius, str) or not are_radii:
            factor = _HEAVIEST * even / (high or 1)
            if not isinstance(self.radius, str):
                notice(
                    f"edge_radius reaches {high:.3g}, which suits no radius here, so it is scaled."
                )
        else:
            factor, thinnest = 1.0, min(thinnest, float(numbers[numbers > 0].min()))
        widths = Widths(str(values.name or ""), factor, thinnest, low, high)
        return replace(self, radii=widths.radii(numbers), scales=(widths,) * (low < high))

    def _with_colors(self, context: MarkContext) -> Self:
        """Values get a scale whose colours are unlike those of the points."""
        if is_one_color(self.color):
            return replace(self, colors=np.array([parse_color("edge_color", self.color)]))
        if np.ndim(self.color) == 2:
            given: Any = np.asarray(self.color)
            given = given[self._values("edge_color", np.arange(len(given)), context)]
        else:
            given = self._values("edge_color", self.color, context)
        style, count, asked = context.style, len(self.rows), {**self.ramp_options}
        own, is_numeric = style.coloring.scale, np.ndim(given) == 1 and given.dtype.kind == "f"
        if isinstance(own, Ramp) and is_numeric:
            asked.setdefault("cmap", _BESIDE_A_RAMP)
        if isinstance(self.color, str) and self.color == WEIGHT:
            given = given.astype(float)
        table = Dataset(pd.DataFrame(index=range(count)))
        edges = Cloud(table, context.cloud.axes, np.zeros((count, 3)), None, Transform())
        coloring = fit_coloring(edges, style.up, ColorEncoding(color=given, **asked))
        if isinstance(scale := coloring.scale, Categories) and not scale.present <= scale.fixed:
            taken = (
                own.colors if isinstance(own, Categories) else [style.coloring.plain or style.page]
            )
            scale = replace(scale, colors=palettes.unused_colors(taken, len(scale.labels)))
        elif isinstance(scale, Categories):  # labels that are colours need no key
            return replace(self, colors=coloring.paint(edges))
        colors = replace(coloring, scale=scale).paint(edges)
        return replace(self, colors=colors, scales=(*filter(None, [scale]), *self.scales))


def _through_walls(cloud: Cloud, rows: Array, numbers: Array) -> tuple[Array, Array]:
    """Which of the edges with these `numbers` are shorter through a wall, and their vectors.

    An edge that comes in several cells is asked about once, or each would get another image.
    """
    is_new = np.diff(numbers, prepend=-1) > 0
    wrapped, vectors = through_walls(cloud.dataset, cloud.axes, rows[numbers[is_new]])
    if len(wrapped) and not is_new.all():
        places = places_among(wrapped, np.cumsum(is_new) - 1)
        wrapped, vectors = np.flatnonzero(places >= 0), vectors[places[places >= 0]]
    return wrapped, vectors
