"""A plot's legend, colour bar and key to sizes, as data for `static/legend.js`."""

import numpy as np

from motes.checks import Array
from motes.plot.layer import DataLayer
from motes.plot.legend import SIZE_COLOR, CategoryKey, ColorBar, Entry, Key, keys_of
from motes.plot.plot import Plot
from motes.scene.color import to_hex
from motes.viewer.groups import Groups
from motes.viewer.wire import Message

_STOPS = 64


def key_messages(plot: Plot, groups: Groups, counts: Array) -> list[Message]:
    """Each key once, however many layers have it. `counts` are the groups' numbers of points."""

    def message(layer: DataLayer, key: Key) -> Message:
        if isinstance(key, CategoryKey):
            entries = groups.entries(layer)
            counted = [_entry(e) | {"count": int(counts[n])} for n, e in entries.items()]
            first = min(entries, default=0)
            return {"kind": "groups", "title": key.title, "first": first, "entries": counted}
        if isinstance(key, ColorBar):
            return _color_bar(key)
        color = to_hex(SIZE_COLOR)
        discs = [{"label": label, "color": color, "radius": radius} for label, radius in key.discs]
        return {"kind": "sizes", "title": key.title, "entries": discs}

    messages = [message(layer, key) for layer in plot.data_layers for key in keys_of(layer.style)]
    return [each for place, each in enumerate(messages) if each not in messages[:place]]


def _entry(entry: Entry) -> Message:
    return {"label": entry.label, "color": to_hex(entry.color)}


def _color_bar(key: ColorBar) -> Message:
    (shares, labels), colors = key.ticks(6), key.ramp.colors
    stops = np.linspace(0, len(colors) - 1, _STOPS).round().astype(int)
    return {
        "kind": "ramp",
        "title": key.title,
        "stops": [to_hex(color) for color in colors[stops]],
        "ticks": list(zip(shares.tolist(), labels, strict=True)),
        "entries": [_entry(entry) for entry in key.entries],
    }
