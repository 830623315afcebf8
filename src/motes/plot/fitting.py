"""The one pipeline from rows to a `Plot`, whether they are in memory, in partitions or in steps.

A source gathers a cloud. A transform, a pose and each panel's style are fitted to the cloud, and a
framing to them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from motes.checks import Vector
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.sources.source import Source
from motes.plot import conflicts, studio
from motes.plot.arguments import checked
from motes.plot.extent import Extent
from motes.plot.given import is_word
from motes.plot.guides.axes import ScaleBar
from motes.plot.guides.tripod import Tripod
from motes.plot.invisible import without_invisible
from motes.plot.layer import DataLayer, Layer
from motes.plot.marks import marks_of
from motes.plot.marks.ellipsoidal import Ellipsoidal
from motes.plot.marks.mark import Mark
from motes.plot.marks.oriented import Oriented
from motes.plot.marks.point_shapes import shaped
from motes.plot.options import Encodings, PlotOptions, ViewOptions
from motes.plot.page import Page
from motes.plot.panels import fit_panels
from motes.plot.plot import Plot
from motes.plot.presets import Preset
from motes.plot.querying import query_of
from motes.plot.scales.aspect import fit_transform, is_in_data_units, needs_axes
from motes.plot.style import Style
from motes.plot.view.framing import Framing, outward
from motes.plot.view.groupings import groupings
from motes.plot.view.outline import LimitsBody
from motes.plot.view.pose import Pose
from motes.plot.view.view import View
from motes.readers import File
from motes.readers.files import paths_of
from motes.readers.pairing import by_index
from motes.readers.units import length_unit
from motes.scene import FINISHES, Camera, Scene, Spheres
from motes.scene.geometry import BULK_SAMPLE, bulk

if TYPE_CHECKING:
    from motes.renderers.prepared import Domain


def fit_plot(source: Source, mark: type[Mark], options: PlotOptions) -> Plot:
    """The plot of a source's rows, each drawn with that `mark`."""
    options = checked(options)
    conflicts.refuse_contradictions(options)
    marks = marks_of(mark, options)
    if not source.in_memory:
        conflicts.refuse_for_partitions(options, marks)
    query = replace(query_of(options), outward=outward(Pose.likely(options)))
    cloud = source.gather(query)
    index = source.row_labels(cloud.dataset)
    paired = {name: by_index(name, getattr(options, name), index) for name in query.per_row}
    options = replace(options, **paired)
    # A table from `read` may have been rescaled since, and atoms' bonds are in their unit.
    converts = source.path is not None and not Preset.of(cloud).leads_units
    unit = length_unit(options.unit) if converts else None
    cloud = cloud.transformed(fit_transform(cloud, options, mark.has_lengths, unit))
    axes = _has_axes(cloud, options)
    if named := groupings(cloud, options):
        cloud = replace(cloud, groupings=named)
    pose = Pose.fit(cloud, options, axes)
    fit = partial(_fit_layer, cloud, query_of(options), marks_of(mark, options), source.path)
    page_color = studio.page_color(options.background)
    panels = tuple(fit_panels(partial(fit, pose.up, page_color), cloud, options))
    layer = panels[0].data_layers[0]
    page = _page(layer, options, axes)
    if options.text is not None:
        cloud.column("text", options.text)
    framing = frame_layers([each for panel in panels for each in panel.layers], pose)
    view = _view(layer, pose, framing, ViewOptions.of(options))
    if view.crops_unasked:
        framing.mention_far_points()
    conflicts.mention_idle_view(options)
    if not axes and options.axes is None:
        conflicts.mention_idle_labels(cloud, options)
    # Panels of the same points differ in their radii, and in one domain they still share a BVH.
    is_shared = not source.in_memory or len(panels) > 1
    # Discs and ellipsoids would choose another grid for themselves than they get in partitions.
    is_shared |= isinstance(layer.marks[0], Oriented) and view.shadows == "volume"
    domain = domain_of([layer], cloud.count) if is_shared else None
    return Plot(panels, view, page, domain, paths_of(source.path) if source.path else ())


def refit(plot: Plot, count: int | None = None) -> Plot:
    """Frame a plot again once its layers have changed. `count` points are drawn at a time."""
    view = plot.view
    domain = plot.domain if count is None else domain_of(plot.data_layers, count)
    if view.pose and view.framing:
        before, framing = view.framing.far, frame_layers(plot.layers, view.pose)
        view = view.reframed(framing)
        if view.crops_unasked and framing.far != before:
            framing.mention_far_points()
    return replace(plot, view=view, domain=domain)


