"""Points with an opacity of 0 are not drawn, so no key names a group that has no others."""

from dataclasses import replace

from motes.data.cloud import Cloud
from motes.data.values import distinct
from motes.plot.scales.categories import Categories
from motes.plot.style import Style


def without_invisible(style: Style, cloud: Cloud) -> Style:
    """A style whose categories are only those that have a point that can be seen."""
    coloring, scale = style.coloring, style.coloring.scale
    if not isinstance(scale, Categories) or (shown := style.visible(cloud)) is None:
        return style
    values = coloring.read(cloud)
    (kept, kept_missing), (lost, lost_missing) = distinct(values[shown]), distinct(values[~shown])
    scale = replace(
        scale,
        present=scale.present - (set(lost) - set(kept)),
        has_missing=scale.has_missing and (kept_missing or not lost_missing),
    )
    return replace(style, coloring=replace(coloring, scale=scale))
