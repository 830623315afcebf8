"""The GLSL files, put together for moderngl and for WebGL2 alike."""

import math
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from motes import limits
from motes.scene import model

# The files keep to what both versions share. Some desktop drivers, as on macOS, lack the first.
WEBGL, DESKTOP = "300 es", "330 core"

_HEAD = "#version {}\nprecision highp float;\nprecision highp int;\n"
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_OUTPUT = re.compile(r"^layout\(.*\) out .*\n", re.MULTILINE)

# The vertex shader for each surface, whose fragment shader has its name.
_SURFACES = {
    "sphere": "sphere.vert",
    "capsule": "tube.vert",
    "cone": "tube.vert",
    "disc": "disc.vert",
    "ellipsoid": "ellipsoid.vert",
    "triangle": "triangle.vert",
    "plane": "screen.vert",
}
# Each program's vertex shader, its fragment shader's files, and what transform feedback captures.
_PROGRAMS: dict[str, tuple[str, ...]] = {
    "transmittance": ("transmittance.vert", "nothing.frag", "v_transmittance"),
    "shadow": ("shadow.vert", "nothing.frag", "v_shadows"),
    "occlusion": ("occlusion.vert", "nothing.frag", "v_occlusion"),
    "bake": ("screen.vert", "bake.frag"),
    **{name: (vertex, f"{name}.frag opaque.glsl") for name, vertex in _SURFACES.items()},
    **{
        f"translucent {name}": (vertex, f"{name}.frag translucent.glsl")
        for name, vertex in _SURFACES.items()
    },
    "add": ("screen.vert", "add.frag"),
    "contact": ("screen.vert", "contact.frag"),
    "soften": ("screen.vert", "soften.frag"),
    "cover": ("screen.vert", "cover.frag"),
    "rescale": ("screen.vert", "rescale.frag"),
    "compose": ("screen.vert", "compose.frag"),
}


class ProgramSource(NamedTuple):
    vertex: str
    fragment: str
    varyings: tuple[str, ...]


@cache
def sources(version: str = WEBGL) -> dict[str, ProgramSource]:
    """Every program by name, ready to compile."""
    head = _HEAD.format(version)
    return {
        name: ProgramSource(head + _assemble(vertex), head + _assemble(fragment), tuple(varyings))
        for name, (vertex, fragment, *varyings) in _PROGRAMS.items()
    }


def _assemble(names: str) -> str:
    """A shader with its includes, each once, and a #define for each constant that it names."""
    seen: set[str] = set()
    body = "".join(_expand(name, seen) for name in names.split())
    # Firefox clears the outputs at the top of main(), so they must be declared before it.
    body = "".join(_OUTPUT.findall(body)) + _OUTPUT.sub("", body)
    constants = vars(limits) | vars(model) | {"PI": math.pi}
    named = sorted(set(re.findall(r"\b[A-Z][A-Z_]+\b", body)) & set(constants))
    return "".join(f"#define {name} {_literal(constants[name])}\n" for name in named) + body


def _expand(name: str, seen: set[str]) -> str:
    if name in seen:
        return ""
    seen.add(name)
    text = (files("motes.renderers.gl") / "shaders" / name).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _expand(match[1], seen), text)


def _literal(value: float | tuple[float, ...]) -> str:
    return f"vec{len(value)}{value}" if isinstance(value, tuple) else repr(value)
