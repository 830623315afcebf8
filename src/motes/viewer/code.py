"""A plot as the Python, or the command, that draws it."""

import math
import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from motes.plot.call import Variable
from motes.plot.edits import Recipe
from motes.plot.plot import Plot
from motes.scene import Camera
from motes.viewer.flags import UnspellableError, flag_words, given_fields, inline_table, joined

_COMBINING = ("overlay", "grid")
_LENGTHS = ("position", "look_at", "falloff")
_WIDEST_LINE = 88
_MOVIE = "motes.mp4"


class Code(NamedTuple):
    """`note` tells the user what the text lacks, and is empty if it is whole."""

    text: str
    note: str = ""


def as_python(plot: Plot, flight: Sequence[Camera] = ()) -> Code:
    """Statements that leave the figure in `fig`, and save any flight."""
    recipe = _recipe_of(plot, flight)
    lines = ["import motes", "", *_statements(recipe, "fig")]
    if flight:
        stops = (f"    {_python(_rounded(each, each))}," for each in flight)
        lines += ["cameras = [", *stops, "]", f"fig.save({_MOVIE!r}, cameras=cameras)"]
    unknown = ", ".join(dict.fromkeys(_unknown_names(recipe)))
    return Code("\n".join(lines) + "\n", unknown and f"Put your own values in place of: {unknown}.")


def as_command(plot: Plot, flight: Sequence[Camera] = ()) -> Code:
    """A `motes render` command, which writes motes.png, or for a flight, motes.mp4."""
    recipe = _recipe_of(plot, flight)
    call, lacking = recipe.call, []
    if call is None or call.function in _COMBINING:
        return Code("", "No command makes a figure of several. The Python button gives its code.")
    if call.function == "surface" or "faces" in call.arguments:
        return Code("", "No command takes a grid or faces. The Python button gives its code.")
    paths = [call.data] if isinstance(call.data, str) else call.data
    is_file = isinstance(paths, list) and all(isinstance(path, str) for path in paths)
    output = _MOVIE if flight else "motes.png"
    words = ["motes", "render", *(paths if is_file else ["FILE"]), "-o", output]
    if call.function in ("lines", "mesh"):  # arrows and boxes are told by their own flags
        words.append(f"--{call.function}")
    for name, value in call.arguments.items():
        try:
            words += flag_words(name, value)
        except UnspellableError:
            lacking.append(name)
    for text, point in recipe.annotations:
        words += ["--annotate", f"{text}={','.join(map(str, np.ravel(np.array(point, object))))}"]
    words += ["--letters"] * bool(plot.page.letters)
    words += ["--row-titles", joined(plot.page.row_titles)] * bool(plot.page.row_titles)
    if edits := recipe.edits.given():
        words += ["--edit", inline_table(edits)]
    if flight:
        stops = (inline_table(given_fields(_rounded(each, each))) for each in flight)
        words += ["--cameras", "; ".join(stops)]
    notes = ["Save the data as a file, and put its name in place of FILE."] * (not is_file)
    if lacking:
        notes.append(
            f"No flag can carry the {' or the '.join(lacking)}, so its picture will differ."
        )
    return Code(
        (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words), " ".join(notes)
    )


def as_either(plot: Plot, flight: Sequence[Camera] = ()) -> Code:
    """The command if it lacks nothing, or else the Python."""
    command = as_command(plot, flight)
    return as_python(plot, flight) if command.note else command


def _recipe_of(plot: Plot, flight: Sequence[Camera]) -> Recipe:
    """The plot's recipe, with its camera and its light rounded. A flight has its own cameras."""
    recipe, camera = Recipe.of(plot), plot.view.camera
    settings = {"camera": None if flight else recipe.edits.camera, "light": recipe.edits.light}
    rounded = {name: value and _rounded(value, camera) for name, value in settings.items()}
    return recipe._replace(edits=replace(recipe.edits, **rounded))


def _rounded(setting: Any, camera: Camera) -> Any:
    """Without the digits that this camera cannot see, however far from the origin it is."""
    decimals = 7 - math.floor(math.log10(camera.distance * math.tan(math.radians(camera.fov) / 2)))

    def rounded(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(rounded(name, part) for part in value)
        if not isinstance(value, float):
            return value
        return round(value, decimals) if name in _LENGTHS else float(f"{value:.8g}")

    return replace(
        setting, **{f.name: rounded(f.name, getattr(setting, f.name)) for f in fields(setting)}
    )


def _statements(recipe: Recipe, name: str) -> Iterator[str]:
    if call := recipe.call:
        if call.function in _COMBINING:
            parts = [f"{name}_{number}" for number in range(1, len(call.data) + 1)]
            for part, own in zip(call.data, parts, strict=True):
                yield from _statements(part, own)
            data = parts if call.function == "overlay" else [f"[{', '.join(parts)}]"]
        elif call.function == "Figure" and isinstance(call.data, str):
            data = [f"motes.load_scene({call.data!r})"]
        else:
            data = [] if call.data is None else [_python(call.data)]
        yield _called(f"{name} = motes.{call.function}", data, call.arguments)
    if edits := recipe.edits.given():
        yield _called(f"{name}.edit", [], edits)
    for annotation in recipe.annotations:
        yield _called(f"{name}.annotate", [*map(_python, annotation)], {})


def _called(function: str, leading: list[str], named: Mapping[str, Any]) -> str:
    arguments = [*leading, *(f"{name}={_python(value)}" for name, value in named.items())]
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _WIDEST_LINE:
        return line
    return "\n".join([f"{function}(", *(f"    {each}," for each in arguments), ")"])


def _python(value: Any) -> str:
    if isinstance(value, Variable):
        return value.name
    if is_dataclass(value):
        named = (f"{name}={_python(each)}" for name, each in given_fields(value).items())
        return f"motes.{type(value).__name__}({', '.join(named)})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_python(k)}: {_python(each)}" for k, each in value.items()) + "}"
    if hasattr(value, "tolist"):
        return _python(value.tolist())
    if isinstance(value, list | tuple):
        items = ", ".join(map(_python, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value if isinstance(value, int | float | None) else str(value))


def _unknown_names(recipe: Recipe) -> Iterator[str]:
    if call := recipe.call:
        for part in call.data if call.function in _COMBINING else ():
            yield from _unknown_names(part)
        for value in (call.data, *call.arguments.values()):
            if isinstance(value, Variable) and not value.is_known:
                yield value.name
