"""Open HDF5 files, and refuse those that reach outside themselves or claim too much."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from math import prod
from pathlib import Path
from typing import Any

from motes.errors import MotesError, import_extra
from motes.readers.streams import check_unpacked, library_errors

_FILTER_NAMES = {307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32015: "Zstandard (zstd)"}


@contextmanager
def open_hdf5(path: Path, format_name: str, extra: str) -> Iterator[Any]:
    """Open a file for a block, in which h5py's errors are reported as damage."""
    h5py = import_extra("h5py", extra, f"Reading {format_name}")
    with library_errors(format_name), h5py.File(path, "r") as file:
        yield file


def check_contents(
    path: Path, file: Any, is_read_by_column: Callable[[str], bool] = lambda name: False
) -> None:
    """Refuse HDF5 that points into other files, claims too much, or needs a plugin."""
    h5py, sizes = import_module("h5py"), []
    filters: set[int] = set()

    def foreign(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name if isinstance(link, h5py.ExternalLink) else None
        node = file[name]
        if not isinstance(node, h5py.Dataset):
            return None
        in_part = is_read_by_column(name) and node.ndim == 2
        shapes = (node.shape or ())[: 1 if in_part else None], node.chunks or ()
        sizes.append(max(map(prod, shapes)) * node.dtype.itemsize)
        settings = node.id.get_create_plist()
        filters.update(settings.get_filter(i)[0] for i in range(settings.get_nfilters()))
        return name if node.external or node.is_virtual else None

    if name := file.visititems_links(foreign):
        raise MotesError(f"Its {name!r} points into another file, which motes does not follow.")
    check_unpacked(path, sum(sizes))
    if not all(map(h5py.h5z.filter_avail, filters)):
        with suppress(ImportError):
            import_module("hdf5plugin")
    for code in filters:
        if not h5py.h5z.filter_avail(code):
            raise MotesError(
                f"It is compressed with the HDF5 filter {_FILTER_NAMES.get(code, code)}, which "
                "needs a plugin. Run: pip install hdf5plugin"
            )
