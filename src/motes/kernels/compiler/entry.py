"""A whole kernel as portable LLVM code, behind the entry point that the loader calls."""

import gc
import itertools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.np.arrayobj import populate_array

from motes.kernels.compiler import lanes, memory, reductions  # noqa: F401  (they teach Numba)
from motes.kernels.compiler.frontend import link
from motes.kernels.loader.arguments import ArrayKind, Kind, Signature
from motes.kernels.loader.native import ENTRY, target_machine

_WORD, _STATUS, _DOUBLE = ir.IntType(64), ir.IntType(32), ir.DoubleType()
_PLAIN = {None: types.none, bool: types.boolean, int: types.int64, float: types.float64}


def compile_entry(function: Any, signature: Signature) -> bytes:
    """LLVM bitcode, optimised, for any 64-bit little-endian processor."""
    kinds, dispatcher = tuple(_numba_type(signature)), function.dispatcher
    collecting = gc.isenabled()
    gc.disable()  # compiling makes millions of objects that stay
    try:
        with global_compiler_lock:
            dispatcher.compile(kinds)
            compiled = dispatcher.overloads[kinds]
            module = llvm.parse_assembly(str(_entry_module(compiled)))
            link(module, compiled.library, set())
            return _optimized(module)
    finally:
        if collecting:
            gc.enable()


def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, ArrayKind):
        return types.Array(numba.from_dtype(kind.dtype), kind.ndim, "C" if kind.contiguous else "A")
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([_numba_type(item) for item in kind[1:]], kind[0])
    return _PLAIN[kind]


def _entry_module(compiled: Any) -> Any:
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(ENTRY)
    prototype = ir.FunctionType(_STATUS, [_WORD.as_pointer(), _DOUBLE.as_pointer()])
    entry = ir.Function(module, prototype, ENTRY)
    builder, places = ir.IRBuilder(entry.append_basic_block()), itertools.count()

    def next_word() -> Any:
        return builder.load(builder.gep(entry.args[0], [_WORD(next(places))]))

    arguments = [_unpack(context, builder, kind, next_word) for kind in signature.args]
    status, result = context.call_conv.call_function(
        builder,
        context.declare_function(module, compiled.fndesc),
        signature.return_type,
        signature.args,
        arguments,
    )
    if signature.return_type != types.none:
        to_double = builder.fpext if signature.return_type in types.real_domain else builder.sitofp
        builder.store(to_double(result, _DOUBLE), entry.args[1])
    builder.ret(builder.zext(status.is_error, _STATUS))
    return module


def _unpack(context: Any, builder: Any, kind: Any, next_word: Callable[[], Any]) -> Any:
    """The reverse of `loader.arguments.flatten`."""
    if isinstance(kind, types.BaseTuple):
        items = [_unpack(context, builder, item, next_word) for item in kind]
        return context.make_tuple(builder, kind, items)
    if isinstance(kind, types.Array):
        array, element = (
            context.make_array(kind)(context, builder),
            context.get_data_type(kind.dtype),
        )
        data = builder.inttoptr(next_word(), element.as_pointer())
        shape, strides = ([next_word() for _ in range(kind.ndim)] for _ in range(2))
        populate_array(array, data, shape, strides, context.get_abi_sizeof(element), meminfo=None)
        return array._getvalue()
    if kind == types.none:
        return context.get_dummy_value()
    if kind == types.float64:
        return builder.bitcast(next_word(), _DOUBLE)
    return builder.trunc(next_word(), ir.IntType(1)) if kind == types.boolean else next_word()


def _optimized(module: Any) -> bytes:
    """Tuned for wide vectors whatever builds it. That guides choices, and binds no instruction."""
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name != ENTRY and not symbol.is_declaration:
            symbol.linkage = "internal"
    triple = llvm.get_process_triple()
    machine = target_machine(triple, "x86-64-v4" if triple.startswith("x86") else "generic", "")
    for level in (1,) if numba.config.BOUNDSCHECK else (1, 3):
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization, tuning.slp_vectorization = level == 3, False
        builder = llvm.create_pass_builder(machine, tuning)
        builder.getModulePassManager().run(module, builder)
    module.verify()
    return bytes(module.as_bitcode())
