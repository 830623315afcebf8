"""What the records of a LAS file mean: its classes, its units and its missing values."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from motes.checks import Array
from motes.errors import notice
from motes.readers.columns import XYZ, spread
from motes.readers.dataset import Dataset
from motes.readers.scans import crs
from motes.readers.scans.scan import scan
from motes.readers.streams import check_count

# The ASPRS standard classes.
_CLASSES = {
    0: ("Never classified", "#c4c7cc"),
    1: ("Unclassified", "#a3a8b0"),
    2: ("Ground", "#b8966a"),
    3: ("Low vegetation", "#b9d375"),
    4: ("Medium vegetation", "#74b054"),
    5: ("High vegetation", "#2f7d45"),
    6: ("Building", "#d2553f"),
    7: ("Low noise", "#d65db1"),
    8: ("Model key point", "#8a5a2b"),
    9: ("Water", "#3f86d1"),
    10: ("Rail", "#6b4a7d"),
    11: ("Road surface", "#55585e"),
    12: ("Overlap", "#d9cfa3"),
    13: ("Wire guard", "#f2d86b"),
    14: ("Wire conductor", "#eab020"),
    15: ("Transmission tower", "#e07b28"),
    16: ("Wire connector", "#a8741a"),
    17: ("Bridge deck", "#7c83b8"),
    18: ("High noise", "#9b3fb5"),
    19: ("Overhead structure", "#3fa7a3"),
    20: ("Ignored ground", "#dcc3a0"),
    21: ("Snow", "#cfe4f2"),
    22: ("Temporal exclusion", "#7d8c8c"),
}
_WKT_RECORD = 2112


def from_las(header: Any, points: Any) -> Dataset:
    """Wrap laspy's header and points."""
    check_count(len(points))
    # X, Y and Z are the stored integers, and x, y and z the positions that they stand for.
    names = [*XYZ, *list(header.point_format.dimension_names)[3:]]
    records = [*header.vlrs, *(header.evlrs or ())]
    with np.errstate(all="ignore"):
        columns = {name: np.asarray(points[name]) for name in names}
        for name, missing in _missing_values(records, points):
            columns[name] = np.where(missing, np.nan, columns[name])
    return scan(
        spread(columns),
        "z",
        palettes={"classification": {code: color for code, (_, color) in _CLASSES.items()}},
        value_names={"classification": {code: name for code, (name, _) in _CLASSES.items()}},
        **_lengths(_units(records), header, columns),
    )


def _missing_values(records: Iterable[Any], points: Any) -> Iterator[tuple[str, Array]]:
    for record in records:
        for extra in getattr(record, "extra_bytes_structs", ()):
            name = extra.format_name()
            if extra.data_type and extra.no_data is not None and name in points.array.dtype.names:
                missing = points.array[name] == extra.no_data
                yield from [(name, missing)] if missing.any() else []


def _units(records: list[Any]) -> crs.SurveyUnits:
    """The units that the records state. GeoTIFF's keys fill in what WKT leaves out."""
    systems = [r for r in records if r.record_id == _WKT_RECORD and hasattr(r, "string")]
    texts = [text for record in systems if (text := record.string.strip("\0 \r\n'\""))]
    stated = list(map(crs.wkt_units, texts))
    for record in records:
        # A key with a location holds no code, but a place in another record.
        keys = [key for key in getattr(record, "geo_keys", ()) if not key.tiff_tag_location]
        stated += [crs.key_units({key.id: key.value_offset for key in keys})] if keys else []
    units = crs.SurveyUnits(*(next(filter(None, each), None) for each in zip(*stated, strict=True)))
    if texts and not any(units):
        notice("The file's coordinate system is no valid WKT, so its units are not known.")
    return units


def _lengths(units: crs.SurveyUnits, header: Any, columns: dict[str, Array]) -> dict[str, Any]:
    """The unit of heights, and the length in it of a step along each axis if those differ."""
    across, vertical = units
    if across is None and _looks_like_degrees(header, columns):
        across = crs.DEGREE
    if across is None or (vertical in (None, across) and not across.is_angle):
        unit = across or vertical
        return {"unit": unit and unit.name}
    vertical = vertical or crs.METRE
    east = north = across.size
    if across.is_angle:
        degrees, y = math.degrees(across.size), columns["y"]
        latitude = degrees * (y.min() + y.max()) / 2 if len(y) else 0
        if not abs(latitude) < 90:
            return {}
        east, north = (degrees * metres for metres in crs.metres_per_degree(latitude))
    lengths = (east / vertical.size, north / vertical.size, 1.0)
    return {"unit": vertical.name, "axis_lengths": lengths}


def _looks_like_degrees(header: Any, columns: dict[str, Array]) -> bool:
    """Whether x and y are stored far finer than z, and span far less, as degrees do."""
    x, y, z = (columns[name] for name in XYZ)
    if header.scales[0] > 1e-6 or not len(x):
        return False
    on_earth = abs(x).max() <= 360 and abs(y).max() <= 90
    return bool(on_earth and 100 * max(np.ptp(x), np.ptp(y)) < np.ptp(z))
