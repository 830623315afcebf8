"""A number for each label, as in `radius={1: 0.5}` and `opacity={"HOH": 0.1}`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.cloud import Cloud
from motes.data.values import distinct, label_codes, label_text
from motes.errors import MotesError, suggestion
from motes.plot.scales.categories import Categories
from motes.plot.scales.coloring import Coloring
from motes.readers.columns import listing

_MOST_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class ByLabel:
    """A table from the `labels` of a column, which `read` gives, to `numbers`."""

    read: Callable[[Cloud], pd.Series]
    labels: tuple[str, ...]
    numbers: Array

    @classmethod
    def fit(
        cls, option: str, given: Mapping[Any, float], cloud: Cloud, coloring: Coloring
    ) -> "ByLabel":
        """Find the column that has the given labels: that of the colours, or else the first."""
        seen: list[str] = []
        for read, values in _candidates(option, cloud, coloring):
            labels = tuple(label_text(cloud.dataset.code(str(values.name), key)) for key in given)
            known = distinct(values)[0]
            if not labels or not set(labels).isdisjoint(known):
                if unknown := [label for label in labels if label not in known]:
                    hint = suggestion(unknown[0], set(known) - set(labels))
                    claim = f"{option}: no row has {listing(unknown)} in {values.name}."
                    notice_absence(claim, hint)
                return cls(read, labels, np.array([*given.values(), np.nan]))
            seen += known[:1000]
        first = label_text(next(iter(given), ""))
        hint = suggestion(first, seen) or f" The labels are {listing([*dict.fromkeys(seen)])}."
        raise MotesError(f"{option}: no column has the label {first!r}.{hint}")

    def values(self, cloud: Cloud, otherwise: Any) -> Array:
        """Each point's number, or `otherwise` where its label has none."""
        codes = label_codes(self.read(cloud), self.labels)
        return np.where(codes < 0, otherwise, self.numbers[codes])


def _candidates(
    option: str, cloud: Cloud, coloring: Coloring
) -> Iterator[tuple[Callable[[Cloud], pd.Series], pd.Series]]:
    """Ways to read labels, each with the values of all the rows, whether they are drawn or not."""
    dataset, table = cloud.dataset, cloud.dataset.table
    if isinstance(coloring.scale, Categories):
        name = coloring.scale.title
        yield coloring.read, table[name] if name in table else coloring.read(cloud)
    # Whole numbers are also IDs and counts, so only a column of types is searched for them.
    texts = [str(name) for name in list(table)[:_MOST_COLUMNS] if table[name].dtype.kind in "Ob"]
    usual = filter(None, [dataset.color, "type", dataset.element, *dataset.value_names])
    for name in dict.fromkeys([*usual, *texts]):
        if name in table and pd.api.types.is_hashable(table[name].iloc[0]):
            yield partial(Cloud.column, option=option, source=name), table[name]
