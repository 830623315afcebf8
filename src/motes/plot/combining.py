"""Several plots as one: laid over each other, or side by side. The first one's view serves all."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from motes.data.transform import Transform
from motes.errors import MotesError, notice, without_notices
from motes.plot.extent import Extent
from motes.plot.fitting import refit
from motes.plot.given import is_word
from motes.plot.guides.axes import ScaleBar, has_depth
from motes.plot.guides.tripod import Tripod
from motes.plot.layer import DataLayer, Layer
from motes.plot.marks.points import Points
from motes.plot.options import ViewOptions
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.plot.presets import Preset
from motes.plot.scales.aspect import is_in_data_units, joint_transform, needs_axes
from motes.plot.scales.labels import Labels
from motes.plot.shared_scales import with_shared_scales
from motes.plot.view.pose import Aim

_LEGEND_RANKS = {False: 0, True: 1, "right": 2, "bottom": 2, "on data": 3}
_DWARFED = 0.15  # of the range that the panels share


def overlaid(plots: Sequence[Plot]) -> Plot:
    """One plot with the layers of several.

    A plot of one panel goes into each panel of the others. A plot's title names it in the legend,
    if it has one colour.
    """
    if any(plot.neighbours for plot in plots):
        raise MotesError("Panels with views of their own cannot be overlaid. Overlay, then grid.")
    first = max(plots, key=lambda plot: len(plot.panels))
    if {len(plot.panels) for plot in plots} - {1, len(first.panels)}:
        raise MotesError("Figures with panels can be overlaid only if they have as many.")
    titles = [plot.page.title for plot in plots]
    plots = list(map(_named_by_title, plots))
    is_keyed = any(layer.style.coloring.plain for layer in plots[0].data_layers)
    # Beside other titles in the legend, the first is one among equals and no title for them all.
    title = None if is_keyed and any(titles[1:]) else titles[0]

    def panel(number: int) -> Panel:
        parts = [plot.panels[number % len(plot.panels)] for plot in plots]
        layers = tuple(layer for part in parts for layer in part.layers)
        annotations = tuple(each for part in parts for each in part.annotations)
        return replace(first.panels[number], layers=layers, annotations=annotations)

    panels = tuple(map(panel, range(len(first.panels))))
    arranged = {name: getattr(first.page, name) for name in ("ncols", "letters", "row_titles")}
    page = replace(plots[0].page, title=title, **arranged)
    return _joined(replace(plots[0], panels=panels, page=page), plots, in_one_picture=True)


def in_one_view(plots: Sequence[Plot]) -> Plot:
    """One plot with the panels of several, side by side."""
    panels = tuple(panel for plot in plots for panel in plot.panels)
    return _joined(replace(plots[0], panels=panels), plots, in_one_picture=False)


def _named_by_title(plot: Plot) -> Plot:
    title = plot.page.title
    return plot.with_layers(
        lambda layer: (
            replace(layer, name=title) if title and isinstance(layer, DataLayer) else layer
        )
    )


def _named_on_data(layer: Layer) -> Layer:
    """The first figure's choice holds for a layer that made none."""
    if isinstance(layer, DataLayer) and layer.encodings.legend is True:
        return replace(layer, encodings=replace(layer.encodings, legend="on data"))
    return layer


