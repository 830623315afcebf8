"""Laying a grid out and binning points into it."""

import numpy as np
import pytest
from cloud import cloud
from grids import extinction_grid

from motes import DensityGrid, MotesError, Spheres
from motes.reference import density as oracle
from motes.renderers.density.grid import ExtinctionGrid, deposit
from motes.scene import Shapes

SUN = (-50, 70, 50)


def test_resolution_follows_the_count_and_can_be_set():
    def across(count, **options):
        points, _, radius = cloud(count)
        grid = DensityGrid.from_points(points, radius, **options)
        return np.ptp(points, axis=0).max() / grid.cell_size

    assert across(10_000) == pytest.approx(48, abs=1)
    assert across(1_000) < 32 and across(100_000) > 72
    assert across(10_000, resolution=20) == pytest.approx(20, abs=0.5)


def test_extinction_is_the_cross_sections_over_the_volume():
    points, _, radius = cloud(5_000)
    radii = radius * np.random.default_rng(0).uniform(0.5, 2, len(points))
    grid = extinction_grid(points, radii)
    extinction, layout = grid.values.clip(0), grid.layout
    assert extinction.sum() * layout.cell**2 == pytest.approx((np.pi * radii**2).sum(), rel=1e-4)
    cells = (points - layout.origin) / layout.cell
    expected = oracle.deposit(layout.shape, cells, np.pi * (radii / layout.cell) ** 2)
    np.testing.assert_allclose(extinction, expected, atol=1e-5)


def test_parts_add_up_to_the_same_bytes():
    points, _, radius = cloud(5_000)
    radii = np.full(len(points), radius)
    whole = extinction_grid(points, radii)
    parts = np.array_split(np.random.default_rng(0).permutation(len(points)), 3)
    sums = sum(deposit(whole.layout, Shapes(Spheres(points[part], radii[part]))) for part in parts)
    assert ExtinctionGrid.from_sums(whole.layout, sums).values.tobytes() == whole.values.tobytes()


def test_empty_cells_hold_the_distance_to_a_full_one():
    points = np.random.default_rng(1).random((6, 3))
    values = extinction_grid(points, 0.01, resolution=20).values
    cells = np.stack(np.indices(values.shape), axis=-1)
    distance = np.abs(cells[..., None, :] - np.argwhere(values > 0)).sum(axis=-1).min(axis=-1)
    np.testing.assert_array_equal(-values.clip(None, 0), (distance - 5).clip(0))
    assert values.min() < -5


@pytest.mark.parametrize("strays", [1, 30, 500])
@pytest.mark.parametrize("distance", [30, 1e6, 1e90])
def test_far_outliers_do_not_coarsen_it(strays, distance):
    points, _, radius = cloud(10_000)
    far = np.random.default_rng(0).normal(size=(strays, 3))
    everything = np.vstack([points, distance * far / np.linalg.norm(far, axis=1, keepdims=True)])
    clean, grid = (DensityGrid.from_points(each, radius) for each in (points, everything))
    assert grid.cell_size == pytest.approx(clean.cell_size, rel=0.03)
    passed = grid.transmittance(everything, SUN)
    assert passed[:10_000].mean() == pytest.approx(
        clean.transmittance(points, SUN).mean(), abs=0.005
    )
    assert np.median(passed[10_000:]) == 1


@pytest.mark.parametrize("radius", [None, 1e-90, 0.01, 1e90])
@pytest.mark.parametrize(
    "points",
    [
        np.empty((0, 3)),
        [[1, 2, 3]],
        np.ones((50, 3)),
        np.linspace((0, 0, 0), (1, 0, 0), 50),
        np.random.default_rng(0).random((500, 3)) * (1, 1, 0),
        np.random.default_rng(0).random((500, 3)) * 1e-80,
        [[1e100, 0, 0], [-1e100, 0, 0]],
    ],
    ids=["empty", "single", "coincident", "line", "flat", "tiny", "huge"],
)
def test_degenerate_clouds(points, radius):
    grid = DensityGrid.from_points(points, radius)
    for source in SUN, (1, 1, 1), (0, 0, 1e100):
        passed = grid.transmittance(points, source)
        assert passed.shape == (len(points),) and ((passed >= 0) & (passed <= 1)).all()
    assert grid.first_hit((0, 0, 9), [(0, 0, -1), (1e-300, 0, 0)]).shape == (2, 3)


def test_far_from_the_origin_and_at_any_scale():
    points, _, radius = cloud(3_000)
    expected = DensityGrid.from_points(points, radius).transmittance(points, SUN)
    for scale, shift in (1, 5e6), (1e-30, 0), (1e40, 1e42):
        moved = points.astype(float) * scale + shift
        grid = DensityGrid.from_points(moved, radius * scale)
        passed = grid.transmittance(moved, np.multiply(SUN, scale) + shift)
        np.testing.assert_allclose(passed, expected, atol=0.01)


def test_any_layout_of_array():
    points = np.random.default_rng(0).integers(0, 30, (400, 6))
    awkward = np.asfortranarray(points.astype(">f8"))[:, ::2]
    awkward.flags.writeable = False
    results = [
        DensityGrid.from_points(each, 1).transmittance(each, SUN)
        for each in (points[:, ::2].tolist(), points[:, ::2], awkward)
    ]
    assert results[0].min() < 0.5 and all((each == results[0]).all() for each in results)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda grid: DensityGrid.from_points([[0, 0]]), "points"),
        (lambda grid: DensityGrid.from_points([[0, 0, np.nan]]), "points"),
        (lambda grid: DensityGrid.from_points([[0, 0, 0]], radius=0), "radius"),
        (lambda grid: DensityGrid.from_points([[0, 0, 0]], radius=[1, 2]), "radius"),
        (lambda grid: DensityGrid.from_points([[0, 0, 0]], resolution=0), "resolution"),
        (lambda grid: DensityGrid.from_points([[0, 0, 0]], resolution=10**6), "resolution"),
        (lambda grid: grid.transmittance([[0, 0, 0]], (0, 0, np.inf)), "source"),
        (lambda grid: grid.transmittance([[0, 0, 0]], SUN, step=0), "step"),
        (lambda grid: grid.transmittance([[0, 0, 0]], SUN, backend="cuda"), "backend"),
        (lambda grid: grid.first_hit((0, 0), [(1, 0, 0)]), "origin"),
        (lambda grid: grid.first_hit((0, 0, 0), [(1, 0, 0), (0, 0, 0)]), r"directions\[1\]"),
    ],
)
def test_bad_input_is_named(call, named):
    with pytest.raises(MotesError, match=named):
        call(DensityGrid.from_points([[0, 0, 0]]))
