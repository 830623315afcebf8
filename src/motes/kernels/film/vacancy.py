"""The tiles of a film in which no camera ray can hit a shape. In most pictures that is most."""

from motes.checks import Array
from motes.kernels.bvh.layout import NODE_SIZE, Bvh
from motes.kernels.jit import device, kernel
from motes.kernels.packed_scene import Record
from motes.kernels.shapes.sphere import leaf_spheres
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Vec3,
    floats,
    ints,
    maximum,
    minimum,
    sqrt,
    vec3,
)
from motes.kernels.simd.memory import TILE, load
from motes.kernels.simd.reductions import bits, first_bit, lane_of
from motes.kernels.simd.vectors import dot, splat


@kernel
def cover_tiles(
    bvh: Bvh, cameras: Array, start: int, stop: int, blur: float, covers: Array
) -> None:
    """Count the balls over each tile: those round the children of these places in the heap.

    `covers` is int32 zeros, a tile wider and higher than the film. `blur` is the lens's radius.
    Each ball's rectangle goes in as differences at its corners, which are then summed.
    """
    camera, (rows, columns) = cameras[0], covers.shape
    for node in range(start, stop):
        center, radius = _balls(bvh, node)
        offset, filled = center - splat(camera.start), bits(radius >= 0.0)
        radius += 1e-5 * dot(abs(offset), vec3(1, 1, 1))  # for rounding
        depth = dot(offset, splat(camera.forward)) + camera.t_min
        near, far = depth - radius, depth + radius
        radius += blur * maximum(abs(1.0 - near / camera.focus), abs(1.0 - far / camera.focus))
        if camera.parallel:
            near = far = floats(1)
        left, right = _span(camera, 0, offset, radius, near, far, columns - 1)
        top, bottom = _span(camera, 1, offset, radius, near, far, rows - 1)
        while filled:
            lane, filled = first_bit(filled), filled & filled - 1
            for row, sign in ((lane_of(top, lane), 1), (lane_of(bottom, lane), -1)):
                covers[row, lane_of(left, lane)] += sign
                covers[row, lane_of(right, lane)] -= sign
    for row in range(rows):
        total = 0
        for column in range(columns):
            total += covers[row, column]
            covers[row, column] = total + (covers[row - 1, column] if row else 0)


@device
def _balls(bvh: Bvh, node: int) -> tuple[Vec3, Floats]:
    """Round a leaf's shapes or a node's boxes. An empty one has a radius of NaN."""
    leaf, at = node - bvh.first_leaf, node * NODE_SIZE
    if leaf >= 0:
        return leaf_spheres(bvh.leaves, leaf)
    low, high = _corners(bvh.nodes, at), _corners(bvh.nodes, at + WIDTH)
    center = (low + high) * 0.5
    return center, sqrt(dot(high - center, high - center))


@device
def _corners(nodes: Array, at: int) -> Vec3:
    return vec3(load(nodes, at), load(nodes, at + 2 * WIDTH), load(nodes, at + 4 * WIDTH))


@device
def _span(
    camera: Record, axis: int, offset: Vec3, radius: Floats, near: Floats, far: Floats, tiles: int
) -> tuple[Ints, Ints]:
    """The first tile that balls may touch, across or down, and the one after the last."""
    across, middle = dot(offset, splat(camera.axes[axis])), camera.middle[axis]
    pixel = dot(splat(camera.right), splat(camera.axes[0]))
    near, far = maximum(near * pixel, 1e-30), maximum(far * pixel, 1e-30)
    low = minimum((across - radius) / near, (across - radius) / far) + (middle - 0.05)
    high = maximum((across + radius) / near, (across + radius) / far) + (middle + 0.05)
    # A NaN covers all.
    first, stop = maximum(low / TILE, 0.0), minimum(high / TILE + 1.0, tiles)
    return ints(minimum(first, tiles)), ints(maximum(stop, 0.0))
