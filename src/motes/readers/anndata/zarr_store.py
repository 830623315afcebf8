"""Open an AnnData's Zarr store, as a folder or a zip, and check it for damage."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, import_extra
from motes.readers.columns import listing
from motes.readers.streams import ZARR_GROUP_FILES, check_archive, check_unpacked, library_errors


@contextmanager
def open_zarr(path: Path) -> Iterator[Any]:
    """Open the AnnData's group for a block, in which zarr's errors are reported as damage."""
    zarr = import_extra("zarr", "zarr", "Reading Zarr")
    with library_errors("Zarr"), ExitStack() as stack:
        if path.is_dir():
            store, top = zarr.storage.LocalStore(path, read_only=True), ""
        else:
            check_archive(path)
            top = _top_folder(path)
            store = stack.enter_context(zarr.storage.ZipStore(path, mode="r"))
        yield _only_table(zarr.open_group(store, mode="r", path=top))


def check_contents(path: Path, group: Any, is_read_by_column: Callable[[str], bool]) -> None:
    """Refuse a store that claims too much, or whose decoding would unpickle."""
    size = 0
    for name, node in group.members(max_depth=None):
        if not hasattr(node, "shape"):
            continue
        described = {k: v for k, v in node.metadata.to_dict().items() if k != "attributes"}
        if re.search(r"'(numcodecs\.)?pickle'", repr(described)):
            raise MotesError(f"Its {name!r} holds Python objects, which motes does not unpickle.")
        shape = node.shape[: 1 if is_read_by_column(name) and node.ndim == 2 else None]
        size += max(prod(shape), prod(node.chunks)) * node.dtype.itemsize
    check_unpacked(path, size)


def check_chunks(array: Any, values: Array | None = None) -> None:
    """Refuse an array that has lost a chunk. Other arrays than Zarr's pass.

    Zarr stores no chunk that is all zeros, and so reads a lost one as zeros. That shows in what
    is never zero for long: a sparse matrix's entries, or the `values` of an embedding's x and y.
    """
    if not hasattr(array, "nchunks_initialized") or array.nchunks_initialized >= array.nchunks:
        return
    shortest = array.shape[0] % array.chunks[0] or array.chunks[0]
    if values is None or np.count_nonzero(values == 0, axis=0).max() >= shortest:
        raise MotesError(f"It is cut short or damaged: chunks of {array.path!r} are missing.")


def _top_folder(path: Path) -> str:
    """Where the store starts in a zip: at its top, or in the folder that was zipped."""
    with zipfile.ZipFile(path) as archive:
        members = (name.rpartition("/") for name in archive.namelist())
        groups = [folder for folder, _, name in members if name in ZARR_GROUP_FILES]
    if not groups:
        raise MotesError("It is a zip with no Zarr store in it. Unpack it first.")
    return min(groups, key=len)


def _only_table(group: Any) -> Any:
    """The group itself, or if it is a SpatialData store, its one table."""
    if "obs" in group or "tables" not in group:
        return group
    if len(names := sorted(group["tables"].group_keys())) != 1:
        raise MotesError(f"It has the tables {listing(names)}. Give the folder of one, in tables/.")
    return group["tables"][names[0]]
