"""The legend's entries as groups of points, which the viewer can hide."""

from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.plot.categories import Categories
from motes.plot.layer import DataLayer
from motes.plot.legend import MOST_ENTRIES, SIZE_COLOR, CategoryKey, Entry, keys_of
from motes.plot.style import Style
from motes.viewer.wire import narrowed


def groups_of(style: Style) -> list[Entry]:
    """Hidden ones too. Categories past the legend's end share one last entry."""
    keys = keys_of(replace(style, hidden=frozenset()))
    entries = list(keys[0].entries) if keys and isinstance(keys[0], CategoryKey) else []
    if len(rest := entries[MOST_ENTRIES:]) > 1:
        categories = frozenset[str | None]().union(*(entry.categories for entry in rest))
        entries[MOST_ENTRIES:] = [Entry(f"and {len(rest):,} more", SIZE_COLOR, categories)]
    return entries


def group_numbers(layer: DataLayer) -> Array | None:
    """Each point's place among `groups_of`."""
    coloring = layer.style.coloring
    if not isinstance(scale := coloring.scale, Categories):
        return None
    places = {
        c: place for place, group in enumerate(groups_of(layer.style)) for c in group.categories
    }
    table = narrowed(np.array([places.get(label, 0) for label in (*scale.labels, None)]))
    return np.asarray(table[scale.codes(coloring.read(layer.cloud))])
