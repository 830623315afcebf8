"""Cutting rows out of data sets, and joining the pieces."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.readers import Dataset


def take(cloud: Cloud, places: Array) -> Dataset:
    """The rows of the points at `places`."""
    dataset, rows = cloud.dataset, places if cloud.rows is None else cloud.rows[places]
    table = dataset.table.take(rows).reset_index(drop=True)
    return replace(
        dataset, table=table, radii=None if dataset.radii is None else dataset.radii[rows]
    )


def join(datasets: Sequence[Dataset]) -> Dataset:
    """Rows one after another. A categorical stays one, with all the parts' categories."""
    tables = [dataset.table for dataset in datasets]
    for name in tables[0]:
        kinds: Any = [table[name].dtype for table in tables if name in table]
        if all(isinstance(kind, pd.CategoricalDtype) for kind in kinds) and len(set(kinds)) > 1:
            labels = dict.fromkeys(label for kind in kinds for label in kind.categories)
            kind = {name: pd.CategoricalDtype(list(labels))}
            tables = [table.astype(kind) if name in table else table for table in tables]
    table = pd.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True)
    radii = [dataset.radii for dataset in datasets if dataset.radii is not None]
    palettes: dict[str, Any] = {}
    for dataset in datasets:
        for name, colors in dataset.palettes.items():
            palettes[name] = {**colors, **palettes.get(name, {})}
    all_radii = np.concatenate(radii) if len(radii) == len(datasets) else None
    return replace(datasets[0], table=table, radii=all_radii, palettes=palettes)
