"""The panels of a plot: one for each column of `panels`, and for each value of `facet`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from motes import limits
from motes.checks import Vector
from motes.data.cloud import Cloud
from motes.data.values import distinct, label_text, ordered_labels
from motes.errors import MotesError
from motes.plot import mathtext
from motes.plot.arguments import listed
from motes.plot.coloring import HEIGHT
from motes.plot.filters import HasLabel
from motes.plot.label_columns import is_categorical
from motes.plot.layer import DataLayer, Layer
from motes.plot.options import CATEGORY_OPTIONS, RAMP_OPTIONS, Options, is_given
from motes.plot.style import Style
from motes.readers import File
from motes.scene import Shapes

if TYPE_CHECKING:
    from motes.renderers.partitioned import PartitionedShapes


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture, whose layers shade and hide each other."""

    layers: tuple[Layer, ...]
    title: str = ""

    @property
    def data_layers(self) -> list[DataLayer]:
        return [layer for layer in self.layers if isinstance(layer, DataLayer)]

    @cached_property
    def shapes(self) -> Shapes:
        """Those that this process holds."""
        return Shapes.of_layers([layer.shapes for layer in self.layers])

    @cached_property
    def partitioned(self) -> "PartitionedShapes | None":
        """Those that it does not."""
        from motes.renderers.partitioned import PartitionedShapes

        sources = [
            source
            for number, layer in enumerate(self.layers)
            if isinstance(layer, DataLayer) and (source := layer.partitions(number))
        ]
        return PartitionedShapes(sources) if sources else None


def fit_panels(cloud: Cloud, options: Options, up: Vector, path: File | None) -> list[Panel]:
    """All share the cloud and its sizes. With both options, a facet's panels stand in a row."""
    facets = _facets(cloud, options)
    if (count := len(facets) * len(options.panels or [None])) > limits.MAX_PANELS:
        raise MotesError(f"That would be {count:,} panels, and the limit is {limits.MAX_PANELS}.")
    first, *others = _options_by_panel(cloud, options) if options.panels else [options]
    styles = [Style.fit(cloud, first, up)]
    styles += [styles[0].colored(cloud, each) for each in others]

    def panel(style: Style, facet: HasLabel | None) -> Panel:
        words = [style.labels.name(style.coloring.about)] if options.panels else []
        if facet:
            column = str(cloud.column("facet", facet.source).name)
            words.append(style.labels.value(column, facet.label))
            style = replace(style, filters=(facet,))
        layer = DataLayer(cloud, style, path)
        return Panel((layer,), mathtext.joined(words, ", "))

    return [panel(style, facet) for facet in facets for style in styles]


def _facets(cloud: Cloud, options: Options) -> list[HasLabel | None]:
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


def _options_by_panel(cloud: Cloud, options: Options) -> list[Options]:
    """Each colour option goes to the panels that it suits. One that suits none goes to all."""
    names = (*CATEGORY_OPTIONS, *RAMP_OPTIONS, "highlight")
    given = {name: value for name in names if is_given(value := getattr(options, name))}
    unset = replace(options, **{name: getattr(Options, name) for name in given})
    suited = [{n for n in given if _suits(cloud, c, n, given[n], unset)} for c in options.panels]
    idle = given.keys() - set().union(*suited)
    return [
        replace(unset, color=column, **{name: given[name] for name in own | idle})
        for column, own in zip(options.panels, suited, strict=True)
    ]


def _suits(cloud: Cloud, column: Any, option: str, value: Any, unset: Options) -> bool:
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
