"""Options that are each good, but do not go with each other or with the source."""

from collections.abc import Sequence

from motes.data.cloud import Cloud
from motes.data.selection import AXIS_NAMES
from motes.errors import MotesError, notice
from motes.plot.marks.mark import Mark
from motes.plot.options import Options, PlotOptions, ShapeOptions
from motes.plot.view.pose import Aim
from motes.scene import FINISHES, Camera, Material

_IDLE_FOR_SHAPE = {"sphere": ("normals", "semiaxes", "orientation"), "disc": ("semiaxes",)}


def refuse_contradictions(options: PlotOptions) -> None:
    shape = options.shape if isinstance(options, ShapeOptions) else "auto"
    for name in _IDLE_FOR_SHAPE.get(shape, ()):
        if getattr(options, name) is not None:
            raise MotesError(f'shape="{shape}" has no use for {name}. Leave one of them out.')
    if options.panels is not None and (options.color is not None or not options.panels):
        raise MotesError("panels needs one or more columns, and takes the place of color.")
    if options.ncols and options.panels is None and options.facet is None:
        raise MotesError("ncols arranges the pictures of panels or facet, and there is only one.")
    is_aimed = isinstance(options.camera, Aim) and options.camera.direction
    if is_aimed and (options.elev, options.azim) != (None, None):
        raise MotesError("camera's direction takes the place of elev and azim. Give only one.")


def refuse_for_partitions(options: PlotOptions, marks: Sequence[Mark]) -> None:
    """Refuse what cannot be split, before any partition is read."""
    from motes.renderers.partitioned import check_splittable

    finish = FINISHES.get(options.finish, options.finish)
    check_splittable(
        options.shadows or "volume", isinstance(finish, Material) and finish.reflectance > 0
    )
    is_opaque = isinstance(options.opacity, float | None) and options.opacity in (None, 1)
    asked = [mark.needs_all_rows for mark in marks]
    if isinstance(options, Options):
        asked += ["unwrap" * options.unwrap, "repeat" * bool(options.repeat)]
    asked.append("opacity" * (not is_opaque))
    asked.append("text" * (options.text is not None))
    if name := next(filter(None, asked), None):
        raise MotesError(
            f"A cloud in partitions cannot have {name}, for each part is drawn on its own.\n"
            "Pass a part that fits in memory."
        )


def mention_idle_labels(cloud: Cloud, options: PlotOptions) -> None:
    """Say if `labels` names an axis whose name shows nowhere: on no axis, key or scale bar."""
    keyed = [options.color, options.size, options.facet, *(options.panels or ())]
    shown = {column for column in keyed if isinstance(column, str)}
    for axis, column in zip(AXIS_NAMES, cloud.axes, strict=False):
        is_named = not {axis, column}.isdisjoint(options.labels or ())
        if is_named and column not in shown and not options.scalebar:
            notice("labels names an axis, but no axes are drawn. axes=True draws them.")
            return


def mention_idle_view(options: PlotOptions) -> None:
    if not isinstance(options.camera, Camera):
        return
    given = {
        "elev": options.elev is not None,
        "azim": options.azim is not None,
        "zoom": options.zoom != 1,
        "projection": options.projection not in (None, options.camera.projection),
    }
    if idle := [name for name in given if given[name]]:
        notice(f"camera replaces the fitted view, so {idle[0]} has no effect.")
