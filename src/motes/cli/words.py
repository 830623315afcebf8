"""Turn the options of `scatter` and `save` into flags, and the words given for them into values."""

import csv
import inspect
import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

import typer

from motes.errors import MotesError
from motes.export.save_options import SaveOptions
from motes.plot.options import LEGEND_PLACES, MARK_OPTIONS, READING, Declaration, declarations

Command = TypeVar("Command", bound=Callable[..., None])

_TYPES = {"FLAG": bool, "INTEGER": int, "NUMBER": float}
# What may follow a flag that can also stand alone. Any other word is the next argument.
_FLAG_VALUES = {
    "FLAG|PLACE": "|".join(place.replace(" ", "[ -]") for place in LEGEND_PLACES),
    "FLAG|corner": "corner",
    "FLAG|NUMBER": r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?",
    "FLAG|INTEGER": r"\d+",
    "FLAG|A,B,C": r"[-\d.]+([,x ]+[-\d.]+)*",
    "FLAG|PAIRS": r"[^-=][^=]*-[^=]+=.*",
    "FLAG|MATRIX": r"[-+.,;eE\d\s\[\]]*,[-+.,;eE\d\s\[\]]*",
}
_OF_PLOTS = list(
    {each[0]: each for kind in MARK_OPTIONS.values() for each in declarations(kind)}.values()
)
_FORMS = {name: declared.form for name, _, declared in [*_OF_PLOTS, *declarations(SaveOptions)]}


def with_read_options(command: Command) -> Command:
    return _with_flags(command, [each for each in _OF_PLOTS if each[2].group == READING])


def with_plot_options(command: Command) -> Command:
    return _with_flags(command, _OF_PLOTS)


def with_save_and_plot_options(command: Command) -> Command:
    return _with_flags(command, [*declarations(SaveOptions), *_OF_PLOTS])


def with_size_options(command: Command) -> Command:
    wanted = "width", "height", "samples"
    return _with_flags(command, [each for each in declarations(SaveOptions) if each[0] in wanted])


def _with_flags(command: Command, options: Iterable[tuple[str, Any, Declaration]]) -> Command:
    """Give a command that ends in `**words` one flag for each option. One not given is None."""
    signature = inspect.signature(command)
    *parameters, _ = signature.parameters.values()
    for name, default, declared in options:
        form, flag = declared.form, _flag(name)
        if not form:
            continue
        is_flag = form.startswith("FLAG")
        if is_flag and isinstance(default, int):
            default = "on" if default else "off"
        option = typer.Option(
            f"{flag}/--no-{flag[2:]}" if is_flag else flag,
            help=declared.about,
            metavar=None if is_flag else form,
            show_default=default is not None and str(default),
            rich_help_panel=declared.group,
        )
        parameters.append(_parameter(name, bool if is_flag else _TYPES.get(form, str), option))
        if form in _FLAG_VALUES:
            parameters.append(_parameter(f"{name}_as", str, typer.Option(hidden=True)))
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def with_flag_values(arguments: list[str]) -> list[str]:
    """Typer's flags take a value always or never. So `--legend bottom` goes to a hidden twin."""
    patterns = {
        _flag(name): _FLAG_VALUES[form] for name, form in _FORMS.items() if form in _FLAG_VALUES
    }

    def rewritten(word: str, following: str) -> str:
        flag, is_joined, value = word.partition("=")
        has_value = flag in patterns and (is_joined or re.fullmatch(patterns[flag], following))
        return f"{flag}-as{is_joined}{value}" if has_value else word

    return list(map(rewritten, arguments, [*arguments[1:], ""]))


