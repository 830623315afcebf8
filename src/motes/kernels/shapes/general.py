"""The shapes of a general BVH, which are spheres or capsules, and may be translucent.

Opacity is coverage: a ray passes each shape with the probability 1 - opacity.
"""

from motes.kernels.bvh.layout import Bvh
from motes.kernels.jit import device
from motes.kernels.sampler import hashed
from motes.kernels.shapes.capsule import intersect_capsule, leaf_pieces, slot_piece
from motes.kernels.shapes.sphere import intersect_sphere, leaf_spheres, slot_sphere
from motes.kernels.simd.lanes import Floats, Ints, Mask, Vec3


@device
def has_capsules(bvh: Bvh) -> bool:
    return len(bvh.extras.capsules) > 0


@device
def is_translucent(bvh: Bvh) -> bool:
    return len(bvh.extras.opacity) > 0


@device
def intersect_slot(bvh: Bvh, slot: int, origin: Vec3, direction: Vec3) -> Floats:
    """16 rays against one shape. For a miss the distance is NaN, or not above 0."""
    if has_capsules(bvh):
        return intersect_capsule(origin, direction, slot_piece(bvh, slot))
    center, radius = slot_sphere(bvh.leaves, slot)
    return intersect_sphere(origin, direction, center, radius)


@device
def intersect_leaf(bvh: Bvh, leaf: int, origin: Vec3, direction: Vec3) -> Floats:
    """One ray against the 16 shapes of a leaf."""
    if has_capsules(bvh):
        return intersect_capsule(origin, direction, leaf_pieces(bvh, leaf))
    center, radius = leaf_spheres(bvh.leaves, leaf)
    return intersect_sphere(origin, direction, center, radius)


@device
def stops(opacity: Floats, row: Ints, key: Ints) -> Mask:
    """Whether a shape stops a ray with this random key, whenever in the walk the two meet."""
    return hashed(key, row) < opacity
