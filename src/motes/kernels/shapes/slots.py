"""Reading shapes from a tree's slots into lanes, and what every kind says of its surface.

A kind is written once, for any `Reader`. With `whole_leaf` one ray meets 16 shapes, with
`one_slot` 16 rays meet one shape, and with `each_lane` each ray has a shape of its own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from motes.checks import Array
from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.jit import device
from motes.kernels.shapes.sphere import SPHERE_LEAF_SIZE
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, Vec3, floats, fma, vec3, where
from motes.kernels.simd.memory import element, gather, load
from motes.kernels.simd.vectors import dot

Reader = Callable[[Array, Any, int], Floats]
Slot = Any  # a leaf's first slot, any slot, or `Ints`, as the reader needs


class Surface(NamedTuple):
    point: Vec3  # just clear of the surface
    normal: Vec3  # on the side that the ray came from
    along: Floats  # among the shape's light probes, from 0 to 1
    across: Floats  # and the other way, on a triangle
    tint: Vec3  # what is added to the shape's sRGB colour here


@device
def whole_leaf(array: Array, at: int, row: int) -> Floats:
    return load(array, at + row * WIDTH)


@device
def one_slot(array: Array, at: int, row: int) -> Floats:
    return floats(element(array, at + row * WIDTH))


@device
def each_lane(array: Array, at: Ints, row: int) -> Floats:
    return gather(array[row * WIDTH :], at)  # moving the array lets all rows share their addresses


@device
def ball(tree: Tree, read: Reader, slot: Slot) -> tuple[Vec3, Floats]:
    """A shape's centre, and the radius of a ball about it that holds the shape."""
    rows, at = tree.leaves, (slot >> 4) * SPHERE_LEAF_SIZE + (slot & 15)
    return vec3(read(rows, at, 0), read(rows, at, 1), read(rows, at, 2)), read(rows, at, 3)


@device
def field(tree: Tree, read: Reader, slot: Slot, row: int) -> Floats:
    return read(tree.fields, ((slot >> 4) - tree.base) * tree.leaf_size + (slot & 15), row)


@device
def vector(tree: Tree, read: Reader, slot: Slot, row: int) -> Vec3:
    x, y = field(tree, read, slot, row), field(tree, read, slot, row + 1)
    return vec3(x, y, field(tree, read, slot, row + 2))


@device
def has_field(tree: Tree, row: int) -> bool:
    """A tree leaves out the last fields if none of its shapes needs them."""
    return tree.leaf_size > row * WIDTH


@device
def plain_surface(
    point: Vec3, normal: Vec3, direction: Vec3, magnitude: Floats, along: Floats
) -> Surface:
    """A surface of one colour, on the side of a ray. Its rounding grows with `magnitude`."""
    normal = where(dot(normal, direction) > 0.0, -normal, normal)
    return Surface(
        fma(normal, ROUNDING * magnitude, point), normal, along, floats(0), vec3(0, 0, 0)
    )
