"""A gather of neighbouring floats, for filtering: half the loads of two plain gathers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config

from motes.kernels.simd.lanes import FLOATS, I32, INTS, WIDTH, intrinsic, shuffle

_PAIR = ir.IntType(64)


@intrinsic
def gather_pairs(typing: Any, array: Any, places: Any) -> Any:
    """The elements of a contiguous float32 array at 16 places, and those just after them."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        elements = context.make_array(array)(context, builder, values[0])
        pairs = ir.VectorType(_PAIR, WIDTH)(ir.Undefined)
        for lane in map(I32, range(WIDTH)):
            place = builder.zext(builder.extract_element(values[1], lane), cgutils.intp_t)
            after = [builder.add(place, place.type(1))]
            second = cgutils.get_item_pointer(
                context, builder, array, elements, after, boundscheck=bool(config.BOUNDSCHECK)
            )
            first = builder.bitcast(builder.gep(second, [I32(-1)]), _PAIR.as_pointer())
            pairs = builder.insert_element(pairs, builder.load(first, align=4), lane)
        both = builder.bitcast(pairs, ir.VectorType(ir.FloatType(), 2 * WIDTH))
        halves = [shuffle(builder, both, both, range(start, 2 * WIDTH, 2)) for start in (0, 1)]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(FLOATS, 2)(array, INTS), emit
