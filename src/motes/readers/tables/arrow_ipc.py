"""Feather files, which are Arrow's own."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from motes.errors import import_extra
from motes.readers.dataset import Dataset
from motes.readers.streams import check_unpacked, library_errors
from motes.readers.tables.arrow_sizes import check_table
from motes.readers.tables.containers import from_arrow

_STREAM_START, _FILE_START = b"\xff" * 4, b"ARROW1"


def read(path: Path) -> Dataset:
    ipc = import_extra("pyarrow.ipc", "parquet", "Reading Feather")
    with library_errors("Feather"), path.open("rb") as file:
        start = file.peek(len(_FILE_START))
        if start.startswith(_STREAM_START):
            reader = ipc.open_stream(file)
            table = _gathered(path, reader, reader.schema)
        elif start.startswith(_FILE_START):
            # The rows are counted from the batches' headers, with nothing unpacked.
            dataset = import_module("pyarrow.dataset").dataset(str(path), format="ipc")
            check_table(path, dataset.schema, dataset.count_rows())
            reader = ipc.open_file(file)
            batches = map(reader.get_batch, range(reader.num_record_batches))
            table = _gathered(path, batches, reader.schema)
        else:  # version 1, which is never compressed
            table = import_module("pyarrow.feather").read_table(str(path))
        table.validate(full=True)  # Arrow trusts the offsets in a file, and would read past them.
        return from_arrow(table)


def _gathered(path: Path, batches: Iterable[Any], schema: Any) -> Any:
    kept, size = [], 0
    for batch in batches:
        check_unpacked(path, size := size + batch.get_total_buffer_size())
        kept.append(batch)
    return import_module("pyarrow").Table.from_batches(kept, schema)
