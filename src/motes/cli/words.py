"""Turn `scatter`'s options into flags, and the words given for them into values."""

import csv
import inspect
import tomllib
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from motes.errors import MotesError
from motes.plot.options import declarations

Command = TypeVar("Command", bound=Callable[..., None])

_TYPES = {"FLAG": bool, "INTEGER": int, "NUMBER": float}


def with_plot_options(command: Command) -> Command:
    """Give a command that ends in `**words` one flag for each option. One not given is None."""
    signature = inspect.signature(command)
    *parameters, _ = signature.parameters.values()
    for name, default, declared in declarations():
        form, flag = declared.form, f"--{name.replace('_', '-')}"
        if not form:
            continue
        if form == "FLAG":
            default = "on" if default else "off"
        option = typer.Option(
            f"{flag}/--no-{flag[2:]}" if form == "FLAG" else flag,
            help=declared.about,
            metavar=None if form == "FLAG" else form,
            show_default=default is not None and str(default),
            rich_help_panel=declared.group,
        )
        annotation = Annotated[_TYPES.get(form, str) | None, option]  # type: ignore[valid-type]
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(name, kind, default=None, annotation=annotation))
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def read_words(words: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as `scatter` takes them."""
    forms = {name: declared.form for name, _, declared in declarations()}
    given = {}
    for name, word in words.items():
        if word is not None:
            read = _READERS.get(forms[name])
            try:
                given[name] = read(word) if read else word
            except (ValueError, csv.Error, RecursionError) as error:
                raise MotesError(f"Cannot read --{name} {word!r}: {error}.") from error
    return given


def _list(word: str) -> list[str]:
    """Items between commas. One that holds a comma goes in double quotes."""
    return next(csv.reader([word], skipinitialspace=True))


def _number_or_name(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def _triple_or_name(word: str) -> Any:
    parts = tuple(map(_number_or_name, word.split(",")))
    return parts if len(parts) > 1 and all(isinstance(part, float) for part in parts) else word


def _palette(word: str) -> Any:
    items = _list(word)
    if "=" in word:
        return {label: color for label, _, color in (item.rpartition("=") for item in items)}
    return items if len(items) > 1 else word


def _fields(word: str) -> Any:
    """The inside of a TOML inline table, with the keys of a scene file."""
    try:
        return tomllib.loads(f"table = {{{word}}}")["table"]
    except tomllib.TOMLDecodeError:
        raise ValueError("write key=value pairs, such as 'position=[4,-6,3], fov=30'") from None


_READERS: dict[str, Callable[[str], Any]] = {
    "LIST": _list,
    "PALETTE": _palette,
    "FIELDS": _fields,
    "COLOR": _triple_or_name,
    "COLUMN|COLOR": _triple_or_name,
    "AXIS|X,Y,Z": _triple_or_name,
    "NUMBER|pNN": _number_or_name,
    "NUMBER|COLUMN": _number_or_name,
    "X,Y,Z|FIELDS": lambda word: _fields(word) if "=" in word else _triple_or_name(word),
}
