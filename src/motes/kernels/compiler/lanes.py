"""The IR of `simd.lanes`, and Numba's types for lanes."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    register_model,
)

from motes.kernels.simd import lanes as simd
from motes.kernels.simd.lanes import WIDTH


class Wide(types.Type):  # type: ignore[misc]
    pass


class LanesType(Wide):
    def __init__(self, name: str, element: Any) -> None:
        self.element = element
        super().__init__(name)


class Vec3Type(Wide):
    pass


FLOATS = LanesType("Floats", types.float32)
INTS = LanesType("Ints", types.int32)
MASK = LanesType("Mask", types.boolean)
VEC3 = Vec3Type("Vec3")
I32 = ir.IntType(32)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, WIDTH))


@register_model(Vec3Type)
class _Vec3Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vec3Type) -> None:
        super().__init__(manager, kind, [(axis, FLOATS) for axis in "xyz"])


for _axis in "xyz":
    make_attribute_wrapper(Vec3Type, _axis, _axis)


def lowering(function: Any, prefer_literal: bool = False) -> Callable[[Any], Any]:
    """Give `function` a rule, written as one of Numba's intrinsics is."""

    def register(rule: Any) -> Any:
        template = templates.make_intrinsic_template(
            function, rule, function.__name__, prefer_literal=prefer_literal
        )
        templates.infer_global(function, types.Function(template))
        return rule

    return register


def shuffle(builder: Any, first: Any, second: Any, places: Any) -> Any:
    places = list(places)
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(places))(places))


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def widen(context: Any, builder: Any, value: Any, kind: Any, wanted: LanesType) -> Any:
    """Turn a number, or lanes of another kind, into the lanes wanted."""
    vector = context.get_value_type(wanted)
    if kind == wanted:
        return value
    if kind == FLOATS:
        return builder.fptosi(value, vector)
    if kind in (INTS, MASK):
        whole = builder.zext(value, context.get_value_type(INTS)) if kind == MASK else value
        return builder.sitofp(whole, vector) if wanted == FLOATS else whole
    element = context.cast(builder, value, kind, wanted.element)
    single = builder.insert_element(vector(ir.Undefined), element, I32(0))
    return shuffle(builder, single, single, [0] * WIDTH)


def _common(kinds: Any) -> Any:
    """The type that holds all of these."""
    if VEC3 in kinds:
        return VEC3
    if FLOATS in kinds or any(isinstance(kind, types.Float) for kind in kinds):
        return FLOATS
    return MASK if all(kind == MASK or isinstance(kind, types.Boolean) for kind in kinds) else INTS


def _lanewise(function: Any, *, on: dict[Any, Callable[..., Any]], result: Any = None) -> None:
    """Teach Numba `function` for wide operands. `on` emits its IR for each kind of lanes."""
    conditions = 1 if function is simd.where else 0

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            if not any(isinstance(kind, Wide) for kind in kinds):
                return None
            if not all(isinstance(kind, Wide | types.Number | types.Boolean) for kind in kinds):
                return None
            common = _common(kinds[conditions:])
            known = (FLOATS if common == VEC3 else common) in on
            return (result or common)(*map(types.unliteral, kinds)) if known else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common(signature.args[conditions:])
        lanes = FLOATS if common == VEC3 else common

        def component(axis: int) -> Any:
            operands = [
                builder.extract_value(value, axis)
                if kind == VEC3
                else widen(context, builder, value, kind, MASK if place < conditions else lanes)
                for place, (value, kind) in enumerate(zip(values, signature.args, strict=True))
            ]
            return on[lanes](builder, *operands)

        if common == VEC3:
            return cgutils.make_anonymous_struct(builder, [component(axis) for axis in range(3)])
        return component(0)

    templates.infer_global(function, types.Function(Typing))
    if function.__module__ == simd.__name__:
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return
    for other in (types.Number, types.Boolean):
        lower_builtin(function, Wide, other)(lower)
        lower_builtin(function, other, Wide)(lower)
    lower_builtin(function, Wide, Wide)(lower)
    lower_builtin(function, Wide)(lower)


