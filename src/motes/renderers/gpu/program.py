"""The WGSL files as one program, and the memory layout of its structs."""

import math
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from motes import limits
from motes.checks import Array
from motes.kernels import packed_scene, sampler
from motes.kernels.bvh import layout
from motes.kernels.film import denoise
from motes.kernels.shapes import disc, kinds, triangle
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.primitives import PRIMITIVES
from motes.scene import model

WORD = 16  # bytes
WORKGROUP = 64
PAGES = 5  # with the pool and two films, they are the 8 storage buffers that every device has
# What each entry point binds, by the names in the shaders.
BINDINGS = {
    "trace": (
        "setting",
        *(f"page_{n}" for n in range(PAGES)),
        "work",
        "film",
        "floor_film",
        "pool",
    ),
    "denoise_floor": ("work", "floor_film"),
    "resolve": ("setting", "work", "film", "floor_film", "picture"),
}

_NUMBERS = {"f": "<f4", "u": "<u4", "i": "<i4"}


class Member(NamedTuple):
    """`kind` is a struct's name, or for numbers, "f", "u" or "i"."""

    offset: int
    kind: str
    size: int  # of one element, if it is an array
    length: int  # 0 unless it is


class Struct(NamedTuple):
    size: int
    members: dict[str, Member]


@cache
def source() -> str:
    """All files without their comments, after a declaration of each constant that they borrow."""
    shaders = sorted((files(__package__) / "shaders").iterdir(), key=lambda file: file.name)
    text = "".join(file.read_text(encoding="utf-8") for file in shaders)
    body = re.sub(r"\s*\n\s*", "\n", re.sub(r"//.*", "", text))
    named = sorted(set(re.findall(r"\b[A-Z][A-Z_]+\b", body)) & set(_constants()))
    return "".join(f"const {name} = {_literal(_constants()[name])};\n" for name in named) + body


@cache
def binding_numbers() -> dict[str, int]:
    found = re.findall(r"@binding\((\d+)\) var<.*?> (\w+)", source())
    return {name: int(number) for number, name in found}


@cache
def struct(name: str) -> Struct:
    """By WGSL's rules, for a struct that is aligned to 16 bytes, as one in a uniform must be."""
    body = source().partition(f"struct {name} {{")[2].partition("}")[0]
    members, end = {}, 0
    for member, declared in re.findall(r"(\w+): (.+),", body):
        array = re.fullmatch(r"array<(.+), (\w+)>", declared)
        kind, size, alignment = _measure(array[1] if array else declared)
        length = int(_constants().get(array[2]) or array[2]) if array else 0
        size = _round_up(size, alignment) if array else size
        members[member] = Member(_round_up(end, alignment), kind, size, length)
        end = members[member].offset + size * max(length, 1)
    return Struct(_round_up(end, WORD), members)


def encode(name: str, values: Mapping[str, Any]) -> Array:
    """A struct's bytes. A member that is left out is 0, and other values are ignored."""
    data = np.zeros(struct(name).size, np.uint8)
    for member, (offset, kind, size, length) in struct(name).members.items():
        given = () if member not in values else values[member] if length else [values[member]]
        for place, value in enumerate(given):
            part = (
                np.ravel(value).astype(_NUMBERS[kind]) if kind in _NUMBERS else encode(kind, value)
            )
            data[offset + place * size :][: part.nbytes] = part.view(np.uint8)
    return data


def _measure(declared: str) -> tuple[str, int, int]:
    """A type's kind, size and alignment."""
    if vector := re.fullmatch(r"vec(\d)(\w)", declared):
        return vector[2], 4 * int(vector[1]), 8 if vector[1] == "2" else 16
    if scalar := re.search(r"\b(\w)32\b", declared):
        return scalar[1], 4, 4
    return declared, struct(declared).size, WORD


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


@cache
def _constants() -> dict[str, Any]:
    modules = limits, model, layout, packed_scene, sampler, kinds
    prefixed = {"DISC": disc, "TRIANGLE": triangle, "DENOISE": denoise}
    return (
        {name: value for module in modules for name, value in vars(module).items()}
        | {
            f"{prefix}_{n}": v
            for prefix, module in prefixed.items()
            for n, v in vars(module).items()
        }
        | {
            "U_STEPS": sampler._U_STEPS,
            "V_STEPS": sampler._V_STEPS,
            "DENOISE_RADIUS": denoise._RADIUS,
        }
        | {"TAU": math.tau, "WORKGROUP": WORKGROUP, "LEAF_SLOTS": WIDTH}
        | {"COUNTS": len(packed_scene.COUNTS), "MAX_TREES": 2 * len(PRIMITIVES)}
    )


def _literal(value: float | tuple[float, ...]) -> str:
    return f"vec{len(value)}{value}" if isinstance(value, tuple) else repr(value)
