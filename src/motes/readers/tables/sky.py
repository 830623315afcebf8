"""Turn right ascension and declination, with a distance or a parallax, into a position in space.

The axes are equatorial: x points to the vernal equinox, and z to the north celestial pole.
"""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.readers.axes import usual_axes
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.units import Unit, length_unit

# As Gaia, VizieR, SIMBAD, SExtractor and the Exoplanet Archive name them, in letters and digits.
_EPOCH = "(?:j?20[0-9][0-9]|icrs)?"
_ASCENSION = re.compile(f"(?:ra|rightascension|alpha(?=j)){_EPOCH}(deg|rad|h|hours?)?")
_DECLINATION = re.compile(f"(?:decl?|de(?=j|icrs|deg)|declination|delta(?=j)){_EPOCH}(deg|rad)?")
_DISTANCE = re.compile("(?:distance|dist|sydist|rgeo|rmedgeo|rest|d(?=[km]?pc))([km]?pc|ly|au)?")
_PARALLAX = re.compile("(?:parallax|plx|plxvalue)(mas|arcsec)?")
_DEGREE = math.pi / 180
_RADIANS_IN = {"deg": _DEGREE, "rad": 1, "arcsec": _DEGREE / 3600, "mas": _DEGREE / 3.6e6}
_RADIANS_IN |= dict.fromkeys(("h", "hour", "hours"), 15 * _DEGREE)
_ANGLE, _LENGTH = (("rad", 1.0),), (("m", 1.0),)


class _Measure(NamedTuple):
    """A column's values, with the unit that it came with, or the one that its name ends in."""

    values: Array
    unit: Unit | None
    suffix: str | None

    def radians(self, usual: str) -> Array:
        is_angle = self.unit and self.unit.dimension == _ANGLE
        size = self.unit.scale if self.unit and is_angle else _RADIANS_IN[self.suffix or usual]
        return self.values * size


def placed_in_space(dataset: Dataset) -> Dataset:
    """Give a catalogue of the sky the columns x, y and z. Any other table stays as it is."""
    if dataset.kind != "table" or dataset.coordinates:
        return dataset
    ascension = _measure(dataset, _ASCENSION)
    declination = ascension and _measure(dataset, _DECLINATION)
    if not (ascension and declination and (reach := _distances(dataset))):
        return dataset
    table, (distances, unit) = dataset.table, reach
    longitude, latitude = ascension.radians("deg"), declination.radians("deg")
    if any(len(run) == 3 for run in usual_axes(table.columns)) or (abs(latitude) > 1.571).any():
        return dataset
    with np.errstate(invalid="ignore"):
        level = distances * np.cos(latitude)
        positions = (
            level * np.cos(longitude),
            level * np.sin(longitude),
            distances * np.sin(latitude),
        )
    names = tuple(f"space_{axis}" for axis in XYZ) if any(a in table for a in XYZ) else XYZ
    table = table.copy(deep=False)
    for name, values in zip(names, positions, strict=True):
        table[name] = values
    units = {**dataset.units, **dict.fromkeys(names, unit)} if unit else dataset.units
    return replace(dataset, table=table, coordinates=names, units=units, unit=unit and unit.name)


def _distances(dataset: Dataset) -> tuple[Array, Unit | None] | None:
    """Each row's distance, which is NaN for a parallax of 0 or less, and their unit.

    A `dist` with no unit gives way to a parallax, for a cone search calls its angles so.
    """
    distance, parallax = _measure(dataset, _DISTANCE), _measure(dataset, _PARALLAX)
    unit = None
    if distance:
        unit = distance.unit or length_unit(distance.suffix and distance.suffix.replace("mp", "Mp"))
    if distance and (unit.dimension == _LENGTH if unit else not parallax):
        values = distance.values
    elif parallax:
        with np.errstate(divide="ignore", over="ignore"):
            values, unit = _RADIANS_IN["arcsec"] / parallax.radians("mas"), length_unit("pc")
    else:
        return None
    return np.where((values >= 0) & np.isfinite(values), values, np.nan), unit


def _measure(dataset: Dataset, pattern: re.Pattern[str]) -> _Measure | None:
    for name, dtype in zip(dataset.table.columns, dataset.table.dtypes, strict=True):
        if dtype.kind in "iuf" and (match := pattern.fullmatch(re.sub(r"[\W_]", "", name).lower())):
            values = dataset.table[name].to_numpy(np.float64, na_value=np.nan)
            return _Measure(values, dataset.units.get(name), match[1])
    return None
