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
    """The distance to a capsule, which is two spheres and the tube between them.

    It is convex, so a line enters it at the first of those crossings and leaves at the last.
    """
    crossings = [
        *_sphere_crossings(origins, directions, start, radius),
        *_sphere_crossings(origins, directions, end, radius),
        *_tube_crossings(origins, directions, start, end, radius),
    ]
    return _first_ahead(np.fmin.reduce(crossings), np.fmax.reduce(crossings))


def cone_distance(
    origins: Array, directions: Array, start: Array, end: Array, first: float, last: float
) -> Array:
    """The distance to a cone with flat ends of the radii `first` and `last`. It is convex."""
    length = float(np.linalg.norm(end - start))
    if length == 0 or first == last == 0:
        return np.full(len(origins), np.inf)
    axis, slope = (end - start) / length, (last - first) / length
    anchor = nearest_on_segments(np.zeros(3), start, end)  # measuring from nearby keeps the digits
    skipped = dot(anchor - origins, directions)
    offsets = origins + skipped[:, None] * directions - anchor
    height = dot(anchor - start, axis) + dot(offsets, axis)
    climb, radius = dot(directions, axis), first + slope * height
    aside, drift = offsets - dot(offsets, axis)[:, None] * axis, directions - climb[:, None] * axis
    a, b = dot(drift, drift) - (slope * climb) ** 2, dot(aside, drift) - radius * slope * climb
    lean, turn = slope * climb[:, None] * aside - radius[:, None] * drift, np.cross(aside, drift)
    with np.errstate(divide="ignore", invalid="ignore"):
        q = -b - np.copysign(np.sqrt(dot(lean, lean) - dot(turn, turn)), b)
        side = np.array([q / a, (dot(aside, aside) - radius**2) / q])
        side[~(np.abs(height + side * climb - length / 2) <= length / 2)] = np.nan
        ends = (np.array([[0], [length]]) - height) / climb
        away = np.linalg.norm(aside + ends[..., None] * drift, axis=-1)
        ends[~(away < [[first], [last]])] = np.nan
    crossings = np.concatenate([side, ends]) + skipped
    return _first_ahead(np.fmin.reduce(crossings), np.fmax.reduce(crossings))


def ellipsoid_distance(origins: Array, directions: Array, semiaxes: Array) -> Array:
    """The distance to an ellipsoid, in its own frame. Scaled, it is the unit sphere."""
    skipped = -dot(origins, directions)
    near, speeds = (
        origins + skipped[:, None] * directions,
        np.linalg.norm(directions / semiaxes, axis=1),
    )
    scaled = _sphere_crossings(near / semiaxes, normalize(directions / semiaxes), np.zeros(3), 1)
    return _first_ahead(skipped + scaled[0] / speeds, skipped + scaled[1] / speeds)


def disc_distance(origins: Array, directions: Array, semiaxes: Array) -> Array:
    """The distance to a disc, in its own frame. A ray that starts in its plane misses it."""
    flat, *others = np.argsort(semiaxes)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = -origins[:, flat] / directions[:, flat]
        spots = (origins + distance[:, None] * directions)[:, others] / semiaxes[others]
        inside = dot(spots, spots) <= 1
    clear = np.abs(origins[:, flat]) > 1e-6 * semiaxes.max()
    return np.where(inside & clear & (distance > 0), distance, np.inf)


def triangle_distance(origins: Array, directions: Array, a: Array, b: Array, c: Array) -> Array:
    """The distance to a triangle, by Cramer's rule (Möller and Trumbore, 1997)."""
    normal = np.cross(b - a, c - a)
    if np.linalg.norm(normal) <= 1e-14 * np.linalg.norm(b - a) * np.linalg.norm(c - a):
        return np.full(len(origins), np.inf)
    turn = np.cross(directions, origins - a)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v, distance = np.array([turn @ (c - a), -turn @ (b - a), (a - origins) @ normal]) / (
            directions @ normal
        )
        inside = np.minimum(np.minimum(u, v), 1 - u - v) >= -1e-12
    return np.where(inside & (distance > 0), distance, np.inf)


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
