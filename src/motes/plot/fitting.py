"""The one pipeline from rows to a `Plot`, whether they are in memory, in partitions or in steps.

A source gathers a cloud. A pose and a style are fitted to the cloud, and a framing to them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from motes.data.cloud import Cloud
from motes.data.sources import Source
from motes.errors import notice
from motes.plot import studio
from motes.plot.arguments import checked
from motes.plot.framing import Framing
from motes.plot.layer import DataLayer
from motes.plot.options import Options, is_given
from motes.plot.page import Page
from motes.plot.plot import Panel, Plot
from motes.plot.pose import Pose
from motes.plot.querying import query_of
from motes.plot.style import Style
from motes.plot.view import View
from motes.scene import FINISHES, Material, Scene, Spheres
from motes.scene.geometry import BULK_SAMPLE, bulk

if TYPE_CHECKING:
    from motes.renderers.prepared import Domain

_LOPSIDED = 50


def fit_plot(source: Source, options: Options) -> Plot:
    options = checked(options)
    if not source.in_memory:
        options = _for_partitions(options)
    cloud = source.gather(query_of(options))
    pose = Pose.fit(cloud, options)
    layer = DataLayer(cloud, Style.fit(cloud, options, pose.up), source.path)
    framing = frame_layers([layer], pose)
    view = _view(layer, pose, framing, options)
    if framing.far and view.is_fitted and pose.zoom <= 1:
        framing.mention_far_points()
    _mention_units(cloud)
    _mention_idle_view(options)
    domain = None if source.in_memory else domain_of([layer], cloud.count)
    inputs = (source.path,) if source.path else ()
    return Plot((Panel((layer,)),), view, Page.of(options), domain, inputs)


def refit(plot: Plot, count: int | None = None) -> Plot:
    """Frame a plot again once its layers have changed. `count` points are drawn at a time."""
    view, layers = plot.view, plot.data_layers
    assert view.pose and view.framing
    framing = frame_layers(layers, view.pose)
    if framing.far not in (0, view.framing.far) and view.is_fitted and view.pose.zoom <= 1:
        framing.mention_far_points()
    domain = plot.domain if count is None else domain_of(layers, count)
    return replace(plot, view=view.reframed(framing), domain=domain)


def frame_layers(layers: Sequence[DataLayer], pose: Pose) -> Framing:
    sized = dict.fromkeys((layer.cloud, layer.fitted.sizing) for layer in layers)
    return Framing.fit(list(sized), pose)


def domain_of(layers: Sequence[DataLayer], count: int) -> "Domain":
    """What one layer's spheres would choose for themselves, if a process held them all."""
    from motes.renderers.bvh import Space
    from motes.renderers.density.layout import SAMPLE, GridLayout
    from motes.renderers.prepared import Domain

    clouds = {layer.cloud: layer.fitted.spheres(layer.cloud).radii for layer in layers}

    def sample(most: int) -> list[np.ndarray]:
        picks = [
            (c.centers[at], radii[at]) for c, radii in clouds.items() for at in [c.sample(most)]
        ]
        return [np.concatenate(arrays) for arrays in zip(*picks, strict=True)]

    low = np.min([cloud.centers.min(axis=0) for cloud in clouds], axis=0)
    high = np.max([cloud.centers.max(axis=0) for cloud in clouds], axis=0)
    centers, radii = sample(SAMPLE)
    layout = GridLayout.choose(count, centers, radii, (low, high))
    return Domain(Space(*bulk(*sample(BULK_SAMPLE))), layout)


def _view(layer: DataLayer, pose: Pose, framing: Framing, options: Options) -> View:
    camera = options.camera or framing.camera
    setting = Scene(
        Spheres([], 1),
        camera,
        lights=[options.light or studio.key_light(camera, pose.up)],
        background=options.background,
        floor=framing.floor if options.floor else None,
        ambient=studio.ambient(layer.cloud.count, layer.fitted.coloring.photographic),
    )
    follows = options.light is None
    return View.of(
        setting, str(options.shadows), pose=pose, framing=framing, light_follows_camera=follows
    )


def _for_partitions(options: Options) -> Options:
    """Refuse what cannot be split, before any partition is read."""
    from motes.renderers.partitioned import check_splittable

    shadows = options.shadows if is_given(options.shadows) else "volume"
    finish = FINISHES.get(options.finish, options.finish)
    check_splittable(shadows, isinstance(finish, Material) and finish.reflectance > 0)
    return replace(options, shadows=shadows)


def _mention_units(cloud: Cloud) -> None:
    """Columns such as age and income make a line, since space has one scale."""
    spreads = np.subtract(*np.percentile(cloud.centers[cloud.sample(1024)], [90, 10], axis=0))
    _, second, first = spreads.argsort()
    if cloud.dataset.kind == "table" and 0 < spreads[second] < spreads[first] / _LOPSIDED:
        notice(
            f"Column {cloud.axes[first]!r} spans {spreads[first] / spreads[second]:,.0f} times as "
            "far as the others, and all are drawn to one scale. If their units differ, "
            "standardise them."
        )


def _mention_idle_view(options: Options) -> None:
    given = {
        "elev": is_given(options.elev),
        "azim": is_given(options.azim),
        "zoom": options.zoom != 1,
        "projection": options.projection == "orthographic"
        and getattr(options.camera, "projection", None) != "orthographic",
    }
    if options.camera is not None and (idle := [name for name in given if given[name]]):
        notice(f"camera replaces the fitted view, so {idle[0]} has no effect.")
