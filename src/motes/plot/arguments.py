"""The checks of options. They need no data, and so run before a large file is read."""

import math
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from motes import checks, limits
from motes.checks import Vector
from motes.data.chemistry.species import as_bond_lengths
from motes.data.chemistry.supercell import Repeat
from motes.data.condition import Condition
from motes.data.row_pairs import as_edges
from motes.data.values import label_text
from motes.data.vectors import as_vectors
from motes.errors import MotesError, suggestion
from motes.plot.given import Pair, has_rows, is_word, listed
from motes.plot.mathtext import callers_text
from motes.plot.options import PlotOptions, declarations
from motes.plot.scales.colormaps import ColorMap
from motes.plot.studio import light_towards
from motes.plot.view.pose import Aim, parse_up
from motes.readers import Cell
from motes.readers.options import ReadValue
from motes.scene import FINISHES, Camera, Light, Material, model
from motes.scene.color import parse_background, parse_color
from motes.scene.file import read_table

AnyOptions = TypeVar("AnyOptions", bound=PlotOptions)
_AIM_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "look_at": lambda name, value: deepcopy(value),
    "direction": checks.direction,
    "elev": partial(checks.number, low=-90, high=90),
    "azim": partial(checks.number, low=-36_000, high=36_000),
    "zoom": partial(checks.number, low=0.1, high=10_000),
}


def checked(options: AnyOptions) -> AnyOptions:
    """The options in their plainest forms, with copies of whatever the caller could change."""
    cleaned = {}
    for name, default, declared in declarations(type(options)):
        value = getattr(options, name)
        if value is not None or default is not None:
            checks.row_count(name, value)
            cleaned[name] = _snapshot(declared.check(Argument(name, value)))
    return replace(options, **cleaned)