def frame_layers(layers: Sequence[Layer], pose: Pose) -> Framing:
    limits = [LimitsBody(each.cloud) for each in layers if isinstance(each, DataLayer)][:1]
    bodies = dict.fromkeys(layer.body for layer in layers)
    return Framing.fit([*bodies, *limits * pose.axes], pose)


def domain_of(layers: Sequence[DataLayer], count: int) -> "Domain":
    """What one layer's spheres would choose for themselves, if a process held them all."""
    from motes.renderers.bvh import Space
    from motes.renderers.grid_layout import SAMPLE, GridLayout, bounds_of
    from motes.renderers.prepared import Domain

    styles = {layer.cloud: layer.style for layer in layers}
    clouds: dict[Cloud, np.ndarray] = {c: style.points(c).radii for c, style in styles.items()}

    def sample(most: int) -> list[np.ndarray]:
        picks = [
            (c.centers[at], radii[at]) for c, radii in clouds.items() for at in [c.sample(most)]
        ]
        return [np.concatenate(arrays) for arrays in zip(*picks, strict=True)]

    centers, radii = sample(SAMPLE)
    layout = GridLayout.choose(count, centers, radii, bounds_of([c.centers for c in clouds]))
    return Domain(Space(*bulk(*sample(BULK_SAMPLE))), layout)


def _has_axes(cloud: Cloud, options: PlotOptions) -> bool:
    """Unasked, a scale bar or a length in the data's units shows that the columns are places."""
    if options.axes is not None:
        return options.axes is True
    is_space = options.scalebar or is_in_data_units(options, options.radius)
    return needs_axes(cloud.transform) or (Preset.of(cloud).is_measured and not is_space)


def _fit_layer(
    cloud: Cloud,
    query: Query,
    marks: tuple[Mark, ...],
    path: File | None,
    up: Vector,
    page: Vector,
    encodings: Encodings,
) -> DataLayer:
    marks = shaped(marks[0], cloud), *marks[1:]
    borrowed: dict[str, Any] = {name: None for mark in marks for name in mark.borrowed}
    style = Style.fit(cloud, encodings := replace(encodings, **borrowed), up, page)
    style = without_invisible(style, cloud)
    layer = DataLayer(cloud, query, marks, encodings, style, path)
    layer = layer.sized_for(cloud, Extent.of(cloud))
    is_flat = _holds_light(layer) and is_word(encodings.finish, "auto")
    return layer.styled(replace(layer.style, material=FINISHES["flat"])) if is_flat else layer


def _page(layer: DataLayer, options: PlotOptions, axes: bool) -> Page:
    """The words and guides that the options ask for round the pictures."""
    ncols = options.ncols or (len(options.panels or ()) if options.facet is not None else 0)
    length = options.scalebar if isinstance(options.scalebar, float) else None
    scale_bar = ScaleBar.of(layer, length) if options.scalebar else None
    tripod = Tripod.of(layer) if options.axes == "corner" else None
    return Page(options.title, options.legend, axes, scale_bar, ncols or None, tripod=tripod)


def _holds_light(layer: DataLayer) -> bool:
    """Whether it is splats just as they were fitted to photographs, which shading would spoil."""
    is_own = isinstance(layer.marks[0], Ellipsoidal) and not layer.style.sizing.least
    return is_own and layer.style.coloring.photographic and Preset.of(layer.cloud).holds_light


def _view(layer: DataLayer, pose: Pose, framing: Framing, options: ViewOptions) -> View:
    camera = framing.camera
    if isinstance(options.camera, Camera):
        camera = replace(options.camera, aperture=options.aperture or options.camera.aperture)
    has_floor = Preset.of(layer.cloud).has_floor and abs(pose.elev) < 90
    setting = Scene(
        Spheres([], 1),
        camera,
        lights=[options.light or studio.key_light(camera, pose.up)],
        background=options.background,
        floor=framing.floor if (has_floor if options.floor is None else options.floor) else None,
        ambient=studio.ambient(layer.cloud.count, layer.style.coloring.photographic),
        interreflection=studio.interreflection(layer.style.coloring.photographic),
    )
    follows = options.light is None
    is_unlit = follows and _holds_light(layer) and layer.style.material.flat
    shadows = options.shadows or (
        "off" if is_unlit else "soft" if layer.cloud.in_memory else "volume"
    )
    return View.of(
        setting, shadows, pose=pose, framing=framing, light_follows_camera=follows, asked=options
    )
