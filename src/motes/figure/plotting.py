"""What every plotting function shares: its signature, and a record of each call."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar

import numpy as np

from motes.figure.figure import Figure, made_by
from motes.figure.recording import source_named
from motes.figure.signature import describe, refuse_unknown
from motes.plot.given import has_rows
from motes.plot.options import OptionGroup

P = ParamSpec("P")
Kind = TypeVar("Kind", bound=OptionGroup)


class PlottingFunction(Protocol[P]):
    def __call__(self, data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Figure: ...


def taking(
    kind: Callable[P, Kind],
) -> Callable[[Callable[[Any, Kind], Figure]], PlottingFunction[P]]:
    """Turn `function(data, options)` into one that takes each option as an argument."""

    def decorate(function: Callable[[Any, Kind], Figure]) -> PlottingFunction[P]:
        @wraps(function)
        def plotting(data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Figure:
            refuse_unknown(function, kind, kwargs)
            if 0 < len(args) < 3 and all(map(_is_axis, (data, *args))):  # as matplotlib is called
                data, args = None, (data, *args)  # type: ignore[assignment]
            figure = function(data, options := kind(*args, **kwargs))
            given = {name: value for name, value in options.given().items() if name != "client"}
            return made_by(figure, function.__name__, source_named(data), given)

        data = inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
        describe(plotting, [data], kind)
        return plotting

    return decorate


def _is_axis(value: Any) -> bool:
    """Whether it holds one value for each row."""
    if isinstance(value, list | tuple | range):
        return len(value) > 0 and np.ndim(value[0]) == 0 and not isinstance(value[0], dict)
    is_table = getattr(getattr(value, "dtype", None), "names", None)
    return has_rows(value) and len(getattr(value, "shape", [0])) == 1 and not is_table
