"""The three ways in which motes compiles a function.

Left alone, Numba optimises and assembles every helper with all that it calls, and then again in
each of its callers. Here a helper is only translated, and its kernel does the rest once.
"""

import gc
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core import codegen, compiler

from motes.kernels.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=type)

# With no runtime there is no allocation, and no reference counting in the inner loops.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# A constant at compile time, as a template's parameter is in C++. It is true in a function with a
# `general` tuple anywhere in its arguments. Elsewhere the code under `if GENERAL` is dropped
# unread, so a scene of opaque spheres neither runs nor waits to compile what it does not need.
GENERAL = False
_general_tuples: set[type] = set()


def general(named_tuple: T) -> T:
    _general_tuples.add(named_tuple)
    return named_tuple


def kernel(function: F) -> F:
    """An entry point, called from Python on any thread, and cached on disk."""
    dispatcher = numba.njit(nogil=True, pipeline_class=_KernelCompiler, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def device(function: F) -> F:
    """A small helper for compiled code, inlined wherever it is called."""
    return _helper(function, inline=True)


def routine(function: F) -> F:
    """A large helper for compiled code, which its callers share."""
    return _helper(function, inline=False)


def _helper(function: F, inline: bool) -> F:
    dispatcher = numba.njit(
        forceinline=inline, no_cpython_wrapper=True, pipeline_class=_HelperCompiler, **_OPTIONS
    )(function)
    # Numba would compile it anew for each constant that it is called with.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: resolve(tuple(map(_plain, kinds)), named)
    return cast(F, dispatcher)


def _plain(kind: Any) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.Tuple(tuple(map(_plain, kind)))
    return types.unliteral(kind)


def _is_general(kind: Any) -> bool:
    if getattr(kind, "instance_class", None) in _general_tuples:
        return True
    return isinstance(kind, types.BaseTuple) and any(map(_is_general, kind))


class _VariantCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        if "GENERAL" in function.__code__.co_names and any(map(_is_general, self.state.args)):
            names = function.__globals__ | {"GENERAL": True}
            function = FunctionType(function.__code__, names, argdefs=function.__defaults__)
        return super().compile_extra(function)


class _KernelCompiler(_VariantCompiler):
    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects that stay, and collecting them is time lost."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


class _HelperCompiler(_VariantCompiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), "helper")


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """Keep the code for callers to link, and leave nothing to assemble."""
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        self._shared_module = self._final_module.clone()
        passes, builder = llvm.create_new_module_pass_manager(), self._codegen._pass_builder()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, builder)
