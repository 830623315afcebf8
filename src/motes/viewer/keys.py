"""A plot's legend, colour bar and key to sizes, as data for `static/legend.js`."""

import numpy as np

from motes.plot.guides.legend import (
    SIZE_COLOR,
    CategoryKey,
    ColorBar,
    Entry,
    Key,
    keys_of,
    mark_keys,
)
from motes.plot.layer import DataLayer
from motes.plot.plot import Plot
from motes.plot.scales.strokes import StrokeKey
from motes.scene.color import to_hex
from motes.viewer.annotations import plain
from motes.viewer.groups import Groups
from motes.viewer.wire import Message

_STOPS = 64


def key_messages(plot: Plot, groups: Groups) -> list[Message]:
    """The plot's keys, each once however many layers have it."""

    def message(layer: DataLayer, key: Key, is_of_rows: bool) -> Message:
        if isinstance(key, CategoryKey) and not is_of_rows:
            return {"kind": "marks", "entries": [*map(_entry, key.entries)]}
        if isinstance(key, CategoryKey):
            entries = groups.entries(layer)
            listed = [*map(_entry, entries.values())]
            return {"kind": "groups", "entries": listed, "first": min(entries, default=0)}
        if isinstance(key, ColorBar):
            return _color_bar(key)
        if isinstance(key, StrokeKey):
            strokes = [stroke._asdict() | {"color": to_hex(key.color)} for stroke in key.strokes]
            return {
                "kind": "strokes",
                "entries": [],
                "strokes": strokes,
                "areArrows": key.are_arrows,
            }
        color = to_hex(SIZE_COLOR)
        discs = [{"label": label, "color": color, "radius": radius} for label, radius in key.discs]
        return {"kind": "sizes", "entries": discs}

    layers = [layer for layer in plot.data_layers if layer.encodings.legend]
    messages = [
        message(layer, key, is_of_rows) | {"title": plain(key.title)}
        for layer in layers
        for keys, is_of_rows in ((keys_of(layer.style), True), (mark_keys(layer), False))
        for key in keys
    ]
    named = {layer.name: layer.style.coloring.plain for layer in layers}
    if entries := [Entry(n, color, frozenset()) for n, color in named.items() if n and color]:
        messages.insert(0, {"kind": "layers", "title": "", "entries": [*map(_entry, entries)]})
    return [each for place, each in enumerate(messages) if each not in messages[:place]]


def _entry(entry: Entry) -> Message:
    return {"label": plain(entry.label), "color": to_hex(entry.color)}


def _color_bar(key: ColorBar) -> Message:
    (shares, labels), colors = key.ticks(6), key.ramp.colors
    stops = np.linspace(0, len(colors) - 1, _STOPS).round().astype(int)
    return {
        "kind": "ramp",
        "stops": [to_hex(color) for color in colors[stops]],
        "ticks": list(zip(shares.tolist(), labels, strict=True)),
        "entries": [_entry(entry) for entry in (*_off_the_bar(key), *key.entries)],
    }


def _off_the_bar(key: ColorBar) -> list[Entry]:
    """Entries for values past the bar's ends, where the map has colours of their own for them."""
    ramp = key.ramp
    ends = zip(("below", "above"), ramp.clipped, ramp.tips, ramp.colors[[0, -1]], strict=True)
    return [
        Entry(label, tuple(tip), frozenset())
        for label, is_clipped, tip, end in ends
        if is_clipped and to_hex(tip) != to_hex(end)
    ]
