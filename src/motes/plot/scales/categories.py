"""The colour scale for labels."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array, Vector
from motes.data.absences import notice_absence
from motes.data.values import chunks, distinct, label_codes, label_text, ordered_labels
from motes.errors import MotesError, notice, suggestion
from motes.plot.options import ColorEncoding
from motes.plot.scales import palettes
from motes.plot.scales.colormaps import NA_COLOR, parse_rgba
from motes.readers.columns import listing

# Whole numbers below this pick their colour by value, so that it is the same in any subset.
_NUMBERED_COLORS = 20
# A label that stands for having none should not be the loudest thing in the picture.
_LEFTOVER = re.compile("(?i:unassigned|unclassified|unknown|n/a)|NA|NaN|nan")
_LEFTOVER_COLOR = "#c3c8d1"


@dataclass(frozen=True, eq=False)
class Categories:
    """A colour scale that gives each label a colour of its own.

    `labels` are in the legend's order, with their `colors` (K, 3) and `alphas` (K,). Only those
    that are `present` have rows. The colours of the `fixed` came from the caller or with the data.
    """

    title: str
    labels: tuple[str, ...]
    colors: Array
    alphas: Array
    present: frozenset[str]
    na_color: Vector
    has_missing: bool
    fixed: frozenset[str]

    @classmethod
    def fit(
        cls, title: str, values: pd.Series, encoding: ColorEncoding, stored: Mapping[Hashable, str]
    ) -> "Categories":
        """Find the labels and colour them. `stored` are the colours that the data came with."""
        found, has_missing = distinct(values)
        labels = ordered_labels(values)
        if encoding.order:
            first = list(map(label_text, encoding.order))
            check_labels("order", first, labels)
            labels = list(dict.fromkeys(first + labels))
        rgba, fixed = _colors(labels, encoding, stored)
        colors = rgba[:, :3]
        alphas = rgba[:, 3]
        na_color = encoding.na_color or NA_COLOR
        return cls(
            title, tuple(labels), colors, alphas, frozenset(found), na_color, has_missing, fixed
        )

    @property
    def is_opaque(self) -> bool:
        return bool((self.alphas == 1).all())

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

    def alpha(self, values: pd.Series) -> Array:
        return np.asarray(np.append(self.alphas, 1).take(self.codes(values)))

    def receding(self, values: pd.Series) -> Array | None:
        """A mask of the missing values, which give way to the others, or None if there are none."""
        return self.codes(values) < 0 if self.has_missing else None


def check_labels(option: str, asked: Sequence[str], labels: Collection[str]) -> None:
    """Refuse an option that names none of the labels, and mention one that seems mistyped.

    A subset of the data may lack some, so those are mentioned only if another could be meant.
    """
    if asked and labels and set(asked).isdisjoint(labels):
        raise unknown_label(option, asked[0], labels)
    others = set(labels) - set(asked)
    if others and (unknown := [label for label in asked if label not in labels]):
        hint = suggestion(unknown[0], sorted(others))
        notice_absence(f"{option}: there is no category {listing(unknown)}.", hint)


def unknown_label(option: str, label: str, labels: Iterable[str]) -> MotesError:
    known = list(labels)
    hint = suggestion(label, known) or f" The categories are {listing(known)}."
    return MotesError(f"{option}: there is no category {label!r}.{hint}")


def _colors(
    labels: list[str], encoding: ColorEncoding, stored: Mapping[Hashable, str]
) -> tuple[Array, frozenset[str]]:
    """Each label's colour and alpha (K, 4), and the labels whose colours motes did not choose."""
    palette = encoding.palette
    if palette is not None and not isinstance(palette, Mapping | pd.Series):
        return palettes.palette_colors(palette, max(len(labels), 1))[: len(labels)], frozenset(
            labels
        )
    given = {} if palette is None else {label_text(key): color for key, color in palette.items()}
    check_labels("palette", list(given), labels)
    named = _named(labels, given, {label_text(key): color for key, color in stored.items()})
    if len(labels) - len(named) > palettes.MOST_DISTINCT:
        notice(
            f"There are {len(labels):,} categories, which is more than the eye can tell apart. "
            "highlight picks some out."
        )
    slots = _slots(labels) if encoding.order is None else list(range(len(labels)))
    defaults = palettes.distinct_colors(max(slots, default=0) + 1)[slots]
    return palettes.fill_in(labels, named, defaults), frozenset(named)


def _named(
    labels: list[str], given: Mapping[str, Any], stored: Mapping[str, str]
) -> dict[str, Array]:
    """The colours that the caller gave, and those that came with the data unless they repeat one.

    A label that is its own colour's name counts as given.
    """
    offered = dict.fromkeys(list(filter(_LEFTOVER.fullmatch, labels))[:1], _LEFTOVER_COLOR)
    offered |= {**stored, **given}
    kept = {label for label in labels if label in given or label.lower() == stored.get(label)}
    ranked = sorted(filter(offered.__contains__, labels), key=lambda label: label not in kept)
    colors = [parse_rgba(f"palette[{label!r}]", offered[label]) for label in ranked]
    repeats = palettes.is_repeat([color[:3] for color in colors])
    found = zip(ranked, colors, repeats, strict=True)
    return {label: color for label, color, is_repeat in found if label in kept or not is_repeat}


def _slots(labels: list[str]) -> list[int]:
    """Which of the distinct colours each label gets."""
    by_value = {str(number): number for number in range(_NUMBERED_COLORS)}
    for known in (by_value, {"False": 0, "True": 1}):
        if all(label in known for label in labels):
            return [known[label] for label in labels]
    return list(range(len(labels)))
