"""Parquet files."""

from pathlib import Path
from typing import Any

from motes.errors import import_extra
from motes.readers.dataset import Dataset
from motes.readers.streams import check_count, check_unpacked, library_errors
from motes.readers.tables.arrow_sizes import bytes_per_value, check_table, text_bytes
from motes.readers.tables.containers import from_arrow

_BATCH_ROWS = 2048


def read(path: Path) -> Dataset:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    with library_errors("Parquet"):
        with parquet.ParquetFile(path) as file:
            metadata, schema, claimed = file.metadata, file.schema_arrow, _checked_size(path, file)
            # A long label in every row is tiny on disk, so labels are measured before a copy.
            labels = [leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"]
        try:
            with parquet.ParquetFile(path, metadata=metadata, read_dictionary=labels) as file:
                table = file.read()
        except OSError as error:
            if "DELTA" not in str(error).upper():
                raise
            return from_arrow(_in_batches(path, parquet))
        parts = (
            part
            for column, field in zip(table, schema, strict=True)
            if column.type != field.type
            for part in column.chunks
        )
        check_unpacked(path, claimed + sum(map(text_bytes, parts)))
        return from_arrow(table.cast(schema))


def declared_rows(path: Path) -> int:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    with library_errors("Parquet"):
        check_count(rows := int(parquet.read_metadata(path).num_rows))
    return rows


def _in_batches(path: Path, parquet: Any) -> Any:
    """Read and measure a file in batches, for delta-encoded labels have no dictionary."""
    import pyarrow

    batches, size = [], 0
    with parquet.ParquetFile(path) as file:
        for batch in file.iter_batches(_BATCH_ROWS):
            check_unpacked(path, size := size + batch.nbytes)
            batches.append(batch)
        return pyarrow.Table.from_batches(batches, file.schema_arrow)


def _checked_size(path: Path, file: Any) -> int:
    """The bytes that its values will take in memory, but for the text of labels."""
    metadata = file.metadata
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    rows = max(metadata.num_rows, sum(group.num_rows for group in groups))
    size = check_table(path, file.schema_arrow, rows)
    check_unpacked(path, sum(group.total_byte_size for group in groups))
    if lists := [i for i, column in enumerate(file.schema) if column.max_repetition_level]:
        # Asked about a damaged column, pyarrow aborts the process. A scan raises instead.
        file.scan_contents([file.schema[i].path for i in lists])
        widths = [width for field in file.schema_arrow for width in bytes_per_value(field.type)]
        size += sum(
            (g.column(i).num_values - g.num_rows) * widths[i] for g in groups for i in lists
        )
        check_unpacked(path, size)
    return size
