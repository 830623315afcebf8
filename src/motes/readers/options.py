"""What a caller can say about how to read data."""

import codecs
from collections.abc import Collection
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

import numpy as np

from motes import checks
from motes.errors import MotesError

ANNDATA_OPTIONS = ("basis", "layer", "use_raw", "gene_symbols")
TEXT_OPTIONS = ("sep", "decimal", "header", "encoding", "dayfirst")

_SEPARATOR_NAMES = {"tab": "\t", r"\t": "\t", "space": " ", "whitespace": " ", r"\s+": " "}
_PURPOSES = {
    "basis": "picks an embedding of an AnnData or an .h5ad file",
    "layer": "picks a layer of an AnnData or an .h5ad file",
    "use_raw": "picks the raw counts of an AnnData or an .h5ad file",
    "gene_symbols": "picks a column of var in an AnnData or an .h5ad file",
    "sheet": "picks a sheet of a workbook",
    "sep": "gives the separator of a text table",
    "decimal": "gives the decimal mark of a text table",
    "header": "says where the names are in a text table or a workbook",
    "encoding": "gives the encoding of a text table",
}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to motes.

    `header` is False for no names, True for names in the first row, or the number of the line
    that holds them, counting from 0. `sheet` is a name, or a number counting from 0.
    """

    frame: int = 0
    basis: str | None = None
    layer: str | None = None
    use_raw: bool | None = None
    gene_symbols: str | None = None
    sheet: str | int | None = None
    sep: str | None = None
    decimal: str | None = None
    header: bool | int | None = None
    encoding: str | None = None
    dayfirst: bool | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.frame, Integral):
            raise MotesError(f"frame must be a whole number, not {self.frame!r}.")
        for name, value in self.given().items():
            object.__setattr__(self, name, _CHECKS.get(name, _text)(name, value))
        if self.layer is not None and self.use_raw:
            raise MotesError("Genes come from a layer or from raw. Pass layer or use_raw=True.")
        if self.sep is not None and self.sep == self.decimal:
            raise MotesError(f"sep and decimal cannot both be {self.sep!r}.")

    def given(self) -> dict[str, Any]:
        """The options that are set, but for `frame`."""
        values = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {name: value for name, value in values.items() if value is not None}

    def allow(self, names: Collection[str]) -> None:
        """Refuse every option that is set and is not among `names`. Any table can hold dates."""
        for name in self.given():
            if name not in names and name != "dayfirst":
                raise MotesError(f"{name}= {_PURPOSES[name]}, and does not apply to this data.")


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise checks.refuse(name, "a name", value)
    return value


def _sheet(name: str, value: object) -> str | int:
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0:
        return int(value)
    if not isinstance(value, str):
        raise checks.refuse(name, "a sheet's name, or its number counting from 0", value)
    return value


def _separator(name: str, value: object) -> str:
    mark = _SEPARATOR_NAMES.get(value, value) if isinstance(value, str) else ""
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0':
        raise checks.refuse(name, "one mark such as ',' or ';', or 'tab' or 'space'", value)
    return mark


def _decimal(name: str, value: object) -> str:
    if not isinstance(value, str) or value not in (".", ","):
        raise checks.refuse(name, "'.' or ','", value)
    return value


def _header(name: str, value: object) -> bool | int:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral) and int(value) >= 0:
        return int(value)
    raise checks.refuse(name, "true, false, or the number of a line counting from 0", value)


def _encoding(name: str, value: object) -> str:
    try:
        "".encode(_text(name, value))
    except (LookupError, ValueError):
        raise checks.refuse(name, "an encoding such as 'utf-8' or 'cp1252'", value) from None
    return codecs.lookup(str(value)).name


_CHECKS: dict[str, Any] = {
    "use_raw": checks.flag,
    "dayfirst": checks.flag,
    "sheet": _sheet,
    "sep": _separator,
    "decimal": _decimal,
    "header": _header,
    "encoding": _encoding,
}
