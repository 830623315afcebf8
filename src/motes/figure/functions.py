"""The functions that make a figure from data."""

from dataclasses import replace
from typing import Any

from motes.data.sources import MemorySource, PartitionedSource, Source
from motes.data.tiles import find_tiles, is_tiled
from motes.errors import notice
from motes.executor import LOCAL, Executor
from motes.figure.figure import Figure, executor_of, figure_of
from motes.figure.signature import taking
from motes.plot.fitting import fit_plot
from motes.plot.options import Options

_PLAIN_AXES = (["x", "y", "z"], ["0", "1", "2"])


@taking(Options)
def scatter(data: Any, options: Options) -> Figure:
    """Draw 3D points as spheres under real light.

    `data` is an (N, 3) array, a data frame, a dict of columns, an AnnData or a file's path.
    In `color`, `size`, `radius` and `highlight`, one value for each row will also do.

    A Dask data frame, or a folder, glob or list of tiles, is drawn a partition at a time, with
    volume shadows.
    """
    executor = executor_of(options.client)
    plot = fit_plot(source_of(data, executor), replace(options, client=None))
    _mention_coordinates(plot.data_layers[0].cloud.axes, options)
    return figure_of(plot, executor)


def source_of(data: object, executor: Executor | None = None) -> Source:
    if hasattr(type(data), "to_delayed"):
        from motes.parallel.frames import DaskSource

        return DaskSource(data, executor)
    if is_tiled(data):
        return PartitionedSource(find_tiles(data), executor or LOCAL)
    return MemorySource(data)


def _mention_coordinates(axes: tuple[str, ...], options: Options) -> None:
    """Say which columns were taken for the position, unless that goes without saying."""
    named = all(name is not None for name in (options.x, options.y, options.z))
    if not (named or options.basis or [name.lower() for name in axes] in _PLAIN_AXES):
        notice(f"Using {', '.join(axes)} as the coordinates.")
