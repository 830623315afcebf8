"""Options that are each good, but do not go with each other or with the source."""

from dataclasses import replace

from motes.data.cloud import Cloud
from motes.data.selection import AXIS_NAMES
from motes.errors import MotesError, notice
from motes.plot.options import LineOptions, Options, is_given
from motes.scene import FINISHES, Camera, Material


def refuse_contradictions(options: Options) -> None:
    if options.panels is not None and (options.color is not None or not options.panels):
        raise MotesError("panels needs one or more columns, and takes the place of color.")
    if options.ncols and options.panels is None and options.facet is None:
        raise MotesError("ncols arranges the pictures of panels or facet, and there is only one.")


def for_partitions(options: Options) -> Options:
    """Refuse what cannot be split, before any partition is read."""
    from motes.renderers.partitioned import check_splittable

    shadows = options.shadows if is_given(options.shadows) else "volume"
    finish = FINISHES.get(options.finish, options.finish)
    check_splittable(shadows, isinstance(finish, Material) and finish.reflectance > 0)
    is_opaque = not is_given(options.opacity) or (
        isinstance(options.opacity, float) and options.opacity == 1
    )
    asked = {
        "lines": isinstance(options, LineOptions),
        "edges": options.edges is not None,
        "bonds": options.bonds is True,
        "unwrap": options.unwrap,
        "opacity": not is_opaque,
    }
    if name := next(filter(asked.get, asked), None):
        raise MotesError(
            f"A cloud in partitions cannot have {name}, for each part is drawn on its own.\n"
            "Pass a part that fits in memory."
        )
    return replace(options, shadows=shadows)


def mention_idle_labels(cloud: Cloud, options: Options) -> None:
    """For a figure with no axes, where an axis' name shows only in a key or the scale bar."""
    keyed = [options.color, options.size, options.facet, *(options.panels or ())]
    shown = {column for column in keyed if isinstance(column, str)}
    for axis, column in zip(AXIS_NAMES, cloud.axes, strict=False):
        is_named = not {axis, column}.isdisjoint(options.labels or ())
        if is_named and column not in shown and not options.scalebar:
            notice("labels names an axis, but no axes are drawn. axes=True draws them.")
            return


def mention_idle_view(options: Options) -> None:
    if not isinstance(options.camera, Camera):
        return
    given = {
        "elev": is_given(options.elev),
        "azim": is_given(options.azim),
        "zoom": options.zoom != 1,
        "projection": options.projection not in ("perspective", options.camera.projection),
    }
    if idle := [name for name in given if given[name]]:
        notice(f"camera replaces the fitted view, so {idle[0]} has no effect.")
