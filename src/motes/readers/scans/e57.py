"""Terrestrial scans in E57 files. Each scan is moved by its pose, and all are joined."""

from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.scans.scan import scan
from motes.readers.shape_columns import NORMAL
from motes.readers.streams import check_count, check_unpacked, library_errors

_CARTESIAN = [f"cartesian{axis}" for axis in "XYZ"]
_SPHERICAL = ["sphericalRange", "sphericalAzimuth", "sphericalElevation"]
_CHANNELS = {"red": "colorRed", "green": "colorGreen", "blue": "colorBlue"}
_FURTHER = {"intensity": "intensity", "row": "rowIndex", "column": "columnIndex"}
_NORMAL = [f"nor:normal{axis}" for axis in "XYZ"]  # the standard's extension for normals
_INVALID = ["cartesianInvalidState", "sphericalInvalidState"]
_NO_COLOR, _NO_INTENSITY = "isColorInvalid", "isIntensityInvalid"
_KNOWN = (
    *_CARTESIAN, *_SPHERICAL, *_CHANNELS.values(), *_FURTHER.values(), *_INVALID,
    *_NORMAL, _NO_COLOR, _NO_INTENSITY,
)  # fmt: skip
# A field that declares no bounds gets those of its type, of which a 32-bit integer's are the least.
_UNBOUNDED = 2**31 - 1


def read(path: Path) -> Dataset:
    pye57 = import_extra("pye57", "e57", "Reading E57")
    with library_errors("E57"), pye57.E57(str(path)) as file:
        headers = [file.get_header(number) for number in range(file.scan_count)]
        check_count(sum(header.point_count for header in headers))
        check_unpacked(path, sum(8 * len(_names(h)) * h.point_count for h in headers))
        scans = [
            _scan(pye57.libe57, file, h).assign(scan=n)
            for n, h in enumerate(headers)
            if h.point_count
        ]
    return scan(pd.concat(scans, ignore_index=True) if scans else pd.DataFrame(), "z", unit="m")


def _scan(libe57: Any, file: Any, header: Any) -> pd.DataFrame:
    fields = _fields(libe57, file, header)
    if all(name in fields for name in _CARTESIAN):
        local, invalid = np.stack([fields[name] for name in _CARTESIAN]), fields.get(_INVALID[0])
    else:
        reach, azimuth, elevation = (fields[name] for name in _SPHERICAL)
        level = reach * np.cos(elevation)
        local = np.stack(
            [level * np.cos(azimuth), level * np.sin(azimuth), reach * np.sin(elevation)]
        )
        invalid = fields.get(_INVALID[1])
    if invalid is not None:
        local[:, invalid != 0] = np.nan
    rotation, translation = _pose(header)
    columns = dict(zip(XYZ, rotation @ local + translation[:, None], strict=True))
    if all(name in fields for name in _NORMAL):
        columns |= zip(NORMAL, rotation @ [fields[name] for name in _NORMAL], strict=True)
    if all(field in fields for field in _CHANNELS.values()):
        columns |= _colors(libe57, header, fields)
    if "intensity" in fields and _NO_INTENSITY in fields:
        fields["intensity"][fields[_NO_INTENSITY] != 0] = np.nan
    columns |= {name: fields[field] for name, field in _FURTHER.items() if field in fields}
    return pd.DataFrame(columns, copy=False)


def _names(header: Any) -> list[str]:
    return [name for name in _KNOWN if name in header.point_fields]


def _fields(libe57: Any, file: Any, header: Any) -> dict[str, Array]:
    """Read a scan's fields as float64. pye57's own buffers would cut a colour to a byte."""
    count, buffers = header.point_count, libe57.VectorSourceDestBuffer()
    fields = {name: np.empty(count) for name in _names(header)}
    for name, values in fields.items():
        buffers.append(libe57.SourceDestBuffer(file.image_file, name, values, count, True, True))
    with closing(header.points.reader(buffers)) as reader:
        if reader.read() != count:
            raise MotesError(f"It is cut short of the {count:,} points that a scan counts.")
    return fields


def _pose(header: Any) -> tuple[Array, Array]:
    """A scan's rotation and translation. pye57 takes their numbers in the file's free order."""
    from pyquaternion import Quaternion

    def part(name: str, keys: str) -> list[float] | None:
        is_given = header.node.isDefined("pose") and header["pose"].isDefined(name)
        return [_number(header["pose"][name][key]) for key in keys] if is_given else None

    rotation = Quaternion(part("rotation", "wxyz") or [1, 0, 0, 0]).rotation_matrix
    return rotation, np.array(part("translation", "xyz") or [0, 0, 0])


def _colors(libe57: Any, header: Any, fields: dict[str, Array]) -> dict[str, Array]:
    """Red, green and blue from 0 to 255, with NaN for the points that are flagged to have none."""
    missing = fields.get(_NO_COLOR, np.zeros(header.point_count)) != 0
    prototype = libe57.StructureNode(header.points.prototype())
    brightest = max(fields[field].max(initial=0, where=~missing) for field in _CHANNELS.values())
    likely = 0, next((top for top in (1, 255) if brightest <= top), 65_535)
    colors = {}
    for name, field in _CHANNELS.items():
        low, high = _color_range(header, prototype, field) or likely
        levels = np.rint(255 * np.nan_to_num((fields[field] - low) / (high - low)).clip(0, 1))
        colors[name] = np.where(missing, np.nan, levels) if missing.any() else levels.astype("u1")
    return colors


def _color_range(header: Any, prototype: Any, field: str) -> tuple[float, float] | None:
    """A channel's range by the scan's `colorLimits`, or else by the bounds of its field."""
    node, limits = prototype[field], [field + end for end in ("Minimum", "Maximum")]
    is_scaled = hasattr(node, "scaledValue")
    ranges = [
        (node.scaledMinimum(), node.scaledMaximum())
        if is_scaled
        else (node.minimum(), node.maximum())
    ]
    if header.node.isDefined("colorLimits") and all(map(header["colorLimits"].isDefined, limits)):
        low, high = (_number(header["colorLimits"][limit]) for limit in limits)
        ranges.insert(0, (low, high))
    return next(
        ((low, high) for low, high in ranges if -_UNBOUNDED < low < high < _UNBOUNDED), None
    )


def _number(node: Any) -> float:
    """The value of a Float, an Integer or a ScaledInteger."""
    return float(node.scaledValue() if hasattr(node, "scaledValue") else node.value())
