"""Notices and suggestions, and what figures that are made in threads leave behind."""

import warnings
from concurrent.futures import ThreadPoolExecutor, wait

import matplotlib
import numpy as np
import pytest
from filmed import SMALL
from plotted import blob, table

import motes
from motes.cli import main
from motes.errors import each_notice_once, notice, suggestion, without_notices


def test_figures_made_in_threads_are_the_same_and_change_nothing_shared(tmp_path):
    def made(number):
        formula = rf"$\frac{{\alpha_{number % 2}}}{{\sqrt{{x^2}}}}$"
        parts = (motes.scatter(table(20, v=[1.0, 5.0]), size="v", title=formula) for _ in "ab")
        figure, files = motes.overlay(*parts), [tmp_path / f"{number}.{s}" for s in ("pdf", "svg")]
        for file in files:
            figure.save(file, 80, 60, samples=1)
        return [file.read_bytes() for file in files]

    settings = {"pdf.fonttype": 3, "pdf.use14corefonts": True, "svg.fonttype": "path"}
    with matplotlib.rc_context(settings), ThreadPoolExecutor(4) as pool:
        results, watched = [pool.submit(made, number) for number in range(8)], set()
        while not all(each.done() for each in results):
            watched.add(tuple(matplotlib.rcParams[name] for name in settings))
            wait(results, timeout=0.002)
    assert watched == {tuple(settings.values())}
    assert [each.result() for each in results] == [made(0), made(1)] * 4
    with pytest.raises(motes.MotesWarning):
        notice("It is still heard.")


def test_one_threads_silence_is_not_anothers():
    with without_notices(), ThreadPoolExecutor(1) as pool:
        notice("Unheard.")
        assert isinstance(pool.submit(notice, "Heard.").exception(), motes.MotesWarning)


def test_notices_that_differ_only_in_their_counts_come_once():
    given = ["3 atoms in 'a1'.", "1,200 atoms in 'a1'.", "3 atoms in 'a2'.", "1 of 4.", "2 of 40."]
    with pytest.warns(motes.MotesWarning) as caught, each_notice_once():
        list(map(notice, given))
    assert [str(each.message) for each in caught] == given[:1] + given[2:]


def test_a_trajectorys_steps_do_not_repeat_its_figures_notice(tmp_path, capsys):
    def step(count):
        places = np.random.default_rng(count).uniform(0, 9, (count, 3))
        return (
            f"ITEM: TIMESTEP\n{count}\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n"
            + "0 9\n" * 3
            + "ITEM: ATOMS id mol type x y z ix iy iz\n"
            + "".join(
                f"{n + 1} 1 1 {x} {y} {z} {n % 3} 0 0\n" for n, (x, y, z) in enumerate(places)
            )
        )

    (file := tmp_path / "a.dump").write_text("".join(map(step, (200, 210, 220))))
    with warnings.catch_warnings(record=True, action="always") as caught:
        figure = motes.scatter(file, bonds=True, unwrap=True)
        figure.save(tmp_path / "%d.png", motion="trajectory", **SMALL)
    assert [each.filename for each in caught if "half a box" in str(each.message)] == [__file__]
    flags = ["--bonds", "--unwrap", "--motion", "trajectory", "--width", "40", "--height", "30"]
    assert main(["render", file, "-o", tmp_path / "b%d.png", *flags]) == 0
    assert capsys.readouterr().err.count("half a box") == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("shadow", "shadows"), ("shdaows", "shadows"), ("UMAP", "X_umap"), ("colour", "color")],
        *[("arrows", None), ("windows", None), ("polar", None), ("y", None), ("line", None)],
    ],
)
def test_only_what_is_near_is_suggested(typed, meant):
    hint = suggestion(typed, ["shadows", "X_umap", "color", "x", "xlim", "finish"])
    assert hint == (f" Did you mean {meant!r}?" if meant else "")


def test_an_unknown_argument_is_not_taken_for_a_far_one():
    with pytest.raises(motes.MotesError, match=r"no argument 'windows'\.$"):
        motes.scatter(blob(), windows=1)
