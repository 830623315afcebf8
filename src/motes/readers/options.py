"""The checks of the reading arguments that `motes.read_arguments` declares."""

import codecs
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from motes import checks
from motes.errors import MotesError
from motes.read_arguments import DECLARED, Input, ReadArguments

_SEPARATOR_NAMES = {"tab": "\t", r"\t": "\t", "space": " ", "whitespace": " ", r"\s+": " "}


@dataclass(frozen=True, eq=False, kw_only=True)
class ReadOptions(ReadArguments):
    """The reading arguments, checked and in their plainest forms.

    `header` is False for no names, True for names in the first row, or the number of the line
    that holds them, counting from 0. `sheet` is a name, or a number counting from 0.
    """

    def __post_init__(self) -> None:
        for name in {"frame", *self._given()}:
            object.__setattr__(self, name, ReadValue(name, getattr(self, name)).checked())
        if self.layer is not None and self.use_raw:
            raise MotesError("Genes come from a layer or from raw. Pass layer or use_raw=True.")
        if self.sep is not None and self.sep == self.decimal:
            raise MotesError(f"sep and decimal cannot both be {self.sep!r}.")

    def check_suit(self, kind: Input | None) -> None:
        """Refuse any argument that was given and is only for other kinds of input."""
        for name in self._given():
            if (inputs := DECLARED[name].inputs) and kind not in inputs:
                meant = " or ".join(each.value for each in inputs)
                raise MotesError(f"{name}= is for {meant}, and does not apply to this data.")

    def _given(self) -> list[str]:
        return [name for name in DECLARED if getattr(self, name) is not None]


class ReadValue(NamedTuple):
    """What the caller gave for a reading argument. Each method cleans it, or refuses it."""

    name: str
    value: Any

    def checked(self) -> Any:
        return DECLARED[self.name].check(self)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._refusal("a name")
        return self.value

    def flag(self) -> bool:
        return checks.flag(self.name, self.value)

    def whole_number(self) -> int:
        if not isinstance(self.value, Integral):
            raise self._refusal("a whole number")
        return int(self.value)

    def name_or_number(self) -> str | int:
        if not (isinstance(self.value, str) or self._is_count):
            raise self._refusal("a sheet's name, or its number counting from 0")
        return self.value if isinstance(self.value, str) else int(self.value)

    def flag_or_line(self) -> bool | int:
        if isinstance(self.value, bool | np.bool_):
            return bool(self.value)
        if not self._is_count:
            raise self._refusal("true, false, or the number of a line counting from 0")
        return int(self.value)

    def separator(self) -> str:
        mark = _SEPARATOR_NAMES.get(self.value, self.value) if isinstance(self.value, str) else ""
        if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0':
            raise self._refusal("one mark such as ',' or ';', or 'tab' or 'space'")
        return mark

    def decimal_mark(self) -> str:
        if not isinstance(self.value, str) or self.value not in (".", ","):
            raise self._refusal("'.' or ','")
        return self.value

    def encoding(self) -> str:
        try:
            "".encode(self.text())
        except (LookupError, ValueError):
            raise self._refusal("an encoding such as 'utf-8' or 'cp1252'") from None
        return codecs.lookup(self.value).name

    @property
    def _is_count(self) -> bool:
        is_whole = isinstance(self.value, Integral) and not isinstance(self.value, bool)
        return is_whole and self.value >= 0

    def _refusal(self, expected: str) -> MotesError:
        return checks.refuse(self.name, expected, self.value)
