"""The IR of `simd.memory`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.np.arrayobj import populate_array

from motes.kernels.compiler.lanes import (
    FLOATS,
    I32,
    INTS,
    MASK,
    VEC3,
    call_llvm,
    lowering,
    shuffle,
    widen,
)
from motes.kernels.simd import memory
from motes.kernels.simd.lanes import WIDTH
from motes.kernels.simd.memory import TILE

_PAIR = ir.IntType(64)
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


@lowering(memory.load)
def _load(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, WIDTH), align=4)

    return _LANES[array.dtype](array, index), emit


@lowering(memory.store)
def _store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = widen(context, builder, values[2], signature.args[2], _LANES[array.dtype])
        builder.store(value, _address(context, builder, signature, values, WIDTH), align=4)

    return types.void(array, index, lanes), emit


@lowering(memory.store_packed)
def _store_packed(typing: Any, array: Any, index: Any, lanes: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        # Without AVX-512, LLVM's own compressing store has a branch for each lane.
        lanes = _address(context, builder, signature, values, WIDTH)
        first, kept = builder.bitcast(lanes, ir.FloatType().as_pointer()), cgutils.intp_t(0)
        mask = builder.zext(builder.bitcast(values[3], ir.IntType(WIDTH)), cgutils.intp_t)
        for lane in range(WIDTH):
            builder.store(builder.extract_element(values[2], I32(lane)), builder.gep(first, [kept]))
            kept = builder.ctpop(builder.and_(mask, mask.type((2 << lane) - 1)))

    return types.void(array, index, FLOATS, MASK), emit


@lowering(memory.load_tile)
def _load_tile(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, c, d = (
            builder.load(_address(context, builder, signature, values, TILE, row), align=4)
            for row in range(TILE)
        )
        top, bottom = shuffle(builder, a, b, range(8)), shuffle(builder, c, d, range(8))
        return shuffle(builder, top, bottom, range(WIDTH))

    return _LANES[array.dtype](array, index), emit


@lowering(memory.store_tile)
def _store_tile(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for row in range(TILE):
            part = shuffle(builder, values[2], values[2], range(row * TILE, (row + 1) * TILE))
            builder.store(part, _address(context, builder, signature, values, TILE, row), align=4)

    return types.void(array, index, _LANES[array.dtype]), emit


@lowering(memory.gather)
def _gather(typing: Any, array: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = context.get_value_type(signature.return_type)(ir.Undefined)
        one = types.void(array, types.uint32)
        for lane in map(I32, range(WIDTH)):
            place = builder.extract_element(values[1], lane)
            element = builder.load(_address(context, builder, one, (values[0], place), 1), align=4)
            lanes = builder.insert_element(lanes, builder.extract_element(element, I32(0)), lane)
        return lanes

    return _LANES[array.dtype](array, INTS), emit


@lowering(memory.gather_rows)
def _gather_rows(typing: Any, array: Any, rows: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [context.get_value_type(FLOATS)(ir.Undefined)] * 3
        one = types.void(array, types.UniTuple(types.uint32, 2))
        for lane in map(I32, range(WIDTH)):
            index = cgutils.pack_array(builder, [builder.extract_element(values[1], lane), I32(0)])
            row = _address(context, builder, one, (values[0], index), 3)
            first = builder.bitcast(row, ir.FloatType().as_pointer())
            parts = [
                builder.insert_element(part, builder.load(builder.gep(first, [I32(axis)])), lane)
                for axis, part in enumerate(parts)
            ]
        return cgutils.make_anonymous_struct(builder, parts)

    return VEC3(array, INTS), emit


@lowering(memory.scratch, prefer_literal=True)
def _scratch(typing: Any, size: Any, dtype: Any) -> Any:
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


@lowering(memory.copy_record)
def _copy_record(typing: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        record = _address(context, builder, types.void(*signature.args[2:]), values[2:], 4)
        builder.store(
            builder.load(record, align=4), _address(context, builder, signature, values, 4), align=4
        )

    return types.void(target, to, source, start), emit


@lowering(memory.prefetch)
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = builder.bitcast(_address(context, builder, signature, values, 1), cgutils.voidptr_t)
        reading, keeping, data = I32(0), I32(3), I32(1)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), place, reading, keeping, data)

    return types.void(array, index), emit


@lowering(memory.add_atomically)
def _add_atomically(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _address(context, builder, signature, values, 1)
        builder.atomic_rmw(
            "add", builder.bitcast(place, values[2].type.as_pointer()), values[2], "monotonic"
        )

    return types.void(array, index, array.dtype), emit


@lowering(memory.element)
def _element(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _address(context, builder, signature, values, 1)
        return builder.load(builder.bitcast(pointer, pointer.type.pointee.element.as_pointer()))

    return array.dtype(array, index), emit


@lowering(memory.gather_pairs)
def _gather_pairs(typing: Any, array: Any, places: Any) -> Any:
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
