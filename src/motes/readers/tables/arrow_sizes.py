"""How much memory Arrow data will take, told before it is unpacked."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from motes.readers.streams import check_count, check_unpacked, check_width

_POINTER = 8


def check_table(path: Path, schema: Any, rows: int) -> int:
    """Refuse a table that is past a limit, and return the least that it takes in bytes."""
    widths = [width for field in schema for width in bytes_per_value(field.type)]
    check_count(rows)
    check_width(len(widths))
    check_unpacked(path, size := rows * sum(widths))
    return size


def bytes_per_value(kind: Any) -> Iterator[int]:
    """The width of each leaf of an Arrow type. One of no fixed width becomes a pointer."""
    kind = getattr(kind, "storage_type", kind)
    if kind.num_fields:
        for number in range(kind.num_fields):
            yield from bytes_per_value(kind.field(number).type)
        return
    width = _POINTER
    with suppress(ValueError):
        width = _POINTER if str(kind).startswith("date") else max(kind.bit_width // 8, 1)
    yield width


def text_bytes(values: Any) -> int:
    """The size of an array's dictionary-encoded labels, once written out in every row."""
    import pyarrow as pa
    import pyarrow.compute as compute

    if pa.types.is_dictionary(values.type):
        lengths = compute.binary_length(values.dictionary).take(values.indices)
        return compute.sum(lengths).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(text_bytes, values.flatten()))
    return text_bytes(values.values) if values.type.num_fields else 0
