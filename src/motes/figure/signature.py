"""Give a function the signature and the docstring that its options declare."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from motes.errors import MotesError
from motes.output import PathLike
from motes.plot.options import declarations, instead_of

P = ParamSpec("P")
Kind = TypeVar("Kind")
Owner = TypeVar("Owner")


def method_taking(
    kind: Callable[P, Kind],
) -> Callable[
    [Callable[[Owner, PathLike, Kind], None]], Callable[Concatenate[Owner, PathLike, P], None]
]:
    """Turn `method(self, path, options)` into one that takes each option as an argument."""

    def decorate(method: Callable[[Owner, PathLike, Kind], None]) -> Any:
        @wraps(method)
        def spread(self: Owner, path: PathLike, *args: P.args, **kwargs: P.kwargs) -> None:
            refuse_unknown(method, kind, kwargs)
            method(self, path, kind(*args, **kwargs))

        describe(spread, list(inspect.signature(method).parameters.values())[:2], kind)
        return spread

    return decorate


def describe(
    function: Any, leading: list[inspect.Parameter], kind: Any, by_name: bool = False
) -> None:
    """The options follow the `leading` parameters. If they go `by_name`, none goes by position."""
    names, own = {each.name for each in leading}, inspect.signature(kind).parameters.values()
    options = (each.replace(kind=each.KEYWORD_ONLY) if by_name else each for each in own)
    parameters = [*leading, *(each for each in options if each.name not in names)]
    function.__signature__ = inspect.signature(function).replace(parameters=parameters)
    about = "\n".join(f"    {name}: {option.about}" for name, _, option in declarations(kind))
    function.__doc__ = f"{inspect.getdoc(function)}\n\n{about}"


def refuse_unknown(function: Any, kind: Any, given: dict[str, Any]) -> None:
    known = [name for name, _, _ in declarations(kind)]
    if unknown := next((name for name in given if name not in known), None):
        hint = instead_of(unknown, known)
        raise MotesError(f"{function.__name__} has no argument {unknown!r}.{hint}")
