"""Where each cluster is seen, for a legend that stands on the data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.plot.guides.legend import CategoryKey, Entry, keys_of
from motes.plot.guides.sight import Sight
from motes.plot.layer import DataLayer
from motes.plot.panels import Panel
from motes.plot.scales.categories import Categories
from motes.scene import Camera
from motes.scene.geometry import even_sample

_SAMPLE, _PER_CLUSTER = 20_000, 300
_BANDWIDTH = 1 / 16  # how near points are in one clump, as a share of the picture's height


class Anchor(NamedTuple):
    """The `point` in world space at which an entry's cluster is best seen.

    `sample` (N, 3) stands for its points in the picture, which are `weight` in a sample of all.
    """

    entry: Entry
    point: Array
    weight: int
    sample: Array


def cluster_anchors(panel: Panel, camera: Camera, aspect: float) -> list[Anchor]:
    """One for each category with a point in a picture of that shape. Its points in front count."""
    clusters = _by_label(panel)
    if not clusters:
        return []
    groups = [np.vstack(parts) for _, parts in clusters.values()]
    sight, anchors = Sight.of(points := np.vstack(groups), camera, aspect), []
    members = np.split(np.arange(len(points)), np.cumsum(list(map(len, groups)))[:-1])
    for (entry, _), group in zip(clusters.values(), members, strict=True):
        if len(own := group[sight.inside[group]]):
            seen = own[sight.ranks[own] == 0]
            places = even_sample(seen if len(seen) > 2 else own, _PER_CLUSTER)
            point = points[places[_densest(sight.spots[places])]]
            anchors.append(Anchor(entry, point, len(own), points[even_sample(own, _PER_CLUSTER)]))
    return anchors


def cluster_middles(panel: Panel) -> dict[str, tuple[Entry, Array]]:
    """Each category's entry and mean position, by its label."""
    clusters = _by_label(panel).items()
    return {label: (entry, np.vstack(parts).mean(axis=0)) for label, (entry, parts) in clusters}


def _by_label(panel: Panel) -> dict[str, tuple[Entry, list[Array]]]:
    clusters: dict[str, tuple[Entry, list[Array]]] = {}
    for layer in (layer for layer in panel.data_layers if layer.encodings.legend == "on data"):
        for entry, points in _clusters(layer):
            clusters.setdefault(entry.label, (entry, []))[1].append(points)
    return clusters


def _clusters(layer: DataLayer) -> Iterator[tuple[Entry, Array]]:
    """Each named category, with a sample of its points in which even a rare one has some."""
    style, cloud = layer.style, layer.cloud
    if len(cloud) > cloud.count:  # it stands in for a few partitions, and has some rows twice
        cloud = cloud.take(cloud.sample(cloud.count))
    cloud, scale = style.shown(cloud), style.coloring.scale
    if not (isinstance(scale, Categories) and len(cloud)):
        return
    key, codes = keys_of(style)[0], scale.codes(style.coloring.read(cloud))
    assert isinstance(key, CategoryKey)
    share, by_code = min(1, _SAMPLE / len(cloud)), pd.Series(codes).groupby(codes).indices
    members = {label: by_code.get(code, np.arange(0)) for code, label in enumerate(scale.labels)}
    chosen = set((style.highlight and style.highlight.labels) or members)
    for entry in key.entries:
        if entry.categories <= chosen:
            places = np.sort(np.concatenate([members[str(label)] for label in entry.categories]))
            if len(places):
                yield entry, cloud.centers[even_sample(places, max(round(share * len(places)), 20))]


def _densest(spots: Array) -> int:
    """The spot with the most others near it, under a Gaussian kernel."""
    squares = ((spots[:, None] - spots) ** 2).sum(axis=2)
    return int(np.exp(-squares / (2 * _BANDWIDTH**2)).sum(axis=1).argmax())
