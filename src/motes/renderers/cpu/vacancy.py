"""The tiles of a film in which no camera ray can hit a shape. In most pictures that is most."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import Bvh
from motes.kernels.packed_scene import PackedScene
from motes.kernels.shapes.capsule import CAPSULE_ROWS
from motes.kernels.simd.lanes import WIDTH
from motes.kernels.simd.memory import TILE

# Projecting a ball costs about as much as tracing this many camera rays through empty space.
_RAYS_PER_BALL = 100


def vacant_tiles(packed: PackedScene, width: int, height: int) -> Array:
    """bool (rows, columns), or empty if no tile is sure to be vacant."""
    camera, unknown = packed.camera[0], np.empty((0, 0), bool)
    if len(packed.planes):
        return unknown
    centers, radii = _balls(packed.bvh, width * height * packed.params.samples // _RAYS_PER_BALL)
    pixel = float(np.linalg.norm(camera["right"].astype(float)))
    if not 1e-15 < pixel < 1e15:
        return unknown
    axes = np.array([camera["right"] / pixel, camera["down"] / pixel, camera["forward"]], float)
    across, ahead = np.split(axes @ (centers - camera["start"][:, None].astype(float)), [2])
    radii = radii + 1e-5 * (np.abs(across).sum(axis=0) + np.abs(ahead[0]))  # for rounding
    depths = ahead + camera["t_min"] + np.array([-radii, radii])
    if len(packed.lens):
        blur = np.abs(1 - depths / camera["focus"]).max(axis=0)
        radii = radii + blur * np.linalg.norm(packed.lens.astype(float), axis=1).max()
    if camera["parallel"]:
        depths = np.ones_like(depths)
    near, far = pixel * np.maximum(depths, 1e-20)

    # Each ball's rectangle of tiles goes into a table of differences, which is then summed.
    middle, shape = camera["middle"][:, None], np.array([[width], [height]])
    low = np.minimum((across - radii) / near, (across - radii) / far) + middle - 0.01
    high = np.maximum((across + radii) / near, (across + radii) / far) + middle + 0.01
    tiles = -(-shape // TILE)
    left, top = (low / TILE).clip(0, tiles).astype(np.int64)
    right, bottom = (high / TILE + 1).clip(0, tiles).astype(np.int64)
    columns, rows = tiles[:, 0] + 1

    def corners(*places: Array) -> Array:
        return np.bincount(np.concatenate(places), minlength=rows * columns).reshape(rows, columns)

    top, bottom = top * columns, bottom * columns
    steps = corners(top + left, bottom + right) - corners(top + right, bottom + left)
    return np.asarray(steps.cumsum(axis=0).cumsum(axis=1) == 0)


def _balls(bvh: Bvh, most: int) -> tuple[Array, Array]:
    """Centres (3, N) and radii that hold the shapes: their own, or those of a level's boxes."""
    if bvh.slots <= most or bvh.depth == 0:
        *centers, radii = bvh.leaves.reshape(-1, 4, WIDTH).swapaxes(0, 1).reshape(4, -1)
        if bvh.extras is not None and len(bvh.extras.capsules):
            radii = radii + bvh.extras.capsules.reshape(-1, CAPSULE_ROWS, WIDTH)[:, 3].ravel()
        filled = radii >= 0
        return np.array(centers).compress(filled, axis=1), radii[filled]
    levels_up = math.ceil(math.log(bvh.slots / max(most, 1), WIDTH))
    level = max(bvh.depth - max(levels_up, 1), 0)
    first, last = ((WIDTH**each - 1) // (WIDTH - 1) for each in (level, level + 1))
    boxes = bvh.nodes.reshape(-1, 3, 2, WIDTH)[first:last].transpose(2, 1, 0, 3).reshape(2, 3, -1)
    low, high = boxes.compress(boxes[0, 0] <= boxes[1, 0], axis=2).astype(float)
    return (low + high) / 2, np.linalg.norm(high - low, axis=0) / 2
