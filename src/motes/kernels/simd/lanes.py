"""Explicit SIMD: values that are 16 lanes wide.

`Floats` is LLVM's <16 x float>, `Ints` its <16 x i32> and `Mask` its <16 x i1>. A `Vec3` is
three `Floats`. LLVM splits them for narrower processors, so one source serves all.

Operators and the functions here work lane by lane. A plain number stands for itself in every
lane, and `Floats` beside a `Vec3` for itself in every component. Like all of this package's
functions that have no body, they exist only in compiled code: `kernels.compiler` has their IR.
"""

from typing import Any, TypeAlias

WIDTH = 16

Floats: TypeAlias = Any
Ints: TypeAlias = Any
Mask: TypeAlias = Any
Vec3: TypeAlias = Any


def floats(value: Any) -> Floats:
    """A number in every lane, or `Ints` or a `Mask` converted."""


def ints(value: Any) -> Ints:
    """A number in every lane, or `Floats` rounded towards zero."""


def vec3(x: Any, y: Any, z: Any) -> Vec3: ...
def reinterpret(lanes: Any) -> Any:
    """The bits of `Floats` as `Ints`, or the other way. One float32 or int32 will also do."""


def lane_numbers() -> Ints:
    """0, 1, ... 15."""


def where(condition: Mask, chosen: Any, otherwise: Any) -> Any: ...
def minimum(a: Any, b: Any) -> Any:
    """The smaller, or `b` if either is NaN."""


def maximum(a: Any, b: Any) -> Any:
    """The larger, or `b` if either is NaN."""


def sqrt(a: Any) -> Any: ...
def floor(a: Any) -> Any: ...
def reverse_bits(a: Any) -> Any: ...
def fma(a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one step where the processor can."""
