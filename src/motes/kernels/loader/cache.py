"""The files that keep compiled kernels. One that is missing or damaged costs only time."""

import contextlib
import hashlib
import os
import re
from functools import cache
from pathlib import Path

import platformdirs

from motes.errors import MotesError
from motes.output import replacing

SHIPPED = Path(__file__).parents[1] / "compiled"  # in a wheel, and not in a checkout

_ROOT = Path(__file__).parents[3]  # the folder that holds the package
_CHECKSUM_SIZE = hashlib.sha256().digest_size
# Parsing the files would add a tenth of a second to every start.
_IMPORT = re.compile(
    r"^ *(?:from +(\.+[\w.]*|motes[\w.]*) +import +(\([^)]*|.*)|import +(motes[\w.]*))",
    re.MULTILINE,
)


def folder() -> Path:
    """The cache folder. It is the user's own, so that an install can be read-only."""
    usual = platformdirs.user_cache_dir("motes", appauthor=False)
    return Path(os.environ.get("MOTES_CACHE_DIR") or usual)


def read(path: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored == sealed(path.name, code := stored[_CHECKSUM_SIZE:]):
            return code
    return None


def write(path: Path, code: bytes) -> bytes:
    """Keep the code if that can be done, and return it."""
    with contextlib.suppress(OSError, MotesError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(sealed(path.name, code))
    return code


def sealed(name: str, code: bytes) -> bytes:
    """The code after a checksum. That covers the name, for a misplaced file would crash too."""
    return hashlib.sha256(name.encode() + code).digest() + code


@cache
def digest(source: Path, root: Path = _ROOT) -> str:
    """A hash of a kernel's file and of every file of motes that it imports, however indirectly."""
    texts, waiting = {}, [source]
    while waiting:
        if (path := waiting.pop()) not in texts:
            texts[path], imported = _read_module(path, root)
            waiting += imported
    return hashlib.sha256("\0".join(texts.values()).encode()).hexdigest()[:16]


@cache
def _read_module(path: Path, root: Path) -> tuple[str, list[Path]]:
    """A module's text, and the files that it imports from."""
    text, files = path.read_text(encoding="utf-8"), []
    for parent, names, whole in _IMPORT.findall(text):
        dotted = (parent or whole).lstrip(".")
        dots = len(parent or whole) - len(dotted)
        start = path.parents[dots - 1] if dots else root
        if file := _module_file(start, dotted):
            files.append(file)
            continue
        module = start.joinpath(*dotted.split("."))
        for name in re.findall(r"(\w+)(?: +as +\w+)?", re.sub("#.*", "", names)) or ["__init__"]:
            places = module / f"{name}.py", module / name / "__init__.py", module / "__init__.py"
            files += [place for place in places if place.is_file()][:1]
    return text, files


@cache
def _module_file(start: Path, dotted: str) -> Path | None:
    file = start.joinpath(*dotted.split(".")).with_suffix(".py")
    return file if file.is_file() else None
