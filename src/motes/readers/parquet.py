"""Parquet files."""

from pathlib import Path
from typing import Any

from motes.errors import import_extra
from motes.readers.dataset import Dataset
from motes.readers.memory import from_arrow
from motes.readers.streams import check_count, check_unpacked, check_width, library_errors

_BYTES_PER_VALUE = 4
_BATCH_ROWS = 2048


def read(path: Path) -> Dataset:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    with library_errors("Parquet"):
        with parquet.ParquetFile(path) as file:
            metadata, schema = file.metadata, file.schema_arrow
            _check_claims(path, file)
        # A long label in every row is tiny on disk, so labels are measured before they are copied.
        labels = [field.name for field in schema if str(field.type).endswith(("string", "binary"))]
        try:
            with parquet.ParquetFile(path, metadata=metadata, read_dictionary=labels) as file:
                table = file.read()
        except OSError as error:
            if "DELTA" not in str(error).upper():
                raise
            return from_arrow(_in_batches(path, parquet))
        columns = (
            column for column, field in zip(table, schema, strict=True) if field.name in labels
        )
        check_unpacked(path, sum(_text_bytes(part) for column in columns for part in column.chunks))
        return from_arrow(table.cast(schema))


def declared_rows(path: Path) -> int:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    with library_errors("Parquet"):
        check_count(rows := int(parquet.read_metadata(path).num_rows))
    return rows


def _in_batches(path: Path, parquet: Any) -> Any:
    """Delta-encoded labels cannot be read as a dictionary, so they are measured as they come."""
    import pyarrow

    batches, size = [], 0
    with parquet.ParquetFile(path) as file:
        for batch in file.iter_batches(_BATCH_ROWS):
            check_unpacked(path, size := size + batch.nbytes)
            batches.append(batch)
        return pyarrow.Table.from_batches(batches, file.schema_arrow)


def _check_claims(path: Path, file: Any) -> None:
    metadata = file.metadata
    check_count(metadata.num_rows)
    check_width(metadata.num_columns)
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    values = sum(group.num_rows * group.num_columns for group in groups)
    check_unpacked(path, max(values * _BYTES_PER_VALUE, sum(g.total_byte_size for g in groups)))
    if lists := [i for i, column in enumerate(file.schema) if column.max_repetition_level]:
        # Asked about a damaged column, pyarrow aborts the process. A scan raises instead.
        file.scan_contents([file.schema[i].path for i in lists])
        items = sum(group.column(i).num_values for group in groups for i in lists)
        check_unpacked(path, items * _BYTES_PER_VALUE)


def _text_bytes(labels: Any) -> int:
    import pyarrow.compute as compute

    return compute.sum(compute.binary_length(labels.dictionary).take(labels.indices)).as_py() or 0
