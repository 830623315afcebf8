"""Cones."""

from typing import Any

import numpy as np

from motes.checks import Array
from motes.kernels.shapes import kinds
from motes.kernels.shapes.cone import CONE_FIELDS
from motes.renderers.bvh import Space
from motes.renderers.primitives.primitive import Attributes, ratios
from motes.renderers.primitives.tubes import Cuts, TubePrimitive
from motes.scene import Cones

_STEEPEST = 1e9  # a side's slope, so that its square is finite in float32


class ConePrimitive(TubePrimitive):
    KIND, CODE, PROGRAM, FIELDS = Cones, kinds.CONE, "cone", CONE_FIELDS

    def columns(self, cuts: Cuts, part: slice, space: Space) -> list[Any]:
        cones, half, (start, end) = self.shapes, cuts.half_lengths, cuts.extents
        first, last = (
            space.lengths(r[part])[cuts.owners] for r in (cones.start_radii, cones.end_radii)
        )
        slope = ratios(last - first, end - start)
        middle = first - slope * start
        widest = middle + np.abs(slope) * half
        ball = np.where((end > start) & (widest > 0), np.hypot(half, widest), np.nan)
        box = np.abs(cuts.axes) * half + widest * np.sqrt(np.maximum(1 - cuts.axes**2, 0))
        slope = slope.clip(-_STEEPEST, _STEEPEST)
        return [ball, *box, *cuts.axes, half, start, end, widest, middle, slope, first, last]

    def mean_radii(self) -> Array:
        cones = self.shapes
        seen = (cones.starts != cones.ends).any(axis=1)
        return np.asarray(np.add(cones.start_radii, cones.end_radii, dtype=np.float64) / 2 * seen)

    def attributes(self, space: Space) -> Attributes:
        cones = self.shapes
        taper = ratios(np.array([cones.start_radii, cones.end_radii]), cones.radii)
        return super().attributes(space) | {"a_taper": taper.T}

    def girths(self) -> Array:
        return ratios(self.mean_radii(), self.shapes.radii)
