"""The cache of compiled kernels, in the user's cache folder."""

import contextlib
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numba
import platformdirs
from numba.core import caching, config

from motes import progress

_ROOT = Path(__file__).parents[2]  # the folder that holds the package
# Parsing the files would add a tenth of a second to every start.
_IMPORT = re.compile(
    r"^ *(?:from +(\.+[\w.]*|motes[\w.]*) +import +(\([^)]*|.*)|import +(motes[\w.]*))",
    re.MULTILINE,
)


@cache
def _digest(source: Path, root: Path = _ROOT) -> str:
    """A hash of a kernel's file and of every file of motes that it imports, however indirectly.

    Numba looks at the one file alone, though it compiles in the helpers and constants of others.
    """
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
        module = (path.parents[dots - 1] if dots else root).joinpath(*dotted.split("."))
        if (file := module.with_suffix(".py")).is_file():
            files.append(file)
            continue
        for name in re.findall(r"(\w+)(?: +as +\w+)?", re.sub("#.*", "", names)) or ["__init__"]:
            places = module / f"{name}.py", module / name / "__init__.py", module / "__init__.py"
            files += [place for place in places if place.is_file()][:1]
    return text, files


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Keeps kernels in the user's cache folder, so that an install can be read-only."""

    def __init__(self, source: str) -> None:
        self._py_file = source

    @classmethod
    def from_function(cls, function: object, source: str) -> "_Locator":
        return cls(source)

    def get_cache_path(self) -> str:
        return str(config.CACHE_DIR or platformdirs.user_cache_dir("motes", appauthor=False))

    def get_source_stamp(self) -> str:
        return _digest(Path(self._py_file))

    def get_disambiguator(self) -> str:
        """Installs of different versions share the folder without evicting each other."""
        return f"{self.get_source_stamp()}-{numba.__version__}-{config.BOUNDSCHECK or 0}"


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_Locator]


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """A cache that cannot be read or written costs time, and nothing else."""

    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all of its typing, which a compiled kernel does not need.
        with contextlib.suppress(Exception):
            if compiled := self._load_overload(signature, context):
                return compiled
        context.refresh()
        progress.say_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            self._save_overload(signature, compiled)
