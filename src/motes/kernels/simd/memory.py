"""Moving lanes to and from arrays of float32 or int32.

An index is a number or a tuple, as for one element, and never negative. The lanes lie along
the last axis from there, which must be contiguous. NUMBA_BOUNDSCHECK=1 checks all of these.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.np.arrayobj import populate_array

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    FLOATS,
    I32,
    INTS,
    MASK,
    WIDTH,
    call_llvm,
    intrinsic,
    shuffle,
    widen,
)

TILE = 4  # a tile is 4 x 4 lanes

_LANES = {types.float32: FLOATS, types.int32: INTS}


def _address(
    context: Any, builder: Any, signature: Any, values: Any, width: int, down: int = 0
) -> Any:
    """A pointer to `width` elements at array[index], moved `down` rows."""
    kind, index_kind = signature.args[:2]
    array = context.make_array(kind)(context, builder, values[0])
    several = isinstance(index_kind, types.BaseTuple)
    parts = cgutils.unpack_tuple(builder, values[1]) if several else [values[1]]
    index = [
        context.cast(builder, part, part_kind, types.intp)
        for part, part_kind in zip(parts, index_kind if several else [index_kind], strict=True)
    ]
    index[0] = builder.add(index[0], index[0].type(down))
    last = [*index[:-1], builder.add(index[-1], index[-1].type(width - 1))]
    for place in (last, index):
        pointer = cgutils.get_item_pointer(
            context, builder, kind, array, place, boundscheck=bool(config.BOUNDSCHECK)
        )
    element = context.get_data_type(kind.dtype)
    return builder.bitcast(pointer, ir.VectorType(element, width).as_pointer())


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, WIDTH), align=4)

    return _LANES[array.dtype](array, index), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = widen(context, builder, values[2], signature.args[2], _LANES[array.dtype])
        builder.store(value, _address(context, builder, signature, values, WIDTH), align=4)

    return types.void(array, index, lanes), emit


@intrinsic
def store_packed(typing: Any, array: Any, index: Any, lanes: Any, mask: Any) -> Any:
    """Store the `Floats` that a mask picks, side by side. There must be room for all 16."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _address(context, builder, signature, values, WIDTH)
        first = builder.bitcast(place, ir.FloatType().as_pointer())
        name = "llvm.masked.compressstore.v16f32"
        call_llvm(builder, name, ir.VoidType(), values[2], first, values[3])

    return types.void(array, index, FLOATS, MASK), emit


@intrinsic
def load_tile(typing: Any, array: Any, index: Any) -> Any:
    """4 x 4 elements, down the first axis and along the last."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, c, d = (
            builder.load(_address(context, builder, signature, values, TILE, row), align=4)
            for row in range(TILE)
        )
        top, bottom = shuffle(builder, a, b, range(8)), shuffle(builder, c, d, range(8))
        return shuffle(builder, top, bottom, range(WIDTH))

    return _LANES[array.dtype](array, index), emit


@intrinsic
def store_tile(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for row in range(TILE):
            part = shuffle(builder, values[2], values[2], range(row * TILE, (row + 1) * TILE))
            builder.store(part, _address(context, builder, signature, values, TILE, row), align=4)

    return types.void(array, index, _LANES[array.dtype]), emit


@intrinsic
def gather(typing: Any, array: Any, places: Any) -> Any:
    """The elements of a one-dimensional array at 16 places."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = context.get_value_type(signature.return_type)(ir.Undefined)
        one = types.void(array, types.int32)
        for lane in map(I32, range(WIDTH)):
            place = builder.extract_element(values[1], lane)
            element = builder.load(_address(context, builder, one, (values[0], place), 1), align=4)
            lanes = builder.insert_element(lanes, builder.extract_element(element, I32(0)), lane)
        return lanes

    return _LANES[array.dtype](array, INTS), emit


@intrinsic(prefer_literal=True)
def scratch(typing: Any, size: Any, dtype: Any) -> Any:
    """An uninitialised array on the stack. Its size is a constant, and it must not be returned."""
    if not isinstance(size, types.IntegerLiteral):
        return None
    kind = types.Array(dtype.instance_type, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = context.get_data_type(kind.dtype)
        with builder.goto_entry_block():
            data = builder.alloca(ir.ArrayType(element, size.literal_value))
        data.align = 64
        array = context.make_array(kind)(context, builder)
        step = context.get_constant(types.intp, context.get_abi_sizeof(element))
        populate_array(
            array,
            data=builder.bitcast(data, element.as_pointer()),
            shape=[context.get_constant(types.intp, size.literal_value)],
            strides=[step],
            itemsize=step,
            meminfo=None,
        )
        return array._getvalue()

    return kind(size, dtype), emit


@intrinsic
def copy_record(typing: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """Copy four elements in one move."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        record = _address(context, builder, types.void(*signature.args[2:]), values[2:], 4)
        builder.store(
            builder.load(record, align=4), _address(context, builder, signature, values, 4), align=4
        )

    return types.void(target, to, source, start), emit


@intrinsic
def element(typing: Any, array: Any, index: Any) -> Any:
    """array[index], without Python's test for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _address(context, builder, signature, values, 1)
        return builder.load(builder.bitcast(pointer, pointer.type.pointee.element.as_pointer()))

    return array.dtype(array, index), emit


@device
def by_row(values: Array, row: int) -> Any:
    """A row's value, from an array with one for each row or one for all."""
    return element(values, min(row, len(values) - 1))
