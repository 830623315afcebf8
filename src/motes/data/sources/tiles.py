"""Find and read the files that a folder, a glob or a list names."""

import glob
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from motes.data.values import natural_key
from motes.errors import MotesError
from motes.readers import Dataset, FileSeries, ReadOptions, as_file, load_tile
from motes.readers.pipes import PipeCopy
from motes.readers.scans import las
from motes.readers.series import find_series, mention_other_pieces, steps_in
from motes.readers.streams import is_zarr_folder
from motes.readers.tables import parquet

_READERS = {".parquet": parquet, ".pq": parquet, ".las": las, ".laz": las}
_NO_LABEL = "__HIVE_DEFAULT_PARTITION__"


def as_one_source(data: object) -> object:
    """The trajectory that several files are the steps of, a pipe's content, or else `data`."""
    if is_tiled(data):
        return find_series(find_tiles(data)) or data
    if not isinstance(data, str | os.PathLike):
        return data
    if isinstance(file := as_file(data), Path):
        mention_other_pieces(file.expanduser())
    return file


def is_tiled(data: object) -> bool:
    if isinstance(data, list | tuple):
        return bool(data) and all(isinstance(item, str | os.PathLike) for item in data)
    if not isinstance(data, str | os.PathLike) or isinstance(data, FileSeries | PipeCopy):
        return False
    path = Path(data).expanduser()
    if os.path.isdir(path):  # noqa: PTH112
        return not is_zarr_folder(path)
    return not os.path.exists(path) and _is_glob(path)  # noqa: PTH110


def find_tiles(data: object) -> list[Path]:
    """The files that `data` names, in natural order, and absolute for the workers' sake."""
    if isinstance(data, list | tuple):
        return [Path(item).expanduser().absolute() for item in data]
    assert isinstance(data, str | os.PathLike)
    path = Path(data).expanduser()
    if path.is_dir():
        found = [file for file in path.rglob("*") if _is_tile(file.relative_to(path))]
        found = found or steps_in(path)
        lack = f"{path}: This folder holds no Parquet, LAS or LAZ file, and no simulation's steps."
    else:
        found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        lack = f"No file matches {path}."
    if tiles := [file.absolute() for file in found if not file.is_dir()]:
        return sorted(tiles, key=lambda file: natural_key(str(file)))
    raise MotesError(lack)


def read_tile(path: Path, named: Collection[Any], options: ReadOptions | None = None) -> Dataset:
    """Read one tile, with any `named` column that a folder such as year=2024 holds."""
    dataset = load_tile(path, options)
    for folder in path.parents:
        name, is_pair, label = map(unquote, folder.name.partition("="))
        if is_pair and name in named and name not in dataset.table:
            labels = np.array([None if label == _NO_LABEL else label] * len(dataset.table), object)
            dataset = replace(dataset, table=dataset.table.assign(**{name: labels}))
    return dataset


def declared_rows(tiles: Sequence[Path]) -> list[int] | None:
    """Each tile's number of rows by its header, or None unless they all have one."""
    if any(tile.suffix.lower() not in _READERS for tile in tiles):
        return None
    with suppress(MotesError, OSError):
        return [_READERS[tile.suffix.lower()].declared_rows(tile) for tile in tiles]
    return None


def _is_glob(path: Path) -> bool:
    return any(character in str(path) for character in "*?[")


def _is_tile(path: Path) -> bool:
    """Whether a file is a tile. Names that start with . or _ are a writer's notes."""
    hidden = any(part.startswith((".", "_")) for part in path.parts)
    return path.suffix.lower() in _READERS and not hidden
