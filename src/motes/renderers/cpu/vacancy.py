"""Finding the tiles of a film that need no camera rays."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import NODE_SIZE
from motes.kernels.film.vacancy import cover_tiles
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import WIDTH
from motes.kernels.simd.memory import TILE

# Projecting a ball costs about as much as it saves on this many camera rays.
_RAYS_PER_BALL = 50


def vacant_tiles(packed: PackedScene, width: int, height: int) -> Array:
    """bool (rows, columns), or empty if no tile is sure to be vacant."""
    bvh = packed.bvh
    if len(packed.planes) or not 1e-15 < math.hypot(*packed.camera[0]["right"]) < 1e15:
        return np.empty((0, 0), bool)
    # The shapes themselves, or if they are too many, the boxes of a level above them.
    start, stop = bvh.first_leaf, bvh.first_leaf + len(bvh.rows) // WIDTH
    most = width * height * packed.params.samples // _RAYS_PER_BALL
    while start and (stop - start) * WIDTH > most:
        start, stop = (
            (start - 1) // WIDTH,
            min((stop - 2) // WIDTH + 1, len(bvh.nodes) // NODE_SIZE),
        )
    covers = np.zeros((math.ceil(height / TILE) + 1, math.ceil(width / TILE) + 1), np.int32)
    blur = np.linalg.norm(packed.lens.astype(float), axis=1).max(initial=0)
    cover_tiles(packed, start, stop, blur, covers)
    return np.asarray(covers == 0)