def read_words(words: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as `scatter` takes them."""
    given = {}
    for key, word in words.items():
        if word is not None:
            name = key.removesuffix("_as")
            read = _READERS.get(_FORMS[name]) if isinstance(word, str) else None
            try:
                given[name] = read(word) if read else word
            except (ValueError, csv.Error, RecursionError) as error:
                raise MotesError(f"Cannot read {_flag(name)} {word!r}: {error}.") from error
    return given


def read_edits(word: str | None) -> dict[str, Any]:
    """The arguments of `Figure.edit`, from the word after --edit."""
    try:
        return dict(_fields(word or ""))
    except (ValueError, RecursionError):
        example = """'hide=["Gentoo"], zlim=[-inf, 5000], size=2'"""
        raise MotesError(f"Cannot read --edit {word!r}: write pairs such as {example}.") from None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _parameter(name: str, kind: type, option: Any) -> inspect.Parameter:
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def read_list(word: str) -> list[str]:
    """Items between commas. One that holds a comma goes in double quotes."""
    return next(csv.reader([word], skipinitialspace=True))


def read_annotation(word: str) -> tuple[str, list[float | str] | str]:
    """`text=x,y,z`, in which a coordinate may be a date or a label, or `text=top left`."""
    text, _, point = word.rpartition("=")
    if not text:
        raise MotesError(f"Cannot read --annotate {word!r}: write it as in 'Summit=12,40,3'.")
    return text, list(map(_number_or_name, point.split(","))) if "," in point else point


def _number_or_name(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def _triple_or_name(word: str) -> Any:
    parts = tuple(map(_number_or_name, word.split(",")))
    return parts if len(parts) > 1 and all(isinstance(part, float) for part in parts) else word


def _palette(word: str) -> Any:
    items = read_list(word)
    if "=" in word:
        return {label: color for label, _, color in (item.rpartition("=") for item in items)}
    return items if len(items) > 1 else word


def _by_label(word: str) -> Any:
    if "=" not in word:
        return _number_or_name(word)
    return {label: _number_or_name(number) for label, number in _palette(word).items()}


def _limits(word: str) -> tuple[Any, ...]:
    """An end that is left out is open."""
    return tuple(_number_or_name(end) if end.strip() else None for end in word.split(","))


def _counts(word: str) -> int | tuple[int, ...]:
    """One for all, or several, as in 3,3,1 or 3x3x1."""
    counts = tuple(map(int, re.split("[,x ]+", word)))
    return counts if counts[1:] else counts[0]


def _matrix(word: str) -> list[list[float]]:
    numbers = [float(number) for number in re.findall(r"[^][,;\s]+", word)]
    return [numbers[start : start + 3] for start in range(0, len(numbers), 3)]


def _renames(word: str) -> Any:
    """`column=name` and `column:value=name` between commas, or a JSON object."""
    if word.lstrip().startswith("{"):
        return json.loads(word)
    renames: dict[str, Any] = {}
    for item in re.split(r",(?=[^,=]+=)", word):
        old, is_pair, new = item.strip().partition("=")
        column, is_value, value = old.partition(":")
        if (
            not is_pair
            or isinstance(renames.get(column, {}), str)
            or (column in renames and not is_value)
        ):
            raise ValueError("write each column once, as in 'z=Height (m),type:1=Water'")
        renames[column] = {**renames.get(column, {}), value: new} if is_value else new
    return renames


def _fields(word: str) -> Any:
    """The inside of a TOML inline table, with the keys of a scene file."""
    try:
        return tomllib.loads(f"table = {{{word}}}")["table"]
    except tomllib.TOMLDecodeError:
        raise ValueError("write key=value pairs, such as 'position=[4,-6,3], fov=30'") from None


_READERS: dict[str, Callable[[str], Any]] = {
    "LIST": read_list,
    "COLUMNS": _triple_or_name,
    "ERRORS": lambda word: (
        tuple(map(_number_or_name, read_list(word))) if "," in word else _number_or_name(word)
    ),
    "NUMBER|auto": _number_or_name,
    "PALETTE": _palette,
    "NAME|COLORS": _palette,
    "NAME|INTEGER": lambda word: int(word) if word.isdecimal() and len(word) < 3 else word,
    "NAME|X,Y,Z": _triple_or_name,
    "NUMBER|COLUMN|PAIRS": _by_label,
    "LOW,HIGH": _limits,
    "RENAMES": _renames,
    "FLAG|PLACE": lambda word: word.replace("-", " "),
    "FLAG|INTEGER": int,
    "FLAG|A,B,C": _counts,
    "FLAG|PAIRS": _by_label,
    "FLAG|NUMBER": float,
    "INTEGERS": lambda word: list(map(int, read_list(word))) if "," in word else int(word),
    "VIEWS": lambda word: list(map(_fields, word.split(";"))),
    "FLAG|MATRIX": _matrix,
    "FIELDS": _fields,
    "COLOR": _triple_or_name,
    "COLUMN|COLOR": _triple_or_name,
    "AXIS|X,Y,Z": _triple_or_name,
    "NUMBER|pNN": _number_or_name,
    "NUMBER|COLUMN": _number_or_name,
    "X,Y,Z|FIELDS": lambda word: _fields(word) if "=" in word else _triple_or_name(word),
}
