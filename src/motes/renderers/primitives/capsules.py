"""Segments, as capsules."""

from typing import Any

import numpy as np

from motes.kernels.shapes import kinds
from motes.kernels.shapes.tube import TUBE_FIELDS
from motes.renderers.bvh import Space
from motes.renderers.primitives.tubes import Cuts, TubePrimitive
from motes.scene import Segments


class CapsulePrimitive(TubePrimitive):
    KIND, CODE, PROGRAM, FIELDS = Segments, kinds.CAPSULE, "capsule", TUBE_FIELDS

    def columns(self, cuts: Cuts, part: slice, space: Space) -> list[Any]:
        half, radii = cuts.half_lengths, cuts.radii
        box = np.abs(cuts.axes) * half + radii
        return [half + radii, *box, *cuts.axes, half, *cuts.extents, radii]
