"""The film: sums over each pixel's samples, which integrators add to a tile at a time."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.packed_scene import NOTHING
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    floor,
    lane_numbers,
    minimum,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import load, load_tile, store_tile
from motes.kernels.simd.reductions import any_of, lane_of

# A film is float32 (rows, channels, columns), with MARGIN spare columns on each side.
# Most channels are sums over samples:
LIGHT_SUM = 0  # three channels: the light that surfaces would send if nothing cast a shadow
LOST_SUM = 3  # three channels: the part of it that shadows take away
COVERAGE = 6  # how much of each sample something covers
DEPTH = 7  # of sample 0
SURFACE = 8  # of sample 0, as the bits of an integer, plus 1 so that a blank film holds NOTHING
# A film that is denoised has more:
GUIDE = 9  # three channels: `camera_guide`, times the coverage
DIRECT_SUM = 12  # if `direct_apart`, the luminance of the lights' part of LIGHT_SUM
DIRECT_LOST = 13  # and of what shadows take away from it
# And more again if some samples or layers cast no shadow rays. Those keep their light apart.
UNTESTED_SUM = 14  # three channels, in place of LIGHT_SUM
UNTESTED_DIRECT = 17  # in place of DIRECT_SUM
EDGES = 18  # how many samples saw another surface than sample 0. Once settled, minus its samples.
ALL_CHANNELS = 19
# The floor has a film of its own, which may be coarser.
FLOOR_SHADE = 0  # one channel, or three for colour: the share of the background that is shaded
MARGIN = 16

Target = tuple[int, int, int]  # the row, channel and column of a tile of the film


class Pass(NamedTuple):
    """Samples `start` to `stop` of every `block`-th pixel, on a film of `width` x `height`.

    Sample 0 is left out where a film `coarser` times as coarse has traced it, if that is not 0.
    A pass is of the `floor` alone, or else of all but the floor.
    """

    block: int
    coarser: int
    start: int
    stop: int
    width: int
    height: int
    floor: bool


class Tile(NamedTuple):
    """4 x 4 cells of the film, one to a lane."""

    row: int
    column: int  # in the film's array, and so past the margin
    x: Ints  # each cell's pixel in the picture
    y: Ints


@device
def tile_at(work: Pass, row: int, column: int) -> Tile:
    x, y = column + (lane_numbers() & 3), row + (lane_numbers() >> 2)
    return Tile(row, MARGIN + column, x * work.block, y * work.block)


@device
def to_trace(work: Pass, tile: Tile, sample: int) -> Mask:
    """The lanes that lie on the film and do not have this sample yet."""
    columns, rows = tile.column - MARGIN + (lane_numbers() & 3), tile.row + (lane_numbers() >> 2)
    inside = (columns < work.width) & (rows < work.height)
    if sample > 0 or work.coarser == 0:
        return inside
    return inside & ~(_is_multiple(columns, work.coarser) & _is_multiple(rows, work.coarser))


@device
def _is_multiple(numbers: Ints, divisor: int) -> Mask:
    return floor((numbers + 0.5) / divisor) * divisor == numbers


@device
def add_to(film: Array, target: Target, lanes: Floats) -> None:
    store_tile(film, target, load_tile(film, target) + lanes)


@device
def add_color(film: Array, target: Target, color: Vec3) -> None:
    row, channel, column = target
    add_to(film, target, color.x)
    add_to(film, (row, channel + 1, column), color.y)
    add_to(film, (row, channel + 2, column), color.z)


@device
def put_first_hits(film: Array, tile: Tile, distance: Floats, surface: Ints) -> None:
    """Record what sample 0 sees. The cells of lanes that see nothing stay as they are."""
    hit, target = surface != NOTHING, (tile.row, SURFACE, tile.column)
    store_tile(film, target, where(hit, reinterpret(surface + 1), load_tile(film, target)))
    add_to(film, (tile.row, DEPTH, tile.column), where(hit, distance, 0.0))


@device
def count_edges(film: Array, tile: Tile, surface: Ints) -> None:
    first = reinterpret(load_tile(film, (tile.row, SURFACE, tile.column))) - 1
    add_to(film, (tile.row, EDGES, tile.column), floats(surface != first))


@device
def settle(film: Array, tile: Tile, samples: int) -> bool:
    """If the first `samples` of a whole tile all hit one shape, mark that it needs no more."""
    surface = reinterpret(load_tile(film, (tile.row, SURFACE, tile.column)))
    covered = load_tile(film, (tile.row, COVERAGE, tile.column)) == samples
    even = load_tile(film, (tile.row, EDGES, tile.column)) <= 0.0
    if any_of(~(covered & even & (surface == lane_of(surface, 0)))):
        return False
    store_tile(film, (tile.row, EDGES, tile.column), floats(-samples))
    return True


@device
def settle_if_thick(film: Array, tile: Tile, samples: int, share: float) -> bool:
    """The same, if translucent shapes cover this `share` of each pixel, and blur each other."""
    thin = load_tile(film, (tile.row, COVERAGE, tile.column)) < share * samples
    if any_of(thin):
        return False
    store_tile(film, (tile.row, EDGES, tile.column), floats(-samples))
    return True


@device
def coverage_at(film: Array, work: Pass, row: int, at: int) -> Floats:
    """The share of each of 16 pixels that something covers."""
    samples = floats(work.stop)
    if film.shape[1] > EDGES:
        samples = where(load(film, (row, EDGES, at)) < 0.0, -load(film, (row, EDGES, at)), samples)
    return minimum(load(film, (row, COVERAGE, at)) / samples, 1.0)


@device
def color_at(film: Array, row: int, channel: int, at: int) -> Vec3:
    red, green = load(film, (row, channel, at)), load(film, (row, channel + 1, at))
    return vec3(red, green, load(film, (row, channel + 2, at)))
