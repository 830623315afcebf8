"""Writing files so that a failure leaves what was there before."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motes.errors import MotesError
from motes.signals import unwinding_on_termination

PathLike = str | os.PathLike[str]

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_LONGEST_SHOWN = 240


def file_name(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise MotesError(f"Expected the path of a file, not a {type(path).__name__}.")
    if "\0" in str(path):
        raise MotesError("A path cannot hold a null character.")
    return Path(path)


def expanded(path: PathLike) -> Path:
    """The path with a leading ~ spelt out. As in a shell, one that names no user stays."""
    return Path(os.path.expanduser(file_name(path)))  # noqa: PTH111


def check_writable(path: PathLike) -> Path:
    """Fail now, not after a long render, if `path` cannot become a file. Returns it expanded."""
    with refusing_bad_path(path):
        target = expanded(path)
        mode, folder = _mode(target), Path(os.path.realpath(target)).parent
        if not stat.S_ISDIR(_mode(folder) or 0):
            reason = f"the folder {folder if target.is_symlink() else target.parent} does not exist"
        elif mode is not None and not stat.S_ISREG(mode):
            reason = "it is not an ordinary file"
        # Replacing a file needs no right to write to it, and root has that right regardless.
        elif mode is not None and not (mode & _ANY_WRITE and _may_write(target)):
            reason = "it is write-protected"
        elif not _may_write(folder):
            reason = f"the folder {folder} is read-only"
        else:
            return target
    raise MotesError(f"Cannot write {_shown(target)}: {reason}.")


@contextmanager
def refusing_bad_path(path: PathLike) -> Iterator[None]:
    """Turn what the system says against writing to `path` into a `MotesError`."""
    try:
        yield
    except (OSError, UnicodeEncodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise MotesError(f"Cannot write {_shown(path)}: {reason}.") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` once it is whole."""
    target = check_writable(path).resolve()
    draft = target.with_name(f".motes-{secrets.token_hex(6)}{Path(path).suffix}")
    with unwinding_on_termination():
        try:
            with refusing_bad_path(path):
                yield draft
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
        finally:
            if os.path.lexists(draft):
                draft.unlink()


def _mode(path: Path) -> int | None:
    """The kind and the permissions of what is there, or None."""
    try:
        return path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _shown(path: PathLike) -> str:
    text = os.fspath(path)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN // 2]}...{text[-20:]}"
