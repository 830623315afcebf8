"""Two-sided triangles, which leave no gap along a shared edge. All is in BVH space.

The fields are the three corners, the plane's unit normal and height, and the longest edge. Then,
if any triangle needs them, come a normal for each corner, and what each adds to the face's colour.

Whether a ray hits is decided in its own view, where it is a point (Woop, Benthin and Wald, 2013).
A corner falls in the same place there for all of its triangles, so the two that share an edge get
exactly opposite numbers for it. The distance comes from the plane, which was worked out in float64,
and so does not lose its digits on a huge triangle.
"""

import numpy as np

from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.frustum import Frustum, Sides
from motes.kernels.jit import device
from motes.kernels.shapes.slots import (
    Reader,
    Slot,
    Surface,
    each_lane,
    field,
    has_field,
    plain_surface,
    vector,
)
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    vec3,
    where,
)
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, largest, normalize

CORNERS, NORMAL, HEIGHT, LONGEST, NORMALS, TINTS, TRIANGLE_FIELDS = 0, 9, 12, 13, 14, 23, 32

Three = tuple[Vec3, Vec3, Vec3]


@device
def intersect_triangle(
    tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3
) -> Floats:
    corners = _by_corner(tree, read, slot, CORNERS)
    x, y = _in_view(corners, origin, direction)
    weights = _edge_functions(x, y)
    hit = (-largest(-weights) >= 0.0) ^ (largest(weights) <= 0.0)
    if not any_of(hit):
        return floats(np.nan)
    if not tree.opaque:
        hit &= _owns_edges(weights, x, y)
    normal = vector(tree, read, slot, NORMAL)
    distance = (field(tree, read, slot, HEIGHT) - dot(origin, normal)) / dot(direction, normal)
    # A ray that grazes the plane could otherwise meet it far from the triangle.
    depth, longest = dot(corners[0] - origin, direction), field(tree, read, slot, LONGEST)
    return where(hit, minimum(maximum(distance, depth - longest), depth + longest), np.nan)


@device
def triangle_surface(
    tree: Tree, slot: Ints, origin: Vec3, direction: Vec3, distance: Floats
) -> Surface:
    corners, normal = (
        _by_corner(tree, each_lane, slot, CORNERS),
        vector(tree, each_lane, slot, NORMAL),
    )
    weights = maximum(abs(_edge_functions(*_in_view(corners, origin, direction))), 1e-36)
    weights *= 1.0 / (weights.x + weights.y + weights.z)
    near = fma(direction, distance, origin)
    point = fma(normal, field(tree, each_lane, slot, HEIGHT) - dot(near, normal), near)
    flat = plain_surface(point, normal, direction, 2.0 * largest(abs(point)) + 0.01, floats(0))
    point, shading, tint = flat.point, flat.normal, flat.tint
    if has_field(tree, NORMALS):
        a, b, c = _by_corner(tree, each_lane, slot, NORMALS)
        side = where(dot(normal, flat.normal) < 0.0, -1.0, 1.0)
        normals = a * side, b * side, c * side
        point += _blend(_lifts(point, corners, normals), weights)
        shading = _blend(normals, weights)
        # Near an outline it may lean away from the ray. Then it is bent back.
        shading = normalize(fma(direction, -1.001 * maximum(dot(shading, direction), 0.0), shading))
    if has_field(tree, TINTS):
        tint = _blend(_by_corner(tree, each_lane, slot, TINTS), weights)
    return Surface(point, shading, weights.y, weights.z, tint)


@device
def planes_ahead(tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3) -> Mask:
    """A shadow ray starts among many triangles, and is mostly leaving the planes of them all."""
    normal = vector(tree, read, slot, NORMAL)
    return (field(tree, read, slot, HEIGHT) - dot(origin, normal)) * dot(direction, normal) >= 0.0


@device
def touches_triangle(frustum: Frustum, tree: Tree, read: Reader, slot: Slot) -> Mask:
    a, b, c = _by_corner(tree, read, slot, CORNERS)
    offsets = a - frustum.apex, b - frustum.apex, c - frustum.apex
    depth = abs(dot(offsets[0], frustum.axis)) + field(tree, read, slot, LONGEST)
    return _spans(frustum.sides[0], offsets, depth) & _spans(frustum.sides[1], offsets, depth)


@device
def _spans(sides: Sides, offsets: Three, depth: Floats) -> Mask:
    aside, reach = _dots(offsets, sides.normal), fma(depth, sides.spread, sides.width)
    return (largest(aside) >= sides.middle - reach) & (largest(-aside) >= -sides.middle - reach)


@device
def _in_view(corners: Three, origin: Vec3, direction: Vec3) -> tuple[Vec3, Vec3]:
    """The three corners' x, and their y, across a ray. The axes need not be unit."""
    x, y, z = direction.x, direction.y, direction.z
    across = where(abs(x) > abs(z), vec3(-y, x, 0), vec3(0, -z, y))
    return _measured(corners, origin, across), _measured(corners, origin, cross(direction, across))


@device
def _measured(corners: Three, origin: Vec3, axis: Vec3) -> Vec3:
    """The origin's part is the same for every corner, so each takes three multiply-adds."""
    a, b, c = corners
    measures = fma(vec3(a.z, b.z, c.z), axis.z, -dot(origin, axis))
    return fma(vec3(a.x, b.x, c.x), axis.x, fma(vec3(a.y, b.y, c.y), axis.y, measures))


@device
def _edge_functions(x: Vec3, y: Vec3) -> Vec3:
    """For the edge opposite each corner. A fused multiply-add would spoil their symmetry."""
    return cross(x, y)


@device
def _owns_edges(weights: Vec3, x: Vec3, y: Vec3) -> Mask:
    """Nudge a ray that lies right on an edge, or it would pass through both of its triangles."""
    rises, runs = cross(y, vec3(1, 1, 1)), cross(vec3(1, 1, 1), x)
    u, v = _first_sign(weights.x, rises.x, runs.x), _first_sign(weights.y, rises.y, runs.y)
    return ~((u ^ v) | (u ^ _first_sign(weights.z, rises.z, runs.z)))


@device
def _first_sign(first: Floats, second: Floats, third: Floats) -> Mask:
    return where(first == 0.0, where(second == 0.0, third, second), first) > 0.0


@device
def _lifts(point: Vec3, corners: Three, normals: Three) -> Three:
    """Up to each corner's tangent plane, so that facets shade no smooth surface (Hanika, 2021)."""
    return (
        normals[0] * maximum(dot(corners[0] - point, normals[0]), 0.0),
        normals[1] * maximum(dot(corners[1] - point, normals[1]), 0.0),
        normals[2] * maximum(dot(corners[2] - point, normals[2]), 0.0),
    )


@device
def _by_corner(tree: Tree, read: Reader, slot: Slot, row: int) -> Three:
    first, second = vector(tree, read, slot, row), vector(tree, read, slot, row + 3)
    return first, second, vector(tree, read, slot, row + 6)


@device
def _dots(vectors: Three, other: Vec3) -> Vec3:
    return vec3(dot(vectors[0], other), dot(vectors[1], other), dot(vectors[2], other))


@device
def _blend(values: Three, weights: Vec3) -> Vec3:
    return fma(values[0], weights.x, fma(values[1], weights.y, values[2] * weights.z))
