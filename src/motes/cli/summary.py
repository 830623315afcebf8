"""What `motes info` says about a file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.data.values import distinct, natural_key
from motes.errors import MotesError
from motes.readers import Dataset, File, load
from motes.readers.files import count_frames
from motes.scene.file import load_scene
from motes.text import printable

_EXAMPLES = 4
_MOST_FRAMES = 1000


def describe_scene(path: Path) -> Iterator[str]:
    scene = load_scene(path)
    yield from (
        f"{part}: {len(getattr(scene, part)):,}" for part in ("spheres", "planes", "lights")
    )
    yield f"camera: at {scene.camera.position}, looking at {scene.camera.look_at}"


def describe_data(source: File | list[Path], reading: dict[str, Any]) -> Iterator[str]:
    if isinstance(source, list):
        raise MotesError("info describes one file, or one trajectory. These are tiles: give one.")
    dataset = load(source, **reading)
    table = dataset.table
    yield f"rows: {len(table):,}"
    yield from _coordinates(dataset)
    yield from _system(dataset, source)
    if dataset.rgb() is not None:
        yield "colours: it has its own"
    if dataset.genes:
        yield f"genes: {len(dataset.genes):,}, such as {', '.join(islice(dataset.genes, 3))}"
    yield ""
    rows = [("column", "type", "missing", "values"), *(_column(table[name]) for name in table)]
    name, kind, missing = (max(len(row[place]) for row in rows) for place in range(3))
    for row in rows:
        yield f"{row[0]:<{name}}  {row[1]:<{kind}}  {row[2]:>{missing}}  {row[3]}"


def _system(dataset: Dataset, source: File) -> Iterator[str]:
    """What a file says besides its columns."""
    if dataset.unit:
        yield f"unit: {dataset.unit}"
    if dataset.bonds is not None:
        yield f"bonds: {len(dataset.bonds):,}"
    if dataset.cell:
        lengths = np.linalg.norm(dataset.cell.vectors, axis=1)
        yield f"cell: {' x '.join(f'{length:.6g}' for length in lengths)}"
    if dataset.is_simulated:
        count = count_frames(source, _MOST_FRAMES + 1)
        yield f"frames: {'more than ' * (count > _MOST_FRAMES)}{min(count, _MOST_FRAMES):,}"
    for column, names in dataset.value_names.items():
        present = set(dataset.table[column].unique()) if column in dataset.table else ()
        if named := [f"{code} {name}" for code, name in names.items() if code in present]:
            yield f"{column}: {', '.join(named)}"
    if dataset.embeddings:
        yield f"embeddings: {', '.join(dataset.embeddings)}"
    if dataset.graphs:
        yield f"graphs: {', '.join(dataset.graphs)}"


def _coordinates(dataset: Dataset) -> Iterator[str]:
    try:
        axes = dataset.axes()
        positions = dataset.positions(axes)
    except MotesError as error:
        yield f"coordinates: {str(error).splitlines()[0]}"
        return
    positions = positions[np.isfinite(positions).all(axis=1), : len(axes)]
    yield f"coordinates: {', '.join(axes)}"
    yield f"finite points: {len(positions):,}"
    yield "bounds: " + ", ".join(f"{n} {_span(v)}" for n, v in zip(axes, positions.T, strict=True))


def _column(values: pd.Series) -> tuple[str, str, str, str]:
    known = values.dropna()
    if values.dtype.kind in "fMm":
        summary = _span(known)
    elif values.dtype.kind in "iu":
        summary = f"{_span(known)}, {known.nunique():,} distinct"
    else:
        labels = distinct(known.astype(str))[0]
        first = sorted(labels[:1000], key=natural_key)[:_EXAMPLES]
        examples = [label[:24] for label in first] + ["..."] * (len(labels) > _EXAMPLES)
        summary = f"{len(labels):,} distinct: {', '.join(examples)}"
    kind = "text" if pd.api.types.infer_dtype(known) == "string" else str(values.dtype)
    return printable(str(values.name)), kind, f"{len(values) - len(known):,}", summary


def _span(values: Any) -> str:
    if len(values) == 0:
        return "none"
    form = {"f": ".10g" if values.dtype.itemsize > 4 else ".7g"}.get(values.dtype.kind, "")
    return f"{values.min():{form}} to {values.max():{form}}"
