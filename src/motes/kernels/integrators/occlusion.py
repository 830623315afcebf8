"""The integrator that fills an `OcclusionMap`, and reading one. It shades nothing.

Rays start where the camera's hit, so a texel knows only of the part of it that can be seen. Its
buried part would darken it.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.any_hit import any_hit, occluded_at
from motes.kernels.bvh.batch import BATCH, hits_at, put_rays
from motes.kernels.bvh.rounds import leaving
from motes.kernels.film.sums import Pass, tile_at
from motes.kernels.integrators.blending import CAMERA_BATCH_SIZE
from motes.kernels.integrators.interaction import SurfaceInteraction, surface_interaction
from motes.kernels.integrators.tracing import SAMPLES_PER_BATCH, skip_if_vacant, trace_camera_rays
from motes.kernels.jit import device, kernel
from motes.kernels.packed_scene import OCCLUSION_RAYS, OcclusionMap, PackedScene
from motes.kernels.sampler import cosine_direction, disc_sample
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    floats,
    ints,
    maximum,
    minimum,
    where,
)
from motes.kernels.simd.memory import TILE, add_atomically, element, gather, load, scratch, store
from motes.kernels.simd.reductions import bits, count_bits, first_bit

_ONE_RAY = 1 << 16
_FEWEST_RAYS = 4  # a texel with fewer is not trusted


@kernel
def integrate_occlusion(
    scene: PackedScene,
    work: Pass,
    rows: tuple[int, int],
    texels: Array,
    counts: Array,
    abandoned: Array,
) -> None:
    """Add to `texels` a ray from each hit on a mapped sphere. The scene may have no planes."""
    batch, places = scratch(CAMERA_BATCH_SIZE, np.float32), scratch(BATCH, np.int32)
    for column in range(0, work.width, TILE):
        for row in range(rows[0], rows[1], TILE):
            tile = tile_at(work, row, column)
            if skip_if_vacant(scene, work, counts, tile):
                continue
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                count = (trace_camera_rays(scene, work, counts, batch, tile, first) - first) * WIDTH
                for at in range(0, count, WIDTH):
                    hit = surface_interaction(scene, batch, at, floats(0))
                    place, mapped = _texel_of(scene.occlusion, hit)
                    disc = disc_sample(tile.x, tile.y, first + at // WIDTH, scene.params.seed)
                    direction = cosine_direction(hit.normal, disc)
                    t_max = where(mapped, scene.params.contact_distance, 0.0)
                    put_rays(batch, at, hit.point, direction, t_max, leaving(hits_at(batch, at)))
                    store(places, at, where(mapped, place, -1))
                any_hit(scene.bvh, batch, count)
                for at in range(0, count, WIDTH):
                    lanes, occluded = bits(load(places, at) >= 0), bits(occluded_at(batch, at))
                    counts[OCCLUSION_RAYS] += count_bits(lanes)
                    while lanes:
                        lane, lanes = first_bit(lanes), lanes & lanes - 1
                        add_atomically(
                            texels, element(places, at + lane), _ONE_RAY | occluded >> lane & 1
                        )


@device
def mapped_occlusion(occlusion: OcclusionMap, hit: SurfaceInteraction) -> tuple[Floats, Mask]:
    """The share of the sky that is occluded at 16 hits, and the lanes in which that is known."""
    place, mapped = _texel_of(occlusion, hit)
    texel = gather(occlusion.texels, where(mapped, place, 0))
    rays, occluded = texel >> 16, texel & _ONE_RAY - 1
    return minimum(floats(occluded) / maximum(rays, 1), 1.0), mapped & (rays >= _FEWEST_RAYS)


@device
def _texel_of(occlusion: OcclusionMap, hit: SurfaceInteraction) -> tuple[Ints, Mask]:
    """The octahedral mapping (Meyer and others, 2010), and the lanes that have a map."""
    normal, side = hit.normal, occlusion.side
    scale = 1.0 / maximum(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-9)
    x, y, fold = normal.x * scale, normal.y * scale, maximum(-normal.z * scale, 0.0)
    x, y = where(x < 0.0, x - fold, x + fold), where(y < 0.0, y - fold, y + fold)
    column = ints(minimum(maximum((x + 1.0) * (side / 2), 0.0), side - 1))
    row = ints(minimum(maximum((y + 1.0) * (side / 2), 0.0), side - 1))
    mapped = (hit.surface >= 0) & (hit.surface < occlusion.slots)
    return (hit.surface * side + row) * side + column, mapped
