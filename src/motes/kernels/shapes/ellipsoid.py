"""Solid ellipsoids. All is in BVH space.

The fields are three unit axes, and then the semiaxes as shares of the longest.

The textbook scales the ray to the unit sphere, and loses all its digits on a flat or a thin
ellipsoid. Here every term is multiplied through by the product of the semiaxes, so none divides.
"""

from typing import NamedTuple

import numpy as np

from motes.kernels.bvh.forest import Tree
from motes.kernels.jit import device
from motes.kernels.shapes.slots import Reader, Slot, Surface, ball, each_lane, plain_surface, vector
from motes.kernels.simd.lanes import Floats, Ints, Vec3, floats, fma, maximum, sqrt, vec3, where
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, largest, normalize

ELLIPSOID_FIELDS = 12

Axes = tuple[Vec3, Vec3, Vec3]


class _Chord(NamedTuple):
    """A ray in the space of the unit sphere, times the product of the semiaxes."""

    heading: Vec3
    moment: Vec3
    discriminant: Floats
    middle: Floats  # the distance to it, in BVH space
    stretch: Floats  # half its length is this times the discriminant's root


@device
def intersect_ellipsoid(
    tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3
) -> Floats:
    center, radius = ball(tree, read, slot)
    along = dot(center - origin, direction)
    near = fma(direction, along, origin - center)
    if not any_of(dot(near, near) <= radius * radius):
        return floats(np.nan)
    axes, shares = _axes(tree, read, slot), vector(tree, read, slot, 9)
    chord = _chord(axes, shares, radius, along, near, direction)
    half = sqrt(chord.discriminant) * chord.stretch
    return where(chord.middle > half, chord.middle - half, chord.middle + half)


@device
def ellipsoid_surface(tree: Tree, slot: Ints, origin: Vec3, direction: Vec3) -> Surface:
    center, radius = ball(tree, each_lane, slot)
    axes, shares = _axes(tree, each_lane, slot), vector(tree, each_lane, slot, 9)
    along = dot(center - origin, direction)
    chord = _chord(axes, shares, radius, along, fma(direction, along, origin - center), direction)
    root = sqrt(maximum(chord.discriminant, 0.0))
    root = where(chord.middle > root * chord.stretch, -root, root)
    inverse = 1.0 / dot(chord.heading, chord.heading)
    on_sphere = normalize(fma(chord.heading, root, cross(chord.heading, chord.moment)) * inverse)
    normal = normalize(_to_world(axes, on_sphere * _cofactors(shares)))
    point = fma(_to_world(axes, on_sphere * shares), radius, center)
    magnitude = 2.0 * largest(abs(center)) + 4.0 * radius
    return plain_surface(point, normal, direction, magnitude, floats(0))


@device
def _chord(
    axes: Axes, shares: Vec3, radius: Floats, along: Floats, near: Vec3, direction: Vec3
) -> _Chord:
    """`near` is the ray's offset from the centre once it has gone `along`."""
    place, way = _to_local(axes, near) * (1.0 / radius), _to_local(axes, direction)
    cofactors = _cofactors(shares)
    heading, moment = way * cofactors, cross(place, way) * shares
    speed = dot(heading, heading)
    scale = radius / speed
    middle = fma(dot(place * cofactors, heading), -scale, along)
    stretch = cofactors.x * shares.x * scale
    return _Chord(heading, moment, speed - dot(moment, moment), middle, stretch)


@device
def _axes(tree: Tree, read: Reader, slot: Slot) -> Axes:
    return vector(tree, read, slot, 0), vector(tree, read, slot, 3), vector(tree, read, slot, 6)


@device
def _cofactors(shares: Vec3) -> Vec3:
    return vec3(shares.y * shares.z, shares.z * shares.x, shares.x * shares.y)


@device
def _to_local(axes: Axes, world: Vec3) -> Vec3:
    return vec3(dot(world, axes[0]), dot(world, axes[1]), dot(world, axes[2]))


@device
def _to_world(axes: Axes, local: Vec3) -> Vec3:
    return fma(axes[0], local.x, fma(axes[1], local.y, axes[2] * local.z))
