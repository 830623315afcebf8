"""What capsules and cones share: an axis, which is cut into pieces and lit along its length."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.forest import GUARD
from motes.kernels.bvh.layout import ROUNDING
from motes.renderers.binning import add_capsules
from motes.renderers.bvh import Space
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives.primitive import (
    JOB,
    Attributes,
    LightProbes,
    Pieces,
    Primitive,
    numbered_within,
    ratios,
)
from motes.scene import model
from motes.threads import run_jobs, spans

# A piece is no shorter than this many radii, where its box is tight already, nor than this
# in BVH space.
_SHORTEST_PIECE = 6.0, 0.02
# Cutting adds no more pieces than this, or than this many for each shape if that is more.
_SPARE_PIECES = 2**18, 1.0
_MOST_GUARDS = 32  # past this, testing them all costs a ray more than the tree does
# A probe on a long tube ignores this many cells of it. Binned as a point, that much is as dense
# as the tube itself.
_OWN_LENGTH = 1.7


class _Axles(NamedTuple):
    """Axes in BVH space, measured from the point of each that is nearest the middle."""

    anchors: Array
    axes: Array
    extents: Array  # (2, N): the starts and the ends
    radii: Array


class Cuts(NamedTuple):
    """Pieces of axes in BVH space, with a column for each."""

    owners: Array  # among the shapes of one job
    centers: Array
    axes: Array
    half_lengths: Array
    extents: Array  # the whole shape's start and end, from the centre
    radii: Array  # the whole shape's largest


class TubePrimitive(Primitive):
    FIELDS: ClassVar[int]

    @abstractmethod
    def columns(self, cuts: Cuts, part: slice, space: Space) -> list[Any]:
        """The columns of the table after the centres, for pieces of the shapes in `part`."""

    def mean_radii(self) -> Array:
        """The radii of the capsules that stand for these shapes in the density grid."""
        return np.asarray(self.shapes.radii)

    def pieces(self, space: Space, threads: int | None) -> Pieces:
        parts = [slice(*span) for span in spans(len(self.shapes), 2 * JOB)]
        lines = run_jobs(lambda part: self._lines(part, space), parts, threads)
        counts = _piece_counts(lines)

        def make(job: int) -> list[Any]:
            cuts = _cut(lines[job], counts[job])
            return [*cuts.centers, *self.columns(cuts, parts[job], space)]

        owners = np.repeat(self.numbers, np.concatenate(counts))
        return Pieces.of_jobs(owners, [each.sum() for each in counts], self.FIELDS, make, threads)

    def guards(self, space: Space) -> Array:
        if len(self.shapes) > _MOST_GUARDS:
            return super().guards(space)
        lines, guards = self._lines(slice(None), space), np.zeros(len(self.shapes), GUARD)
        guards["axis"], guards["moment"] = lines.axes.T, np.cross(lines.anchors.T, lines.axes.T)
        guards["radius"] = 1.001 * lines.radii + 8 * ROUNDING * (
            np.abs(lines.anchors).max(axis=0) + 1
        )
        return guards

    def deposit(self, sums: Array, layout: GridLayout) -> None:
        tubes = self.shapes
        add_capsules(sums, layout, tubes.starts, tubes.ends, self.mean_radii(), tubes.opacity)

    def probe_sides(self, layout: GridLayout) -> Array:
        gaps = np.ceil(self._lengths() / layout.cell / model.PROBE_SPACING)
        return np.asarray((gaps + 1).clip(2, model.MAX_SEGMENT_PROBES).astype(np.int32))

    def probes(self, layout: GridLayout, sides: Array) -> LightProbes:
        tubes, radii, (owners, numbers) = self.shapes, self.mean_radii(), numbered_within(sides)
        starts, ends, shares = (
            tubes.starts[owners],
            tubes.ends[owners],
            numbers / (sides[owners] - 1),
        )
        near = np.minimum(self._lengths() / layout.cell, _OWN_LENGTH)
        own = layout.cross_section(radii) + near * layout.tube_cross_section(radii)
        own = np.minimum(own, model.MAX_CROSS_SECTION) * tubes.opacity
        return LightProbes(starts + shares[:, None] * (ends - starts), own[owners])

    def attributes(self, space: Space) -> Attributes:
        return {
            "a_radius": space.lengths(self.shapes.radii),
            "a_start": space.coordinates(self.shapes.starts).T,
            "a_end": space.coordinates(self.shapes.ends).T,
        }

    def _lengths(self) -> Array:
        runs = np.subtract(self.shapes.ends, self.shapes.starts, dtype=np.float64)
        return np.asarray(np.linalg.norm(runs, axis=1))

    def _lines(self, part: slice, space: Space) -> _Axles:
        tubes = self.shapes
        starts, ends = space.coordinates(tubes.starts[part]), space.coordinates(tubes.ends[part])
        lengths = np.sqrt(np.square(ends - starts).sum(axis=0))
        axes = ratios(ends - starts, lengths)
        before = np.clip(-(starts * axes).sum(axis=0), 0, lengths)
        extents = np.array([-before, lengths - before])
        return _Axles(starts + before * axes, axes, extents, space.lengths(tubes.radii[part]))


def _piece_counts(lines: list[_Axles]) -> list[Array]:
    """Lengths count by their arcsinh, so that a line to a far outlier is cut finely only nearby."""
    lengths = [np.arcsinh(each.extents[1]) - np.arcsinh(each.extents[0]) for each in lines]
    spare = max(_SPARE_PIECES[0], _SPARE_PIECES[1] * sum(map(len, lengths)))
    step = max(_SHORTEST_PIECE[1], sum(each.sum() for each in lengths) / spare)
    return [
        (length / np.maximum(step, np.arcsinh(_SHORTEST_PIECE[0] * each.radii))).astype(int) + 1
        for length, each in zip(lengths, lines, strict=True)
    ]


def _cut(lines: _Axles, counts: Array) -> Cuts:
    owners, number = numbered_within(counts)
    extents, axes = lines.extents.take(owners, axis=1), lines.axes.take(owners, axis=1)
    # Pieces overlap by a hair, so no cut lies at a round share, where a whole row of rays might.
    shares = np.array([number, number + 1]) / counts[owners]
    shares += 0.0618 * shares * (1 - shares)
    low, high = np.arcsinh(lines.extents).take(owners, axis=1)
    cuts = np.sinh(low + (high - low) * shares)
    middles = (cuts[0] + cuts[1]) / 2
    centers = lines.anchors.take(owners, axis=1) + axes * middles
    return Cuts(owners, centers, axes, cuts[1] - middles, extents - middles, lines.radii[owners])
