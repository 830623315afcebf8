"""Names at places: those that `text` gives a layer's rows, and a panel's annotations."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.values import factorize, label_text
from motes.plot.layer import DataLayer
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.plot.presets import Preset

MOST_NAMES = 2000  # in a panel; no page has room for more
_LONGEST = 200
# An annotation may be of a cluster's middle, so only what is this far in front hides it, as a share
# of the framed box's diagonal.
_ANNOTATION_DEPTH = 0.15

InSight = Callable[[Array], Array]


class Name(NamedTuple):
    """A `text` for a thing of some `radius` at a `place` in world space.

    What lies less than `depth` in front of the place is the thing itself, and does not hide it. The
    name would rather stand on the side that `way` points to. Its `key` is the same in every step of
    a movie. `owner` is the number of its layer and its anchor, and an annotation has none.
    """

    key: Hashable
    text: str
    place: Array
    radius: float
    depth: float
    way: Array | None = None
    owner: tuple[int, int] | None = None


def has_names(panel: Panel) -> bool:
    return bool(panel.annotations) or any(n.encodings.text is not None for n in panel.data_layers)


def notes_of(panel: Panel) -> dict[str, list[str]]:
    """The texts in each corner that has any."""
    notes: dict[str, list[str]] = {}
    for each in panel.annotations:
        if each.is_note:
            notes.setdefault(each.point, []).append(each.text)
    return notes


def names_of(plot: Plot, panel: Panel, in_sight: InSight | None = None) -> tuple[list[Name], int]:
    """The first `MOST_NAMES` of those in sight, and how many are in sight in all.

    Annotations come first, then the layers from the last, each in the order of its rows.
    """
    sees = in_sight or (lambda places: np.ones(len(places), bool))
    names = [name for name in _annotations(plot, panel) if sees(name.place[None])[0]]
    count = len(names)
    for number, layer in reversed(list(enumerate(panel.layers))):
        if isinstance(layer, DataLayer) and layer.encodings.text is not None:
            own, seen = _row_names(layer, number, sees, max(MOST_NAMES - len(names), 0))
            names, count = names + own, count + seen
    return names, count


def _annotations(plot: Plot, panel: Panel) -> Sequence[Name]:
    framing = plot.view.framing
    size = np.linalg.norm(np.ptp(framing.box, axis=0)) if framing else plot.view.camera.distance
    return [
        Name(number, n.text, plot.place("point", n.point)[0], 0.0, _ANNOTATION_DEPTH * float(size))
        for number, n in enumerate(panel.annotations)
        if not n.is_note
    ]


def _row_names(layer: DataLayer, number: int, sees: InSight, most: int) -> tuple[list[Name], int]:
    style = layer.style
    cloud = style.shown(layer.cloud)
    values = cloud.column("text", layer.encodings.text)
    codes, found = factorize(values)
    is_blank = np.asarray(pd.Index(found).isin(["", b"", False]) & (values.dtype.kind in "OSb"))
    if not len(named := np.flatnonzero(~np.append(is_blank, True)[codes])):
        return [], 0
    cloud, codes = cloud.take(named), codes[named]
    points = style.points(cloud)
    places, radii, ways = layer.marks[0].name_places(points)
    # Points with one text are told apart by a particle's id, and then by their order.
    has_ids = Preset.of(cloud).has_particles and "id" in cloud.dataset.table
    ids = cloud.column("id", "id").to_numpy() if has_ids else np.zeros(len(cloud), int)
    turns = pd.Series(codes).groupby([codes, ids], dropna=False).cumcount().to_numpy()
    seen, anchors = np.flatnonzero(sees(places) & (points.opacity > 0)), cloud.anchors

    def name(at: int) -> Name:
        value = found[codes[at]]
        text = style.labels.value(str(values.name), label := label_text(value), "text")
        if text == label:
            is_fraction = isinstance(value, float | np.floating) and "." in label
            text = f"{value:.6g}" if is_fraction else text[:_LONGEST]
        key, radius = (number, label, ids[at], turns[at]), float(radii[at])
        way = None if ways is None else ways[at]
        return Name(key, text, places[at], radius, radius, way, (number, int(anchors[at])))

    return list(map(name, seen[:most].tolist())), len(seen)
