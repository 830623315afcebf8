"""A picture that there is no memory for gets a MotesError, and leaves no file."""

import subprocess
import sys

import pytest

import motes

SCRIPT = """
import resource, dask.dataframe as dd, matplotlib.figure, numpy as np, pandas as pd, motes
table = pd.DataFrame(np.random.default_rng(0).random((50, 4)), columns=list("xyzv"))
fig, panels = motes.scatter(table), motes.scatter(table, panels=["v", "x"])
split = motes.scatter(dd.from_pandas(table, npartitions=2))
ax = matplotlib.figure.Figure().add_subplot()
fig.render(64, 48)
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 2**30, resource.RLIM_INFINITY))
size = 8000, 8000
for number, draw in enumerate([
    lambda: fig.render(*size),
    lambda: fig.render(*size, backend="gl"),
    lambda: split.render(*size),
    lambda: panels.render(*size),
    lambda: motes.render(fig.scene, *size),
    lambda: list(motes.render_progressive(fig.scene, *size)),
    lambda: motes.reference.render(fig.scene, *size),
    lambda: motes.reference.render(fig.scene, 2000, 2000),  # it passes the check, and runs out
    lambda: fig.to_matplotlib(ax, *size),
    lambda: fig.save("a.png", *size),
    lambda: panels.save("a.pdf", *size),
    lambda: fig.save("a%02d.png", *size, frames=2),
    lambda: fig.save("a.gif", *size, frames=2),
]):
    try:
        draw()
    except motes.MotesError as error:
        assert "memory" in str(error) and "Lower the width" in str(error), error
    else:
        raise AssertionError(number)
assert (fig.render(64, 48).index >= 0).any()
"""


def test_every_renderer_and_output_says_what_to_lower(tmp_path):
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


def test_more_than_the_machine_has_is_refused_at_once():
    from motes.scene.memory import check_memory

    with pytest.raises(motes.MotesError, match="16000 x 16000 needs at least"):
        check_memory(16_000, 16_000, 100_000)
