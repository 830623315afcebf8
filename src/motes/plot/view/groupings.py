"""The columns whose categories a figure names, so that the frame must show each of them."""

from typing import Any

import numpy as np

from motes.data.cloud import Cloud
from motes.plot.extent import has_strays
from motes.plot.given import has_rows
from motes.plot.options import PlotOptions
from motes.plot.presets import Preset
from motes.plot.scales.label_columns import evident_label, is_categorical


def groupings(cloud: Cloud, options: PlotOptions) -> tuple[Any, ...]:
    """Names, or values for each row. There are none where no point is left out anyway."""
    has_labels = cloud.dataset.table.shape[1] > len(cloud.axes) or any(
        map(has_rows, (options.color, options.highlight, options.facet))
    )
    if Preset.of(cloud).tail or not (has_labels and has_strays(cloud)):
        return ()
    colors = options.panels or [options.color]
    if options.panels is None and options.color is None:
        colors = [cloud.dataset.color or evident_label(cloud)]
    labels = [
        source
        for source in (*colors, options.highlight)
        if _is_column(cloud, source) and is_categorical(cloud.column("color", source), options)
    ]
    return (*labels, *([] if options.facet is None else [options.facet]))


def _is_column(cloud: Cloud, source: Any) -> bool:
    if isinstance(source, str | int | np.integer):
        return cloud.has_column(source)
    return has_rows(source) and np.shape(source) == (len(cloud.dataset.table),)
