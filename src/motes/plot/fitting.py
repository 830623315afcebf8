"""The one pipeline from rows to a `Plot`, whether they are in memory, in partitions or in steps.

A source gathers a cloud. A transform, a pose and each panel's style are fitted to the cloud, and a
framing to them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motes.data.cloud import Cloud
from motes.data.sources.source import Source
from motes.plot import conflicts, studio
from motes.plot.arguments import checked
from motes.plot.aspect import fit_transform, needs_axes
from motes.plot.framing import Framing, outward
from motes.plot.groupings import groupings
from motes.plot.guides import ScaleBar
from motes.plot.layer import DataLayer, Layer
from motes.plot.options import Options, is_given
from motes.plot.page import Page
from motes.plot.panels import fit_panels
from motes.plot.plot import Plot
from motes.plot.pose import Pose
from motes.plot.querying import query_of
from motes.plot.view import View
from motes.readers.files import paths_of
from motes.readers.pairing import by_index
from motes.scene import Camera, Scene, Spheres
from motes.scene.geometry import BULK_SAMPLE, bulk

if TYPE_CHECKING:
    from motes.renderers.prepared import Domain


def fit_plot(source: Source, options: Options) -> Plot:
    options = checked(options)
    conflicts.refuse_contradictions(options)
    chose_shadows = is_given(options.shadows)
    if not source.in_memory:
        options = conflicts.for_partitions(options)
    query = replace(query_of(options), outward=outward(Pose.likely(options)))
    cloud = source.gather(query)
    index = source.row_labels(cloud.dataset)
    options = replace(
        options, **{n: by_index(n, getattr(options, n), index) for n in query.per_row}
    )
    cloud = cloud.transformed(fit_transform(cloud, options))
    axes = bool(options.axes) if is_given(options.axes) else needs_axes(cloud.transform)
    if named := groupings(cloud, options):
        cloud = replace(cloud, groupings=named)
    pose = Pose.fit(cloud, options, axes)
    panels = tuple(fit_panels(cloud, options, pose.up, source.path))
    layer = panels[0].data_layers[0]
    ncols = options.ncols or (len(options.panels or ()) if options.facet is not None else 0)
    scale_bar = ScaleBar.of(layer) if options.scalebar else None
    page = Page(options.title, options.legend, axes, scale_bar, ncols or None)
    framing = frame_layers([layer], pose)
    view = replace(_view(layer, pose, framing, options), may_even_light=not chose_shadows)
    if view.crops_unasked:
        framing.mention_far_points()
    conflicts.mention_idle_view(options)
    if not axes and not is_given(options.axes):
        conflicts.mention_idle_labels(cloud, options)
    # Panels of the same points differ in their radii, and in one domain they still share a BVH.
    is_shared = not source.in_memory or len(panels) > 1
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
    return Framing.fit(list(dict.fromkeys(layer.body for layer in layers)), pose)


def domain_of(layers: Sequence[DataLayer], count: int) -> "Domain":
    """What one layer's spheres would choose for themselves, if a process held them all."""
    from motes.renderers.bvh import Space
    from motes.renderers.grid_layout import SAMPLE, GridLayout, bounds_of
    from motes.renderers.prepared import Domain

    styles = {layer.cloud: layer.fitted for layer in layers}
    clouds: dict[Cloud, np.ndarray] = {c: style.points(c).radii for c, style in styles.items()}

    def sample(most: int) -> list[np.ndarray]:
        picks = [
            (c.centers[at], radii[at]) for c, radii in clouds.items() for at in [c.sample(most)]
        ]
        return [np.concatenate(arrays) for arrays in zip(*picks, strict=True)]

    centers, radii = sample(SAMPLE)
    layout = GridLayout.choose(count, centers, radii, bounds_of([c.centers for c in clouds]))
    return Domain(Space(*bulk(*sample(BULK_SAMPLE))), layout)


def _view(layer: DataLayer, pose: Pose, framing: Framing, options: Options) -> View:
    camera = framing.camera
    if isinstance(options.camera, Camera):
        camera = replace(options.camera, aperture=options.aperture or options.camera.aperture)
    setting = Scene(
        Spheres([], 1),
        camera,
        lights=[options.light or studio.key_light(camera, pose.up)],
        background=options.background,
        floor=framing.floor if options.floor else None,
        ambient=studio.ambient(layer.cloud.count, layer.fitted.coloring.photographic),
        interreflection=studio.interreflection(layer.fitted.coloring.photographic),
    )
    follows = options.light is None
    return View.of(
        setting, str(options.shadows), pose=pose, framing=framing, light_follows_camera=follows
    )
