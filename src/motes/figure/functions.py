"""The functions that make a figure from data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, limits
from motes.data.selection import AXIS_NAMES
from motes.data.sources.source import MemorySource, PartitionedSource, Source
from motes.data.sources.tiles import as_one_source, find_tiles, is_tiled
from motes.data.vectors import as_vectors
from motes.errors import MotesError, each_notice_once, notice
from motes.executor import LOCAL, Executor
from motes.figure.figure import Figure, combined, executor_of, figure_of
from motes.figure.plotting import taking
from motes.plot.arguments import checked
from motes.plot.combining import overlaid
from motes.plot.grids import gridded, lettered
from motes.plot.marks.arrows import Arrows
from motes.plot.marks.boxes import Boxes
from motes.plot.marks.lines import Lines
from motes.plot.marks.mark import Mark
from motes.plot.marks.points import Points
from motes.plot.options import ArrowOptions, BoxOptions, LineOptions, Options, PlotOptions
from motes.plot.plot import Plot
from motes.plot.time.strip import fit_frames

_PLAIN_AXES = "xyz", "012"


@taking(Options)
def scatter(data: Any, options: Options) -> Figure:
    """Draw points as spheres under real light.

    `data` is an (N, 3) or (N, 2) array, a data frame, a dict of columns, an AnnData or a file's
    path. Wherever a column is named, one value for each row will also do.

    A Dask data frame, or a folder, glob or list of tiles, is drawn a partition at a time, with
    volume shadows. A topology with its XTC or DCD, or dumps of several steps, is a trajectory.
    """
    return _figure(data, Points, options)


@taking(LineOptions)
def lines(data: Any, options: LineOptions) -> Figure:
    """Draw rows joined in order, as tubes under real light. It takes what `scatter` takes.

    A row that has no position, or that is cut away, breaks its line.
    """
    return _figure(data, Lines, options)


@taking(ArrowOptions)
def arrows(data: Any, options: ArrowOptions) -> Figure:
    """Draw an arrow from each row's position, along its vector. `radius` is that of the shafts.

    With no data, all start at the origin, as a biplot's loadings do.
    """
    if data is None and options.x is None and options.vectors is not None:
        data = _origins(as_vectors("vectors", options.vectors))
    return _figure(data, Arrows, options)


@taking(BoxOptions)
def boxes(data: Any, options: BoxOptions) -> Figure:
    """Draw the outline of a box centred on each row. `radius` is that of the outlines."""
    return _figure(data, Boxes, options)


def overlay(*figures: Figure, title: str | None = None) -> Figure:
    """One picture of several figures, which shade and hide each other and share a legend.

    The first one's view and light serve for all. So does its title, unless `title` is given.
    """
    is_list = len(figures) == 1 and isinstance(figures[0], list | tuple)
    several = _figures("overlay", figures[0] if is_list else figures)
    if title is None:
        return combined(several, overlaid, "overlay")
    heading = checked(Options(title=title)).title

    def titled(plots: list[Plot]) -> Plot:
        plot = overlaid(plots)
        return replace(plot, page=replace(plot.page, title=heading))

    return combined(several, titled, "overlay", title=title)


def grid(
    figures: Iterable[Figure],
    ncols: int | None = None,
    *,
    share_view: bool = True,
    letters: bool | str = False,
    row_titles: Sequence[str] | None = None,
) -> Figure:
    """Figures as panels, each under its own title. A scale that they share has one key.

    They are all seen in the first one's view, unless `share_view` is False. `letters` labels them
    a, b, c, or with "A", in capitals. `row_titles` has a text for each row.
    """
    several, share_view = _figures("grid", figures), checks.flag("share_view", share_view)
    ncols = None if ncols is None else checks.whole("ncols", ncols, 1, limits.MAX_PANELS)
    given: dict[str, Any] = {"ncols": ncols} if ncols else {}
    given |= {} if letters is False else {"letters": letters}
    given |= {} if row_titles is None else {"row_titles": row_titles}
    given |= {} if share_view else {"share_view": False}
    return combined(
        several,
        lambda plots: lettered(gridded(plots, ncols, share_view), letters, row_titles),
        "grid",
        **given,
    )


def _origins(vectors: Any) -> pd.DataFrame | None:
    """A row at the origin for each vector, unless they are names or one for all."""
    if isinstance(vectors, str | tuple):
        return None
    count, width = np.shape(vectors)
    index = vectors.index if isinstance(vectors, pd.DataFrame) else None
    return pd.DataFrame(np.zeros((count, 3)), index, AXIS_NAMES).iloc[:, : max(width, 2)]


def _figure(data: Any, mark: type[Mark], options: PlotOptions) -> Figure:
    return fitted_figure(partial(source_of, data), mark, options)


def fitted_figure(
    source: Callable[[Executor | None], Source], mark: type[Mark], options: PlotOptions
) -> Figure:
    """The figure of a source's rows. `source` is told which workers the options ask for."""
    executor = executor_of(options.client)
    with each_notice_once() as noticed:
        plot = fit_frames(source(executor), mark, replace(options, client=None))
        _mention_coordinates(plot.data_layers[0].cloud.axes, options)
    return figure_of(plot, executor, noticed)


def _figures(function: str, figures: Any) -> list[Figure]:
    if not isinstance(figures, Iterable):
        raise checks.refuse(f"The argument of {function}", "a list of figures", figures)
    several = [checks.instance(f"Each figure of {function}", each, Figure) for each in figures]
    if not several:
        raise MotesError(f"{function} needs at least one figure.")
    return several


def source_of(data: object, executor: Executor | None = None) -> Source:
    if hasattr(type(data), "to_delayed"):
        from motes.parallel.dask_source import DaskSource

        return DaskSource(data, executor)
    data = as_one_source(data)
    if is_tiled(data):
        return PartitionedSource(find_tiles(data), executor or LOCAL)
    return MemorySource(data)


def _mention_coordinates(axes: tuple[str, ...], options: PlotOptions) -> None:
    """Say which columns were taken for the position, unless that goes without saying."""
    given = options.x, options.y, options.z
    guessed = [place for place in range(len(axes)) if given[place] is None]
    is_plain = any(all(axes[n].lower() == names[n] for n in guessed) for names in _PLAIN_AXES)
    if not (is_plain or options.basis):
        notice(f"Using {', '.join(axes)} as the coordinates.")
