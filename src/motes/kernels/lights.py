"""Lights and the sky, as 16 points see them. All is in BVH space and linear light."""

from motes.kernels.jit import device
from motes.kernels.packed_scene import Record
from motes.kernels.sampler import Disc
from motes.kernels.simd.lanes import Floats, Vec3, floats, fma, maximum, sqrt, where
from motes.kernels.simd.vectors import dot, in_tangent_plane, splat


@device
def illumination(light: Record, point: Vec3) -> tuple[Vec3, Floats, Vec3]:
    """The direction and distance to a light, and its colour on arrival."""
    if light.distant:
        return splat(light.place), floats(1e30), splat(light.radiance)
    offset = splat(light.place) - point
    squared = maximum(dot(offset, offset), 1e-30)
    distance = sqrt(squared)
    dimmed = splat(light.radiance) * (1.0 / fma(squared, light.dimming, 1.0))
    return offset * (1.0 / distance), distance, dimmed


@device
def sample_light(light: Record, towards: Vec3, distance: Floats, disc: Disc) -> tuple[Vec3, Floats]:
    """The direction and distance to a point on a light's disc, from those to its centre."""
    spread = floats(light.size) if light.distant else light.size / distance
    direction = fma(in_tangent_plane(towards, disc[0], disc[1]), spread, towards)
    stretch = sqrt(dot(direction, direction))
    return direction * (1.0 / stretch), distance * stretch


@device
def sky_color(sky: Record, direction: Vec3) -> Vec3:
    height = dot(direction, splat(sky.up))
    pole = where(height > 0.0, splat(sky.zenith), splat(sky.ground))
    level = 1.0 - abs(height)
    return fma(splat(sky.horizon) - pole, level * level * level, pole)
