"""Writing files so that a failure leaves what was there before."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motes.errors import MotesError
from motes.signals import unwinding_on_termination

PathLike = str | os.PathLike[str]


def file_name(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise MotesError(f"Expected the path of a file, not a {type(path).__name__}.")
    if "\0" in str(path):
        raise MotesError("A path cannot hold a null character.")
    return Path(path)


def check_writable(path: PathLike) -> Path:
    """Fail now, not after a long render, if `path` cannot become a file."""
    target = file_name(path).expanduser()
    if not target.parent.is_dir():
        raise MotesError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if target.exists() and not target.is_file():
        raise MotesError(f"Cannot write {target}: it is not an ordinary file.")
    if not os.access(target.parent, os.W_OK):
        raise MotesError(f"Cannot write {target}: the folder {target.parent} is read-only.")
    return target


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` once it is whole."""
    target = check_writable(path).resolve()
    draft = target.with_name(f".motes-{secrets.token_hex(6)}{Path(path).suffix}")
    with unwinding_on_termination():
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            raise MotesError(f"Cannot write {path}: {error.strerror or error}.") from error
        finally:
            if os.path.lexists(draft):
                draft.unlink()
