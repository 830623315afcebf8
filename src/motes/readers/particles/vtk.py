"""The points of VTK's files, legacy and XML, with their arrays.

A collection (.pvd) lists the files of each time, and a parallel file (.pvtu) those of its pieces.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra, notice
from motes.readers.atoms.particles import particles
from motes.readers.columns import XYZ, named_columns, spread
from motes.readers.dataset import Dataset, Frames, concatenate
from motes.readers.isolated import IsolatedScript
from motes.readers.particles import vtk_decoder
from motes.readers.rgb import RGB
from motes.readers.scans.scan import scan
from motes.readers.shape_columns import NORMAL
from motes.readers.streams import check_count, library_errors, most_unpacked, suffix_of

# One process serves all files, for importing VTK takes longer than reading most of them.
_DECODER = IsolatedScript(vtk_decoder.__file__)
_SAMPLE, _FEWEST = 8192, 200


def frames(path: Path) -> Frames:
    import_extra("vtkmodules", "vtk", "Reading VTK")
    if suffix_of(path) != ".pvd":
        yield partial(_joined, [path])
        return
    by_time = defaultdict(list)
    with library_errors("VTK"):
        for entry in ElementTree.parse(path).iter("DataSet"):
            by_time[float(entry.get("timestep", 0))].append(_beside(path, entry.attrib["file"]))
    yield from (partial(_joined, by_time[time]) for time in sorted(by_time))


def _beside(path: Path, name: str) -> Path:
    if not (listed := path.parent / name).is_file():
        raise MotesError(f"It lists {name[:80]!r}, and there is no such file.")
    return listed


def _joined(paths: list[Path]) -> Dataset:
    with library_errors("VTK"):
        parts = [_piece(piece) for path in paths for piece in _pieces(path)]
    filled = [part for part in parts if len(part.table)]
    return concatenate(filled) if filled[1:] else next(iter(filled), Dataset(pd.DataFrame()))


def _pieces(path: Path) -> list[Path]:
    if not suffix_of(path).startswith(".pvt"):
        return [path]
    return [_beside(path, each.attrib["Source"]) for each in ElementTree.parse(path).iter("Piece")]


def _piece(path: Path) -> Dataset:
    found = _DECODER.ask(str(path.absolute()), most_unpacked(path))
    if "error" in found:
        raise ValueError(found["error"])
    if vtk_decoder.ends_in_open_number(path):
        notice(f"{path.name} ends in the middle of a line, and may be cut short.")
    points, arrays = found["points"], found["arrays"]
    check_count(len(points))
    if any(len(values) != len(points) for values in arrays.values()):
        raise ValueError("an array is not as long as its points")
    columns: dict[str, Any] = named_columns(XYZ, points)
    if found["normals"] in arrays:
        columns |= named_columns(NORMAL, arrays.pop(found["normals"]))
    colors = arrays.get(found["scalars"], np.empty(0))
    if colors.dtype == np.uint8 and colors.shape[1:] in ((3,), (4,)):
        columns |= named_columns(RGB, arrays.pop(found["scalars"]))
    table = spread(columns | {name: v for name, v in arrays.items() if name not in columns})
    if found["is_surface"]:
        return scan(table)
    has_types = "type" in table and table["type"].dtype.kind in "iu" and "red" not in table
    return particles(table, "type" if has_types else None, kind="particles", up=_settled_up(points))


def _settled_up(points: Array) -> str | None:
    """The way up, which the format does not state, if the particles lie on a floor across y."""
    sample = points[:: len(points) // _SAMPLE + 1]
    if len(sample := sample[np.isfinite(sample).all(axis=1)]) < _FEWEST:
        return None
    low, high = sample.min(axis=0), sample.max(axis=0)
    layer = 0.1 * high - 0.1 * low
    # A floor is crowded and a free surface is not, whereas both walls of a tank are alike.
    _, y, z = np.mean(sample <= low + layer, axis=0) - np.mean(sample >= high - layer, axis=0)
    return "y" if y > max(0.15, 2 * z) else None
