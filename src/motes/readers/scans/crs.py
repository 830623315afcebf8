"""The units of a survey's coordinate reference system, from WKT or from GeoTIFF's keys."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from motes.errors import import_extra

# GeoTIFF's keys. Each holds an EPSG code, but for the model, which says what kind of system it is.
_MODEL, _GEODETIC_CRS, _GEOCENTRIC_UNIT, _ANGULAR_UNIT = 1024, 2048, 2052, 2054
_PROJECTED_CRS, _PROJECTED_UNIT, _VERTICAL_CRS, _VERTICAL_UNIT = 3072, 3076, 4096, 4099
_PROJECTED, _GEOGRAPHIC, _GEOCENTRIC = 1, 2, 3


class SurveyUnit(NamedTuple):
    """A survey's unit: a length with its `size` in metres, or an angle with it in radians."""

    name: str
    size: float
    is_angle: bool = False


class SurveyUnits(NamedTuple):
    """The unit of x and y, and that of z, as far as they are stated."""

    horizontal: SurveyUnit | None = None
    vertical: SurveyUnit | None = None


METRE, DEGREE = SurveyUnit("m", 1.0), SurveyUnit("°", math.radians(1), is_angle=True)


def wkt_units(text: str) -> SurveyUnits:
    """The units of a system in any dialect of WKT, or none if PROJ cannot read it.

    Lidar software joins a projection and a vertical system in ways that the standard does not
    allow, such as one inside the other. PROJ reads each from where it starts.
    """

    def starting_at(keyword: str) -> SurveyUnits:
        start = text.find(keyword)
        return _system_units(text[start:]) if start > 0 else SurveyUnits()

    horizontal, vertical = _system_units(text)
    return SurveyUnits(
        horizontal or starting_at("PROJCS[").horizontal,
        vertical or starting_at("VERT_CS[").vertical or starting_at("VERTCS[").vertical,
    )


def key_units(keys: Mapping[int, int]) -> SurveyUnits:
    """The units that GeoTIFF's keys state.

    A key for a unit overrules the system's own: writers name a zone in metres, and then say feet.
    """
    is_projected = _PROJECTED_CRS in keys or _PROJECTED_UNIT in keys
    model = keys.get(_MODEL, _PROJECTED if is_projected else None)
    system = _system_units(keys.get(_PROJECTED_CRS if model == _PROJECTED else _GEODETIC_CRS))

    def stated(key: int) -> SurveyUnit | None:
        return _known_units().get(keys[key]) if key in keys else None

    if model == _GEOGRAPHIC:
        horizontal: SurveyUnit | None = stated(_ANGULAR_UNIT) or system.horizontal or DEGREE
    else:
        unit_key = _GEOCENTRIC_UNIT if model == _GEOCENTRIC else _PROJECTED_UNIT
        horizontal = stated(unit_key) or system.horizontal
    vertical = stated(_VERTICAL_UNIT) or _system_units(keys.get(_VERTICAL_CRS)).vertical
    return SurveyUnits(horizontal, vertical or system.vertical)


def metres_per_degree(latitude: float) -> tuple[float, float]:
    """The length of a degree along the parallel and along the meridian."""
    earth, angle = _pyproj().Geod(ellps="WGS84"), math.radians(latitude)
    squeeze = 1 - earth.es * math.sin(angle) ** 2
    across = math.radians(earth.a / math.sqrt(squeeze))
    return across * math.cos(angle), across * (1 - earth.es) / squeeze


def _pyproj() -> Any:
    return import_extra("pyproj", "las", "Reading a scan's coordinate system")


@lru_cache(maxsize=32)  # A survey's tiles all repeat one system.
def _system_units(system: str | int | None) -> SurveyUnits:
    """The units of a system in WKT or by EPSG code. A "user-defined" code states none."""
    if not system:
        return SurveyUnits()
    pyproj = _pyproj()
    read = pyproj.CRS.from_wkt if isinstance(system, str) else pyproj.CRS.from_epsg
    try:
        return _units_of(read(system))
    except pyproj.exceptions.CRSError:
        return SurveyUnits()


def _units_of(crs: Any) -> SurveyUnits:
    """The units of a pyproj CRS. It lists a compound's parts, and a bound system's source."""
    horizontal = vertical = None
    for axis in crs.axis_info:
        if axis.direction in ("up", "down"):
            vertical = _unit(axis, is_angle=False)
        else:
            horizontal = horizontal or _unit(axis, crs.is_geographic)
    return SurveyUnits(horizontal, vertical)


def _unit(axis: Any, is_angle: bool) -> SurveyUnit | None:
    """An axis's unit, recognised by its size, for writers spell its name as they like."""
    size = axis.unit_conversion_factor
    if not 0 < size < math.inf:
        return None
    alike = (unit for unit in _known_units().values() if unit.is_angle == is_angle)
    nearest = min(alike, key=lambda unit: abs(unit.size - size))
    is_known = math.isclose(nearest.size, size, rel_tol=1e-6)
    return nearest if is_known else SurveyUnit(axis.unit_name, size, is_angle)


@cache
def _known_units() -> dict[int, SurveyUnit]:
    """EPSG's units of length and of angle, by their codes and under their short names."""
    units = {}
    for unit in _pyproj().database.get_units_map("EPSG").values():
        if unit.category in ("linear", "angular") and unit.conv_factor:
            name = (unit.proj_short_name or unit.name).replace("us-", "US ")
            found = SurveyUnit(name, unit.conv_factor, unit.category == "angular")
            is_degree = found.is_angle and math.isclose(found.size, DEGREE.size)
            units[int(unit.code)] = DEGREE if is_degree else found
    return units
