"""Translating one function with Numba.

Left alone, Numba optimises and assembles every helper with all that it calls, and then again in
each of its callers. Here a function is only translated, and its kernel does the rest once.
"""

from collections.abc import Callable, Collection
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core import codegen, compiler

# With no runtime there is no allocation, and no reference counting in the inner loops.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}


def function_type(function: Callable[..., Any], inline: bool, general: Collection[type]) -> Any:
    """Numba's type for a function. An argument that holds a `general` tuple sets its GENERAL."""

    def is_general(kind: Any) -> bool:
        if getattr(kind, "instance_class", None) in general:
            return True
        return isinstance(kind, types.BaseTuple) and any(map(is_general, kind))

    class Translator(compiler.Compiler):  # type: ignore[misc]
        def compile_extra(self, function: Any) -> Any:
            self.state.library = _Translation(self.state.targetctx.codegen(), function.__name__)
            if "GENERAL" in function.__code__.co_names and any(map(is_general, self.state.args)):
                names = function.__globals__ | {"GENERAL": True}
                function = FunctionType(function.__code__, names, argdefs=function.__defaults__)
            return super().compile_extra(function)

    dispatcher = numba.njit(forceinline=inline, pipeline_class=Translator, **_OPTIONS)(function)
    # Numba would compile it anew for each constant that it is called with.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: resolve(tuple(map(_plain, kinds)), named)
    kind = types.Dispatcher(dispatcher)
    kind.kept_alive = dispatcher  # the type's own reference is weak
    return kind


def link(module: Any, library: Any, linked: set[Any]) -> None:
    """Add a translated function to a module, and all that it calls."""
    if library not in linked:
        linked.add(library)
        module.link_in(library._get_module_for_linking(), preserve=True)
        for callee in library._linking_libraries if isinstance(library, _Translation) else ():
            link(module, callee, linked)


def _plain(kind: Any) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.Tuple(tuple(map(_plain, kind)))
    return types.unliteral(kind)


class _Translation(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only enough to make it small. Numba keeps every variable in memory."""
        module.data_layout = self._codegen._data_layout
        passes, builder = llvm.create_new_function_pass_manager(), self._codegen._pass_builder()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        for function in module.functions:
            if not function.is_declaration:
                passes.run(function, builder)

    def finalize(self) -> None:
        """Keep the code for `link`, and leave Numba nothing to assemble."""
        self._shared_module = self._final_module.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "internal"
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())
        self._finalize_final_module()
