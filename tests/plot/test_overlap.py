"""Spheres that overlap, or that share a place."""

import numpy as np
import pandas as pd
import pytest
from plotted import quietly
from split import partitioned

import motes

pytestmark = pytest.mark.filterwarnings("error::motes.MotesWarning")


def cube(count):
    table = pd.DataFrame(np.random.default_rng(0).random((count, 3)), columns=list("xyz"))
    some = np.arange(count) % 4 == 0
    return table.assign(kind=np.where(some, "a", "b"), reach=np.where(some, 4, 0.01))


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (1000, {"radius": 4}),
        (6000, {"radius": 4}),
        (200_000, {"radius": 0.2}),
        (6000, {"size": 100}),
        (6000, {"radius": "reach"}),
        (6000, {"radius": {"a": 4}, "color": "kind"}),
    ],
)
def test_heavy_overlap_is_named_before_the_wait(count, options):
    with pytest.warns(motes.MotesWarning, match="slow to trace. Try radius="):
        motes.scatter(cube(count), **options)


def test_the_notice_counts_the_overlap_in_scenes_too():
    scene = motes.Scene(motes.Spheres(cube(2000)[list("xyz")], 4), motes.Camera((0, -30, 0)))
    for draw in (motes.Figure, lambda scene: motes.render(scene, 4, 4)):
        with pytest.warns(motes.MotesWarning, match="holds about 2,000 other points"):
            draw(scene)


def test_light_overlap_and_one_large_sphere_pass_without_a_word():
    motes.scatter(cube(6000), radius=0.1)
    motes.scatter(cube(100), radius=4)
    motes.scatter(cube(6000), radius=np.r_[4, np.full(5999, 0.01)])


def stacked(places, kinds):
    side = round(places**0.5)
    sheet = pd.DataFrame(np.indices((side, side)).reshape(2, -1).T, columns=["x", "y"])
    return pd.concat([sheet.assign(kind=kind) for kind in kinds], ignore_index=True)


@pytest.mark.parametrize("split", [partitioned, lambda table: table], ids=["partitions", "memory"])
@pytest.mark.parametrize(
    ("places", "kinds"), [(2500, "ab"), (900, "a" * 30 + "b" * 10), (10**6, "ab")]
)
def test_each_colour_is_seen_at_its_share_of_the_places(split, places, kinds):
    table = stacked(places, kinds)
    with pytest.warns(motes.MotesWarning, match="picked evenly"):
        figure = motes.scatter(split(table), color="kind", shadows="off")
    index = figure.render(240, 180, samples=1).index
    share = (table.kind.to_numpy()[index[index >= 0]] == "b").mean()
    assert share == pytest.approx(kinds.count("b") / len(kinds), abs=0.04)


def test_who_is_seen_depends_on_neither_partitions_nor_threads():
    table = stacked(900, "abc")
    first, *others = (
        quietly(motes.scatter, partitioned(table, count), color="kind").render(
            120, 90, 2, threads=threads
        )
        for count, threads in [(1, 1), (2, 3), (7, 2)]
    )
    for frame in others:
        assert np.array_equal(frame.rgba, first.rgba) and np.array_equal(frame.index, first.index)
