"""Note the call that made a figure, with its caller's names in place of the caller's data."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.plot.call import Call, Variable
from motes.plot.plot import Plot
from motes.scene import Camera, Light, Material

_MOST_ITEMS = 300  # of a list or a dict that is written out
_MOST_NUMBERS = 16  # and of an array or a list of numbers, which may have one for each row


def recorded(plot: Plot, function: str, data: Any, arguments: Mapping[str, Any]) -> Plot:
    """The plot with its `Call`. `data` is kept as it is if it is a tuple of recipes."""
    kept = {name: _kept(name, value) for name, value in arguments.items()}
    call = Call(function, data, kept, plot.view, len(plot.panels[0].annotations))
    return replace(plot, call=call)


def source_named(data: Any, name: str = "data") -> Any:
    """Files by their whole paths, since the code may be run from another folder."""
    paths = data if isinstance(data, list | tuple) and data else [data]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return _kept(name, data)
    whole = ["-" if str(path) == "-" else str(Path(path).expanduser().absolute()) for path in paths]
    return whole if whole[1:] else whole[0]


def _kept(name: str, value: Any) -> Any:
    try:
        return _literal(value)
    except TypeError:
        return _variable(name, value)


def _literal(value: Any) -> Any:
    """A plain copy of a value that is short enough to write out. Any other raises TypeError."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float | Camera | Light | Material | None):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(Path(value).expanduser().absolute())
    if isinstance(value, date | timedelta):
        return str(value)
    if isinstance(value, Mapping) and len(value) <= _MOST_ITEMS:
        return {_literal(key): _literal(each) for key, each in value.items()}
    if type(value) is np.ndarray and value.size <= _MOST_NUMBERS:
        return _literal(value.tolist())
    if isinstance(value, list | tuple | range | set):
        is_text = len(value) <= _MOST_ITEMS and all(isinstance(each, str) for each in value)
        if is_text or len(value) <= _MOST_NUMBERS:
            return (tuple if isinstance(value, tuple) else list)(map(_literal, value))
    raise TypeError


def _variable(option: str, value: Any) -> Variable:
    """By the name that it has where motes was called from, or else by the option's."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "motes":
        frame = frame.f_back
    scopes = [frame.f_locals, frame.f_globals] if frame else []
    # IPython keeps earlier results under names that start with an underscore.
    found = [(n, each) for scope in scopes for n, each in list(scope.items()) if n[:1].isalpha()]
    if name := next((name for name, each in found if each is value), None):
        return Variable(name)
    return _column_of(value, found) or Variable(option, is_known=False)


def _column_of(values: Any, variables: list[tuple[str, Any]]) -> Variable | None:
    """A Series that is a column of one of the caller's data frames."""
    if not isinstance(values, pd.Series) or not isinstance(values.name, str):
        return None
    for name, table in variables:
        if (
            isinstance(table, pd.DataFrame)
            and values.name in table
            and values.equals(table[values.name])
        ):
            return Variable(f"{name}[{values.name!r}]")
    return None
