"""Axes, the tripod, the scale bar and names, as data for `static/annotations.js`."""

import math
import re
from dataclasses import asdict
from datetime import tzinfo

import numpy as np

from motes.checks import Array
from motes.plot.guides.anchors import cluster_anchors
from motes.plot.guides.axes import AxisGuide, shared_guides
from motes.plot.guides.sight import drawn_sample
from motes.plot.mathtext import FORMULA, MathText
from motes.plot.names import names_of, notes_of
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.scene.color import to_hex
from motes.viewer.points import PanelPoints
from motes.viewer.wire import Message

# The most ticks along the whole box, for each of the sets that a page chooses among. A flat
# figure's axes follow the zoom, and so have finer sets too.
_TICK_COUNTS, _ZOOMED_TICK_COUNTS = (2, 3, 4, 5, 6, 7), (10, 14, 28, 56, 112, 224, 448)
_MOST_CATEGORIES, _DEPTH_SAMPLE = 100, 2000
_SCRIPTS = {
    "^": str.maketrans("+-0123456789", "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "_": str.maketrans("+-0123456789", "₊₋₀₁₂₃₄₅₆₇₈₉"),
}


def is_flat(plot: Plot) -> bool:
    """Whether the data has two axes, which lie along the picture's own."""
    has_two = bool(plot.data_layers) and len(guides_of(plot)) == 2
    return has_two and np.allclose(plot.view.camera.axes[:2], np.eye(3)[:2], atol=1e-6)


def guides_of(plot: Plot) -> list[AxisGuide]:
    return shared_guides(plot.data_layers)


def scale_messages(plot: Plot) -> list[Message]:
    """The `Scale` of `static/scales.js`, for each axis."""
    if not plot.data_layers:
        return []
    first = plot.data_layers[0]
    return [
        {
            "name": plain(guide.name),
            "column": plain(first.style.labels.names.get(column, column)),
            "zone": _zone(guide.scale.zone),
        }
        | {name: getattr(guide.scale, name) for name in ("kind", "log", "factor", "offset")}
        for guide, column in zip(guides_of(plot), (*first.cloud.axes, "z"), strict=False)
    ]


def axes_message(plot: Plot) -> Message | None:
    if not (plot.page.axes and plot.view.framing):
        return None
    box, counts = plot.view.framing.box, _TICK_COUNTS + _ZOOMED_TICK_COUNTS * is_flat(plot)
    guides = [_guide(guide, box[:, axis], counts) for axis, guide in enumerate(guides_of(plot))]
    return {"box": box.tolist(), "guides": guides}


def scale_bar_message(plot: Plot) -> Message | None:
    """The scale bar, with a sample of the points at whose depth it is true."""
    if (bar := plot.page.scale_bar) is None:
        return None
    sample, side = drawn_sample(plot.panels[0], _DEPTH_SAMPLE)
    return asdict(bar) | {"sample": sample.tolist(), "side": side}


def tripod_message(plot: Plot) -> list[Message]:
    """Each arm of the tripod in a picture's corner, if there is one."""
    tripod = plot.page.tripod
    arms = zip(tripod.names, tripod.directions, strict=True) if tripod else []
    return [{"name": plain(name), "way": list(map(float, way))} for name, way in arms]


def tags_message(plot: Plot, panel: PanelPoints) -> list[Message]:
    """The names of `text` and `annotate`, each with the `point` that it is hidden with, if any.

    A note has a `corner` and `lines` instead.
    """
    names, points = names_of(plot, panel.panel)[0], dict[tuple[int, int] | None, int]()
    for layer, cloud in enumerate(panel.clouds):
        owners = [name.owner for name in names if name.owner and name.owner[0] == layer]
        if cloud and owners:
            places = cloud.places_at(np.array(owners)[:, 1]) + panel.starts[layer]
            points.update(zip(owners, places.tolist(), strict=True))
    tags: list[Message] = [
        {
            "label": plain(name.text),
            "place": name.place.tolist(),
            "radius": name.radius,
            "depth": name.depth,
            "point": points.get(name.owner),
        }
        for name in names
    ]
    for corner, texts in notes_of(panel.panel).items():
        tags.append({"corner": corner, "lines": "\n".join(map(plain, texts)).splitlines()})
    return tags


def names_message(plot: Plot, panel: Panel, aspect: float = 4 / 3) -> list[Message]:
    """Where each cluster is best seen through the plot's camera, the largest first."""
    if plot.page.legend != "on data":
        return []
    anchors = sorted(cluster_anchors(panel, plot.view.camera, aspect), key=lambda a: -a.weight)
    total = sum(anchor.weight for anchor in anchors)
    return [
        {
            "label": plain(entry.label),
            "color": to_hex(entry.color),
            "place": point.tolist(),
            "share": weight / total,
        }
        for entry, point, weight, _ in anchors
    ]


def plain(text: str) -> str:
    """Mathtext as near as Unicode comes to it. Other text stays as it is."""
    if not isinstance(text, MathText):
        return text
    from matplotlib._mathtext_data import tex2uni

    def symbol(name: re.Match[str]) -> str:
        return chr(tex2uni[name[1]]) if name[1] in tex2uni else "" if name[2] else name[1]

    def formula(found: re.Match[str]) -> str:
        spelt = re.sub(r"\\([a-zA-Z]+) ?(?=(\{)?)", symbol, found[0][1:-1].replace("}{", "}/{"))
        spelt = re.sub(
            r"([_^])(?:\{([-+\d]+)\}|(\d))",
            lambda script: (script[2] or script[3]).translate(_SCRIPTS[script[1]]),
            spelt,
        )
        return re.sub(r"[{}]", "", re.sub(r"\\[,; ]", " ", spelt))

    return FORMULA.sub(formula, text).replace(r"\$", "$")


def _guide(guide: AxisGuide, ends: Array, counts: tuple[int, ...]) -> Message:
    if categories := min(len(guide.categories), _MOST_CATEGORIES):
        counts = tuple(
            sorted({max(math.ceil(categories / n), 2) for n in range(1, categories + 1)})
        )
    tick_sets = []
    for most in counts:
        places, labels = guide.ticks(ends[0], ends[1], most)
        tick_sets.append({"most": most, "places": places.tolist(), "labels": [*map(plain, labels)]})
    return {"name": plain(guide.name), "isLabelled": bool(categories), "tickSets": tick_sets}


def _zone(zone: tzinfo | None) -> str | float | None:
    """A zone as its offset in minutes if that is fixed, or else by its name."""
    if zone is None:
        return None
    offset = zone.utcoffset(None)
    return str(zone) if offset is None else offset.total_seconds() / 60
