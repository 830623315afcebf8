"""Points with an opacity of 0 are not drawn, so no output holds them or names their group."""

from dataclasses import replace

import numpy as np

from motes.data.cloud import Cloud
from motes.data.values import distinct
from motes.plot.filters import Visible
from motes.plot.scales.categories import Categories
from motes.plot.scales.opacity import with_alpha
from motes.plot.style import Style


def without_invisible(style: Style, cloud: Cloud) -> Style:
    """A style that leaves those points out, and has no key to a category that has no others."""
    visible = Visible(opacity := with_alpha(style.opacity, style.coloring))
    if not len(cloud) or np.all(np.asarray(opacity(cloud)) > 0):
        return style
    style = replace(style, filters=tuple(dict.fromkeys((*style.filters, visible))))
    coloring, scale = style.coloring, style.coloring.scale
    if not isinstance(scale, Categories):
        return style
    values, shown = coloring.read(cloud), visible.shown(cloud)
    (kept, kept_missing), (lost, lost_missing) = distinct(values[shown]), distinct(values[~shown])
    scale = replace(
        scale,
        present=scale.present - (set(lost) - set(kept)),
        has_missing=scale.has_missing and (kept_missing or not lost_missing),
    )
    return replace(style, coloring=replace(coloring, scale=scale))
