"""Finding the tiles of a film that need no camera rays."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import NODE_SIZE, Bvh
from motes.kernels.film.vacancy import cover_tiles
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import WIDTH
from motes.kernels.simd.memory import TILE
from motes.renderers.forest import trees_of

# Projecting a ball costs about as much as it saves on this many camera rays.
_RAYS_PER_BALL = 50


def vacant_tiles(packed: PackedScene, width: int, height: int) -> Array:
    """bool (rows, columns), or empty if no tile is sure to be vacant."""
    if len(packed.planes) or not 1e-15 < math.hypot(*packed.camera[0]["right"]) < 1e15:
        return np.empty((0, 0), bool)
    most = width * height * packed.params.samples // _RAYS_PER_BALL
    blur = np.linalg.norm(packed.lens.astype(float), axis=1).max(initial=0)
    vacant = np.ones((math.ceil(height / TILE) + 1, math.ceil(width / TILE) + 1), bool)
    for tree in trees_of(packed.bvh):
        covers = np.zeros(vacant.shape, np.int32)
        cover_tiles(tree, packed.camera, *_finest_level(tree, most), blur, covers)
        vacant &= covers == 0
    return vacant


def _finest_level(tree: Bvh, most: int) -> tuple[int, int]:
    """The leaves' places in the heap, or if their shapes are too many, those of a level above."""
    start, stop = tree.first_leaf, tree.first_leaf + len(tree.rows) // WIDTH
    while start and (stop - start) * WIDTH > most:
        start, stop = (
            (start - 1) // WIDTH,
            min((stop - 2) // WIDTH + 1, len(tree.nodes) // NODE_SIZE),
        )
    return start, stop
