"""What motes raises and warns."""

import difflib
import importlib
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, ModuleType

_PACKAGE = str(Path(__file__).parent)


class MotesError(ValueError):
    """Base of every error that bad input causes."""


class MotesWarning(UserWarning):
    """A notice about something that motes chose, left out or fell back to."""


def notice(message: str) -> None:
    """Warn from the line that called into motes."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, MotesWarning, stacklevel=level)


@contextmanager
def without_notices() -> Iterator[None]:
    """For work that is done a second time, and was spoken of the first."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MotesWarning)
        yield


def suggestion(word: object, known: Iterable[object]) -> str:
    """Return " Did you mean ...?" for a near miss among `known`, or an empty string."""
    by_folded = {str(name).casefold(): name for name in known}
    close = difflib.get_close_matches(str(word).casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MotesError(
            f"{purpose} needs {module.partition('.')[0]}. "
            f'In the motes source folder, run: pip install ".[{extra}]"'
        ) from error
