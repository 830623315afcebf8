"""The kinds of shape that a tree can hold. The rest of the tracer reaches them only through here.

Opacity is coverage: a ray passes each shape with the probability 1 - opacity.
"""

from motes.kernels.bvh.forest import Forest, Tree, tree_of
from motes.kernels.bvh.frustum import Frustum, touches_ball
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.sampler import hashed
from motes.kernels.shapes.capsule import capsule_surface, intersect_capsule
from motes.kernels.shapes.cone import cone_surface, intersect_cone
from motes.kernels.shapes.disc import disc_surface, intersect_disc
from motes.kernels.shapes.ellipsoid import ellipsoid_surface, intersect_ellipsoid
from motes.kernels.shapes.slots import Reader, Slot, Surface, ball, whole_leaf
from motes.kernels.shapes.sphere import intersect_sphere, leaf_spheres
from motes.kernels.shapes.triangle import (
    intersect_triangle,
    planes_ahead,
    touches_triangle,
    triangle_surface,
)
from motes.kernels.shapes.tube import touches_tube, tube_piece
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, Mask, Vec3, floats, vec3, where
from motes.kernels.simd.reductions import any_of

SPHERE, DISC, TRIANGLE, ELLIPSOID, CAPSULE, CONE = range(6)


@device
def is_tube(tree: Tree) -> bool:
    """Whether its shapes are cut into pieces, and so may fill several slots each."""
    return tree.kind >= CAPSULE


@device
def intersect(tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3) -> Floats:
    """The distance to a shape's surface along a unit ray. For a miss it is NaN, or not above 0."""
    if tree.kind == SPHERE:
        return intersect_sphere(origin, direction, *ball(tree, read, slot))
    if tree.kind == DISC:
        return intersect_disc(tree, read, slot, origin, direction)
    if tree.kind == TRIANGLE:
        return intersect_triangle(tree, read, slot, origin, direction)
    if tree.kind == ELLIPSOID:
        return intersect_ellipsoid(tree, read, slot, origin, direction)
    if tree.kind == CAPSULE:
        return intersect_capsule(tree, read, slot, origin, direction)
    return intersect_cone(tree, read, slot, origin, direction)


@device
def may_occlude(tree: Tree, leaf: int, origin: Vec3, direction: Vec3) -> bool:
    """False if a test that is quicker than `intersect` clears a whole leaf."""
    if tree.kind == TRIANGLE:
        return any_of(planes_ahead(tree, whole_leaf, leaf * WIDTH, origin, direction))
    return True


@device
def shapes_touched(tree: Tree, leaf: int, frustum: Frustum) -> Mask:
    """The shapes of a leaf that a packet's rays may hit."""
    if GENERAL and is_tube(tree):
        return touches_tube(frustum, tube_piece(tree, whole_leaf, leaf * WIDTH))
    if GENERAL and tree.kind == TRIANGLE:
        return touches_triangle(frustum, tree, whole_leaf, leaf * WIDTH)
    return touches_ball(frustum, *leaf_spheres(tree.leaves, leaf))


@routine
def surfaces_of(
    forest: Forest, slots: Ints, origin: Vec3, direction: Vec3, distance: Floats
) -> Surface:
    """Where rays hit shapes other than spheres. The other lanes are 0."""
    zero = vec3(0, 0, 0)
    found = Surface(zero, zero, floats(0), floats(0), zero)
    for number in range(len(forest.trees)):
        tree = tree_of(forest, number)
        first = tree.base * WIDTH
        own = (slots >= first) & (slots < first + tree.slots)
        if tree.kind != SPHERE and any_of(own):
            its = _surface(tree, where(own, slots, first), origin, direction, distance)
            found = Surface(
                where(own, its.point, found.point),
                where(own, its.normal, found.normal),
                where(own, its.along, found.along),
                where(own, its.across, found.across),
                where(own, its.tint, found.tint),
            )
    return found


@device
def _surface(tree: Tree, slot: Ints, origin: Vec3, direction: Vec3, distance: Floats) -> Surface:
    if tree.kind == DISC:
        return disc_surface(tree, slot, origin, direction, distance)
    if tree.kind == TRIANGLE:
        return triangle_surface(tree, slot, origin, direction, distance)
    if tree.kind == ELLIPSOID:
        return ellipsoid_surface(tree, slot, origin, direction)
    if tree.kind == CAPSULE:
        return capsule_surface(tree, slot, origin, direction, distance)
    return cone_surface(tree, slot, origin, direction)


@device
def stops(opacity: Floats, row: Ints, key: Ints) -> Mask:
    """Whether a shape stops a ray with this random key, whenever in the walk the two meet."""
    return hashed(key, row) < opacity
