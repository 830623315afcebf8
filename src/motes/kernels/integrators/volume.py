"""Looking up the light that `motes.renderers.density` has baked for spheres and planes."""

from motes.kernels.interaction import Hit
from motes.kernels.jit import device, routine
from motes.kernels.packed_scene import FIRST_PLANE, Record, Stage
from motes.kernels.simd.lanes import Floats, Vec3, floor, fma, ints, maximum, minimum, sqrt, where
from motes.kernels.simd.memory import gather
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, mix, splat
from motes.scene.model import PLANE_TEXELS


@routine
def visibility(stage: Stage, hit: Hit, channel: int) -> Floats:
    seen = gather(stage.sphere_light[channel], maximum(hit.surface, 0))
    for number in range(len(stage.planes)):
        on = hit.surface == FIRST_PLANE - number
        if any_of(on):
            baked = plane_visibility(stage, stage.planes[number], number, channel, hit.point)
            seen = where(on, baked, seen)
    return seen


@routine
def plane_visibility(stage: Stage, plane: Record, number: int, channel: int, point: Vec3) -> Floats:
    texture, offset = stage.plane_light[number, channel], point - splat(plane.baked_origin)
    column, right = _texel(dot(offset, splat(plane.baked[0])))
    row, down = _texel(dot(offset, splat(plane.baked[1])))
    at = ints(row) * PLANE_TEXELS + ints(column)
    below = at + PLANE_TEXELS
    upper = mix(gather(texture, at), gather(texture, at + 1), right)
    return mix(upper, mix(gather(texture, below), gather(texture, below + 1), right), down)


@device
def _texel(place: Floats) -> tuple[Floats, Floats]:
    """The texel before a place on the endless plane, and how far on it is towards the next."""
    warped = (0.5 + 0.5 * place / sqrt(fma(place, place, 1.0))) * PLANE_TEXELS - 0.5
    clamped = minimum(maximum(warped, 0.0), PLANE_TEXELS - 1.001)  # which also clears a NaN
    return floor(clamped), clamped - floor(clamped)
