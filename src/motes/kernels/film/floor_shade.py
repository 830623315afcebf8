"""From the floor's film to its shade under each pixel: denoised, and enlarged if it is coarser."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.film.sums import MARGIN, Pass
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import WIDTH, Floats, floats, fma, lane_numbers, maximum
from motes.kernels.simd.memory import element, load, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import mix


class FloorFilter(NamedTuple):
    samples: int
    narrow: int  # the radius of one blur, in cells
    wide: int  # and of another, at most MARGIN
    noise: float  # what the narrow blur leaves


class FloorShade(NamedTuple):
    cells: Array  # laid out as the floor's film is. Empty for no floor.
    width: int
    height: int
    spacing: int  # how many of the picture's cells lie along one of these: 1, 2 or 4


@kernel
def denoise_floor(
    film: Array, work: Pass, blurs: FloorFilter, rows: tuple[int, int], strips: Array, cells: Array
) -> None:
    """The wide blur, with the narrow one's detail where that stands out from its noise.

    `strips` are two spare rows.
    """
    for row in range(rows[0], rows[1]):
        for channel in range(film.shape[1]):
            _blur_down(film, work, channel, blurs.narrow, row, strips[0])
            _blur_down(film, work, channel, blurs.wide, row, strips[1])
            for at in range(MARGIN, MARGIN + work.width, WIDTH):
                wide = _blur_across(strips[1], blurs.wide, at) * (1 / blurs.samples)
                detail = _blur_across(strips[0], blurs.narrow, at) * (1 / blurs.samples) - wide
                kept = detail * detail / fma(detail, detail, blurs.noise**2)
                store(cells, (row, channel, at), fma(detail, kept, wide))


@device
def shade_at(shade: FloorShade, channel: int, row: int, column: int) -> Floats:
    """The floor's shade under 16 cells of the picture, by bilinear interpolation."""
    cells, step = shade.cells, 1 / shade.spacing
    above, first = int(row * step), MARGIN + int(column * step)
    below, upper = min(above + 1, shade.height - 1), load(cells, (above, channel, first))
    if step == 1 or not any_of((upper != 0.0) | (load(cells, (below, channel, first)) != 0.0)):
        return upper
    upper, lower, across = floats(0), floats(0), lane_numbers() * step
    for offset in range(int(WIDTH * step) + 1):
        at = min(first + offset, MARGIN + shade.width - 1)
        weight = maximum(1.0 - abs(across - offset), 0.0)
        upper = fma(weight, element(cells, (above, channel, at)), upper)
        lower = fma(weight, element(cells, (below, channel, at)), lower)
    return mix(upper, lower, floats(row * step - above))


@device
def _blur_down(film: Array, work: Pass, channel: int, radius: int, row: int, strip: Array) -> None:
    """The first half of a tent filter. Past the picture's edges, the edge goes on."""
    for at in range(MARGIN, MARGIN + work.width, WIDTH):
        total = floats(0)
        for offset in range(-radius, radius + 1):
            other = min(max(row + offset, 0), work.height - 1)
            total = fma(load(film, (other, channel, at)), radius + 1 - abs(offset), total)
        store(strip, at, total)
    store(strip, 0, strip[MARGIN])
    store(strip, MARGIN + work.width, strip[MARGIN + work.width - 1])


@device
def _blur_across(strip: Array, radius: int, at: int) -> Floats:
    total = floats(0)
    for offset in range(-radius, radius + 1):
        total = fma(load(strip, at + offset), radius + 1 - abs(offset), total)
    return total * (1 / (radius + 1) ** 4)
