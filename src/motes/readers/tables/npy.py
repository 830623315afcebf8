"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from motes.errors import MotesError, notice
from motes.readers.columns import listing
from motes.readers.dataset import Dataset
from motes.readers.streams import check_count, check_unpacked, library_errors
from motes.readers.tables.containers import from_array, from_mapping

_PICKLED = "Python objects, which motes does not unpickle. Save numbers, or text with .astype(str)"


def read(path: Path) -> Dataset:
    with library_errors("NumPy"):
        arrays = dict(_arrays(path))
    if pickled := [name for name, array in arrays.items() if array is None]:
        if len(pickled) == len(arrays):
            raise MotesError(f"It holds {_PICKLED}.")
        notice(f"Left out {listing(pickled)}: {_PICKLED}.")
    plain = {name: array for name, array in arrays.items() if array is not None}
    if len(arrays) == 1:
        return from_array(*plain.values())
    columns = {name: a for name, a in plain.items() if a.ndim in (1, 2) and not a.dtype.names}
    rows = len(max(columns.values(), key=_likelihood, default=()))
    kept = {name: array for name, array in columns.items() if len(array) == rows}
    if others := [name for name in plain if name not in kept]:
        notice(f"Left out {listing(others)}, for not having one entry for each of {rows:,} points.")
    return from_mapping(kept)


def _likelihood(array: NDArray[Any]) -> tuple[bool, int]:
    """Rank arrays as the one that sets the number of points. A 3 x 3 cell or pose does not."""
    return array.shape[1:] == (3,) and array.dtype.kind == "f" and len(array) > 4, len(array)


def _arrays(path: Path) -> Iterator[tuple[str, NDArray[Any] | None]]:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            yield path.stem, _array(file, path.stat().st_size)
            return
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            check_unpacked(path, sum(member.file_size for member in members))
            for member in members:
                with archive.open(member) as stream:
                    yield member.filename.removesuffix(".npy"), _array(stream, member.file_size)


def _array(stream: Any, size: int) -> NDArray[Any] | None:
    """Hold the header against the size before any room is made. Pickled content gives None."""
    stream.seek(0)
    old = npy_format.read_magic(stream) == (1, 0)
    header = npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0
    shape, _, dtype = header(stream)
    if dtype.hasobject:
        return None
    check_count(max(shape, default=0))
    if np.prod(shape, dtype=object) * max(dtype.itemsize, 1) > size - stream.tell():
        raise MotesError(f"It is cut short of the array of shape {shape} that it claims.")
    stream.seek(0)
    array: NDArray[Any] = npy_format.read_array(stream, allow_pickle=False)
    return array
