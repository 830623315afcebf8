"""The call that made a plot, kept so that it can be written out again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from motes.plot.view.view import View


@dataclass(frozen=True)
class Variable:
    """Stands for the caller's own data, by the caller's name for it if that `is_known`."""

    name: str
    is_known: bool = True


@dataclass(frozen=True, eq=False)
class Call:
    """A public `function`, its first argument, and those of the others that were given.

    `data` is a path, several, a `Variable`, or for `overlay` and `grid`, a `Recipe` for each
    figure. The plot came back in this `view`, with this many `annotations`.
    """

    function: str
    data: Any
    arguments: Mapping[str, Any]
    view: View
    annotations: int = 0
