"""Resolving the film: denoise its sums, map the tones, and lay them over the background."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.kernels.camera import camera_rays
from motes.kernels.film.denoise import DenoiseParams, denoised_light
from motes.kernels.film.floor_shade import FloorShade, shade_at
from motes.kernels.film.sums import (
    COVERAGE,
    DEPTH,
    LIGHT_SUM,
    LOST_SUM,
    MARGIN,
    SURFACE,
    Pass,
    color_at,
    coverage_at,
)
from motes.kernels.jit import device, kernel
from motes.kernels.lights import sky_color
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
)
from motes.kernels.simd.memory import element, load, scratch, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import encode_srgb, largest, splat
from motes.scene.model import TONE_BLEACH, TONE_KNEE


class ResolveParams(NamedTuple):
    camera: Array  # one camera
    backdrop: Array  # one sky
    plain: bool  # whether that is one colour
    floor_tint: Vector
    transparent: bool
    rolloff: bool
    denoise: DenoiseParams


@kernel
def resolve(
    film: Array,
    work: Pass,
    params: ResolveParams,
    rows: tuple[int, int],
    floor: FloorShade,
    rgba: Array,
) -> None:
    """Write these rows of `rgba`, int32 (height, width)."""
    pixels, blank, has_blank = scratch(WIDTH, np.int32), ints(0), False
    for row in range(rows[0], rows[1]):
        for column in range(0, work.width, WIDTH):
            at = MARGIN + column
            hits, shade = load(film, (row, COVERAGE, at)), _floor_shade(floor, params, row, column)
            # Most of a picture is one plain background, which is worked out once.
            empty = params.plain and not any_of(hits + largest(shade) > 0.0)
            if empty and has_blank:
                packed = blank
            else:
                packed = _resolve_pixels(film, work, params, row, at, hits, shade)
            if empty:
                blank, has_blank = packed, True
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
def _resolve_pixels(
    film: Array, work: Pass, params: ResolveParams, row: int, at: int, hits: Floats, shade: Vec3
) -> Ints:
    x, y = (at - MARGIN + lane_numbers()) * work.block, ints(row * work.block)
    background = sky_color(params.backdrop[0], camera_rays(params.camera[0], x, y, 0)[1])
    color, coverage = vec3(0, 0, 0), floats(0)
    if any_of(hits > 0.0):
        if params.denoise.strength:
            light = denoised_light(film, work, params.denoise, row, at)
        else:
            light = color_at(film, row, LIGHT_SUM, at) - color_at(film, row, LOST_SUM, at)
        color = _tone_map(maximum(light, 0.0) / maximum(hits, 1e-9), params.rolloff)
        coverage = coverage_at(film, work, row, at)
    return _compose(color, coverage, shade, background, params.transparent)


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
def _floor_shade(floor: FloorShade, params: ResolveParams, row: int, column: int) -> Vec3:
    shade = vec3(0, 0, 0)
    for channel in range(floor.cells.shape[1] if len(floor.cells) else 0):
        latest = shade_at(floor, channel, row, column)
        shade = vec3(shade.y, shade.z, latest) if channel else vec3(latest, latest, latest)
    # The hue filters only the light that is left, so that a deep shadow is no more vivid.
    tint = params.floor_tint
    depth = (tint[0] + tint[1] + tint[2]) / 3
    grey = minimum(maximum(shade * depth, 0.0), 1.0)
    return minimum(maximum(fma(1.0 - grey, shade * (splat(tint) - depth), grey), 0.0), 1.0)


@device
def _compose(color: Vec3, coverage: Floats, shade: Vec3, background: Vec3, clear: bool) -> Ints:
    """8-bit sRGB with straight alpha, red in the lowest byte."""
    alpha = floats(1)
    if clear:
        # Other programs blend in sRGB, so this gives the same shadow there, over white.
        floor = _encode(1.0 - shade)
        passed = -largest(-floor)
        alpha = fma(1.0 - coverage, 1.0 - passed, coverage)
        srgb = fma(_encode(color), coverage, (floor - passed) * (1.0 - coverage))
        srgb *= 1.0 / maximum(alpha, 1e-30)
    else:
        srgb = _encode(fma(color, coverage, background * (1.0 - shade) * (1.0 - coverage)))
    return _byte(srgb.x) | _byte(srgb.y) << 8 | _byte(srgb.z) << 16 | _byte(alpha) << 24


@device
def _encode(light: Vec3) -> Vec3:
    return vec3(encode_srgb(light.x), encode_srgb(light.y), encode_srgb(light.z))


@device
def _byte(value: Floats) -> Ints:
    return ints(fma(value, 255.0, 0.5))
