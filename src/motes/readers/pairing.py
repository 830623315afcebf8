"""Pair a pandas Series or frame with a table's rows by index, as pandas and seaborn do."""

from typing import Any

import pandas as pd

from motes.errors import MotesError


def by_index(name: str, values: Any, labels: pd.Index | None) -> Any:
    """The values in the order of `labels`, if their index holds just those. Else they stay."""
    if isinstance(values, tuple) and hasattr(values, "_make"):  # a named pair of them
        return values._make(by_index(name, each, labels) for each in values)
    if labels is None or not isinstance(values, pd.Series | pd.DataFrame):
        return values
    index = values.index
    if len(index) != len(labels) or index.nlevels != labels.nlevels or index.equals(labels):
        return values
    if not (index.isin(labels).all() and labels.isin(index).all()):
        return values
    if not (index.is_unique and labels.is_unique):
        raise MotesError(
            f"The index of {name} has the data's labels in another order, and some repeat, so rows "
            "cannot be paired.\nName a column, or pass .to_numpy() to pair them by position."
        )
    return values.take(index.get_indexer(labels))
