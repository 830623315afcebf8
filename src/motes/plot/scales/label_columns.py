"""Tell labels from measurements, and find the column that a table is evidently labelled by."""

import re

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.values import FEW_LABELS, as_numbers, factorize
from motes.errors import MotesError
from motes.plot.options import RAMP_OPTIONS, ColorEncoding
from motes.scene.geometry import even_sample

_LABEL_NAME = re.compile(
    r"(label|class|cluster|category|group|type|species|target|digit|leiden|louvain)(e?s)?$", re.I
)
_MOST_COLUMNS = 200
_LEAST_EXPLAINED = 0.15


def is_categorical(values: pd.Series, encoding: ColorEncoding) -> bool:
    kind = values.dtype.kind
    if kind == "c":
        raise MotesError("Complex numbers have no colour. Pass their abs, angle or real part.")
    if kind not in "iufMm":
        return True
    if encoding.palette is not None or encoding.order is not None:
        return kind not in "f" or _whole(as_numbers(values)) or _few(values)
    if kind in "Mm" or any(getattr(encoding, name) is not None for name in RAMP_OPTIONS):
        return False
    if not _few(values):
        return False
    # One missing value turns a column of integers into floats.
    labels_wanted = bool(values.isna().any()) or encoding.highlight is not None
    return kind in "iu" or (labels_wanted and values.count() > 0 and _whole(as_numbers(values)))


def evident_label(cloud: Cloud) -> str | None:
    """The column of a few labels that is named like one, or that best explains the positions."""
    table, axes = cloud.dataset.table, cloud.axes
    names = [name for name in table if name not in axes and table[name].dtype.kind in "Obiu"]
    if not names:
        return None
    places = even_sample(cloud.canonical_sample, 4096)
    rows = places if cloud.rows is None else cloud.rows[places]
    # Ranks, so that a far outlier explains nothing.
    ranks = pd.DataFrame(cloud.centers[places]).rank(pct=True).to_numpy()
    scores = {}
    for name in map(str, names[:_MOST_COLUMNS]):
        values = table[name].iloc[rows]
        codes, labels = pd.factorize(values.dropna().astype(str).reindex(values.index))
        if 2 <= len(labels) <= min(FEW_LABELS, len(rows) / 3) and (codes >= 0).mean() > 0.3:
            bonus = 1 if _LABEL_NAME.search(name) else 0
            scores[name] = _explained(ranks, codes + 1) + bonus
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] > _LEAST_EXPLAINED else None


def _explained(points: Array, groups: Array) -> float:
    """The share of the points' variance that lies between groups, less what chance would give."""
    points = points - points.mean(axis=0)
    sizes = np.bincount(groups).clip(1)
    between = sum((np.bincount(groups, axis) ** 2 / sizes).sum() for axis in points.T)
    return float(between / ((points**2).sum() or 1) - len(sizes) / len(points))


def _few(values: pd.Series) -> bool:
    return all(len(factorize(part)[1]) <= FEW_LABELS for part in (values.head(4096), values))


def _whole(numbers: Array) -> bool:
    return bool(np.array_equal(numbers, np.floor(numbers), equal_nan=True))
