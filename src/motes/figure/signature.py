"""Give a plotting function the signature and the docstring that its options declare."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar

from motes.figure.figure import Figure
from motes.plot.options import Options, declarations

P = ParamSpec("P")
Kind = TypeVar("Kind", bound=Options)


class PlottingFunction(Protocol[P]):
    def __call__(self, data: Any, *args: P.args, **kwargs: P.kwargs) -> Figure: ...


def taking(
    kind: Callable[P, Kind],
) -> Callable[[Callable[[Any, Kind], Figure]], PlottingFunction[P]]:
    """Turn `function(data, options)` into one that takes each option as an argument."""

    def decorate(function: Callable[[Any, Kind], Figure]) -> PlottingFunction[P]:
        @wraps(function)
        def plotting(data: Any, *args: P.args, **kwargs: P.kwargs) -> Figure:
            return function(data, kind(*args, **kwargs))

        declared = list(declarations(kind))  # type: ignore[arg-type]
        data = inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [data, *inspect.signature(kind).parameters.values()]
        vars(plotting)["__signature__"] = inspect.Signature(parameters, return_annotation=Figure)
        about = "\n".join(f"    {name}: {option.about}" for name, _, option in declared)
        plotting.__doc__ = f"{function.__doc__}\n{about}"
        return plotting

    return decorate
