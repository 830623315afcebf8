"""Finish a table of cells: leave out the rows and columns that hold no data, and name the rest."""

import re

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import notice, without_notices
from motes.readers.columns import tidy
from motes.readers.dates import with_dates
from motes.readers.tables import inference
from motes.readers.tables.headers import Layout

_TOTALS = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)
_MOST_DECIMALS = 9


def may_hold_other_rows(table: pd.DataFrame) -> bool:
    """Whether it has an empty row, or ends in one that is called a total."""
    return bool(_empty_rows(table).any()) or _ends_in_label_of_totals(table)


def data_rows(table: pd.DataFrame, marks: inference.Marks, names: list[str]) -> pd.DataFrame:
    """A table of cells, less its empty rows and a last row that holds the sums of the others."""
    if (blank := _empty_rows(table)).any():
        notice(f"Skipped {blank.sum():,} row(s) in which every cell is empty.")
        table = table[~blank]
    if _ends_in_label_of_totals(table):
        with without_notices():
            trial = inference.typed(table.iloc[:, 1:], marks, names)
        if _ends_in_sums(trial):
            notice(f"Skipped the last row, {table.iloc[-1, 0]!r}, as a row of totals.")
            table = table.iloc[:-1]
    return table


def named(table: pd.DataFrame, layout: Layout, dayfirst: bool | None) -> pd.DataFrame:
    """Name the columns, less the empty ones that spreadsheets leave on either side."""
    names = layout.names or [""] * layout.width
    kept = [i for i, name in enumerate(names) if name or table[i].notna().any()]
    if len(kept) < layout.width:
        table = table[kept]
    table = tidy(table, [names[i] for i in kept] if layout.names else range(len(kept)))
    return with_dates(table, dayfirst)


def _empty_rows(table: pd.DataFrame) -> pd.Series:
    first = table[0].isna()
    return table.isna().all(axis="columns") if first.any() else first


def _ends_in_label_of_totals(table: pd.DataFrame) -> bool:
    last = table.iloc[-1, 0] if len(table) > 1 else None
    return bool(isinstance(last, str) and _TOTALS.fullmatch(last) and (table[0] == last).sum() == 1)


def _ends_in_sums(table: pd.DataFrame) -> bool:
    """Whether the last row is mostly sums, or means beside a sum. Zeros show nothing."""
    columns = (table[i].to_numpy(float) for i in table if table[i].dtype.kind in "iuf")
    split = [(c[:-1][np.isfinite(c[:-1])], c[-1:]) for c in columns if np.isfinite(c[-1])]
    split = [(values, last) for values, last in split if values.any() or last.any()]
    sums = [_is_rounded_sum(values, last, 1) for values, last in split]
    means = [_is_rounded_sum(values, last, len(values) or 1) for values, last in split]
    return not split or (any(sums) and np.logical_or(sums, means).mean() > 0.5)


def _is_rounded_sum(values: Array, last: Array, divisor: int) -> bool:
    """Whether `last` is the sum over `divisor`, within the rounding of all that is written."""
    rounding = (_last_digit(values) * len(values) ** 0.5 + 1e-6 * abs(values).sum()) / divisor
    total = values.sum() / divisor
    return bool(abs(last[0] - total) <= rounding + max(_last_digit(last), 0.005 * abs(total)))


def _last_digit(values: Array) -> float:
    """The worth of the last decimal that is written. Whole numbers are taken to be exact."""
    places = (n for n in range(_MOST_DECIMALS) if np.array_equal(values, values.round(n)))
    decimals = next(places, _MOST_DECIMALS)
    return 10.0**-decimals if decimals else 0.0
