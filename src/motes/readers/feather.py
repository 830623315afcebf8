"""Feather files, which are Arrow's own."""

from pathlib import Path

from motes.errors import import_extra
from motes.readers.dataset import Dataset
from motes.readers.memory import from_arrow
from motes.readers.streams import library_errors

_STREAM_START = b"\xff" * 4


def read(path: Path) -> Dataset:
    feather = import_extra("pyarrow.feather", "parquet", "Reading Feather")
    ipc = import_extra("pyarrow.ipc", "parquet", "Reading Feather")
    with library_errors("Feather"), path.open("rb") as file:
        is_stream = file.peek(4).startswith(_STREAM_START)
        table = ipc.open_stream(file).read_all() if is_stream else feather.read_table(str(path))
        table.validate(full=True)  # Arrow trusts the offsets in a file, and would read past them.
        return from_arrow(table)
