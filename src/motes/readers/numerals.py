"""The ways in which people and programs spell a number."""

import re


def _numeral(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:(?:e[-+]?|d[-+])[0-9]+)?"
    return re.compile(rf"[-+\u2212]?(?:{digits}|inf(?:inity)?)", re.IGNORECASE | re.ASCII)


_SPACERS = " '\u00a0\u202f\u2019"
_GROUPING = {".": "," + _SPACERS, ",": "." + _SPACERS}

NUMERAL = {mark: _numeral(mark, grouping) for mark, grouping in _GROUPING.items()}
"""What a number looks like, for each decimal mark."""
TO_PLAIN = {
    mark: str.maketrans(mark + "\u2212dD", ".-ee", grouping) for mark, grouping in _GROUPING.items()
}
"""Translation tables from those spellings to Python's."""
ZERO_PADDED = re.compile(r"0[0-9]+")
MISSING = frozenset(
    [
        *("", "na", "n/a", "nan", "-nan", "null", "none", "<na>", "\\n", "-", ".", "?"),
        *("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"),
        *("n.a.", "n.d.", "nd", "n/d", "missing", "--", "\u2013", "\u2014"),
    ]
)
"""What stands for a missing value among numbers, in lower case. Among labels these are labels."""


def is_number(cell: str) -> bool:
    """Say whether a cell is a number under either decimal mark."""
    return any(numeral.fullmatch(cell) for numeral in NUMERAL.values())


def is_number_or_missing(cell: str) -> bool:
    """Say whether a cell could stand in a column of numbers."""
    return is_number(cell) or cell.lower() in MISSING


def to_float(cell: str) -> float:
    """Read a number as a program writes it, Fortran's 1.5D-3 included."""
    if "_" in cell:
        raise ValueError(cell)
    return float(cell.lower().replace("d", "e"))


def is_float(cell: str) -> bool:
    try:
        to_float(cell)
    except ValueError:
        return False
    return True
