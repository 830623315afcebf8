import os
import resource
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public files, which the project does not ship."""
    folder = os.environ.get("MOTES_TEST_DATA")
    if not folder:
        pytest.skip("set MOTES_TEST_DATA to the folder of real files")
    return Path(folder)


@pytest.fixture(scope="session")
def public_data(real_data):
    """That folder, and those beside it with the files of each field's own formats."""
    return real_data, real_data.with_name("more-data"), real_data.with_name("field-data")


@pytest.fixture(autouse=True)
def only_shipped_kernels():
    """An installed motes cannot compile, so no test may need a variant that a wheel lacks."""
    from motes.kernels.jit import KERNELS

    def variants():
        ours = (each for each in KERNELS if each.__module__.startswith("motes."))
        return {(kernel, signature) for kernel in ours for signature in list(kernel.variants)}

    before = variants()
    yield
    if folder := os.environ.get("MOTES_TEST_KERNELS"):
        for kernel, signature in variants() - before:
            assert Path(folder, kernel.file_names(signature)[1]).exists(), (
                kernel.__name__,
                signature,
            )


@pytest.fixture
def full_disk(monkeypatch):
    """Inside it, no file grows past 1000 bytes."""

    @contextmanager
    def limited():
        assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    # Python keeps bytecode that was cut short, and later processes fail on it.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return limited


@pytest.fixture
def bvh_builds(monkeypatch):
    """It grows by one each time that a small cloud is sorted into a BVH."""
    from motes.kernels.bvh import build

    sorts, sort = [], build.sort_into_leaves
    monkeypatch.setattr(build, "sort_into_leaves", lambda *given: sorts.append(1) or sort(*given))
    return sorts


@pytest.fixture
def traced(monkeypatch):
    """The frames' states that are rendered. Set `stop` to press Ctrl-C after so many."""
    from motes.movie.frame_renderer import FrameRenderer

    class Log(list):
        stop = None

    def render(self, state, render=FrameRenderer.render):
        if len(log) == log.stop:
            raise KeyboardInterrupt
        log.append(state)
        return render(self, state)

    log = Log()
    monkeypatch.setattr(FrameRenderer, "render", render)
    return log
