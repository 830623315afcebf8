"""Give a function the signature and the docstring that its options declare."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import numpy as np

from motes.errors import MotesError
from motes.output import PathLike
from motes.plot.given import has_rows
from motes.plot.options import declarations, instead_of

P = ParamSpec("P")
Kind = TypeVar("Kind")
Owner = TypeVar("Owner")
Made = TypeVar("Made", covariant=True)


class PlottingFunction(Protocol[P, Made]):
    def __call__(self, data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Made: ...


def taking(
    kind: Callable[P, Kind],
) -> Callable[[Callable[[Any, Kind], Made]], PlottingFunction[P, Made]]:
    """Turn `function(data, options)` into one that takes each option as an argument."""

    def decorate(function: Callable[[Any, Kind], Made]) -> PlottingFunction[P, Made]:
        @wraps(function)
        def plotting(data: Any = None, *args: P.args, **kwargs: P.kwargs) -> Made:
            _refuse_unknown(function, kind, kwargs)
            if 0 < len(args) < 3 and all(map(_is_axis, (data, *args))):  # as matplotlib is called
                data, args = None, (data, *args)  # type: ignore[assignment]
            return function(data, kind(*args, **kwargs))

        data = inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
        _describe(plotting, [data], kind)
        return plotting

    return decorate


def method_taking(
    kind: Callable[P, Kind],
) -> Callable[
    [Callable[[Owner, PathLike, Kind], None]], Callable[Concatenate[Owner, PathLike, P], None]
]:
    """The same for `method(self, path, options)`."""

    def decorate(method: Callable[[Owner, PathLike, Kind], None]) -> Any:
        @wraps(method)
        def spread(self: Owner, path: PathLike, *args: P.args, **kwargs: P.kwargs) -> None:
            _refuse_unknown(method, kind, kwargs)
            method(self, path, kind(*args, **kwargs))

        _describe(spread, list(inspect.signature(method).parameters.values())[:2], kind)
        return spread

    return decorate


def _describe(function: Any, leading: list[inspect.Parameter], kind: Any) -> None:
    parameters = [*leading, *inspect.signature(kind).parameters.values()]
    function.__signature__ = inspect.signature(function).replace(parameters=parameters)
    about = "\n".join(f"    {name}: {option.about}" for name, _, option in declarations(kind))
    function.__doc__ = f"{inspect.getdoc(function)}\n\n{about}"


def _refuse_unknown(function: Any, kind: Any, given: dict[str, Any]) -> None:
    known = [name for name, _, _ in declarations(kind)]
    if unknown := next((name for name in given if name not in known), None):
        hint = instead_of(unknown, known)
        raise MotesError(f"{function.__name__} has no argument {unknown!r}.{hint}")


def _is_axis(value: Any) -> bool:
    """Whether it holds one value for each row."""
    if isinstance(value, list | tuple | range):
        return len(value) > 0 and np.ndim(value[0]) == 0 and not isinstance(value[0], dict)
    is_table = getattr(getattr(value, "dtype", None), "names", None)
    return has_rows(value) and len(getattr(value, "shape", [0])) == 1 and not is_table
