"""A ray packet: bounds on rays that run close together, which meet 16 boxes at once."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    ORIGIN,
    as_set,
    members_at,
    one_vector,
    vectors_at,
)
from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.layout import NODE_SIZE, ROUNDING, inverse
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Mask,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    vec3,
    where,
)
from motes.kernels.simd.memory import load
from motes.kernels.simd.reductions import bits, first_bit, greatest, least
from motes.kernels.simd.vectors import largest

# Rays are too far apart to share a walk past this, in direction or in origin.
_WIDEST = 0.1


class Slabs(NamedTuple):
    """Bounds on when a packet's rays cross the faces of a box.

    No ray is past a face at x before x * near_slope + near_shift, or short of one after.
    """

    near_slope: Vec3
    near_shift: Vec3
    far_slope: Vec3
    far_shift: Vec3
    near_rows: tuple[int, int, int]  # of a node
    t_min: Floats


@device
def companions(batch: Array, rays: int) -> int:
    """The rays that run close to the first of them, and in its octant."""
    first = first_bit(rays)
    start, heading = one_vector(batch, ORIGIN + first), one_vector(batch, DIRECTION + first)
    close = 1 << first
    for at in range(first & -WIDTH, BATCH, WIDTH):
        origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
        apart = largest(abs(origin - start) + abs(direction - heading))
        turned = (
            (direction.x < 0.0) ^ (heading.x < 0.0)
            | (direction.y < 0.0) ^ (heading.y < 0.0)
            | (direction.z < 0.0) ^ (heading.z < 0.0)
        )
        close |= as_set((apart < _WIDEST) & ~turned, at)
    return int(rays & close)


@device
def slabs_round(batch: Array, rays: int, t_min: float) -> Slabs:
    low, high = _extremes(batch, ORIGIN, rays)
    slowest, fastest = _extremes(batch, DIRECTION, rays)
    slack = ROUNDING * largest(maximum(abs(low), abs(high)))
    sign = vec3(_sign(slowest.x), _sign(slowest.y), _sign(slowest.z))
    near_slope = sign * inverse(maximum(abs(slowest), abs(fastest)))
    far_slope = sign * inverse(minimum(abs(slowest), abs(fastest)))
    middle, ahead = (low + high) * 0.5, sign * ((high - low) * 0.5 + slack)
    falling = bits(sign.x < 0.0) & WIDTH, bits(sign.y < 0.0) & WIDTH, bits(sign.z < 0.0) & WIDTH
    return Slabs(
        near_slope,
        -(middle + ahead) * near_slope,
        far_slope,
        -(middle - ahead) * far_slope,
        (falling[0], falling[1] + 2 * WIDTH, falling[2] + 4 * WIDTH),
        floats(t_min),
    )


@device
def children_entered(tree: Tree, node: int, slabs: Slabs, limit: float) -> tuple[Floats, Mask]:
    """Where the packet enters each of a node's boxes, and whether it does so before `limit`."""
    x, y, z = slabs.near_rows
    near = fma(_faces(tree, node, x, y, z), slabs.near_slope, slabs.near_shift)
    far = fma(_faces(tree, node, x ^ WIDTH, y ^ WIDTH, z ^ WIDTH), slabs.far_slope, slabs.far_shift)
    entry = maximum(largest(near), slabs.t_min)
    return entry, entry <= minimum(minimum(far.x, far.y), minimum(far.z, limit))


@device
def _extremes(batch: Array, row: int, rays: int) -> tuple[Vec3, Vec3]:
    low = high = one_vector(batch, row + first_bit(rays))
    if rays & rays - 1 == 0:
        return low, high
    for at in range(0, BATCH, WIDTH):
        vector = where(members_at(rays, at), vectors_at(batch, row + at), low)
        low, high = minimum(vector, low), maximum(vector, high)
    lowest = vec3(least(low.x), least(low.y), least(low.z))
    return lowest, vec3(greatest(high.x), greatest(high.y), greatest(high.z))


@device
def _sign(number: Floats) -> Floats:
    return where(number < 0.0, -1.0, 1.0)


@device
def _faces(tree: Tree, node: int, x: int, y: int, z: int) -> Vec3:
    at = node * NODE_SIZE
    return vec3(load(tree.nodes, at + x), load(tree.nodes, at + y), load(tree.nodes, at + z))
