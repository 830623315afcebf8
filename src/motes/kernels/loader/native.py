"""Machine code for this processor, by llvmlite alone.

Numba's settings keep their meaning: NUMBA_CPU_NAME and NUMBA_CPU_FEATURES name another processor,
and in a checkout, NUMBA_BOUNDSCHECK=1 checks every index.
"""

import ctypes
import os
import zlib
from functools import cache
from typing import Any

from llvmlite import binding as llvm

ENTRY = "entry"  # a kernel's one symbol: int32 entry(int64 *words, double *result)
_BITCODE = b"BC\xc0\xde", b"\xde\xc0\x17\x0b"  # how it starts, bare and in Apple's wrapper
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.POINTER(ctypes.c_double))


def portability() -> tuple[object, ...]:
    """What portable code depends on, beside its source."""
    return llvm.llvm_version_info[0], os.environ.get("NUMBA_BOUNDSCHECK") or "0"


@cache
def processor() -> tuple[str, str, str]:
    """The triple, the name and the features."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return llvm.get_process_triple(), name, os.environ.get("NUMBA_CPU_FEATURES", "")
    features = os.environ.get("NUMBA_CPU_FEATURES", llvm.get_host_cpu_features().flatten())
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine(triple: str, name: str, features: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, reloc=relocation, jit=True)


def generate(code: bytes) -> bytes:
    """An object file, from bitcode or from text that zlib has packed."""
    if code.startswith(_BITCODE):
        module = llvm.parse_bitcode(code, _context())
    else:
        module = llvm.parse_assembly(zlib.decompress(code).decode(), _context())
    machine = target_machine(*processor())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return bytes(machine.emit_object(module))


def _context() -> Any:
    """One of our own. LLVM 15 must be asked for the untyped pointers of later ones."""
    if llvm.llvm_version_info[0] > 15:
        return llvm.create_context()
    return llvm.context.ContextRef(llvm.ffi.lib.LLVMPY_ContextCreate(True))


class EntryPoint:
    """An object file, loaded."""

    def __init__(self, object_file: bytes) -> None:
        machine = target_machine(*processor())
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self._function = _PROTOTYPE(self._engine.get_function_address(ENTRY))

    def __call__(self, words: bytes) -> float:
        result = ctypes.c_double()
        if self._function(words, result):
            raise IndexError("A kernel's index is out of bounds.")
        return result.value
