"""The density grid's oracle: every sample of every ray at once, with nothing skipped.

All of it is in cell space, where the centre of cell (i, j, k) is the point (i, j, k).
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from motes.checks import Array
from motes.reference.shapes import dot, normalize
from motes.scene import model


def deposit(shape: tuple[int, int, int], points: Array, cross_sections: Array) -> Array:
    """The extinction of each cell. Points that would touch the outermost cells are left out."""
    inside = ((points >= 1.5) & (points < np.array(shape) - 2.5)).all(axis=1)
    extinction = np.zeros(shape)
    for cells, weights in _spread(points[inside]):
        np.add.at(extinction, tuple(cells.T), weights * cross_sections[inside])
    return extinction


def transmittance(
    extinction: Array, points: Array, source: Array, step: float, largest: float
) -> Array:
    """The share of `source` that reaches each point, whose own cross-section is up to `largest`."""
    offset = source - points
    distance = np.sqrt(dot(offset, offset))
    directions = offset / np.maximum(distance, 1e-30)[:, None]
    widest = model.LIGHT_CLEARING * max(extinction.shape)
    clearing = widest * (1 - np.exp(-widest * _look_up(extinction, source)))
    samples, lengths = _samples(extinction, points, directions, 0, distance - clearing, step)

    # A point may be one of the cloud's own: take away the largest sphere that could stand there.
    own = np.full(len(points), largest)
    for cells, _ in _neighbours(points):
        weights = _spline(points - cells)
        own = np.minimum(own, (_at(extinction, cells) + 1e-3) / np.maximum(weights, 1e-30))
    footprint = sum(
        weights * _spline(points[:, None] - cells) for cells, weights in _neighbours(samples)
    )
    others = (_look_up(extinction, samples) - own[:, None] * footprint).clip(0)
    return np.asarray(np.exp(-(others * lengths).sum(axis=1)))


def first_hit(
    extinction: Array, origins: Array, directions: Array, step: float, threshold: float
) -> Array:
    """Each ray's first sample, clear of its origin, whose extinction reaches `threshold`."""
    directions = normalize(directions)
    start = model.FOOTPRINT_RADIUS / np.abs(directions).max(axis=1)
    samples, lengths = _samples(extinction, origins, directions, start, np.inf, step)
    met = (_look_up(extinction, samples) >= threshold) & (lengths > 0)
    first = samples[np.arange(len(samples)), met.argmax(axis=1)]
    return np.where(met.any(axis=1, keepdims=True), first, np.nan)


def _samples(
    extinction: Array,
    origins: Array,
    directions: Array,
    start: Array | float,
    end: Array | float,
    step: float,
) -> tuple[Array, Array]:
    """The middles (N, steps, 3) and lengths of the steps that lie in the box."""
    headings = np.where(np.abs(directions) < 1e-20, 1e-20, directions)
    faces = np.array([-origins, np.array(extinction.shape) - 1 - origins]) / headings
    enter = np.maximum(faces.min(axis=0).max(axis=1), start)
    length = (np.minimum(faces.max(axis=0).min(axis=1), end) - enter).clip(0)
    edges = np.minimum(np.arange(length.max(initial=0) // step + 2) * step, length[:, None])
    middles = np.where(length > 0, enter, 0)[:, None] + (edges[:, 1:] + edges[:, :-1]) / 2
    return origins[:, None] + middles[..., None] * directions[:, None], np.diff(edges)


def _look_up(extinction: Array, points: Array) -> Array:
    return np.asarray(
        sum(weights * _at(extinction, cells) for cells, weights in _neighbours(points))
    )


def _at(extinction: Array, cells: Array) -> Array:
    nearest = cells.clip(0, np.array(extinction.shape) - 1)
    return np.asarray(extinction[nearest[..., 0], nearest[..., 1], nearest[..., 2]])


def _spread(points: Array) -> Iterator[tuple[Array, Array]]:
    """The 27 cells that each point is shared among, with their weights."""
    for offset in product((-1, 0, 1), repeat=3):
        cells = np.floor(points + 0.5).astype(np.int64) + offset
        yield cells, _spline(points - cells)


def _spline(offsets: Array) -> Array:
    """The quadratic B-spline in three dimensions."""
    away = np.abs(offsets)
    return np.asarray(np.where(away < 0.5, 0.75 - away**2, (1.5 - away).clip(0) ** 2 / 2).prod(-1))


def _neighbours(points: Array) -> Iterator[tuple[Array, Array]]:
    """The eight cells round each point, with their trilinear weights."""
    below = np.floor(points).astype(np.int64)
    for corner in product((0, 1), repeat=3):
        yield below + corner, (1 - np.abs(points - (below + corner))).prod(axis=-1)
