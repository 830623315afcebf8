"""The denoiser. It filters only what shadows take away, and it fades as samples come in."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.film import (
    COVERAGE,
    GUIDE,
    LIGHT_SUM,
    LOST_SUM,
    Pass,
    color_at,
)
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    Floats,
    Vec3,
    fma,
    maximum,
    minimum,
    vec3,
)
from motes.kernels.simd.memory import load
from motes.kernels.simd.vectors import dot, luminance

_RADIUS = 2  # in pixels


class DenoiseParams(NamedTuple):
    strength: float  # how far a pixel's shadow gives way to its neighbours', in 0..1
    noise: float  # in the share of light that is lost: denoising moves it no further than this
    # A neighbour counts for less by these times the squares of its differences:
    by_distance: float
    by_normal: float
    by_depth: float
    by_loss: float


@device
def denoise_lost(film: Array, work: Pass, params: DenoiseParams, row: int, at: int) -> Vec3:
    """Pool the share of light that is lost with that of like neighbours: a joint bilateral filter.

    Only that share is noisy, so colours, outlines and highlights stay sharp: it is the ratio
    estimator of Heitz, Hill and McGuire (2018). The guides are means over all of a pixel's samples
    and layers, so they are as blurred and as translucent as the picture is.
    """
    light, lost, guide, share = _pixels_at(film, row, at)
    near_light = near_lost = vec3(0, 0, 0)
    falloff = vec3(params.by_normal, params.by_normal, params.by_depth)
    for other in range(max(row - _RADIUS, 0), min(row + _RADIUS + 1, work.height)):
        for offset in range(-_RADIUS, _RADIUS + 1):
            its_light, its_lost, its_guide, its_share = _pixels_at(film, other, at + offset)
            apart, change = its_guide - guide, its_share - share
            unlike = fma(change * change, params.by_loss, dot(apart, apart * falloff))
            unlike += params.by_distance * (offset**2 + (other - row) ** 2)
            weight = 1.0 / fma(unlike, unlike, 1.0 + unlike)
            near_light, near_lost = (
                fma(its_light, weight, near_light),
                fma(its_lost, weight, near_lost),
            )
    change = near_lost * light / maximum(near_light, 1e-20) - lost
    most = light * params.noise
    return fma(minimum(maximum(change, -most), most), params.strength, lost)


@device
def _pixels_at(film: Array, row: int, at: int) -> tuple[Vec3, Vec3, Vec3, Floats]:
    """The light, the part of it that is lost, the guide, and the share that is lost."""
    light, lost = color_at(film, row, LIGHT_SUM, at), color_at(film, row, LOST_SUM, at)
    guide = color_at(film, row, GUIDE, at) * (1.0 / maximum(load(film, (row, COVERAGE, at)), 1e-9))
    return light, lost, guide, luminance(lost) / maximum(luminance(light), 1e-9)