def _llvm(name: str, element: str = "f32") -> Callable[..., Any]:
    name = f"llvm.{name}.v16{element}"
    return lambda builder, *lanes: call_llvm(builder, name, lanes[0].type, *lanes)


def _compare(symbol: str) -> dict[Any, Callable[..., Any]]:
    return {
        FLOATS: lambda builder, a, b: builder.fcmp_ordered(symbol, a, b),
        INTS: lambda builder, a, b: builder.icmp_signed(symbol, a, b),
    }


def _choose(symbol: str) -> dict[Any, Callable[..., Any]]:
    return {
        kind: lambda builder, a, b, test=test: builder.select(test(builder, a, b), a, b)
        for kind, test in _compare(symbol).items()
    }


_B = ir.IRBuilder
for _name, _on in {
    "add": {FLOATS: _B.fadd, INTS: _B.add},
    "sub": {FLOATS: _B.fsub, INTS: _B.sub},
    "mul": {FLOATS: _B.fmul, INTS: _B.mul},
    "truediv": {FLOATS: _B.fdiv},
    "and": {INTS: _B.and_, MASK: _B.and_},
    "or": {INTS: _B.or_, MASK: _B.or_},
    "xor": {INTS: _B.xor, MASK: _B.xor},
    "lshift": {INTS: _B.shl},
    "rshift": {INTS: _B.ashr},
}.items():
    _lanewise(getattr(operator, f"__{_name}__"), on=_on)
    _lanewise(getattr(operator, f"__i{_name}__"), on=_on)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _lanewise(getattr(operator, _name), on=_compare(_symbol), result=MASK)
_lanewise(operator.neg, on={FLOATS: _B.fneg})
_lanewise(operator.invert, on={MASK: _B.not_, INTS: _B.not_})
_lanewise(abs, on={FLOATS: _llvm("fabs")})
_lanewise(simd.where, on=dict.fromkeys((FLOATS, INTS, MASK), _B.select))
_lanewise(simd.minimum, on=_choose("<"))
_lanewise(simd.maximum, on=_choose(">"))
_lanewise(simd.sqrt, on={FLOATS: _llvm("sqrt")})
_lanewise(simd.floor, on={FLOATS: _llvm("floor")})
_lanewise(simd.reverse_bits, on={INTS: _llvm("bitreverse", "i32")})
_lanewise(simd.fma, on={FLOATS: _llvm("fmuladd")})


@lowering(simd.floats)
def _floats(typing: Any, value: Any) -> Any:
    return FLOATS(value), lambda c, b, s, values: widen(c, b, values[0], s.args[0], FLOATS)


@lowering(simd.ints)
def _ints(typing: Any, value: Any) -> Any:
    return INTS(value), lambda c, b, s, values: widen(c, b, values[0], s.args[0], INTS)


@lowering(simd.vec3)
def _vec3(typing: Any, x: Any, y: Any, z: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = zip(values, signature.args, strict=True)
        lanes = [widen(context, builder, value, kind, FLOATS) for value, kind in parts]
        return cgutils.make_anonymous_struct(builder, lanes)

    return VEC3(x, y, z), emit


@lowering(simd.reinterpret)
def _reinterpret(typing: Any, lanes: Any) -> Any:
    others = {FLOATS: INTS, INTS: FLOATS, types.float32: types.int32, types.int32: types.float32}
    other = others[lanes]
    return other(lanes), lambda c, b, s, values: b.bitcast(values[0], c.get_value_type(other))


@lowering(simd.lane_numbers)
def _lane_numbers(typing: Any) -> Any:
    return INTS(), lambda c, b, s, values: c.get_value_type(INTS)(list(range(WIDTH)))
