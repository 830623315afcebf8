"""The CPU's tracer and the GPU's, so that one test body runs over both."""

from dataclasses import dataclass

import pytest
from scenes import assert_converges

import motes
from motes.renderers.choice import choose_renderer
from motes.scene.settings import RenderOptions


@dataclass(frozen=True)
class Tracer:
    """A GPU that falls back on the CPU warns, and so fails the test."""

    backend: str
    converged: int  # samples
    shrink: int  # a software driver is slow, so it draws large pictures this many times as small

    def render(self, scene, width, height, shadows="hard", samples=1, seed=0, threads=None):
        renderer = choose_renderer(RenderOptions(samples, seed, threads, self.backend))
        return renderer.render(scene, width, height, shadows)

    def both(self, scene, *size, **settings):
        return self.render(scene, *size, **settings), motes.reference.render(
            scene, *size, **settings
        )

    def size(self, width, height):
        return width // self.shrink, height // self.shrink

    def some(self, cases):
        return cases[:: self.shrink**2]

    def assert_converges(self, scene, shadows):
        assert_converges(scene, shadows, self.render, self.converged)


CPU, GPU = Tracer("cpu", 1024, 1), Tracer("gpu", 128, 3)

on_each_tracer = pytest.mark.parametrize("tracer", [CPU, GPU], ids=["cpu", "gpu"])


def on_each_tracer_with(names, cases, gpu):
    """As `parametrize`, with a `tracer` too. The GPU takes only the slice `gpu` of the cases."""
    names, cases = (
        ([names], [(case,) for case in cases]) if isinstance(names, str) else (names, cases)
    )
    rows = [(CPU, *case) for case in cases] + [(GPU, *case) for case in cases[gpu]]
    ids = ["-".join(map(str, [tracer.backend, *case])) for tracer, *case in rows]
    return pytest.mark.parametrize(("tracer", *names), rows, ids=ids)
