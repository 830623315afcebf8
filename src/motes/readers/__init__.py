"""Turn files and in-memory data into one shape, the `Dataset`."""

import inspect
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError, suggestion
from motes.output import file_name
from motes.read_arguments import DECLARED, ReadArguments
from motes.readers import files, objects
from motes.readers.atoms.crystals import looks_like_crystal
from motes.readers.attrs import with_attrs
from motes.readers.axes import is_embedding, usual_axes
from motes.readers.cell import Cell
from motes.readers.dataset import Dataset, Frames
from motes.readers.dates import with_dates
from motes.readers.files import File, FileSeries, is_trajectory
from motes.readers.options import ReadOptions
from motes.readers.pipes import PipeCopy, is_pipe
from motes.readers.rgb import unit_rgb
from motes.readers.series import find_series
from motes.readers.tables.sky import placed_in_space

PathName = str | os.PathLike[str]

__all__ = [
    "Cell",
    "Dataset",
    "File",
    "FileSeries",
    "ReadOptions",
    "as_file",
    "frame_parsers",
    "frames",
    "is_trajectory",
    "load",
    "load_mesh",
    "load_tile",
    "read",
    "unit_rgb",
]


def read(path: PathName | Sequence[PathName], frame: int = 0, **arguments: Any) -> pd.DataFrame:
    """Return the columns of a file, or of a step of the trajectory that a list of files makes.

    The table's `attrs` keep what else the file says, such as its elements, bonds and unit, so that
    `scatter` draws it, or any of its rows, as it would draw the file.
    """
    for name in arguments.keys() - DECLARED.keys():
        raise MotesError(f"read has no argument {name!r}.{suggestion(name, DECLARED)}")
    file = _series_of(path) if isinstance(path, list | tuple) else as_file(path)  # type: ignore[arg-type]
    return with_attrs(load(file, frame=frame, **arguments))


def _series_of(paths: Sequence[PathName]) -> FileSeries:
    if not paths or (series := find_series([file_name(p).expanduser() for p in paths])) is None:
        raise MotesError("read takes one file, or one trajectory's files. Read these one by one.")
    return series


def _declare_arguments(function: Any) -> None:
    """Put the declared arguments in the place of `**arguments`, and in the docstring."""
    own = inspect.signature(function)
    declared = inspect.signature(ReadArguments).parameters.values()
    *leading, _ = own.parameters.values()
    others = [each for each in declared if each.name not in own.parameters]
    function.__signature__ = own.replace(parameters=leading + others)
    function.__doc__ = f"{function.__doc__}\n" + "\n".join(
        f"    {name}: {each.about}" for name, each in DECLARED.items()
    )


_declare_arguments(read)


def load(data: object, *, wanted: Iterable[object] = (), **options: Any) -> Dataset:
    """Read a path or wrap in-memory data, which is never written to.

    `options` are the fields of `ReadOptions`. `wanted` are the columns that the caller will ask
    for, so that genes and later components among them become columns. Others are passed over.
    """
    chosen = ReadOptions(**options)
    names = [str(name) for name in wanted if pd.api.types.is_integer(name) or isinstance(name, str)]
    if isinstance(data, str | os.PathLike):
        dataset = files.load(file := as_file(data), chosen, names)
        if looks_like_crystal(dataset) and not is_trajectory(file):
            dataset = replace(dataset, is_crystal=True)
    elif chosen.frame == 0:
        dataset = objects.load(data, chosen, names)
        if looks_like_crystal(dataset) and not isinstance(data, pd.DataFrame):  # whose attrs say
            dataset = replace(dataset, is_crystal=True)
    else:
        raise MotesError("frame= picks a step of a trajectory file, and this data is no file.")
    if chosen.dayfirst is not None:
        dataset = replace(
            dataset, table=with_dates(dataset.table.copy(deep=False), chosen.dayfirst)
        )
    return _classified(dataset)


def load_mesh(data: object) -> Dataset:
    """Read a mesh's file, or wrap its object, as the vertices' `Dataset` with its `faces`."""
    if isinstance(data, str | os.PathLike):
        subject, dataset = f"{data}: It", files.load_mesh(as_file(data))
    else:
        subject, dataset = "The data", objects.load_mesh(data)
    if dataset.faces is None:
        raise MotesError(f"{subject} has no faces. Draw its points with scatter.")
    return dataset


def load_tile(path: Path, options: ReadOptions | None = None) -> Dataset:
    """Read a file that is one part of a cloud, and so may be empty."""
    return placed_in_space(files.first_frame(path, options))


def frames(path: PathName, **options: Any) -> Iterator[Dataset]:
    """Yield a trajectory's frames in one pass. Some may be empty. Any other file has one frame."""
    return map(_classified, files.frames(as_file(path), ReadOptions(**options)))


def frame_parsers(path: PathName, **options: Any) -> Frames:
    """Yield a function for each of a file's frames, which parses it when it is called."""
    for frame, parse in enumerate(files.parsers(as_file(path), ReadOptions(**options))):
        yield partial(lambda parse, frame: replace(_classified(parse()), frame=frame), parse, frame)


def as_file(path: PathName) -> File:
    """A path as a file that can be read many times. A pipe, or "-", is copied now."""
    if isinstance(path, FileSeries | PipeCopy):
        return path
    file = file_name(path)
    return PipeCopy(file) if is_pipe(file) else file


def _classified(dataset: Dataset) -> Dataset:
    """Recognise a catalogue of the sky, or an embedding with names like PC1 or UMAP_1."""
    dataset = placed_in_space(dataset)
    runs = usual_axes(dataset.table.columns) if dataset.kind == "table" else []
    runs = [run for run in runs if len(run) == 3] or runs
    return replace(dataset, kind="embedding") if runs and all(map(is_embedding, runs)) else dataset
