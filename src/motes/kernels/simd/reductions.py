"""From 16 lanes to one number: reductions, and masks as the bits of an integer."""

from typing import Any

from llvmlite import ir
from numba import types

from motes.kernels.jit import device
from motes.kernels.simd.lanes import FLOATS, MASK, WIDTH, Mask, call_llvm, intrinsic, shuffle

_I64 = ir.IntType(64)
ALL_LANES = 2**WIDTH - 1


def _reduction(symbol: str) -> Any:
    def reduce(typing: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            compare = builder.fcmp_ordered if lanes == FLOATS else builder.icmp_signed
            (value,) = values
            for half in (8, 4, 2, 1):
                low = shuffle(builder, value, value, range(half))
                high = shuffle(builder, value, value, range(half, 2 * half))
                value = builder.select(compare(symbol, low, high), low, high)
            return builder.extract_element(value, _I64(0))

        return lanes.element(lanes), emit

    return intrinsic(reduce)


least = _reduction("<")
greatest = _reduction(">")


@intrinsic
def lane_of(typing: Any, lanes: Any, number: Any) -> Any:
    return lanes.element(lanes, types.int64), lambda c, b, s, values: b.extract_element(*values)


@intrinsic
def bits(typing: Any, mask: Any) -> Any:
    """Lane i of a mask as bit i of an integer."""
    return types.int64(MASK), lambda c, b, s, v: b.zext(b.bitcast(v[0], ir.IntType(WIDTH)), _I64)


@intrinsic
def mask_of(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(
            builder.trunc(values[0], ir.IntType(WIDTH)), context.get_value_type(MASK)
        )

    return MASK(types.int64), emit


@intrinsic
def first_bit(typing: Any, number: Any) -> Any:
    """The place of the lowest bit that is set, or 64."""
    keep_zero = ir.IntType(1)(0)
    return types.int64(types.int64), (
        lambda c, b, s, values: call_llvm(b, "llvm.cttz.i64", _I64, values[0], keep_zero)
    )


@intrinsic
def count_bits(typing: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda c, b, s, values: b.ctpop(values[0])


@device
def any_of(mask: Mask) -> bool:
    return bool(bits(mask) != 0)
