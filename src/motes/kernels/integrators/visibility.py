"""The visibility integrator: which shapes a pass's camera rays see. It shades nothing."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import hits_at
from motes.kernels.film.sums import Pass, tile_at
from motes.kernels.integrators.blending import CAMERA_BATCH_SIZE
from motes.kernels.integrators.tracing import SAMPLES_PER_BATCH, skip_if_vacant, trace_camera_rays
from motes.kernels.jit import device, kernel
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import WIDTH, Ints
from motes.kernels.simd.memory import TILE, scratch
from motes.kernels.simd.reductions import bits, first_bit, lane_of


@kernel
def integrate_visibility(
    scene: PackedScene,
    work: Pass,
    rows: tuple[int, int],
    seen: Array,
    counts: Array,
    abandoned: Array,
) -> None:
    """Set `seen`, bool (surfaces,), for each surface that shows in these rows of the film."""
    batch = scratch(CAMERA_BATCH_SIZE, np.float32)
    for column in range(0, work.width, TILE):
        for row in range(rows[0], rows[1], TILE):
            tile = tile_at(work, row, column)
            if skip_if_vacant(scene, work, counts, tile):
                continue
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                stop = trace_camera_rays(scene, work, counts, batch, tile, first)
                for at in range(0, (stop - first) * WIDTH, WIDTH):
                    _mark(seen, hits_at(batch, at))


@device
def _mark(seen: Array, surface: Ints) -> None:
    lanes = bits(surface >= 0)
    while lanes:
        seen[lane_of(surface, first_bit(lanes))] = True
        lanes &= lanes - 1
