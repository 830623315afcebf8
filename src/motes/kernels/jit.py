"""The three ways to mark a function as compiled code. Nothing is compiled until it is called."""

import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from motes import progress
from motes.errors import MotesError
from motes.kernels.loader import cache, native
from motes.kernels.loader.arguments import Signature, flatten

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=type)

# A constant at compile time, as a template's parameter is in C++. It is true in a function with a
# `general` tuple anywhere in its arguments. Elsewhere the code under `if GENERAL` is dropped
# unread, so a scene of opaque spheres neither runs nor waits to compile what it does not need.
GENERAL = False
GENERAL_TUPLES: set[type] = set()

KERNELS: list["Kernel"] = []
_loading = threading.Lock()


def general(named_tuple: T) -> T:
    GENERAL_TUPLES.add(named_tuple)
    return named_tuple


def kernel(function: F) -> F:
    """An entry point, called from Python on any thread. It returns a number or nothing."""
    KERNELS.append(Kernel(function, inline=False))
    return cast(F, KERNELS[-1])


def device(function: F) -> F:
    """A small helper for compiled code, inlined wherever it is called."""
    return cast(F, Helper(function, inline=True))


def routine(function: F) -> F:
    """A large helper for compiled code, which its callers share."""
    return cast(F, Helper(function, inline=False))


class Helper:
    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        self.function, self.inline = function, inline
        update_wrapper(self, function)  # type: ignore[arg-type]

    @cached_property
    def _numba_type_(self) -> Any:
        """Numba asks for this when it meets the helper in a function that it is compiling."""
        from motes.kernels.compiler.frontend import function_type

        return function_type(self.function, self.inline, GENERAL_TUPLES)


class Kernel(Helper):
    """An entry point, with a variant for each signature that it is called with."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        super().__init__(function, inline)
        self.variants: dict[Signature, native.EntryPoint] = {}
        self._result = function.__annotations__["return"]
        self._source = cache.digest(Path(function.__code__.co_filename))  # as it was on import

    def __call__(self, *arguments: Any) -> Any:
        signature, words = flatten(arguments)
        if signature not in self.variants:
            with _loading:
                if signature not in self.variants:
                    self.variants[signature] = native.EntryPoint(self._machine_code(signature))
        result = self.variants[signature](words)
        return self._result and self._result(result)

    def file_names(self, signature: Signature) -> tuple[str, str]:
        """Those of its portable code: as bitcode for this LLVM, and as text for any."""
        return self._name(signature, *native.portability()) + ".bc", self._name(signature) + ".ll"

    def portable_code(self, signature: Signature) -> bytes:
        """An installed wheel holds it. A checkout has Numba make it."""
        bitcode, text = self.file_names(signature)
        if cache.SHIPPED.is_dir():
            if code := cache.read(cache.SHIPPED / bitcode) or cache.read(cache.SHIPPED / text):
                return code
            name = self.function.__name__
            raise MotesError(
                f"This motes lacks its code for {name}, or has been changed. Reinstall it."
            )
        if code := cache.read(cache.folder() / bitcode):
            return code
        from motes.kernels.compiler.entry import compile_entry

        return cache.write(cache.folder() / bitcode, compile_entry(self._numba_type_, signature))

    def _name(self, *traits: object) -> str:
        described = repr((self._source, traits))
        return f"{self.function.__name__}-{sha256(described.encode()).hexdigest()[:20]}"

    def _machine_code(self, signature: Signature) -> bytes:
        traits = *native.portability(), *native.processor()
        path = cache.folder() / (self._name(signature, *traits) + ".o")
        if code := cache.read(path):
            return code
        progress.say_compiling()
        return cache.write(path, native.generate(self.portable_code(signature)))
