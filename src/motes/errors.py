"""What motes raises and warns."""

import contextlib
import difflib
import importlib
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

_INNER = str(Path(__file__).parent), contextlib.__file__  # a decorator has a frame of its own
# A count, but neither a quoted name nor the whole that it is a part of, as in "3 of 40".
_COUNT = re.compile(r"('[^']*'|\bof [\d,]+)|\b\d[\d,.]*")

# Python's warning filters are shared by all threads. Each thread has its own of these.
_given: ContextVar[set[str] | None] = ContextVar("given", default=None)
_silenced = ContextVar("silenced", default=False)


class MotesError(ValueError):
    """Base of every error that bad input causes."""


class MotesWarning(UserWarning):
    """A notice about something that motes chose, left out or fell back to."""


def notice(message: str) -> None:
    """Warn from the line that called into motes."""
    given, topic = _given.get(), _COUNT.sub(r"\1", message)
    if _silenced.get() or topic in (given or ()):
        return
    if given is not None:
        given.add(topic)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(_INNER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, MotesWarning, stacklevel=level)


@contextmanager
def each_notice_once(earlier: Iterable[str] = ()) -> Iterator[set[str]]:
    """Drop notices that differ only in their counts from one before. Yields the topics so far.

    `earlier` holds the topics of another such block, as when a figure is made and later saved.
    """
    given = outer if (outer := _given.get()) is not None else set()
    given.update(earlier)
    token = _given.set(given)
    try:
        yield given
    finally:
        _given.reset(token)


@contextmanager
def without_notices() -> Iterator[None]:
    """Drop this thread's notices, for work that is done a second time or on a part of the whole."""
    token = _silenced.set(True)
    try:
        yield
    finally:
        _silenced.reset(token)


@contextmanager
def ignoring(category: type[Warning]) -> Iterator[None]:
    """Ignore a library's warnings. `catch_warnings` would undo other threads' filters on exit."""
    filters: Any = warnings.filters
    filters.insert(0, entry := ("ignore", None, category, None, 0))
    try:
        yield
    finally:
        with suppress(ValueError):
            filters.remove(entry)


def suggestion(word: object, known: Iterable[object]) -> str:
    """Return " Did you mean ...?" for a near miss among `known`, or an empty string."""
    typed, by_folded = str(word).casefold()[:200], {str(name).casefold(): name for name in known}
    alike = difflib.get_close_matches(typed, by_folded, n=8)
    near = next((name for name in alike if _is_near(typed, name)), None)
    return "" if near is None else f" Did you mean {by_folded[near]!r}?"


def _is_near(typed: str, name: str) -> bool:
    """Whether one is most of the other, or they differ by a slip in about four letters."""
    short, long = sorted((typed, name), key=len)
    if len(short) >= max(3, 0.6 * len(long)) and short in long:
        return True
    return _edit_distance(typed, name) <= min((len(long) + 1) // 4, 3)


def _edit_distance(one: str, other: str) -> int:
    """The optimal string alignment distance, in which a swap of neighbours is one edit."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        rows.append(row := [i])
        for j, rival in enumerate(other, 1):
            edits = min(rows[-2][j] + 1, row[-1] + 1, rows[-2][j - 1] + (letter != rival))
            is_swap = min(i, j) > 1 and (letter, one[i - 2]) == (other[j - 2], rival)
            row.append(min(edits, rows[-3][j - 2] + 1) if is_swap else edits)
    return rows[-1][-1]


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MotesError(
            f"{purpose} needs {module.partition('.')[0]}. "
            f'In the motes source folder, run: pip install ".[{extra}]"'
        ) from error
