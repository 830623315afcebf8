"""A plot's legend, colour bar and key to sizes, as data for `static/legend.js`."""

import numpy as np

from motes.checks import Array
from motes.plot.layer import DataLayer
from motes.plot.legend import SIZE_COLOR, CategoryKey, ColorBar, Entry, Key, keys_of
from motes.scene.color import to_hex
from motes.viewer.groups import groups_of
from motes.viewer.wire import Message

_STOPS = 64


def key_messages(layer: DataLayer, groups: Array | None) -> list[Message]:
    """`groups` are the layer's `group_numbers`."""

    def message(key: Key) -> Message:
        if isinstance(key, CategoryKey):
            assert groups is not None
            entries = groups_of(layer.style)
            counts = np.bincount(groups, minlength=len(entries)).tolist()
            counted = [_entry(e) | {"count": n} for e, n in zip(entries, counts, strict=True)]
            return {"kind": "groups", "title": key.title, "entries": counted}
        if isinstance(key, ColorBar):
            return _color_bar(key)
        color = to_hex(SIZE_COLOR)
        discs = [{"label": label, "color": color, "radius": radius} for label, radius in key.discs]
        return {"kind": "sizes", "title": key.title, "entries": discs}

    return [message(key) for key in keys_of(layer.style)]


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
