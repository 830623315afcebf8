"""Falling back to the CPU, and sharing the driver between threads and processes."""

import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import moderngl
import numpy as np
import pytest
from cloud import cloud

import motes
from motes.renderers.gl import device
from motes.renderers.gl.sources import sources

POINTS, _, RADIUS = cloud(500)
SCENE = motes.Scene(motes.Spheres(POINTS, RADIUS), motes.Camera((2, -3, 1)))


def picture(backend, width=40):
    return motes.Figure(SCENE, "volume").render(width, 30, samples=2, backend=backend).rgba


def shadows(backend, height=9):
    return motes.DensityGrid.from_points(POINTS).transmittance(POINTS, (1, 2, height), 1, backend)


def no_context(patch):
    def refuse(**_):
        raise Exception("eglInitialize failed")

    patch.setattr(moderngl, "create_context", refuse)
    return "no context could be made: eglInitialize failed"


def bad_shader(patch):
    """The real compiler rejects it, and its own log is the reason."""
    broken = {
        name: source._replace(vertex=source.vertex + "float broken() { return undeclared; }")
        for name, source in sources().items()
    }
    patch.setattr(device, "sources", lambda version: broken)
    return "the driver rejected the .* shader: .*undeclared"


def no_moderngl(patch):
    patch.setitem(sys.modules, "moderngl", None)
    return r'pip install "\.\[gl\]"'


def too_large_a_texture(patch):
    patch.setattr(
        device.GlDevice, "volume", lambda self, _: self.target(self.texture((1, 2**20), 1, "f1"))
    )
    return "the driver refused"


@pytest.mark.parametrize("fault", [no_context, bad_shader, no_moderngl, too_large_a_texture])
@pytest.mark.parametrize("call", [picture, shadows])
def test_the_cpu_takes_over_with_one_warning(call, fault, monkeypatch):
    with (
        monkeypatch.context() as patch,
        pytest.warns(motes.MotesWarning, match=fault(patch)) as said,
    ):
        result = call("gl")
    assert len(said) == 1 and said[0].filename == __file__
    assert (result == call("cpu")).all()
    call("gl")  # which has recovered, or it would warn


def test_a_machine_without_a_driver():
    script = """
import motes
print(motes.DensityGrid.from_points([0, 0, 0]).transmittance([0, 0, 0], (0, 0, 9), backend="gl"))
"""
    no_driver = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    ran = subprocess.run(
        [sys.executable, "-c", script], env=no_driver, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (0, "[1.]\n")
    assert ran.stderr.count("Using the CPU, not OpenGL: no context could be made") == 1


def test_calls_from_several_threads():
    jobs = [(call, size) for size in (20, 30, 40) for call in (picture, shadows)]
    expected = [call("gl", size) for call, size in jobs]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda job: job[0]("gl", job[1]), jobs))
    assert all(map(np.array_equal, results, expected))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_uses_the_cpu():
    shadows("gl")
    expected = shadows("cpu")
    if (child := os.fork()) == 0:
        right = False
        try:
            with warnings.catch_warnings(record=True, action="always") as said:
                right = (shadows("gl") == expected).all() and "fork" in str(said[0].message)
        finally:
            os._exit(0 if right else 1)
    assert os.waitpid(child, 0)[1] == 0
