"""The panels of a plot: one for each column of `panels`, and for each value of `facet`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from motes import limits
from motes.data.cloud import Cloud
from motes.data.values import distinct, label_text, ordered_labels
from motes.errors import MotesError
from motes.plot import mathtext
from motes.plot.filters import HasLabel
from motes.plot.given import is_word, listed
from motes.plot.layer import DataLayer, Layer
from motes.plot.options import CATEGORY_OPTIONS, RAMP_OPTIONS, Encodings, PlotOptions
from motes.plot.scales.coloring import HEIGHT
from motes.plot.scales.label_columns import is_categorical
from motes.scene import Shapes

if TYPE_CHECKING:
    from motes.renderers.partitioned import PartitionedShapes


CORNERS = "top left", "top right", "bottom left", "bottom right"


class Annotation(NamedTuple):
    """A name for a `point` in the data's own coordinates, which hold whatever the scales become.

    With one of the `CORNERS` for a point, it is a note on the whole picture.
    """

    text: str
    point: Any

    @property
    def is_note(self) -> bool:
        return isinstance(self.point, str)


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture, whose layers shade and hide each other.

    If its title `names_color`, the key to the colours needs no title of its own.
    """

    layers: tuple[Layer, ...]
    title: str = ""
    names_color: bool = False
    annotations: tuple[Annotation, ...] = ()

    @property
    def data_layers(self) -> list[DataLayer]:
        return [layer for layer in self.layers if isinstance(layer, DataLayer)]

    @cached_property
    def shapes(self) -> Shapes:
        """The shapes of its layers that are in memory."""
        return Shapes.of_layers([layer.shapes for layer in self.layers])

    @cached_property
    def partitioned(self) -> "PartitionedShapes | None":
        """The shapes of its layers that are in partitions, if there are any."""
        from motes.renderers.partitioned import PartitionedShapes

        sources = [
            source
            for number, layer in enumerate(self.layers)
            if isinstance(layer, DataLayer) and (source := layer.partitions(number))
        ]
        return PartitionedShapes(sources) if sources else None


def fit_panels(
    layer: Callable[[Encodings], DataLayer], cloud: Cloud, options: PlotOptions
) -> list[Panel]:
    """A plot's panels, which share the cloud and the sizes of the one `layer` that is fitted.

    With both options, a facet's panels stand in a row.
    """
    facets, encodings = _facets(cloud, options), Encodings.of(options)
    check_panel_count(len(facets) * len(options.panels or [None]))
    first, *others = (
        _encodings_by_panel(cloud, encodings, options.panels) if options.panels else [encodings]
    )
    layers = [layer(first)]
    layers = [each.taking_turns() for each in (*layers, *map(layers[0].colored, others))]

    def panel(layer: DataLayer, facet: HasLabel | None) -> Panel:
        style = layer.style
        words = [style.labels.name(style.coloring.about)] if options.panels else []
        if facet:
            column = str(cloud.column("facet", facet.source).name)
            words.append(style.labels.value(column, facet.label))
            layer = layer.styled(replace(style, filters=(facet,)))
        return Panel((layer,), mathtext.joined(words, ", "), names_color=bool(options.panels))

    return [panel(layer, facet) for facet in facets for layer in layers]


def check_panel_count(count: int) -> None:
    if count > limits.MAX_PANELS:
        raise MotesError(f"That would be {count:,} panels, and the limit is {limits.MAX_PANELS}.")


def _facets(cloud: Cloud, options: Encodings) -> list[HasLabel | None]:
    if options.facet is None:
        return [None]
    values = cloud.column("facet", options.facet)
    present, has_missing = distinct(values)
    if len(present) > limits.MAX_PANELS:
        raise MotesError(
            f"facet needs a column of at most {limits.MAX_PANELS} labels, and this has more."
        )
    labels = [label for label in ordered_labels(values) if label in present]
    return [HasLabel(options.facet, label) for label in [*labels, *[None] * has_missing]]


def _encodings_by_panel(cloud: Cloud, asked: Encodings, columns: Sequence[Any]) -> list[Encodings]:
    """Each colour option goes to the panels that it suits. One that suits none goes to all."""
    names = (*CATEGORY_OPTIONS, *RAMP_OPTIONS, "highlight")
    given = {name: value for name, value in asked.given().items() if name in names}
    unset = replace(asked, **{name: getattr(Encodings, name) for name in given})
    if is_word(asked.finish, "auto"):  # any of them may show numbers, which a gloss would move
        unset = replace(unset, finish="matte")
    suited = [{n for n in given if _suits(cloud, c, n, given[n], unset)} for c in columns]
    idle = given.keys() - set().union(*suited)
    return [
        replace(unset, color=column, **{name: given[name] for name in own | idle})
        for column, own in zip(columns, suited, strict=True)
    ]


def _suits(cloud: Cloud, column: Any, option: str, value: Any, unset: Encodings) -> bool:
    is_height = column == HEIGHT and not cloud.has_column(column)
    if is_height or not is_categorical(values := cloud.column("panels", column), unset):
        return option in RAMP_OPTIONS
    if option in RAMP_OPTIONS:
        return False
    is_list = option == "palette" and not hasattr(value, "keys")
    asked = (
        () if is_list else map(label_text, listed(value.keys() if option == "palette" else value))
    )
    return is_list or not set(asked).isdisjoint(distinct(values)[0])