@dataclass(frozen=True, eq=False)
class Argument:
    """What the caller gave for an option. Each method returns it cleaned, or refuses it."""

    name: str
    value: Any

    def flag(self) -> bool:
        return checks.flag(self.name, self.value)

    def flag_or(self, *words: str) -> bool | str:
        if isinstance(self.value, bool | np.bool_):
            return self.flag()
        if isinstance(self.value, str) and self.value in words:
            return self.value
        others = " or ".join(map(repr, words))
        error = checks.refuse(self.name, f"true or false, or {others}", self.value)
        raise MotesError(f"{error}{suggestion(self.value, words)}")

    def flag_or_length(self) -> bool | float:
        if isinstance(self.value, bool | np.bool_):
            return self.flag()
        if not isinstance(self.value, Real):
            raise checks.refuse(self.name, "true or false, or a length", self.value)
        return checks.positive(self.name, self.value)

    def column(self) -> Any:
        if not (
            isinstance(self.value, str | int | np.integer) or has_rows(self.value)
        ) or isinstance(self.value, bool):
            raise checks.refuse(self.name, "a column's name, or one value for each row", self.value)
        return self.value

    def count(self) -> int:
        return checks.whole(self.name, self.value, 1, limits.MAX_PANELS)

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        return checks.number(self.name, self.value, low, high)

    def reading(self) -> Any:
        return ReadValue(self.name, self.value).checked()

    def choice(self, *words: str) -> str:
        return checks.choice(self.name, self.value, words)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise checks.refuse(self.name, "text", self.value)
        return callers_text(self.value)

    def renames(self) -> dict[str, Any]:
        """Columns' new names, or for a column, its values' new names."""

        def cleaned(value: Any, may_nest: bool) -> Any:
            if isinstance(value, Mapping | pd.Series) and may_nest:
                return {label_text(old): cleaned(new, False) for old, new in value.items()}
            if not isinstance(value, str):
                raise checks.refuse("Each new name in labels", "text", value)
            return callers_text(value)

        if not isinstance(self.value, Mapping):
            raise checks.refuse(self.name, 'a dict such as {"z": "Height (m)"}', self.value)
        return {str(column): cleaned(value, True) for column, value in self.value.items()}

    def condition(self) -> Any:
        if isinstance(self.value, str):
            return Condition.parse(self.value)
        if not (isinstance(self.value, Condition) or has_rows(self.value)):
            raise checks.refuse(self.name, "a condition, or True or False for each row", self.value)
        return self.value

    def aspect(self) -> str | tuple[float, ...]:
        if isinstance(self.value, str):
            return self.choice("auto", "equal", "cube")
        if not has_rows(self.value) or len(self.value) not in (2, 3):
            raise checks.refuse(self.name, "auto, equal, cube or three factors", self.value)
        factors = (checks.positive("Each factor of aspect", factor) for factor in self.value)
        return (*factors, 1.0)[:3]

    def axis_names(self) -> str:
        names = "".join(map(str, listed(self.value))).replace(",", "").lower()
        if not set(names) <= set("xyz"):
            raise checks.refuse(self.name, 'the names of axes, such as "y" or "xz"', self.value)
        return names

    def limits(self) -> tuple[Any, Any]:
        """Dates and quantities wait for the data."""
        if not has_rows(self.value) or len(self.value) != 2:
            raise checks.refuse(self.name, "(low, high), with None for an open end", self.value)
        low, high = self.value
        return low, high

    def ramp(self) -> Any:
        ColorMap.of(self.value)
        return self.value

    def radius(self) -> Any:
        if isinstance(self.value, Mapping):
            return self._by_label(checks.positive)
        return self.length(otherwise="auto")

    def opacity(self) -> Any:
        if isinstance(self.value, Mapping):
            return self._by_label(partial(checks.number, low=0, high=1))
        if isinstance(self.value, str) or has_rows(self.value):
            return self.value
        return self.number(0, 1)

    def vectors(self) -> Any:
        return as_vectors(self.name, self.value)

    def factor(self) -> float | str:
        return "auto" if is_word(self.value, "auto") else checks.positive(self.name, self.value)

    def angles(self) -> Any:
        return self.number() if isinstance(self.value, Real) else self.value

    def errors(self) -> Any:
        """Two rows of values are a pair, as in matplotlib, and so are two columns of them."""
        value = self.value
        if isinstance(value, pd.DataFrame) and value.shape[1] == 2:
            value = value.iloc[:, 0], value.iloc[:, 1]
        elif len(shape := list(getattr(value, "shape", ()))) == 2 and 2 in shape:
            value = tuple(value if shape[0] == 2 else value.T)
        is_two = isinstance(value, list | tuple) and len(value) == 2
        if is_two and (isinstance(value, tuple) or not isinstance(value[0], Real)):
            return Pair(*(_snapshot(Argument(self.name, side).errors()) for side in value))
        return self.number(0) if isinstance(value, Real) else value

    def edges(self) -> Any:
        return as_edges(self.value)

    def bonds(self) -> Any:
        if not isinstance(self.value, Mapping):
            return self.flag_or("auto")
        as_bond_lengths(self.value)
        return self.value

    def repeat(self) -> Repeat:
        """True is the one whole cell."""
        if isinstance(self.value, bool | np.bool_):
            return 1 if self.value else False
        if not has_rows(self.value):
            return checks.whole(self.name, self.value, 1, limits.MAX_COPIES)
        if len(self.value) != 3:
            raise checks.refuse(self.name, "three counts of cells, such as (3, 3, 1)", self.value)
        return tuple(checks.whole("Each of repeat", n, 1, limits.MAX_COPIES) for n in self.value)

    def species(self) -> tuple[str, ...]:
        if any(isinstance(label, bool) for label in self.several()):
            raise checks.refuse(self.name, 'an element such as "Ti", or several', self.value)
        return tuple(dict.fromkeys(map(label_text, self.several())))

    def steps(self) -> int:
        return checks.whole(self.name, self.value, 0, limits.MAX_TRAIL)

    def cell(self) -> Cell | bool | str:
        if has_rows(self.value):
            return Cell(checks.floats(self.name, self.value))
        return self.value if isinstance(self.value, Cell) else self.flag_or("auto")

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

    def camera(self) -> Camera | Aim:
        return as_viewpoint(self.value)

    def light(self) -> Light:
        return as_light(self.value)

    def _by_label(self, check: Callable[[str, Any], float]) -> dict[Any, float]:
        return {key: check(f"{self.name}[{key!r}]", value) for key, value in self.value.items()}


def as_viewpoint(value: object) -> Camera | Aim:
    """A camera, a dict of its fields, or a dict with no position, which changes the fitted view."""
    if isinstance(value, Aim):
        return value
    if not isinstance(value, Mapping) or "position" in value:
        return as_camera(value)
    for name in value.keys() - _AIM_CHECKS.keys():
        if not (hint := suggestion(name, ["position", *_AIM_CHECKS])):
            hint = f" Without one, it takes {', '.join(_AIM_CHECKS)}."
        raise MotesError(f"camera has {name} but no position.{hint}")
    if "direction" in value and not value.keys().isdisjoint({"elev", "azim"}):
        raise MotesError("camera takes a direction, or elev and azim, and not both.")
    return Aim(**{name: _AIM_CHECKS[name](name, each) for name, each in value.items()})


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
