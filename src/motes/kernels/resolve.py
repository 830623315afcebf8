"""From the film's sums to a picture: calm the noise, map the tones, lay it over the background."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.interaction import sky_color
from motes.kernels.jit import device, kernel
from motes.kernels.packed_scene import (
    COVER,
    DEPTH,
    FLOOR_SHADE,
    LIGHT_SUM,
    LOST_SUM,
    MARGIN,
    PURITY,
    SURFACE,
    Pass,
)
from motes.kernels.sampler import camera_rays
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Vec3,
    floats,
    fma,
    ints,
    lane_numbers,
    maximum,
    minimum,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import element, load, scratch, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import encode_srgb, largest, luminance
from motes.scene.model import TONE_BLEACH, TONE_KNEE

_NEIGHBOUR_WEIGHTS = (1.0, 3.0, 4.0, 3.0, 1.0)


class Recipe(NamedTuple):
    camera: Array  # one camera
    backdrop: Array  # one sky
    transparent: bool
    rolloff: bool
    calm: float  # how far a pixel's shadow gives way to its neighbours', in 0..1
    noise: float  # in the share of light that is lost: calming moves it no further than this
    floor_samples: int  # 0 for no floor
    floor_blurs: tuple[int, int]  # a narrow and a wide one, in pixels, at most MARGIN
    floor_noise: float  # what the narrow blur leaves


@kernel
def develop(
    film: Array, work: Pass, recipe: Recipe, rows: tuple[int, int], strips: Array, rgba: Array
) -> None:
    """Write these rows of `rgba`, int32 (height, width). `strips` are two spare film rows."""
    pixels = scratch(WIDTH, np.int32)
    for row in range(rows[0], rows[1]):
        for scale in range(2 if recipe.floor_samples else 0):
            _blur_floor_down(film, work, recipe.floor_blurs[scale], row, strips[scale])
        for column in range(0, work.width, WIDTH):
            at = MARGIN + column
            x, y = (column + lane_numbers()) * work.block, ints(row * work.block)
            background = sky_color(recipe.backdrop[0], camera_rays(recipe.camera[0], x, y, 0)[1])
            shade = _floor_shade(strips, recipe, at) if recipe.floor_samples else floats(0)

            hits, color = load(film, (row, COVER, at)), vec3(0, 0, 0)
            if any_of(hits > 0.0):
                light = _color_at(film, row, LIGHT_SUM, at)
                lost = _color_at(film, row, LOST_SUM, at)
                if recipe.calm:
                    lost = _calmed(film, work, recipe, row, at, light, lost)
                color = _tone_map(maximum(light - lost, 0.0) / maximum(hits, 1.0), recipe.rolloff)

            packed = _compose(color, hits / work.stop, shade, background, recipe.transparent)
            if column + WIDTH <= work.width:
                store(rgba, (row, column), packed)
            else:
                store(pixels, 0, packed)
                for lane in range(work.width - column):
                    rgba[row, column + lane] = pixels[lane]


@kernel
def read_hits(
    film: Array, slot_rows: Array, size: float, rows: tuple[int, int], index: Array, depth: Array
) -> None:
    """Write these rows of a frame's `index` and `depth`."""
    for row in range(rows[0], rows[1]):
        for column in range(index.shape[1]):
            surface = reinterpret(element(film, (row, SURFACE, MARGIN + column))) - 1
            index[row, column] = element(slot_rows, surface) if surface >= 0 else -1
            distance = element(film, (row, DEPTH, MARGIN + column))
            depth[row, column] = distance * size if distance > 0 else np.inf


@device
def _color_at(film: Array, row: int, channel: int, at: int) -> Vec3:
    red, green = load(film, (row, channel, at)), load(film, (row, channel + 1, at))
    return vec3(red, green, load(film, (row, channel + 2, at)))


@device
def _calmed(
    film: Array, work: Pass, recipe: Recipe, row: int, at: int, light: Vec3, lost: Vec3
) -> Vec3:
    """Pool the share of light that is lost with neighbours on the same surface.

    Only that share is noisy, so colours and highlights stay sharp. A pixel that straddles an
    edge mixes two surfaces, and keeps its own.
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
                weights, luminance(_color_at(film, other, LIGHT_SUM, there)), near_light
            )
            near_lost = fma(weights, luminance(_color_at(film, other, LOST_SUM, there)), near_lost)
    pooled = near_lost / maximum(near_light, 1e-20)
    own = luminance(lost) / maximum(luminance(light), 1e-20)
    change = minimum(maximum(pooled - own, -recipe.noise), recipe.noise)
    return fma(light, change * _trust(film, work, row, at) * recipe.calm, lost)


@device
def _trust(film: Array, work: Pass, row: int, at: int) -> Floats:
    purity = load(film, (row, PURITY, at)) * (1 / work.stop)
    return purity * purity


@device
def _blur_floor_down(film: Array, work: Pass, reach: int, row: int, strip: Array) -> None:
    """The first half of a tent filter. Past the picture's edges, the edge goes on."""
    for at in range(MARGIN, MARGIN + work.width, WIDTH):
        total = floats(0)
        for offset in range(-reach, reach + 1):
            other = min(max(row + offset, 0), work.height - 1)
            total = fma(load(film, (other, FLOOR_SHADE, at)), reach + 1 - abs(offset), total)
        store(strip, at, total)
    store(strip, 0, strip[MARGIN])
    store(strip, MARGIN + work.width, strip[MARGIN + work.width - 1])


@device
def _blur_floor_across(strip: Array, reach: int, at: int) -> Floats:
    total = floats(0)
    for offset in range(-reach, reach + 1):
        total = fma(load(strip, at + offset), reach + 1 - abs(offset), total)
    return total * (1 / (reach + 1) ** 4)


@device
def _floor_shade(strips: Array, recipe: Recipe, at: int) -> Floats:
    """The wide blur, with the narrow one's detail where that stands out from its noise."""
    narrow = _blur_floor_across(strips[0], recipe.floor_blurs[0], at) * (1 / recipe.floor_samples)
    wide = _blur_floor_across(strips[1], recipe.floor_blurs[1], at) * (1 / recipe.floor_samples)
    detail = narrow - wide
    return fma(detail, detail * detail / fma(detail, detail, recipe.floor_noise**2), wide)


@device
def _tone_map(color: Vec3, rolloff: bool) -> Vec3:
    if not rolloff:
        return minimum(color, 1.0)
    peak = maximum(largest(color), TONE_KNEE)
    excess, room = peak - TONE_KNEE, 1 - TONE_KNEE
    rolled = TONE_KNEE + room * excess / (excess + room)
    kept = 1.0 / (1.0 + TONE_BLEACH * (peak - rolled))
    return rolled * (color * (kept / peak) + (1.0 - kept))


@device
def _compose(color: Vec3, cover: Floats, shade: Floats, background: Vec3, clear: bool) -> Ints:
    """8-bit sRGB with straight alpha, red in the lowest byte."""
    alpha = opacity = floats(1)
    if clear:
        alpha = fma(1.0 - cover, 1.0 - encode_srgb(1.0 - shade), cover)
        opacity = cover / maximum(alpha, 1e-30)
    else:
        color = fma(color, cover, background * ((1.0 - cover) * (1.0 - shade)))
    srgb = vec3(encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z)) * opacity
    return _byte(srgb.x) | _byte(srgb.y) << 8 | _byte(srgb.z) << 16 | _byte(alpha) << 24


@device
def _byte(value: Floats) -> Ints:
    return ints(fma(value, 255.0, 0.5))
