"""The IR of `simd.reductions`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from motes.kernels.compiler.lanes import MASK, call_llvm, lowering, shuffle
from motes.kernels.simd import reductions
from motes.kernels.simd.lanes import WIDTH

_I64 = ir.IntType(64)


def _reduction(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """By halves, and so in the same order on every processor."""

    def reduce(typing: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            (value,) = values
            for half in (8, 4, 2, 1):
                low = shuffle(builder, value, value, range(half))
                value = combine(builder, low, shuffle(builder, value, value, range(half, 2 * half)))
            return builder.extract_element(value, _I64(0))

        return lanes.element(lanes), emit

    return reduce


def _choice(symbol: str) -> Callable[[Any, Any, Any], Any]:
    def choose(builder: Any, low: Any, high: Any) -> Any:
        is_float = low.type.element == ir.FloatType()
        compare = builder.fcmp_ordered if is_float else builder.icmp_signed
        return builder.select(compare(symbol, low, high), low, high)

    return choose


lowering(reductions.least)(_reduction(_choice("<")))
lowering(reductions.greatest)(_reduction(_choice(">")))
lowering(reductions.product)(_reduction(ir.IRBuilder.fmul))


@lowering(reductions.lane_of)
def _lane_of(typing: Any, lanes: Any, number: Any) -> Any:
    return lanes.element(lanes, types.int64), lambda c, b, s, values: b.extract_element(*values)


@lowering(reductions.bits)
def _bits(typing: Any, mask: Any) -> Any:
    return types.int64(MASK), lambda c, b, s, v: b.zext(b.bitcast(v[0], ir.IntType(WIDTH)), _I64)


@lowering(reductions.first_bit)
def _first_bit(typing: Any, number: Any) -> Any:
    keep_zero = ir.IntType(1)(0)
    return types.int64(types.int64), (
        lambda c, b, s, values: call_llvm(b, "llvm.cttz.i64", _I64, values[0], keep_zero)
    )


@lowering(reductions.count_bits)
def _count_bits(typing: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda c, b, s, values: b.ctpop(values[0])
