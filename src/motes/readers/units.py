"""Units of measure: those that names and rows spell, and those of astropy's and pint's quantities.

Neither library is imported. A quantity is asked for its size in base units, and is then a number.
"""

import re
from typing import Any, NamedTuple

import numpy as np

from motes.errors import MotesError

_NAMED = (
    "pm|Å|nm|um|µm|μm|mm|cm|m|km|in|ft|mi|au|pc|kpc|Mpc|px"
    "|mg|g|kg|lb|ms|s|sec|min|h|hr|days?|years?|yr|K|Hz|eV|Pa|deg|rad|pct|usd|eur"
)
_SUFFIX = re.compile(rf".*?(?:\((.{{1,12}})\)|\[(.{{1,12}})\]|[ _./]({_NAMED}))")
_SYMBOL = (
    rf"(?:{_NAMED}|[fpnuµμmcdhkMGT]?(?:m|g|s|[lL]|A|V|W|J|N|T|F|Pa|Hz|eV|mol|bar|Ω|Ohm|B)"
    r"|(?i:(?:[a-z]+)?(?:met(?:er|re)|gram|second|volt|degree|pixel|count|unit)s?|feet|inch(?:es)?"
    r"|deg ?[cf]|a\.?u\.?|pp[mbt]|rpm|psi|mag|mas|arcsec)|°[CFNE]?|[%‰$€£1])"
)
_POWER = r"(?:\^?-?[1-4]|⁻?[¹²³⁴])?"
_SPELT = re.compile(rf"\(.*\)|\[.*\]|{_SYMBOL}{_POWER}(?: ?[/*·. ] ?{_SYMBOL}{_POWER})*")
_PARSEC = 3.0856775814913674e16
_METRES_IN = {
    "Å": 1e-10, "nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3,
    "ft": 0.3048, "US ft": 1200 / 3937, "au": 1.495978707e11, "ly": 9.4607304725808e15,
    "pc": _PARSEC, "kpc": 1e3 * _PARSEC, "Mpc": 1e6 * _PARSEC,
}  # fmt: skip
_SYMBOLS = {"um": "µm", "μm": "µm", "micron": "µm", "Angstrom": "Å", "Å": "Å", "deg_C": "°C"}
_ZERO_CELSIUS = 273.15


class Unit(NamedTuple):
    """A unit of measure. A value times `scale`, plus `offset`, is in `dimension`'s base units."""

    name: str
    dimension: tuple[tuple[str, float], ...]
    scale: float
    offset: float = 0.0

    def convert(self, values: Any, target: "Unit", subject: str) -> Any:
        """The same amounts in the `target` unit. `subject` starts the message if there are none."""
        if self[1:] == target[1:]:
            return values
        if self.dimension != target.dimension:
            raise MotesError(f"{subject} is in {self.name}, which cannot become {target.name}.")
        shift = (self.offset - target.offset) / target.scale
        return np.multiply(values, self.scale / target.scale, dtype=np.float64) + shift


def length_unit(name: str | None) -> Unit | None:
    """The unit of length that a file states by this name, if it is a usual one."""
    return Unit(name, (("m", 1.0),), _METRES_IN[name]) if name in _METRES_IN else None


def length_name(metres: float) -> str | None:
    """The name of the usual unit that is this long, to the few digits that a code may give."""
    return next((n for n, size in _METRES_IN.items() if abs(metres / size - 1) < 1e-3), None)


def unit_in(name: str) -> str | None:
    """The unit that a name ends in, as "mass (kg)" and "bill_length_mm" do."""
    match = _SUFFIX.fullmatch(name)
    return match[match.lastindex or 0] if match else None


def with_unit(name: str, unit: str | None) -> str:
    """A name such as "z (m)". One that states its unit already stays as it is."""
    if unit is None or unit_in(name) == unit:
        return name
    return f"{name} ({unit})" if name else unit


def is_unit(cell: str) -> bool:
    """Whether a cell spells a unit, such as mm, m/s² or [anything]."""
    return cell != "1" and len(cell) < 40 and _SPELT.fullmatch(cell) is not None


def split_quantity(value: Any) -> tuple[Any, Unit | None]:
    """A quantity's bare numbers, and its unit. Anything else comes back as it is, with None."""
    if type(getattr(value, "dtype", None)).__name__ == "PintType":  # a column of pint-pandas
        value = getattr(value, "array", value).quantity
    libraries = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    if "pint" in libraries and hasattr(value, "magnitude"):
        return value.magnitude, _of_pint(value)
    if "astropy" in libraries and hasattr(value, "unit"):
        numbers = value.value
        if hasattr(numbers, "unmasked"):
            numbers = np.ma.MaskedArray(numbers.unmasked, numbers.mask)
        return numbers, _of_astropy(value.unit)
    return value, None


def in_unit(value: Any, target: Unit | None, subject: str) -> Any:
    """A caller's number or array, which if it is a quantity is converted to the `target`."""
    numbers, unit = split_quantity(value)
    if unit is None:
        return numbers
    if target is None:
        raise MotesError(f"{subject} is in {unit.name}, but the data have no unit. Pass a number.")
    return unit.convert(numbers, target, subject)


def _of_pint(quantity: Any) -> Unit | None:
    zero, one = (type(quantity)(n, quantity.units).to_base_units() for n in (0.0, 1.0))
    powers = {f"{type(quantity)(1, name).units:~}": n for name, n in one.unit_items()}
    return _unit(f"{quantity.units:~P}", powers, one.magnitude - zero.magnitude, zero.magnitude)


def _of_astropy(unit: Any) -> Unit | None:
    if (name := "" if unit is None else str(unit)) == "deg_C":
        return _unit(name, {"K": 1}, 1, _ZERO_CELSIUS)
    try:
        base = unit.decompose()
        powers = dict(zip(map(str, base.bases), base.powers, strict=True))
        return _unit(name.replace(" / ", "/"), powers, base.scale)
    except (AttributeError, TypeError, ValueError):  # none, a logarithmic one, or an unknown one
        return _unit(name, {name: 1}, 1)


def _unit(name: str, powers: dict[str, Any], scale: float, offset: float = 0.0) -> Unit | None:
    dimension = tuple(sorted((base, float(power)) for base, power in powers.items()))
    return Unit(_SYMBOLS.get(name, name), dimension, float(scale), float(offset)) if name else None
