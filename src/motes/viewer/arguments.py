"""What `static/code.js` must know of a plot, to write arguments that give the same picture.

`where`, a limit or another frame has `scatter` fit its scales anew, which the viewer does not. So
code that holds one of those also holds the scales that are on the screen.
"""

from datetime import tzinfo
from numbers import Real

import numpy as np

from motes.data.condition import Condition
from motes.plot.guides.legend import Entry
from motes.plot.layer import DataLayer
from motes.plot.plot import Plot
from motes.plot.scales.categories import Categories
from motes.plot.scales.ramp import Ramp
from motes.scene.color import to_hex
from motes.viewer.annotations import guides_of, plain
from motes.viewer.wire import Message


def call_message(plot: Plot) -> Message | None:
    """None unless one call of `scatter` or `lines` made the plot."""
    layers = plot.data_layers
    is_one_cloud = len(layers) == len(plot.layers) and len({layer.cloud for layer in layers}) == 1
    if not is_one_cloud or any(len(panel.layers) > 1 for panel in plot.panels):
        return None
    style, transform = layers[0].fitted, plot.transform
    where, sizing = layers[0].query.selection.where, style.sizing
    # An option that is a plain number, which the code can scale.
    is_plain = isinstance(sizing.radius, float) and not sizing.by_label
    size = ("size", sizing.size) if not sizing.areas else None
    return {
        "aspect": transform.aspect,
        "axes": plot.page.axes,
        "radius": sizing.radius if is_plain else None,
        "size": size or (("radius", sizing.radius) if is_plain else None),
        "where": where.text if isinstance(where, Condition) else None,
        "takesWhere": where is None or isinstance(where, Condition),
    }


def color_arguments(plot: Plot) -> Message:
    """Those that keep the colours as they are, if all the panels have the same."""
    scales = {layer.style.coloring.scale for layer in plot.data_layers}
    scale = scales.pop() if len(scales) == 1 else None
    if isinstance(scale, Categories) and not scale.present <= scale.fixed:
        pairs = zip(scale.labels, scale.colors, strict=True)
        return {"palette": {n: to_hex(color) for n, color in pairs if n in scale.present}}
    if isinstance(scale, Ramp) and not scale.dates and not scale.blank:
        ends = {"vmin": float(scale.low), "vmax": float(scale.high)}
        return ends | {"vcenter": 0} if scale.seeks_zero and not scale.is_linear else ends
    return {}


def group_literals(layer: DataLayer, entry: Entry) -> list[str] | None:
    """How `where` spells an entry's categories. None if they are not those of a named column."""
    coloring, cloud = layer.style.coloring, layer.cloud
    is_named = layer.edited.encodings.color is None or isinstance(
        layer.edited.encodings.color, str | int
    )
    if not is_named or "`" in coloring.about or not cloud.has_column(coloring.about):
        return None
    is_flag = entry.categories <= {"True", "False"} and coloring.read(cloud).dtype.kind == "b"
    return sorted(str(label) if is_flag else repr(label) for label in entry.categories)


def scale_messages(plot: Plot) -> list[Message]:
    """The `Scale` of `static/scales.js`, for each axis."""
    clouds = list(dict.fromkeys(layer.cloud for layer in plot.data_layers))

    def message(axis: int) -> Message:
        guide, first = guides_of(plot)[axis], plot.data_layers[0]
        scale, values = guide.scale, np.concatenate([c.positions[:, axis] for c in clouds])
        own = first.query.selection.limits[axis] or (None, None)
        return {
            "name": plain(guide.name),
            "column": (*first.cloud.axes, "z")[axis],
            "kind": scale.kind,
            "zone": _zone(scale.zone),
            "log": scale.log,
            "factor": scale.factor,
            "offset": scale.offset,
            "low": float(values.min()) if len(values) else 0,
            "high": float(values.max()) if len(values) else 0,
            "own": [_limit(end) for end in own],
        }

    return list(map(message, range(len(guides_of(plot)))))


def _zone(zone: tzinfo | None) -> str | float | None:
    """A zone as its offset in minutes if that is fixed, or else by its name."""
    if zone is None:
        return None
    offset = zone.utcoffset(None)
    return str(zone) if offset is None else offset.total_seconds() / 60


def _limit(end: object) -> float | str | None:
    if isinstance(end, Real):
        return float(end) if np.isfinite(float(end)) else None
    return None if end is None else str(end)
