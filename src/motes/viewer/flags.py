"""An option's value as the words of a command line. `motes.cli.words` reads them back."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from motes.plot.call import Variable
from motes.plot.given import listed
from motes.plot.options import PlotOptions, declarations
from motes.scene import Camera, Light
from motes.scene.color import parse_color, to_hex


class UnspellableError(Exception):
    """Only Python can give the value, as with an array that has one for each row."""


def flag_words(name: str, value: Any) -> list[str]:
    form, flag = dict(_forms(PlotOptions)).get(name), name.replace("_", "-")
    if not form or isinstance(value, Variable):
        raise UnspellableError
    if not form.startswith("FLAG"):
        return [f"--{flag}", _word(form, value)]
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}={_word(form, value)}"]


def inline_table(entries: Mapping[str, Any]) -> str:
    """The inside of a TOML inline table. TOML has no None, so an open end is infinite."""

    def key(name: Any) -> str:
        return name if str(name).isascii() and str(name).isidentifier() else toml(str(name))

    def toml(value: Any, place: int = 0) -> str:
        value = given_fields(value) if is_dataclass(value) else value
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{key(k)}={toml(each)}" for k, each in value.items()) + "}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(toml(each, place) for place, each in enumerate(value))}]"
        if value is None:
            return "inf" if place else "-inf"
        return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)

    return ", ".join(f"{name}={toml(value)}" for name, value in entries.items())


def given_fields(record: Any) -> dict[str, Any]:
    """The fields of a camera, a light or a material that are not at their defaults."""
    values = ((each, getattr(record, each.name)) for each in fields(record))
    return {each.name: value for each, value in values if value != each.default}


def _forms(kind: type[PlotOptions]) -> Iterator[tuple[str, str]]:
    yield from ((name, declared.form) for name, _, declared in declarations(kind))
    for extended in kind.__subclasses__():
        yield from _forms(extended)


def _word(form: str, value: Any) -> str:
    if isinstance(value, Camera | Light):
        return inline_table(given_fields(value))
    if is_dataclass(value):
        raise UnspellableError
    is_of_colors = form in ("PALETTE", "NAME|COLORS")
    if isinstance(value, Mapping):
        if form == "RENAMES":
            return json.dumps(value, ensure_ascii=False)
        if form.endswith("FIELDS"):
            return inline_table(value)
        spell = _color if is_of_colors else str
        return joined(f"{_label(label)}={spell(each)}" for label, each in value.items())
    if form == "LIST":
        if len(items := listed(value)) > 1 and all(isinstance(each, bool) for each in items):
            raise UnspellableError
        return joined(map(str, items))
    if not isinstance(value, list | tuple):
        return str(value)
    if is_of_colors:
        return joined(map(_color, value))
    if not _takes_several(form, value):
        raise UnspellableError
    return ",".join("" if each is None else str(each) for each in np.ravel(np.array(value, object)))


def _takes_several(form: str, values: list[Any] | tuple[Any, ...]) -> bool:
    """Whether they are a vector, limits or names, and not one value for each row."""
    if any(isinstance(each, list | tuple) for each in values):
        return form == "FLAG|MATRIX"
    if form == "COLUMN|COLOR":
        return len(values) in (3, 4)
    return "," in form or form in ("COLUMNS", "ERRORS", "INTEGERS", "COLOR", "AXES")


def _label(label: Any) -> str:
    return "-".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _color(color: Any) -> str:
    return color if isinstance(color, str) else to_hex(parse_color("color", color))


def joined(items: Iterable[str]) -> str:
    """Items between commas, in quotes where they need them."""
    items, line = list(items), io.StringIO()
    quoting: Any = (
        csv.QUOTE_ALL if any(item.startswith(" ") for item in items) else csv.QUOTE_MINIMAL
    )
    csv.writer(line, quoting=quoting).writerow(items)
    return line.getvalue().removesuffix("\r\n")
