"""A headless OpenGL context that lasts for one call, and takes all its objects with it."""

import os
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, TypeVar

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, import_extra, notice
from motes.renderers.gl.sources import DESKTOP, sources

T = TypeVar("T")
Handle = Any  # an object of moderngl's, which is imported only when it is needed
Attribute = tuple[Handle, *tuple[str, ...]]  # a buffer, its format, and the names of what it holds

_ONE_AT_A_TIME = threading.Lock()  # moderngl keeps state that all its contexts share
_driver_owner: int | None = None  # the process that started the driver's threads


class GlUnavailable(Exception):
    """Why OpenGL cannot do the job."""


def on_device(work: Callable[["GlDevice"], T]) -> T | None:
    """`work(device)`, or None after one warning that says why OpenGL could not do it."""
    global _driver_owner
    try:
        if _driver_owner not in (None, os.getpid()):
            raise GlUnavailable("its driver does not survive a fork")
        _driver_owner = os.getpid()
        with _ONE_AT_A_TIME, ExitStack() as cleanup:
            return GlDevice(cleanup).run(work)
    except GlUnavailable as reason:
        notice(f"Using the CPU, not OpenGL: {' '.join(str(reason).split())[:300]}")
        return None


class GlDevice:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._programs: dict[str, Handle] = {}
        self._screens: dict[str, Handle] = {}
        try:
            self.gl = import_extra("moderngl", "gl", "it")
        except MotesError as error:
            raise GlUnavailable(error) from error
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self.context = self.keep(self.gl.create_context(standalone=True, **backend))
        except Exception as error:  # glcontext raises nothing more specific
            raise GlUnavailable(f"no context could be made: {error}") from error
        # A context without a window has no framebuffer, and even transform feedback needs one.
        self.target(self.texture((1, 1), 4, "f1")).use()

    def run(self, work: Callable[["GlDevice"], T]) -> T:
        try:
            result = work(self)
        except self.gl.Error as error:
            raise GlUnavailable(f"the driver refused: {error}") from error
        if (code := self.context.error) != "GL_NO_ERROR":
            raise GlUnavailable(f"the driver reported {code}")
        return result

    def keep(self, handle: T) -> T:
        """Release `handle` when the call ends."""
        self._cleanup.callback(handle.release)  # type: ignore[attr-defined]
        return handle

    def program(self, name: str, uniforms: Mapping[str, Any] | None = None) -> Handle:
        """A program, given those of `uniforms` that it uses. Textures are bound on the way."""
        if name not in self._programs:
            vertex, fragment, varyings = sources(DESKTOP)[name]
            try:
                linked = self.context.program(vertex, fragment, varyings=varyings)
            except Exception as error:
                raise GlUnavailable(f"the driver rejected the {name} shader: {error}") from error
            self._programs[name] = self.keep(linked)
        program, unit = self._programs[name], 0
        for key, value in (uniforms or {}).items():
            if (uniform := program.get(key, None)) is None:
                continue
            if isinstance(value, self.gl.Texture | self.gl.Texture3D):
                value.use(unit)
                uniform.value, unit = unit, unit + 1
            elif isinstance(value, np.ndarray):
                numbers = np.zeros(uniform.array_length * uniform.dimension, np.float32)
                numbers[: value.size] = value.ravel().clip(-1e30, 1e30)
                uniform.write(numbers)
            else:
                uniform.value = value
        return program

    def buffer(self, data: Array) -> Handle:
        return self.keep(self.context.buffer(np.ascontiguousarray(data)))

    def vertices(self, name: str, *attributes: Attribute) -> Handle:
        return self.keep(self.context.vertex_array(self.program(name), attributes))

    def texture(self, size: tuple[int, int], channels: int, kind: str) -> Handle:
        texture = self.keep(self.context.texture(size, channels, dtype=kind))
        texture.repeat_x = texture.repeat_y = False
        return texture

    def table(self, size: tuple[int, int], channels: int, kind: str) -> Handle:
        """A texture that is read texel by texel, and never filtered."""
        texture = self.texture(size, channels, kind)
        texture.filter = self.gl.NEAREST, self.gl.NEAREST
        return texture

    def volume(self, values: Array) -> Handle:
        """A half-float 3D texture of `values`, which is indexed [x, y, z]."""
        halves = np.minimum(values, np.finfo(np.float16).max).T.astype(np.float16, order="C")
        texture = self.keep(self.context.texture3d(values.shape, 1, halves, dtype="f2"))
        texture.repeat_x = texture.repeat_y = texture.repeat_z = False
        return texture

    def target(self, *colors: Handle, depth: Handle = None) -> Handle:
        return self.keep(self.context.framebuffer(colors, depth))

    def fill(self, name: str, uniforms: Mapping[str, Any]) -> None:
        """Run a fragment shader on every pixel of the target in use."""
        if name not in self._screens:
            self._screens[name] = self.vertices(name)
        self.program(name, uniforms)
        self._screens[name].render(vertices=3)
