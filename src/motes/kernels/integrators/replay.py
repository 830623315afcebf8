"""Writing and reading a `PackedLog`, so that a view under another light traces only its shadows.

Sample 0 is left out, for a coarser pass may have traced a part of it.
"""

from motes.checks import Array
from motes.kernels.bvh.batch import T_MAX, hits_at
from motes.kernels.film.sums import MARGIN, Tile
from motes.kernels.jit import device
from motes.kernels.packed_scene import PackedLog
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, reinterpret
from motes.kernels.simd.memory import TILE, load, store

WORDS_WITH_HITS = 1 + 2 * WIDTH

Entry = tuple[int, int, int]  # an index of a log's entries
NO_ENTRY = -1, 0, 0


@device
def is_known(log: PackedLog, sample: int) -> bool:
    return 0 < sample < log.known


@device
def entry_of(log: PackedLog, tile: Tile, sample: int, word: int) -> Entry:
    """Its place is -1 if the log does not keep this sample."""
    if not 0 < sample < log.entries.shape[1]:
        return -1, sample, word
    return log.places[tile.row // TILE, (tile.column - MARGIN) // TILE], sample, word


@device
def keeps_hits(log: PackedLog) -> bool:
    return bool(log.entries.shape[2] == WORDS_WITH_HITS)


@device
def log_hits(log: PackedLog, tile: Tile, sample: int, batch: Array, at: int) -> None:
    place = entry_of(log, tile, sample, 0)[0]
    if place >= 0:
        store(log.entries, (place, sample, 1), reinterpret(load(batch, T_MAX + at)))
        store(log.entries, (place, sample, 1 + WIDTH), hits_at(batch, at))


@device
def logged_hits(log: PackedLog, tile: Tile, sample: int) -> tuple[Floats, Ints]:
    place = entry_of(log, tile, sample, 0)[0]
    distance = reinterpret(load(log.entries, (place, sample, 1)))
    return distance, load(log.entries, (place, sample, 1 + WIDTH))
