"""The labels by which `bonds` and `polyhedra` name atoms: their elements, or else their types."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.values import label_text
from motes.errors import MotesError, suggestion
from motes.readers import Dataset
from motes.readers.columns import listing
from motes.readers.elements import symbol_of

BondLengths = tuple[tuple[str, str, float], ...]
"""Pairs of labels, each with its longest bond. With none, bonds are listed or found."""


def as_bond_lengths(given: Mapping[Any, Any]) -> BondLengths:
    """Check a dict whose keys are pairs such as ("Ti", "O"), or "Ti-O"."""
    lengths = []
    for key, length in given.items():
        pair = [part.strip() for part in key.split("-")] if isinstance(key, str) else key
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise checks.refuse("Each key of bonds", 'a pair such as ("Ti", "O")', key)
        one, other = map(label_text, pair)
        lengths.append((one, other, checks.positive(f"The length of {one}-{other}", length)))
    if not lengths:
        raise checks.refuse("bonds", 'true or false, or lengths such as {("Ti", "O"): 2.2}', given)
    return tuple(lengths)


def is_paired(label: str, lengths: BondLengths) -> bool:
    return any(label in pair for *pair, _ in lengths)


def species(dataset: Dataset) -> tuple[Array, list[set[str]]]:
    """Each row's code, and the labels that each code answers to: "Fe2+" is "Fe" too."""
    names = dataset.element, dataset.color, "element", "species", "type"
    if (name := next((name for name in names if name in dataset.table), None)) is None:
        raise MotesError("Atoms are named by a column called element or type, and there is none.")
    codes, labels = pd.factorize(dataset.table[name], use_na_sentinel=False)
    texts = map(label_text, labels)
    return codes, [{text, (dataset.element and symbol_of(text)) or text} for text in texts]


def is_among(dataset: Dataset, labels: Iterable[str]) -> Array:
    """Which rows have one of these labels."""
    (codes, names), wanted = species(dataset), set(labels)
    return np.asarray(np.array([bool(own & wanted) for own in names], bool)[codes])


def check_labels(option: str, labels: Iterable[str], dataset: Dataset) -> None:
    known = sorted(set[str]().union(*species(dataset)[1]))
    for label in labels:
        if label not in known:
            hint = suggestion(label, known) or f" There are {listing(known)}."
            raise MotesError(f"{option} names {label!r}, and no atom is that.{hint}")