def _joined(plot: Plot, parts: Sequence[Plot], in_one_picture: bool) -> Plot:
    """With one transform, colours that agree, and a view and a page that serve all the parts."""
    inputs = tuple(path for part in parts for path in part.inputs)
    planes = dict.fromkeys(plane for part in parts for plane in part.view.setting.planes)
    view = replace(plot.view, setting=replace(plot.view.setting, planes=tuple(planes)))
    plot = replace(plot, view=view, inputs=inputs, domain=None)
    if not plot.data_layers:
        return plot
    if parts[0].page.legend == "on data":
        plot = plot.with_layers(_named_on_data)
    first, asked = plot.data_layers[0], _first_asked(parts)
    is_chosen = is_in_data_units(asked, first.encodings.radius) or not is_word(asked.aspect, "auto")
    transform = joint_transform(
        [*dict.fromkeys(each.cloud for each in plot.data_layers)], is_chosen
    )
    _mention_misfits(plot, transform)
    _mention_lost_views(parts)
    own_logs = [[each.log for each in layer.cloud.transform.scales] for layer in plot.data_layers]
    with without_notices():  # each was given when its figure was made
        plot = _in_one_space(plot, transform, in_one_picture)
    for layer, logs in zip(plot.data_layers, own_logs, strict=True):
        if logs != [each.log for each in transform.scales]:  # for the notices of what a log cuts
            layer.sized_for(layer.cloud, Extent.of(layer.cloud))
    if not in_one_picture:
        _mention_dwarfed_panels(plot)
    changed = with_shared_scales(list(dict.fromkeys(plot.data_layers)), in_one_picture)
    plot = _with_page_of_all(plot.with_layers(lambda layer: changed.get(layer, layer)), parts)
    if any(panel.partitioned for panel in plot.panels):
        plot = _with_volume_shadows(plot)
    count = sum(cloud.count for cloud in {layer.cloud for layer in plot.data_layers})
    return refit(plot, count if any(part.domain for part in parts) else None)


def _first_asked(parts: Sequence[Plot]) -> ViewOptions:
    """What was asked of the view of the first part that was made from data."""
    return next(part.view.asked for part in parts if part.view.asked)


def _mention_misfits(plot: Plot, transform: Transform) -> None:
    """What one view and one transform make of parts that were not meant for them."""
    layers = plot.data_layers
    if not transform.is_identity and len(layers) < len(plot.layers):
        notice("The axes have scales of their own, which a scene's shapes do not follow.")
    rescaled = (each for each in layers if each.cloud.transform.aspect != transform.aspect)
    if not all(is_word(layer.encodings.radius, "auto") for layer in rescaled):
        notice(
            "The figures share scales that are not the data's own, so a radius in data units no "
            "longer fits. Use size, or give all the figures one aspect."
        )
    if len(layers[0].cloud.axes) == 2 and any(has_depth(layer.cloud) for layer in layers):
        notice("The first figure is flat, so all are seen from above.")


def _mention_lost_views(parts: Sequence[Plot]) -> None:
    first, *others = [part.view.asked for part in parts if part.view.asked]
    for options, name in product(others, ("elev", "azim", "up", "projection")):
        if getattr(options, name) not in (
            None,
            getattr(first, name) or getattr(parts[0].view.pose, name, None),
        ):
            notice(f"All share the first figure's view, so another's {name} has no effect.")
            return


def _mention_dwarfed_panels(plot: Plot) -> None:
    """Figures of unrelated columns have no range in common."""
    samples = [
        np.vstack([each.cloud.centers[each.cloud.canonical_sample] for each in panel.data_layers])
        for panel in plot.panels
        if panel.data_layers
    ]
    whole = np.ptp(np.vstack(samples), axis=0).max()
    if any(0 < np.ptp(points, axis=0).max() < _DWARFED * whole for points in samples):
        notice(
            "Panels share one view and one range on each axis, in which some are tiny. "
            "share_view=False gives each its own."
        )


def _in_one_space(plot: Plot, transform: Transform, in_one_picture: bool) -> Plot:
    """Automatic sizes are fitted again, to the picture that the layers are now seen in."""
    clouds = list(dict.fromkeys(layer.cloud for layer in plot.data_layers))
    moved = {cloud: cloud.transformed(transform) for cloud in clouds}
    largest = max(moved.values(), key=lambda cloud: (len(cloud) > 1) * Extent.of(cloud).span)
    span = Extent.of(largest).span

    def placed(layer: Layer) -> Layer:
        if not isinstance(layer, DataLayer):
            return layer
        cloud, old = moved[layer.cloud], layer.cloud
        layer = replace(layer, cloud=cloud)
        if not cloud.transform.encodes_like(old.transform):  # heights are in a new unit
            labels = Labels.fit(cloud, layer.encodings.labels, layer.encodings.unit)
            layer = layer.styled(replace(layer.style, labels=labels)).colored(layer.encodings)
        if cloud is not old or (in_one_picture and cloud is not largest):
            layer = layer.sized_for(cloud, replace(Extent.of(cloud), span=span))
        return layer

    plot = plot.with_layers(placed)
    return _reaching_across(_sized_together(plot) if in_one_picture else plot)


