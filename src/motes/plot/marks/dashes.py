"""Cut lines into dashes, which run on evenly round their corners."""

import numpy as np

from motes.checks import Array

# In the line's radii. A dash's round ends take two of them from each gap.
_DASH, _PERIOD = 7.0, 14.0
_MOST = 1_000_000


def dashes(centers: Array, pairs: Array, radius: float) -> tuple[Array, Array, Array]:
    """The parts of the pieces between `pairs` (M, 2) of centres that lie in a dash.

    Each has its pair, with the nearer centre first, its start and its end. A line is a run of
    pieces that follow each other, and is stretched to start and end with a whole dash.
    """
    tails, heads = centers[pairs.T].astype(np.float64)
    lengths = np.linalg.norm(heads - tails, axis=1)
    is_first = np.append(True, pairs[1:, 0] != pairs[:-1, 1])
    line, duty = is_first.cumsum() - 1, _DASH / _PERIOD
    totals = np.bincount(line, lengths)
    period = max(_PERIOD * radius, totals.sum() / _MOST)
    periods = np.round(totals / period - duty).clip(0) + duty
    # From here on, lengths along a line are in its own periods.
    spans = lengths * (periods / np.where(totals > 0, totals, 1))[line]
    before = spans.cumsum() - spans
    before -= before[is_first][line]
    counts = (np.floor(before + spans) - np.floor(before)).astype(int) + 1
    piece = np.repeat(np.arange(len(pairs)), counts)
    within = np.arange(len(piece)) - (counts.cumsum() - counts)[piece]
    starts = within - before[piece] % 1
    ends = np.column_stack([starts, starts + duty]).clip(0, spans[piece, None])
    kept = (ends[:, 1] > ends[:, 0]) | (totals[line[piece]] == 0)
    piece = piece[kept]
    shares = ends[kept] / np.where(spans > 0, spans, 1)[piece, None]
    first, last = tails[piece] + shares.T[..., None] * (heads - tails)[piece]
    is_nearer_head = shares.mean(axis=1, keepdims=True) > 0.5
    return np.where(is_nearer_head, pairs[piece, ::-1], pairs[piece]), first, last
