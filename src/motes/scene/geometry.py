"""Small vector helpers for setting a scene up. Float64, data units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from motes.checks import Array

BULK_SAMPLE = 4096


def unit(vector: Any) -> Array:
    vector = np.asarray(vector, dtype=np.float64)
    return np.asarray(vector / np.linalg.norm(vector, axis=-1, keepdims=True))


def tangents(normal: Any) -> tuple[Array, Array]:
    """Two unit vectors across `normal`. For an axis, they are the other two axes."""
    normal = unit(normal)
    first = unit(np.cross(normal, np.eye(3)[np.argmin(np.abs(normal))]))
    return first, np.cross(normal, first)


def even_sample(array: Array, most: int) -> Array:
    """At most `most` rows, spread evenly but not periodically, since data often has periods."""
    return array if len(array) <= most else array[even_places(len(array), most)]


def pooled_sample(arrays: Sequence[Array], most: int) -> Array:
    """The `even_sample` of these arrays joined end to end, without joining them."""
    firsts = np.cumsum([0, *map(len, arrays)])
    places = even_places(int(firsts[-1]), most)
    shares = np.split(places, np.searchsorted(places, firsts[1:-1]))
    parts = zip(arrays, shares, firsts, strict=False)
    return np.concatenate([array[share - first] for array, share, first in parts])


def even_places(count: int, most: int) -> Array:
    """The rows of `even_sample`, in order. Those of a smaller sample are among a larger one's."""
    if count <= most:
        return np.arange(count)
    golden = (5**0.5 - 1) / 2
    return np.sort((np.arange(most) * golden % 1 * count).astype(np.int64))


def bulk(centers: Array, radii: Array) -> tuple[Array, float]:
    """The middle and radius of a ball that holds most spheres, whatever the outliers do."""
    if len(centers) == 0:
        return np.zeros(3), 1.0
    sample = even_sample(centers, BULK_SAMPLE).astype(np.float64)
    middle = np.median(sample, axis=0)
    extent = np.linalg.norm(sample - middle, axis=1) + even_sample(radii, BULK_SAMPLE)
    return middle, float(min(np.quantile(extent, 0.95), 4 * np.median(extent))) or 1.0
