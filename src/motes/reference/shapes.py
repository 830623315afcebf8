"""Where rays meet one shape. Origins and unit directions are (N, 3)."""

import numpy as np

from motes.checks import Array


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i", a, b))


def normalize(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(dot(vectors, vectors))[..., None])


def sphere_distance(origins: Array, directions: Array, center: Array, radius: float) -> Array:
    """The distance to the first crossing of the surface ahead, or inf."""
    return _first_ahead(*_sphere_crossings(origins, directions, center, radius))


def capsule_distance(
    origins: Array, directions: Array, start: Array, end: Array, radius: float
) -> Array:
    """The same for a capsule, which is two spheres and the tube between them.

    It is convex, so a line enters it at the first of those crossings and leaves at the last.
    """
    crossings = [
        *_sphere_crossings(origins, directions, start, radius),
        *_sphere_crossings(origins, directions, end, radius),
        *_tube_crossings(origins, directions, start, end, radius),
    ]
    return _first_ahead(np.fmin.reduce(crossings), np.fmax.reduce(crossings))


def plane_distance(origins: Array, directions: Array, point: Array, normal: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = dot(point - origins, normal) / dot(directions, normal)
    return np.where(distance > 0, distance, np.inf)


def nearest_on_segments(points: Array, starts: Array, ends: Array) -> Array:
    axes = ends - starts
    share = dot(points - starts, axes) / np.maximum(dot(axes, axes), 1e-300)
    return np.asarray(starts + share.clip(0, 1)[..., None] * axes)


def _sphere_crossings(
    origins: Array, directions: Array, center: Array, radius: float
) -> tuple[Array, Array]:
    """The distances at which each line enters and leaves, or NaN."""
    along = dot(center - origins, directions)
    across = center - origins - along[:, None] * directions
    with np.errstate(invalid="ignore"):
        half_chord = np.sqrt(radius**2 - dot(across, across))
    return along - half_chord, along + half_chord


def _tube_crossings(
    origins: Array, directions: Array, start: Array, end: Array, radius: float
) -> Array:
    """The same, (2, N), for an open tube. Seen along its axis it is a circle."""
    with np.errstate(divide="ignore", invalid="ignore"):  # no length, or a ray along the axis
        axis, length = normalize(end - start), np.linalg.norm(end - start)
        height, climb = dot(origins - start, axis), dot(directions, axis)
        sideways = directions - climb[:, None] * axis
        speed = np.sqrt(dot(sideways, sideways))
        flattened = origins - height[:, None] * axis, sideways / speed[:, None]
        crossings = np.array(_sphere_crossings(*flattened, start, radius)) / speed
        heights = height + crossings * climb
    return np.where((heights >= 0) & (heights <= length), crossings, np.nan)


def _first_ahead(enter: Array, leave: Array) -> Array:
    distance = np.where(enter > 0, enter, leave)
    return np.where(distance > 0, distance, np.inf)
