import warnings
import weakref

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from plotted import saved
from split import assert_same_frame, clusters, partitioned, pieces

import motes
from motes import limits
from motes.data.query import Query
from motes.data.sampling import LARGEST_SAMPLE
from motes.executor import FAN_IN
from motes.figure.functions import source_of
from motes.scene.geometry import even_places

SIZE = 160, 120, 3


def plotted(data, **options):
    """The figure, and the notices that it gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = motes.scatter(data, **options)
    return figure, [str(w.message) for w in caught if w.category is motes.MotesWarning]


def assert_drawn_alike(table, folder, count=7, **options):
    options.setdefault("floor", False)  # its shadow takes most of a small picture's time
    options.setdefault("shadows", "volume")
    local, notices = plotted(table, **options)
    split, split_notices = plotted(partitioned(table, count), **options)
    assert split_notices == notices
    assert split.camera == local.camera
    assert_same_frame(split.render(*SIZE), local.render(*SIZE))
    np.testing.assert_array_equal(saved(split, folder), saved(local, folder))
    return notices


@pytest.mark.parametrize("count", [1, 2, 7])
def test_partitions_give_the_local_picture(count, tmp_path):
    assert_drawn_alike(clusters(), tmp_path, count, color="kind", floor=count == 7)


def test_what_has_been_merged_can_be_merged_again():
    table = clusters()
    parts = dd.from_pandas(table, npartitions=2 * FAN_IN + 1)
    local = motes.scatter(table, color="kind", floor=False, shadows="volume")
    split = motes.scatter(parts, color="kind", floor=False)
    assert_same_frame(split.render(*SIZE), local.render(*SIZE))


@pytest.mark.parametrize(
    "options",
    [
        {"where": "kind != 'k2' and heat > -0.1", "zlim": (None, 0.5), "scalebar": True},
        {"z": "heat", "log": "z", "color": "heat", "norm": "log"},
        {"z": "kind", "color": "heat", "vcenter": 0, "labels": {"z": "Kind"}},
        {"x": "x", "y": "y", "color": "kind", "legend": "on data"},
        {"panels": ["kind", "heat"], "legend": "bottom"},
        {"color": "heat", "facet": "kind", "radius": {"k1": 0.05}},
    ],
    ids=["cuts", "logarithms", "categories", "flat", "panels", "facets"],
)
def test_the_whole_figure_is_the_local_one(options, tmp_path):
    assert_drawn_alike(clusters(), tmp_path, **options)


def test_a_cloud_in_partitions_can_be_overlaid():
    marks = motes.scatter(clusters()[:5], radius=0.1, color="black")
    clouds = clusters(), partitioned(clusters())
    figures = (motes.scatter(each, color="kind", shadows="volume", floor=False) for each in clouds)
    local, split = (motes.overlay(each, marks).render(*SIZE) for each in figures)
    np.testing.assert_array_equal(split.layer, local.layer)
    np.testing.assert_array_equal(split.index, local.index)


@pytest.fixture(scope="module")
def large():
    """Larger than any sample, sorted so that parts differ, with a few rows that no sample has."""
    table = clusters(2 * LARGEST_SAMPLE).sort_values("z", ignore_index=True)
    table["level"] = np.arange(len(table)) % 5
    table["red"] = table["green"] = table["blue"] = np.arange(len(table), dtype=np.uint16) % 251
    table.loc[::1000, "x"] = np.nan
    finite = np.flatnonzero(table["x"].notna())
    rare = np.delete(finite, even_places(len(finite), LARGEST_SAMPLE))[5::3000]
    table.loc[rare[0], ["kind", "heat", "red"]] = "rare", 2.0, 300
    table.loc[rare[1], ["kind", "heat"]] = None, np.nan
    table.loc[rare[2:5], "y"] += 40
    table.loc[rare[5], "z"] -= 0.3
    table.loc[rare[6:30], "level"] = np.arange(100, 124)
    return table


@pytest.mark.parametrize(
    "options",
    [
        {"color": "kind", "highlight": "k3", "size": "heat"},
        {"color": "heat", "vmin": "p12.5", "axes": True, "projection": "orthographic"},
        {"color": "level", "up": (1, 2, 3)},
        {},
    ],
    ids=["labels", "numbers", "many whole numbers", "own colours"],
)
def test_rows_outside_the_sample_count(large, options, tmp_path):
    notices = assert_drawn_alike(large, tmp_path, **options)
    assert any(notice.startswith("Dropped 263 of 262,144 rows") for notice in notices)
    assert any(notice.startswith("3 far points") for notice in notices)


@pytest.mark.parametrize(
    "options",
    [
        {"color": "teal", "finish": "metallic", "background": "transparent"},
        {"color": "height", "shadows": "off", "radius": 0.02},
        {"x": 2, "y": 0, "z": 1, "color": 4, "light": {"position": [0, 0, 0], "size": 0.1}},
        {"color": "when", "vmax": "p90"},
        {"color": "batch"},
    ],
    ids=["shiny", "no shadows", "by position", "dates", "by index"],
)
def test_options_mean_the_same(options, tmp_path):
    table = clusters(2000)
    table["when"] = pd.date_range("2024-01-01", periods=len(table), freq="h", tz="UTC")
    table.index = pd.Index(np.arange(len(table)) // 500, name="batch")
    assert_drawn_alike(table, tmp_path, **options)


def test_far_from_the_origin_and_with_twins(tmp_path):
    """Twins lie in different partitions, and the earlier row must win each time."""
    table = clusters(1500).astype(dict.fromkeys("xyz", float))
    table[["x", "y", "z"]] += 5e6
    twins = pd.concat([table, table.assign(kind="twin")])
    assert_drawn_alike(twins, tmp_path, color="kind", opacity=1)
    assert "hidden by others" in plotted(partitioned(twins), color="kind")[1][0]


def test_one_partition_shadows_another():
    rng = np.random.default_rng(0)
    ground, roof = (rng.uniform(-1, 1, (3000, 3)) * (1, 1, 0) + (0, 0, z) for z in (0, 1.5))
    camera = motes.Camera((0, -0.3, 1.2), (0, 0, 0))
    options = {"radius": 0.03, "color": "white", "light": (0, 0, 1), "camera": camera}

    def brightness(*layers):
        frame = motes.scatter(da.concatenate(map(da.asarray, layers)), **options).render(*SIZE)
        assert frame.index.max() < len(ground)
        return frame.rgba[frame.index >= 0, :3].mean()

    assert brightness(ground, roof) < 0.85 * brightness(ground)


def test_categories_that_differ_by_partition_are_joined(tmp_path):
    table = clusters(2000).sort_values("kind", ascending=False)
    frame = partitioned(table).astype({"kind": "category"})
    local = motes.scatter(frame.compute(), color="kind", shadows="volume", floor=False)
    split = motes.scatter(frame, color="kind", floor=False)
    np.testing.assert_array_equal(saved(split, tmp_path), saved(local, tmp_path))


def test_a_label_that_first_occurs_late_in_a_partition_is_found(tmp_path):
    table = clusters(140_000).assign(kind="usual")
    table.loc[[139_990, 139_995], "kind"] = "rare", None
    assert_drawn_alike(table, tmp_path, 1, color="kind")


@pytest.mark.parametrize("seed", range(4))
def test_percentiles_are_exact(seed, monkeypatch):
    monkeypatch.setattr("motes.data.sources.stand_in.LARGEST_SAMPLE", 16)
    rng = np.random.default_rng(seed)
    table = clusters(300).assign(heat=rng.exponential(size=300).round(seed))
    table.loc[::9, "heat"] = np.nan
    whole = source_of(partitioned(table)).gather(Query(required=("heat",)))
    for percent in (0, 100, *rng.uniform(0, 100, 2)):
        found = whole.percentile(lambda cloud: cloud.numbers("", "heat"), percent)
        assert found == pytest.approx(np.nanpercentile(table["heat"], percent), rel=1e-12)


def test_a_camera_that_looks_away_sees_the_background():
    figure = motes.scatter(partitioned(clusters(500)), floor=False)
    figure.render(*SIZE)
    figure.camera = motes.Camera((0, 0, 9), (0, 1, 10))
    assert (figure.render(*SIZE).rgba == 255).all()


def test_a_partition_is_let_go_before_others_are_read():
    arrays, held = [], []

    def read(number):
        held.append(sum(array() is not None for array in arrays))
        points = np.random.default_rng(number).normal(size=(200, 3))
        arrays.append(weakref.ref(points))
        return pd.DataFrame(points, columns=list("xyz"), copy=False)

    parts = [dask.delayed(read, pure=False)(number) for number in range(12)]
    motes.scatter(dd.from_delayed(parts, meta=dict.fromkeys("xyz", float))).render(*SIZE)
    assert len(held) == 2 * 12 + 2  # a survey and a trace, after two were read for their lengths
    assert max(held) <= 1


def test_only_the_columns_in_use_are_read():
    table, asked = clusters(500), []

    def read(number, columns=None):
        asked.append(columns)
        return pieces(table, 2)[number][columns or table.columns]

    motes.scatter(dd.from_map(read, range(2), meta=table.iloc[:0]), color="heat")
    assert {frozenset(columns) for columns in asked} == {frozenset(["x", "y", "z", "heat"])}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"shadows": "soft"}, "each shadow ray would have to meet the spheres of all the others"),
        ({"shadows": "hard"}, 'Use shadows="volume"'),
        ({"shadows": "off", "finish": "glossy"}, "its reflections show the spheres"),
        ({"color": np.arange(500)}, "color cannot be a value for each row"),
        ({"size": da.ones(500)}, "size cannot be a value for each row"),
        ({"highlight": np.ones(500, bool)}, "highlight cannot be a value for each row"),
        ({"frame": 1}, "for a single file"),
        ({"color": "knid"}, "Did you mean 'kind'"),
        ({"hover": "nope"}, "no column 'nope'"),
        ({"x": "w"}, r"Partition \d: There is no column 'w'"),
        ({"client": "tcp://127.0.0.1:1"}, "client must be a blocking dask.distributed.Client"),
    ],
)
def test_what_cannot_be_split_is_refused(options, reason):
    with pytest.raises(motes.MotesError, match=reason):
        motes.scatter(partitioned(clusters(500), 2), **options)


def test_what_needs_every_sphere_is_refused(tmp_path):
    figure = motes.scatter(partitioned(clusters(500)))
    assert repr(figure) == "<Figure of 500 spheres>"
    for name in ("a.toml", "a.sb3"):
        with pytest.raises(motes.MotesError, match="no process holds all its spheres"):
            figure.save(tmp_path / name)
    with pytest.raises(motes.MotesError, match='backend must be "cpu"'):
        figure.render(*SIZE, backend="gl")
    with pytest.raises(motes.MotesError, match="cannot be played in time"):
        figure.save(tmp_path / "a.mp4", time="kind")
    assert not list(tmp_path.iterdir())


def test_too_many_labels_are_refused_and_not_drawn_grey(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARTITIONED_LABELS", 10)
    with pytest.raises(motes.MotesError, match="'kind' has 10 labels or more"):
        motes.scatter(partitioned(clusters(500)), color="kind")


def test_no_points():
    with pytest.raises(motes.MotesError, match="no points"):
        motes.scatter(partitioned(clusters(10).iloc[:0]))
    with pytest.raises(motes.MotesError, match="None of the 10 rows"):
        motes.scatter(partitioned(clusters(10).assign(x=np.nan)))
