"""Convex hulls of a few points each, by the thousand: the shapes of coordination polyhedra."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from motes.checks import Array

_TESTS_AT_ONCE = 2**21
# Triangles whose normals are within about 3 degrees are one face, with no edge between them.
_SAME_FACE = 0.9985
# Points that are this thin, as a share of their width, are a polygon.
_FLAT = 0.02


class Hulls(NamedTuple):
    """Triangles (F, 3) and the `edges` (E, 2) of whole faces, as places among all the points."""

    triangles: Array
    edges: Array


def convex_hulls(points: Array, counts: Array) -> Hulls:
    """The hull of each run of `counts` points (M, 3), of which three or more make one.

    A triple is a face if all the other points lie on one side of it.
    """
    starts, found = np.cumsum(counts) - counts, [np.empty((0, 3), np.intp)]
    for count in np.unique(counts[counts >= 3]):
        triples, firsts = np.array(list(combinations(range(count), 3))), starts[counts == count]
        batches = len(firsts) * len(triples) * count // _TESTS_AT_ONCE + 1
        for batch in np.array_split(firsts, batches):
            hull, triple = np.nonzero(
                _are_faces(points[batch[:, None] + np.arange(count)], triples)
            )
            found.append(batch[hull, None] + triples[triple])
    triangles = np.concatenate(found)
    triangles = triangles[np.argsort(triangles[:, 0], kind="stable")]
    return Hulls(triangles, _creases(points, triangles))


def _are_faces(points: Array, triples: Array) -> Array:
    """(H, T) for the points (H, K, 3) of each hull."""
    count = points.shape[1]
    if count == 3:
        return np.ones((len(points), 1), bool)
    points = points - points.mean(axis=1, keepdims=True)
    _, widths, axes = np.linalg.svd(points, full_matrices=False)
    # Joggling, as in Qhull: no four points stay in one plane, so a square is just two triangles.
    points = points + 1e-7 * widths[:, :1, None] * np.random.default_rng(0).normal(size=(count, 3))
    a, b, c = (points[:, corner] for corner in triples.T)
    normals = np.cross(b - a, c - a)
    heights = normals @ points.swapaxes(1, 2) - (normals * a).sum(axis=2, keepdims=True)
    heights[:, np.arange(len(triples))[:, None], triples] = 0
    outward = (heights <= 0).all(axis=2).astype(int) - (heights >= 0).all(axis=2)
    # A polygon's two sides would lie on each other, and be twice as opaque.
    is_back = outward * (normals @ axes[:, 2, :, None])[..., 0] < 0
    return np.asarray((outward != 0) & ~(is_back & (widths[:, 2:] < _FLAT * widths[:, :1])))


def _creases(points: Array, triangles: Array) -> Array:
    """Each edge once, but for those between two triangles that lie in one plane."""
    a, b, c = points[triangles.T]
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    edges = triangles[:, [[0, 1], [0, 2], [1, 2]]].reshape(-1, 2)
    order = np.lexsort(edges.T[::-1])
    edges, normals = edges[order], normals[order // 3]
    is_repeat = np.append(False, (edges[1:] == edges[:-1]).all(axis=1))[: len(edges)]
    is_level = np.abs((normals * np.roll(normals, 1, axis=0)).sum(axis=1)) > _SAME_FACE
    return np.asarray(edges[~is_repeat & ~np.roll(is_repeat & is_level, -1)])
