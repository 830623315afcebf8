"""The denoiser. It filters only what shadows take away, and it fades as samples come in."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.film import (
    FLOOR_SHADE,
    ID_AGREEMENT,
    LIGHT_SUM,
    LOST_SUM,
    MARGIN,
    SURFACE,
    Pass,
    color_at,
)
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import load, store
from motes.kernels.simd.vectors import luminance

_NEIGHBOUR_WEIGHTS = (1.0, 3.0, 4.0, 3.0, 1.0)


class DenoiseParams(NamedTuple):
    strength: float  # how far a pixel's shadow gives way to its neighbours', in 0..1
    noise: float  # in the share of light that is lost: denoising moves it no further than this
    floor_samples: int  # 0 for no floor
    floor_blurs: tuple[int, int]  # a narrow and a wide radius, in pixels, at most MARGIN
    floor_noise: float  # what the narrow blur leaves


@device
def denoise_lost(
    film: Array, work: Pass, params: DenoiseParams, row: int, at: int, light: Vec3, lost: Vec3
) -> Vec3:
    """Pool the share of light that is lost with neighbours on the same surface.

    Only that share is noisy, so colours and highlights stay sharp: it is the ratio estimator of
    Heitz, Hill and McGuire (2018). A pixel that straddles an edge keeps its own.
    """
    surface = reinterpret(load(film, (row, SURFACE, at)))
    near_light = near_lost = floats(0)
    for other in range(max(row - 2, 0), min(row + 3, work.height)):
        for offset in range(5):
            there = at + offset - 2
            same = reinterpret(load(film, (other, SURFACE, there))) == surface
            weight = _NEIGHBOUR_WEIGHTS[offset] * _NEIGHBOUR_WEIGHTS[other - row + 2]
            weights = where(same, _trust(film, work, other, there) * weight, 0.0)
            near_light = fma(
                weights, luminance(color_at(film, other, LIGHT_SUM, there)), near_light
            )
            near_lost = fma(weights, luminance(color_at(film, other, LOST_SUM, there)), near_lost)
    pooled = near_lost / maximum(near_light, 1e-20)
    own = luminance(lost) / maximum(luminance(light), 1e-20)
    change = minimum(maximum(pooled - own, -params.noise), params.noise)
    return fma(light, change * _trust(film, work, row, at) * params.strength, lost)


@device
def _trust(film: Array, work: Pass, row: int, at: int) -> Floats:
    agreement = load(film, (row, ID_AGREEMENT, at)) * (1 / work.stop)
    return agreement * agreement


@device
def blur_floor_down(film: Array, work: Pass, radius: int, row: int, strip: Array) -> None:
    """The first half of a tent filter. Past the picture's edges, the edge goes on."""
    for at in range(MARGIN, MARGIN + work.width, WIDTH):
        total = floats(0)
        for offset in range(-radius, radius + 1):
            other = min(max(row + offset, 0), work.height - 1)
            total = fma(load(film, (other, FLOOR_SHADE, at)), radius + 1 - abs(offset), total)
        store(strip, at, total)
    store(strip, 0, strip[MARGIN])
    store(strip, MARGIN + work.width, strip[MARGIN + work.width - 1])


@device
def _blur_floor_across(strip: Array, radius: int, at: int) -> Floats:
    total = floats(0)
    for offset in range(-radius, radius + 1):
        total = fma(load(strip, at + offset), radius + 1 - abs(offset), total)
    return total * (1 / (radius + 1) ** 4)


@device
def denoise_floor(strips: Array, params: DenoiseParams, at: int) -> Floats:
    """The wide blur, with the narrow one's detail where that stands out from its noise."""
    narrow = _blur_floor_across(strips[0], params.floor_blurs[0], at) * (1 / params.floor_samples)
    wide = _blur_floor_across(strips[1], params.floor_blurs[1], at) * (1 / params.floor_samples)
    detail = narrow - wide
    return fma(detail, detail * detail / fma(detail, detail, params.floor_noise**2), wide)
