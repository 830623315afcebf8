"""Normals for the smooth shading of a mesh."""

import numpy as np
import pandas as pd

from motes.checks import Array

# Of the faces round a vertex on a sharp edge, each is blended with this many before and after it.
_MOST_BLENDED = 32


def corner_normals(vertices: Array, faces: Array, crease: float) -> Array:
    """Unit normals (F, 3, 3), which are 0 on a face of no area.

    Each blends the faces round its corner that turn less than `crease` degrees from its own,
    weighted by their angles there (Thürmer and Wüthrich, 1998). Vertices at one place are one, so
    a texture's seam does not show.
    """
    own, angles = _normals_and_angles(vertices, faces)
    own, places = np.repeat(own, 3, axis=0), _welded(vertices)[faces.ravel()]
    weighted = own * angles.reshape(-1, 1)
    sums = np.column_stack([np.bincount(places, each) for each in weighted.T])
    normals = _unit(sums).astype(np.float32).take(places, axis=0)
    # Where all faces are within half the crease of their mean, any two are within the crease.
    strays = np.einsum("ij,ij->i", normals, own) < np.cos(np.radians(crease / 2))
    sharp = np.flatnonzero(np.bincount(places, strays)[places])
    sharp = sharp[places[sharp].argsort(kind="stable")]
    least = np.cos(np.radians(crease))
    normals[sharp] = _unit(_sums_of_like(places[sharp], own[sharp], weighted[sharp], least))
    return normals.reshape(-1, 3, 3)


def _normals_and_angles(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Each face's unit normal (F, 3), and its angles (F, 3)."""
    corners = vertices.take(faces, axis=0).astype(np.float64)
    edges = np.roll(corners, -1, axis=1) - corners
    edges /= max(edges.max(initial=0), 1e-300)
    across = np.cross(edges[:, 0], edges[:, 1])
    cosines = -np.einsum("ijk,ijk->ij", edges, np.roll(edges, 1, axis=1))
    angles = np.arctan2(np.linalg.norm(across, axis=1, keepdims=True), cosines)
    return _unit(across).astype(np.float32), angles.astype(np.float32)


def _sums_of_like(places: Array, normals: Array, weighted: Array, least: float) -> Array:
    """For corners in the order of their vertices, the sum over those of one vertex that agree."""
    sums, first = weighted.copy(), np.arange(len(places))
    for step in range(1, _MOST_BLENDED + 1):
        first = first[first + step < len(places)]
        first = first[places[first] == places[first + step]]
        like = first[np.einsum("ij,ij->i", normals[first], normals[first + step]) > least]
        sums[like] += weighted[like + step]
        sums[like + step] += weighted[like]
    return sums


def _welded(vertices: Array) -> Array:
    """A number for each vertex, which those at the very same place share."""
    return np.asarray(pd.DataFrame(vertices).groupby([0, 1, 2], sort=False).ngroup())


def _unit(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
