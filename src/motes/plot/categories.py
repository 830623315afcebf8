"""Colouring by label."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.values import chunks, distinct, label_codes, label_text, ordered_labels
from motes.errors import MotesError, notice, suggestion
from motes.plot import palettes
from motes.plot.options import Options
from motes.readers.columns import listing

# Whole numbers below this pick their colour by value, so that it is the same in any subset.
_NUMBERED_COLORS = 20
# A label that stands for having none should not be the loudest thing in the picture.
_LEFTOVER = re.compile("(?i:unassigned|unclassified|unknown|n/a)|NA|NaN|nan")
_LEFTOVER_COLOR = "#c3c8d1"


@dataclass(frozen=True, eq=False)
class Categories:
    """`labels` in the legend's order with their `colors` (K, 3), and those that are `present`.

    The colours of the `fixed` labels came from the caller or with the data.
    """

    title: str
    labels: tuple[str, ...]
    colors: Array
    present: frozenset[str]
    na_color: Vector
    has_missing: bool
    fixed: frozenset[str]

    @classmethod
    def fit(
        cls, title: str, values: pd.Series, options: Options, stored: Mapping[Hashable, str]
    ) -> "Categories":
        """`stored` are the colours that the data came with."""
        found, has_missing = distinct(values)
        labels = ordered_labels(values)
        if options.order:
            first = list(map(label_text, options.order))
            check_labels("order", first, labels)
            labels = list(dict.fromkeys(first + labels))
        colors, fixed = _colors(labels, options, stored)
        present = frozenset(found)
        return cls(title, tuple(labels), colors, present, options.na_color, has_missing, fixed)

    def codes(self, values: pd.Series) -> Array:
        """Each value's place among the labels, or -1."""
        return label_codes(values, self.labels)

    def paint(self, values: pd.Series) -> Array:
        table = np.vstack([self.colors, self.na_color]).astype(np.float32)
        codes = self.codes(values)
        painted = np.empty((len(codes), 3), np.float32)
        for part in chunks(len(codes)):
            painted[part] = table.take(codes[part], axis=0)
        return painted

    def receding(self, values: pd.Series) -> Array | None:
        """Which points say nothing, and so should give way to the others."""
        return self.codes(values) < 0 if self.has_missing else None


def check_labels(option: str, asked: Sequence[str], labels: Collection[str]) -> None:
    """To lack all the labels that were asked for is a mistake. A subset of the data may lack
    some, so those are only mentioned where a label that was not asked for could have been meant.
    """
    if asked and labels and set(asked).isdisjoint(labels):
        raise unknown_label(option, asked[0], labels)
    others = set(labels) - set(asked)
    if others and (unknown := [label for label in asked if label not in labels]):
        hint = suggestion(unknown[0], sorted(others))
        notice(f"{option}: there is no category {listing(unknown)}.{hint}")


def unknown_label(option: str, label: str, labels: Iterable[str]) -> MotesError:
    known = list(labels)
    hint = suggestion(label, known) or f" The categories are {listing(known)}."
    return MotesError(f"{option}: there is no category {label!r}.{hint}")


def _colors(
    labels: list[str], options: Options, stored: Mapping[Hashable, str]
) -> tuple[Array, frozenset[str]]:
    """Each label's colour, and the labels whose colours motes did not choose."""
    palette = options.palette
    if palette is not None and not isinstance(palette, Mapping | pd.Series):
        colors = palettes.palette_colors(palette, max(len(labels), 1))[: len(labels)]
        return colors, frozenset(labels)
    given = {} if palette is None else {label_text(key): color for key, color in palette.items()}
    check_labels("palette", list(given), labels)
    named = dict.fromkeys(list(filter(_LEFTOVER.fullmatch, labels))[:1], _LEFTOVER_COLOR)
    named |= {label_text(key): color for key, color in stored.items()} | given
    if len(set(labels) - set(named)) > palettes.MOST_DISTINCT:
        notice(f"There are {len(labels):,} categories, so their colours repeat.")
    slots = _slots(labels) if options.order is None else list(range(len(labels)))
    defaults = palettes.distinct_colors(max(slots, default=0) + 1)[slots]
    return palettes.fill_in(labels, named, defaults), frozenset(named)


def _slots(labels: list[str]) -> list[int]:
    """Which of the distinct colours each label gets."""
    by_value = {str(number): number for number in range(_NUMBERED_COLORS)}
    for known in (by_value, {"False": 0, "True": 1}):
        if all(label in known for label in labels):
            return [known[label] for label in labels]
    return list(range(len(labels)))
