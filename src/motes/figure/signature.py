"""Give a plotting function the signature and the docstring that its options declare."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar

import numpy as np

from motes.errors import MotesError
from motes.figure.figure import Figure
from motes.plot.arguments import has_rows
from motes.plot.options import Options, declarations, instead_of

P = ParamSpec("P")
Kind = TypeVar("Kind", bound=Options)


class UnknownArgumentError(MotesError, TypeError):
    """Python raises a `TypeError` for one, and callers may count on that."""


class PlottingFunction(Protocol[P]):
    def __call__(self, data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Figure: ...


def taking(
    kind: Callable[P, Kind],
) -> Callable[[Callable[[Any, Kind], Figure]], PlottingFunction[P]]:
    """Turn `function(data, options)` into one that takes each option as an argument."""
    declared = {name: option for name, _, option in declarations(kind)}  # type: ignore[arg-type]

    def decorate(function: Callable[[Any, Kind], Figure]) -> PlottingFunction[P]:
        @wraps(function)
        def plotting(data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Figure:
            if unknown := next((name for name in kwargs if name not in declared), None):
                hint = instead_of(unknown, declared)
                raise UnknownArgumentError(
                    f"{function.__name__} has no argument {unknown!r}.{hint}"
                )
            if 0 < len(args) < 3 and all(map(_is_axis, (data, *args))):  # as matplotlib is called
                data, args = None, (data, *args)  # type: ignore[assignment]
            return function(data, kind(*args, **kwargs))

        data = inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
        parameters = [data, *inspect.signature(kind).parameters.values()]
        vars(plotting)["__signature__"] = inspect.Signature(parameters, return_annotation=Figure)
        about = "\n".join(f"    {name}: {option.about}" for name, option in declared.items())
        plotting.__doc__ = f"{function.__doc__}\n{about}"
        return plotting

    return decorate


def _is_axis(value: Any) -> bool:
    """Whether it holds one value for each row."""
    if isinstance(value, list | tuple | range):
        return len(value) > 0 and np.ndim(value[0]) == 0 and not isinstance(value[0], dict)
    is_table = getattr(getattr(value, "dtype", None), "names", None)
    return has_rows(value) and len(getattr(value, "shape", [0])) == 1 and not is_table
