"""The checks of options. They need no data, and so run before a large file is read."""

import math
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from motes import checks
from motes.checks import Vector
from motes.plot.options import Default, Options, declarations
from motes.plot.pose import parse_up
from motes.plot.studio import light_towards
from motes.scene import FINISHES, Camera, Light, Material, model
from motes.scene.color import parse_background, parse_color
from motes.scene.file import read_table

AnyOptions = TypeVar("AnyOptions", bound=Options)


def checked(options: AnyOptions) -> AnyOptions:
    """The options in their plainest forms, with copies of whatever the caller could change."""
    cleaned = {}
    for name, default, declared in declarations(type(options)):
        value = getattr(options, name)
        if not (isinstance(value, Default) or value is default is None):
            cleaned[name] = _snapshot(declared.check(Argument(name, value)))
    return replace(options, **cleaned)


@dataclass(frozen=True, eq=False)
class Argument:
    """What the caller gave for an option. Each method returns it cleaned, or refuses it."""

    name: str
    value: Any

    def flag(self) -> bool:
        return checks.flag(self.name, self.value)

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        return checks.number(self.name, self.value, low, high)

    def whole_number(self) -> int:
        if not isinstance(self.value, int | np.integer):
            raise checks.refuse(self.name, "a whole number", self.value)
        return int(self.value)

    def choice(self, *words: str) -> str:
        return checks.choice(self.name, self.value, words)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise checks.refuse(self.name, "text", self.value)
        return self.value

    def several(self) -> tuple[Any, ...]:
        return listed(self.value)

    def column_names(self) -> tuple[Any, ...]:
        names = self.several()
        if not all(isinstance(name, str | int | np.integer) for name in names):
            raise checks.refuse(self.name, "names of columns", self.value)
        return names

    def length(self, otherwise: Any = None) -> Any:
        """A number above 0. Names and values for each row wait for the data."""
        if isinstance(self.value, Real):
            return checks.positive(self.name, self.value)
        return otherwise if self.value is None else self.value

    def color(self) -> Vector:
        return parse_color(self.name, self.value)

    def background(self) -> Any:
        return parse_background(self.value)

    def finish(self) -> Material | str:
        if isinstance(self.value, Material):
            return self.value
        return "auto" if self.value is None else self.choice("auto", *FINISHES)

    def shadows(self) -> str:
        return self.choice(*model.SHADOW_MODES)

    def axis(self) -> Vector:
        return parse_up(self.value)

    def camera(self) -> Camera:
        return as_camera(self.value)

    def light(self) -> Light:
        return as_light(self.value)


def is_word(value: object, word: str) -> bool:
    """`value == word`, safe for arrays."""
    return isinstance(value, str) and value == word


def listed(value: Any) -> tuple[Any, ...]:
    """One name or label, or several, as a tuple."""
    if isinstance(value, np.ndarray):
        return tuple(value.ravel())
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def as_camera(value: object) -> Camera:
    """A camera, or a dict of its fields."""
    if isinstance(value, Mapping):
        return read_table("camera", Camera, dict(value))
    return checks.instance("camera", value, Camera)


def as_light(value: object) -> Light:
    """A light, a dict of its fields, or the direction towards it."""
    if isinstance(value, Mapping):
        return read_table("light", Light, dict(value))
    if isinstance(value, Light):
        return value
    return light_towards(checks.direction("light", value))


def _snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list):
        nested = value and isinstance(value[0], list | np.ndarray)
        return list(map(_snapshot, value)) if nested else value.copy()
    return deepcopy(value) if hasattr(value, "__array__") else value
