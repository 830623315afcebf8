"""Cones with flat ends. All is in BVH space.

The fields are those of a `TubePiece`, then the radius at the piece's centre, its growth along the
axis, and the radii of the whole cone's start and end.
"""

from typing import NamedTuple

import numpy as np

from motes.kernels.bvh.forest import Tree
from motes.kernels.jit import device
from motes.kernels.shapes.slots import Reader, Slot, Surface, each_lane, field, plain_surface
from motes.kernels.shapes.sphere import gap_squared
from motes.kernels.shapes.tube import TUBE_FIELDS, TubePiece, approach, owns, tube_piece
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    sqrt,
    where,
)
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, largest, normalize

_RADIUS, _SLOPE, _START_RADIUS, _END_RADIUS, CONE_FIELDS = range(TUBE_FIELDS, TUBE_FIELDS + 5)


class _Crossing(NamedTuple):
    hit: Mask
    distance: Floats  # from where the ray passes the piece's centre
    level: Floats  # up the axis
    on_end: Mask


@device
def intersect_cone(tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3) -> Floats:
    piece = tube_piece(tree, read, slot)
    along, near, close = approach(piece, origin, direction)
    if not any_of(close):
        return floats(np.nan)
    met = _first_crossing(tree, read, slot, piece, along, near, direction)
    return where(close & met.hit & owns(piece, met.level), along + met.distance, np.nan)


@device
def cone_surface(tree: Tree, slot: Ints, origin: Vec3, direction: Vec3) -> Surface:
    piece = tube_piece(tree, each_lane, slot)
    along, near, _ = approach(piece, origin, direction)
    met = _first_crossing(tree, each_lane, slot, piece, along, near, direction)
    offset, slope = fma(direction, met.distance, near), field(tree, each_lane, slot, _SLOPE)
    outward = normalize(fma(piece.axis, -dot(offset, piece.axis), offset))
    normal = where(met.on_end, piece.axis, normalize(fma(piece.axis, -slope, outward)))
    length = piece.end - piece.start
    magnitude = 2.0 * largest(abs(piece.center)) + 4.0 * (piece.radius + piece.half_length)
    share = (met.level - piece.start) / maximum(length, 1e-30)
    return plain_surface(piece.center + offset, normal, direction, magnitude, share)


@device
def _first_crossing(
    tree: Tree,
    read: Reader,
    slot: Slot,
    piece: TubePiece,
    along: Floats,
    near: Vec3,
    direction: Vec3,
) -> _Crossing:
    """Where a ray enters the whole cone, or leaves it if it has entered already.

    The ends are tested by their own radii, and the side's roots are only clamped between them.
    Comparing the roots with the ends would be all rounding on a cone that is nearly flat.
    """
    height, climb = dot(near, piece.axis), dot(direction, piece.axis)
    aside, drift = fma(piece.axis, -height, near), fma(piece.axis, -climb, direction)
    pace = 1.0 / where(abs(climb) < 1e-12, 1e-12, climb)
    to_start, to_end = (piece.start - height) * pace, (piece.end - height) * pace
    start, end = field(tree, read, slot, _START_RADIUS), field(tree, read, slot, _END_RADIUS)
    in_start = gap_squared(-aside, drift, to_start) < start * start
    in_end = gap_squared(-aside, drift, to_end) < end * end
    first, last = minimum(to_start, to_end), maximum(to_start, to_end)
    in_first, in_last = where(pace > 0.0, in_start, in_end), where(pace > 0.0, in_end, in_start)

    # On the side, a t^2 + 2 b t + c = 0. Lagrange's identity gives the discriminant with no
    # cancellation, and each root comes from the form that has none.
    slope = field(tree, read, slot, _SLOPE)
    radius, growth = fma(slope, height, field(tree, read, slot, _RADIUS)), slope * climb
    a, b = dot(drift, drift) - growth * growth, dot(aside, drift) - radius * growth
    c = dot(aside, aside) - radius * radius
    lean, turn = aside * growth - drift * radius, cross(aside, drift)
    discriminant = dot(lean, lean) - dot(turn, turn)
    root = sqrt(maximum(discriminant, 0.0))
    q = where(b < 0.0, root - b, -root - b)
    through = (a > 0.0) & (discriminant >= 0.0) & (first * a <= -b) & (-b <= last * a)

    one, other = q / a, c / q
    enters = where(in_first, first, minimum(maximum(where(b < 0.0, other, one), first), last))
    leaves = where(in_last, last, maximum(minimum(where(b < 0.0, one, other), last), first))
    ahead = along + enters > 0.0
    distance = where(ahead, enters, leaves)
    level = minimum(maximum(fma(distance, climb, height), piece.start), piece.end)
    return _Crossing(in_first | in_last | through, distance, level, where(ahead, in_first, in_last))