def _reaching_across(plot: Plot) -> Plot:
    """With marks that run to the end of a log axis told how far all the layers take it."""
    if not any(scale.log for scale in plot.transform.scales):
        return plot
    box = np.vstack([np.quantile(each.cloud.centers, [0, 1], axis=0) for each in plot.data_layers])
    box = np.quantile(box, [0, 1], axis=0)
    return plot.with_layers(
        lambda layer: (
            replace(layer, marks=tuple(mark.among(layer.cloud, box) for mark in layer.marks))
            if isinstance(layer, DataLayer)
            else layer
        )
    )


def _sized_together(plot: Plot) -> Plot:
    """The layer with the most points sets the automatic radius of the others."""
    with_points = [layer for layer in plot.data_layers if isinstance(layer.marks[0], Points)]
    leader = max(with_points or plot.data_layers, key=lambda layer: layer.cloud.count)
    own, cloud = replace(leader.style.sizing, areas=None), leader.cloud
    radius = float(np.median(own.unscaled_radii(cloud)[cloud.canonical_sample]))
    # Markers of the size of a scan's points would sink into its surface.
    is_shared = own.radius is not None and not Preset.of(cloud).is_surface

    def sized(layer: Layer) -> Layer:
        if not isinstance(layer, DataLayer) or layer is leader or not with_points:
            return layer
        is_points = isinstance(layer.marks[0], Points)
        if is_points and (not is_shared or Preset.of(layer.cloud).is_surface):
            return layer
        extent = replace(Extent.of(layer.cloud), span=layer.style.span)
        return layer.styled(replace(layer.style, beside=radius)).sized_for(layer.cloud, extent)

    return plot.with_layers(sized)


def _with_page_of_all(plot: Plot, parts: Sequence[Plot]) -> Plot:
    layer, pose, options = plot.data_layers[0], plot.view.pose, _first_asked(parts)
    axes = any(part.page.axes for part in parts if part is parts[0] or _insists_on_axes(part))
    has_tripod = any(part.page.tripod for part in parts)
    is_free = options.axes is None and not has_tripod
    axes = bool(pose) and (axes or (needs_axes(plot.transform) and is_free))
    bars = [part.page.scale_bar for part in parts if part.page.scale_bar]
    page = replace(
        plot.page,
        legend=max((part.page.legend for part in parts), key=_LEGEND_RANKS.__getitem__),
        axes=axes,
        scale_bar=ScaleBar.of(layer, bars[0].length) if bars else None,
        tripod=Tripod.of(layer) if has_tripod else None,
    )
    if pose:
        target = options.camera.target(plot.place) if isinstance(options.camera, Aim) else None
        pose = replace(pose, axes=axes, target=target or pose.target)
    return replace(plot, page=page, view=replace(plot.view, pose=pose))


def _insists_on_axes(plot: Plot) -> bool:
    """A few marks from a table do not give axes to a figure that has none."""
    return bool(plot.view.asked and plot.view.asked.axes) or needs_axes(plot.transform)


def _with_volume_shadows(plot: Plot) -> Plot:
    if plot.view.shadows in ("volume", "off"):
        return plot
    if not plot.view.asked or plot.view.asked.shadows:
        notice("One of the figures is in partitions, so all have volume shadows.")
    return plot.with_view(replace(plot.view, shadow_mode="volume"))
