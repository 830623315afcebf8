"""Rows keep their own values, categories stay in the frame, and shapes keep their proportions."""

import astropy.units as u
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from plotted import blob, colors_of, quietly, table

import motes


def framed(figure, points):
    spots = figure.camera.project(np.asarray(points, float), 400, 300)
    return ((spots >= 0) & (spots <= (400, 300))).all(axis=1)


@pytest.mark.parametrize("index", [range(300), [f"cell{n}" for n in range(300)]])
@pytest.mark.parametrize("seed", range(3))
def test_a_series_pairs_with_rows_by_its_index(index, seed):
    frame = table(kind=list("abc"), value=np.linspace(0.2, 1, 300)).set_axis(index)
    shuffled = frame.sample(frac=1, random_state=seed)
    for given, named in [
        ({"where": frame.x > 0}, {"where": "x > 0"}),
        ({"color": frame.kind, "size": frame.value}, {"color": "kind", "size": "value"}),
        ({"z": frame.value, "opacity": frame.value}, {"z": "value", "opacity": "value"}),
        ({"color": frame[["value"] * 3]}, {"color": shuffled[["value"] * 3].to_numpy()}),
        ({"highlight": frame.x > 0}, {"highlight": (shuffled.x > 0).to_numpy()}),
    ]:
        one, other = (quietly(motes.scatter, shuffled, **o).scene.spheres for o in (given, named))
        for name in ("centers", "radii", "colors", "opacity"):
            np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


def test_axes_and_dicts_of_series_pair_by_index_too():
    frame = table()
    x, y, z = frame.x, frame.y.sort_values(), frame.z[::-1]
    for figure in motes.scatter(x, y, z), motes.scatter({"x": x, "y": y, "z": z}):
        np.testing.assert_array_equal(figure.scene.spheres.centers, frame)


def test_other_labels_pair_by_position_and_repeated_ones_are_refused():
    frame = table(kind=list("ab")).set_axis(range(1000, 1300))
    fresh = frame.kind.reset_index(drop=True)
    expected = colors_of(motes.scatter(frame, color="kind"))
    np.testing.assert_array_equal(colors_of(motes.scatter(frame, color=fresh)), expected)
    twice = pd.concat([frame, frame])
    with pytest.raises(motes.MotesError, match=r"index of where .* some repeat"):
        motes.scatter(twice.sort_values("x"), where=twice.x > 0)


def with_island(count, rare, distance):
    points = np.random.default_rng(0).normal(size=(count, 3))
    points[:rare] = 0.3 * points[:rare] + (0, 0, distance)
    kinds = np.where(np.arange(count) < rare, "rare", "common")
    return pd.DataFrame(points, columns=list("xyz")).assign(kind=kinds)


@pytest.mark.parametrize(
    "options", [{}, {"color": "kind"}, {"facet": "kind"}, {"panels": ["x", "kind"]}]
)
@pytest.mark.parametrize(("rare", "distance"), [(90, 10), (4, 10), (1, 40)])
def test_a_rare_category_is_in_the_frame(rare, distance, options):
    frame = with_island(10_000, rare, distance)
    if not options:
        frame = frame.rename(columns={"kind": "label"})
        options = {"color": frame.label.to_numpy()}
    assert framed(motes.scatter(frame, **options), frame[["x", "y", "z"]]).all()


def test_a_rare_category_is_in_the_frame_of_partitions():
    frame = with_island(10_000, 4, 30)
    whole = motes.scatter(frame, color="kind")
    parts = motes.scatter(dd.from_pandas(frame, npartitions=3), color="kind")
    assert framed(parts, frame[["x", "y", "z"]]).all()
    assert parts.camera == whole.camera


def test_an_unnamed_island_is_more_than_a_few_strays():
    points = with_island(10_000, 90, 10)[["x", "y", "z"]]
    assert framed(motes.scatter(points), points).all()


def test_a_stray_of_a_common_category_is_left_out():
    frame = with_island(10_000, 2, 500).assign(kind=np.resize(["a", "b"], 10_000))
    with pytest.warns(motes.MotesWarning, match="2 far points"):
        figure = motes.scatter(frame, color="kind")
    assert framed(figure, frame[["x", "y", "z"]]).sum() == 9998


@pytest.mark.parametrize("names", [["x", "y"], ["u", "v"]])
@pytest.mark.parametrize("sections", [list("abcd"), [1, 2, 3, 4]])
@pytest.mark.parametrize("options", [{}, {"radius": 20}])
def test_stacked_sections_keep_their_proportions(names, sections, options):
    frame = pd.DataFrame(blob(2000)[:, :2] * (1500, 500), columns=names)
    frame["section"] = np.resize(sections, 2000)
    with pytest.warns(motes.MotesWarning, match="'section' has its own scale"):
        figure = motes.scatter(frame, *names, "section", **options)
    length, width, height = np.ptp(figure.scene.spheres.centers, axis=0)
    assert (length, width) == pytest.approx(np.ptp(frame[names].to_numpy(), axis=0))
    assert width <= height <= length


def test_layers_of_sections_are_stretched_together():
    frame = pd.DataFrame(blob(2000)[:, :2] * 500, columns=["x", "y"])
    low, high = (frame.assign(section=np.resize(each, 2000)) for each in ([1, 2], [1, 40]))
    figure = motes.overlay(*(quietly(motes.scatter, f, "x", "y", "section") for f in (low, high)))
    length, _, height = np.ptp(figure.scene.spheres.centers, axis=0)
    assert height == pytest.approx(length, rel=0.05)


@pytest.mark.parametrize("count", [500, 40_000, 200_000])
@pytest.mark.parametrize("options", [{}, {"axes": True}, {"facet": "kind"}])
def test_the_order_of_the_rows_does_not_move_the_camera(count, options):
    frame = with_island(count, count // 3, 4)
    first, *others = (
        motes.scatter(rows, **options)
        for rows in (frame, frame[::-1], frame.sample(frac=1, random_state=0))
    )
    assert [other.camera for other in others] == [first.camera] * 2


def test_a_radius_is_converted_to_the_unit_of_the_axes():
    points = blob() * u.km
    for radius in 50 * u.m, np.full(300, 50) * u.m:
        np.testing.assert_allclose(motes.scatter(points, radius=radius).scene.spheres.radii, 0.05)
    both = motes.overlay(motes.scatter(points), motes.scatter(points.to(u.m), radius=50))
    np.testing.assert_allclose(both.scene.spheres.radii[300:], 0.05)
