"""What capsules and cones share: an axis, cut into pieces. All is in BVH space.

A long shape has a slot for each piece, so that its boxes are tight. Every piece knows the whole
shape but answers only for its own stretch of the surface, so a ray meets the shape once.
"""

from typing import NamedTuple

from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.frustum import LEAN, Frustum
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.jit import device
from motes.kernels.shapes.slots import Reader, Slot, ball, field, vector
from motes.kernels.simd.lanes import Floats, Mask, Vec3, fma
from motes.kernels.simd.vectors import cross, dot

TUBE_FIELDS = 7  # those of a `TubePiece` after its centre


class TubePiece(NamedTuple):
    center: Vec3
    axis: Vec3  # unit, or 0 for a capsule of no length
    half_length: Floats
    start: Floats  # of the whole shape, along the axis from the centre
    end: Floats
    radius: Floats  # at the piece's widest


@device
def tube_piece(tree: Tree, read: Reader, slot: Slot) -> TubePiece:
    return TubePiece(
        ball(tree, read, slot)[0],
        vector(tree, read, slot, 0),
        field(tree, read, slot, 3),
        field(tree, read, slot, 4),
        field(tree, read, slot, 5),
        field(tree, read, slot, 6),
    )


@device
def approach(piece: TubePiece, origin: Vec3, direction: Vec3) -> tuple[Floats, Vec3, Mask]:
    """How far a unit ray goes to pass a piece's centre, its offset there, and if it may hit.

    As for a sphere, all else is measured from that point, which keeps the digits.
    """
    offset = piece.center - origin
    along = dot(offset, direction)
    near = fma(direction, along, -offset)
    across, extent = cross(direction, piece.axis), piece.half_length + piece.radius
    skew, square = dot(near, across), piece.radius * piece.radius
    close = (skew * skew <= square * dot(across, across)) & (dot(near, near) <= extent * extent)
    return along, near, close


@device
def owns(piece: TubePiece, level: Floats) -> Mask:
    """The pieces overlap a little, or rounding would leave cracks between them."""
    return abs(level) <= fma(piece.half_length, 1 + 4 * ROUNDING, 4 * ROUNDING)


@device
def touches_tube(frustum: Frustum, piece: TubePiece) -> Mask:
    """Down the frustum, a segment against a rectangle, by their three separating axes."""
    offset, (first, second) = piece.center - frustum.apex, frustum.sides
    depth, extent = abs(dot(offset, frustum.axis)) + piece.half_length, piece.radius * LEAN
    x, y = dot(offset, first.normal) - first.middle, dot(offset, second.normal) - second.middle
    run, rise = dot(piece.axis, first.normal), dot(piece.axis, second.normal)
    wide = fma(depth, first.spread, first.width + extent)
    high = fma(depth, second.spread, second.width + extent)
    return (
        (abs(x) <= fma(abs(run), piece.half_length, wide))
        & (abs(y) <= fma(abs(rise), piece.half_length, high))
        & (abs(x * rise - y * run) <= fma(abs(rise), wide, abs(run) * high))
    )
