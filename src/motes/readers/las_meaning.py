"""What the records of a LAS file mean: its classes, its units and its missing values."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from motes.checks import Array
from motes.readers.columns import XYZ, spread
from motes.readers.dataset import Dataset
from motes.readers.scans import scan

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
_METRES = {"m": 1.0, "ft": 0.3048, "US ft": 1200 / 3937}
_DEGREES = "degrees"
# GeoTIFF's keys, and EPSG's codes of units and of the UTM zones, which are all in metres.
_MODEL, _PROJECTION, _HORIZONTAL_UNIT, _VERTICAL_UNIT = 1024, 3072, 3076, 4099
_GEOGRAPHIC_MODEL = 2
_UNIT_CODES = {9001: "m", 9002: "ft", 9003: "US ft"}
_UTM_ZONES = [range(32601, 32761), range(25828, 25839), range(26901, 26924), range(6330, 6349)]
_WGS84_RADIUS, _WGS84_ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669437999


def from_las(header: Any, points: Any) -> Dataset:
    """Wrap laspy's header and points."""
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
        **_lengths(header, records),
    )


def _missing_values(records: Iterable[Any], points: Any) -> Iterator[tuple[str, Array]]:
    for record in records:
        for extra in getattr(record, "extra_bytes_structs", ()):
            name = extra.format_name()
            if extra.data_type and extra.no_data is not None and name in points.array.dtype.names:
                missing = points.array[name] == extra.no_data
                yield from [(name, missing)] if missing.any() else []


def _lengths(header: Any, records: list[Any]) -> dict[str, Any]:
    """The unit, and the length in it of a step along each axis if those differ."""
    stated = [_wkt_units(r.string) for r in records if isinstance(getattr(r, "string", 0), str)]
    stated += [_key_units(r.geo_keys) for r in records if hasattr(r, "geo_keys")]
    level, vertical = (next(filter(None, (units[i] for units in stated)), None) for i in (0, 1))
    if level == _DEGREES or (level is None and _looks_like_degrees(header)):
        latitude = (header.mins[1] + header.maxs[1]) / 2
        if not abs(latitude) < 90:
            return {}
        unit = vertical or "m"
        east, north = (metres / _METRES[unit] for metres in _metres_per_degree(latitude))
        return {"unit": unit, "axis_lengths": (east, north, 1.0)}
    if (
        level
        and vertical
        and not math.isclose(ratio := _METRES[level] / _METRES[vertical], 1, rel_tol=1e-3)
    ):
        return {"unit": vertical, "axis_lengths": (ratio, ratio, 1.0)}
    return {"unit": level}


def _key_units(geo_keys: Iterable[Any]) -> tuple[str | None, str | None]:
    keys = {key.id: key.value_offset for key in geo_keys}
    level, vertical = (
        _UNIT_CODES.get(keys.get(key, 0)) for key in (_HORIZONTAL_UNIT, _VERTICAL_UNIT)
    )
    if level is None and any(keys.get(_PROJECTION) in zones for zones in _UTM_ZONES):
        level = "m"
    return _DEGREES if keys.get(_MODEL) == _GEOGRAPHIC_MODEL else level, vertical


def _wkt_units(text: str) -> tuple[str | None, str | None]:
    """In WKT 1 and 2 alike, the last unit of length in a part is that of its axes."""

    def unit(part: str) -> str | None:
        sizes = re.findall(r'UNIT\s*\[\s*"[^"]*"\s*,\s*([0-9]+\.?[0-9]*)', part)
        named = (n for s in sizes[::-1] for n, m in _METRES.items() if abs(float(s) - m) < 1e-7)
        return next(named, None)

    level, *vertical = re.split(r"VERT_?(?:CS|CRS)", text, maxsplit=1)
    in_degrees = re.search("GEOGC", level) and not re.search("PROJC", level)
    return _DEGREES if in_degrees else unit(level), unit("".join(vertical))


def _looks_like_degrees(header: Any) -> bool:
    """With no record to say so: x and y are stored far finer than z, and span far less."""
    spans = header.maxs - header.mins
    on_earth = (np.abs([header.mins[:2], header.maxs[:2]]) <= [360, 90]).all()
    return bool(on_earth and header.scales[0] <= 1e-6 and 100 * spans[:2].max() < spans[2])


def _metres_per_degree(latitude: float) -> tuple[float, float]:
    """Along the parallel and along the meridian, on the WGS 84 ellipsoid."""
    angle = math.radians(latitude)
    squeeze = 1 - _WGS84_ECCENTRICITY_SQUARED * math.sin(angle) ** 2
    across = math.radians(_WGS84_RADIUS / math.sqrt(squeeze))
    return across * math.cos(angle), across * (1 - _WGS84_ECCENTRICITY_SQUARED) / squeeze
