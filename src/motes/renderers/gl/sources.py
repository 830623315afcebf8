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

# Each program's vertex shader, its fragment shader's files, and what transform feedback captures.
_PROGRAMS = {
    "transmittance": ("transmittance.vert", "nothing.frag", "v_transmittance"),
    "shadow": ("shadow.vert", "nothing.frag", "v_shadows"),
    "occlusion": ("occlusion.vert", "nothing.frag", "v_occlusion"),
    "bake": ("screen.vert", "bake.frag"),
    "sphere": ("sphere.vert", "sphere.frag opaque.glsl"),
    "capsule": ("capsule.vert", "capsule.frag opaque.glsl"),
    "plane": ("screen.vert", "plane.frag opaque.glsl"),
    "translucent sphere": ("sphere.vert", "sphere.frag translucent.glsl"),
    "translucent capsule": ("capsule.vert", "capsule.frag translucent.glsl"),
    "translucent plane": ("screen.vert", "plane.frag translucent.glsl"),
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
