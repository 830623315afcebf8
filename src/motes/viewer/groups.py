"""The legend's entries as groups of points, which the viewer can hide."""

from dataclasses import dataclass, replace

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.edits import whole_key
from motes.plot.guides.legend import MOST_ENTRIES, SIZE_COLOR, CategoryKey, Entry
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot
from motes.plot.scales.categories import Categories


@dataclass(frozen=True)
class Groups:
    """A plot's groups, numbered through all its keys. Layers with the same key share numbers.

    `firsts` gives each key's first number. A point that is in no group has the number `count`.
    """

    keys: dict[Layer, CategoryKey]
    firsts: dict[CategoryKey, int]
    count: int

    @classmethod
    def of(cls, plot: Plot) -> "Groups":
        keys: dict[Layer, CategoryKey] = {}
        firsts, count = {}, 0
        for layer in plot.data_layers:
            if key := _listed_key(layer):
                keys[layer] = key
                if key not in firsts:
                    firsts[key], count = count, count + len(key.entries)
        return cls(keys, firsts, count)

    def entries(self, layer: Layer) -> dict[int, Entry]:
        key = self.keys.get(layer)
        return dict(enumerate(key.entries, self.firsts[key])) if key else {}

    def numbers(self, layer: Layer, cloud: Cloud | None, count: int) -> Array:
        """The group of each of a layer's `count` points, which are those of `cloud`."""
        if not (cloud and isinstance(layer, DataLayer) and layer in self.keys):
            return np.full(count, self.count)
        coloring, entries = layer.style.coloring, self.entries(layer)
        scale = coloring.scale
        assert isinstance(scale, Categories)
        numbers = {label: n for n, entry in entries.items() for label in entry.categories}
        table = np.array([numbers.get(label, self.count) for label in (*scale.labels, None)])
        return np.asarray(table[scale.codes(coloring.read(cloud))])


def _listed_key(layer: DataLayer) -> CategoryKey | None:
    """The key that the viewer lists. Categories past the legend's end share one last entry."""
    if (key := whole_key(layer)) is None:
        return None
    entries = list(key.entries)
    if len(rest := entries[MOST_ENTRIES:]) > 1:
        categories = frozenset[str | None]().union(*(entry.categories for entry in rest))
        entries[MOST_ENTRIES:] = [Entry(f"and {len(rest):,} more", SIZE_COLOR, categories)]
    return replace(key, entries=tuple(entries))
