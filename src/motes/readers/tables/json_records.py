"""Tables in JSON: a list of records, a record on each line, or columns by name."""

import json
import re
from pathlib import Path
from typing import Any

import pandas as pd

from motes.errors import MotesError
from motes.readers.dataset import Dataset
from motes.readers.dates import with_dates
from motes.readers.streams import library_errors, read_text, suffix_of
from motes.readers.tables import inference
from motes.readers.tables.containers import from_array, from_mapping, from_records, to_array


def read(path: Path) -> Dataset:
    text = read_text(path).strip()
    is_by_line = suffix_of(path) != ".json" or "}\n{" in text
    if is_by_line and not re.match(r"\[\s*\{", text):
        text = "[" + ",".join(filter(str.strip, text.split("\n"))) + "]"
    with library_errors("JSON"):
        dataset = _table(json.loads(text))
    with_dates(_typed(dataset.table))
    return dataset


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Read cells of text, in place, as a text table's are. Many services quote their numbers."""
    for name in [name for name, dtype in table.dtypes.items() if dtype.kind == "O"]:
        column = table[name]
        if inference.could_be_numbers(column):
            table[name] = inference.typed(
                column.to_frame(0), inference.Marks(",", "."), [str(name)]
            )[0]
        elif pd.api.types.infer_dtype(column) == "string":
            table[name] = inference.stripped(column)
    return table


def _table(content: Any) -> Dataset:
    if isinstance(content, list):
        return (
            from_records(content) if _are_records(content) else from_array(to_array(content, "It"))
        )
    if not isinstance(content, dict):
        raise MotesError("It holds no table.")
    if {"columns", "data"} <= set(content) and not _are_records(content["data"]):
        return from_mapping(dict(pd.DataFrame(content["data"], columns=content["columns"]).items()))
    # An answer from a web service wraps its records, as in {"count": 2, "results": [...]}.
    if len(wrapped := list(filter(_are_records, content.values()))) == 1:
        return from_records(wrapped[0])
    if all(isinstance(column, dict) for column in content.values()):
        return from_mapping(dict(pd.DataFrame(content).items()))
    return from_mapping(content)


def _are_records(content: Any) -> bool:
    return isinstance(content, list) and set(map(type, content)) == {dict}
