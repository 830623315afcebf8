"""The denoiser. It filters only what shadows take away, and it fades as samples come in.

Each pixel pools the share of light that is lost with that of like neighbours: a joint bilateral
filter. Only that share is noisy, so colours, outlines and highlights stay sharp: it is the ratio
estimator of Heitz, Hill and McGuire (2018). The guides are means over all of a pixel's samples and
layers, so they are as blurred and as translucent as the picture is.

Direct light has a filter of its own, for its shadows have edges where ambient occlusion has none.
"""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.film.sums import (
    COVERAGE,
    DIRECT_LOST,
    DIRECT_SUM,
    GUIDE,
    LIGHT_SUM,
    LOST_SUM,
    UNTESTED_DIRECT,
    UNTESTED_SUM,
    Pass,
    color_at,
)
from motes.kernels.jit import device
from motes.kernels.simd.lanes import Floats, Vec3, floats, fma, maximum, minimum, vec3, where
from motes.kernels.simd.memory import load
from motes.kernels.simd.vectors import luminance

_RADIUS = 2  # in pixels


class Falloff(NamedTuple):
    """A neighbour counts for less by these times the squares of its differences."""

    by_distance: float
    by_normal: float
    by_depth: float
    by_loss: float


class DenoiseParams(NamedTuple):
    strength: float  # how far a pixel's shadow gives way to its neighbours', in 0..1
    noise: float  # in the share of light that is lost: denoising moves it no further than this
    ambient: Falloff
    direct: Falloff


class _Sums(NamedTuple):
    """Over the samples that cast shadow rays."""

    light: Vec3
    lost: Vec3
    direct: Floats
    direct_lost: Floats


@device
def denoised_light(film: Array, work: Pass, params: DenoiseParams, row: int, at: int) -> Vec3:
    """The light of 16 pixels' samples, less what shadows take away."""
    own = _sums_at(film, row, at)
    light, direct = own.light, own.direct
    if film.shape[1] > UNTESTED_SUM:
        light += color_at(film, row, UNTESTED_SUM, at)
        direct += load(film, (row, UNTESTED_DIRECT, at))

    near, direct_share = _pool(film, work, params, row, at)
    near_light, near_lost = luminance(near.light), luminance(near.lost)
    ambient = maximum(near_light - near.direct, 1e-4 * near_light)  # or it is mere rounding
    ambient_share = _share(near_lost - near.direct_lost, ambient)
    grey = fma(direct_share - ambient_share, _share(direct, luminance(light)), ambient_share)
    # Darkening keeps the hue. Taking grey away would drain the weak channels under a highlight.
    kept, wanted = 1.0 - near_lost / maximum(near_light, 1e-20), 1.0 - grey
    dimming = minimum(_share(maximum(wanted, 0.0), kept), 1.0)
    dimmed = (1.0 - near.lost / maximum(near.light, 1e-20)) * dimming
    pooled = 1.0 - dimmed - maximum(wanted - kept, 0.0)

    share = where(luminance(own.light) > 0.0, own.lost / maximum(own.light, 1e-20), pooled)
    change = minimum(maximum(pooled - share, -params.noise), params.noise)
    return light * (1.0 - fma(change, params.strength, share))


@device
def _pool(
    film: Array, work: Pass, params: DenoiseParams, row: int, at: int
) -> tuple[_Sums, Floats]:
    """The sums under the ambient filter, and the share of direct light lost under its own."""
    guide, share, direct_share = _guides(film, row, at, _sums_at(film, row, at))
    near = _Sums(vec3(0, 0, 0), vec3(0, 0, 0), floats(0), floats(0))
    direct = direct_lost = floats(0)
    for other in range(max(row - _RADIUS, 0), min(row + _RADIUS + 1, work.height)):
        reach = _RADIUS - (abs(other - row) == _RADIUS)  # the corners would count for little
        for offset in range(-reach, reach + 1):
            its = _sums_at(film, other, at + offset)
            its_guide, its_share, its_direct_share = _guides(film, other, at + offset, its)
            distance, apart = offset**2 + (other - row) ** 2, its_guide - guide
            weight = _weight(params.ambient, distance, apart, its_share - share)
            near = _Sums(
                fma(its.light, weight, near.light),
                fma(its.lost, weight, near.lost),
                fma(its.direct, weight, near.direct),
                fma(its.direct_lost, weight, near.direct_lost),
            )
            weight = _weight(params.direct, distance, apart, its_direct_share - direct_share)
            direct = fma(its.direct, weight, direct)
            direct_lost = fma(its.direct_lost, weight, direct_lost)
    return near, _share(direct_lost, direct)


@device
def _weight(falloff: Falloff, distance: int, apart: Vec3, change: Floats) -> Floats:
    unlike = fma(change * change, falloff.by_loss, falloff.by_distance * distance)
    unlike = fma(fma(apart.x, apart.x, apart.y * apart.y), falloff.by_normal, unlike)
    unlike = fma(apart.z * apart.z, falloff.by_depth, unlike)
    return 1.0 / fma(unlike, unlike, 1.0 + unlike)


@device
def _sums_at(film: Array, row: int, at: int) -> _Sums:
    light, lost = color_at(film, row, LIGHT_SUM, at), color_at(film, row, LOST_SUM, at)
    return _Sums(light, lost, load(film, (row, DIRECT_SUM, at)), load(film, (row, DIRECT_LOST, at)))


@device
def _guides(film: Array, row: int, at: int, sums: _Sums) -> tuple[Vec3, Floats, Floats]:
    """The mean `camera_guide`, and the shares of all light and of direct light that are lost."""
    guide = color_at(film, row, GUIDE, at) * (1.0 / maximum(load(film, (row, COVERAGE, at)), 1e-9))
    share = _share(luminance(sums.lost), luminance(sums.light))
    return guide, share, _share(sums.direct_lost, sums.direct)


@device
def _share(part: Floats, whole: Floats) -> Floats:
    return part / maximum(whole, 1e-9)
