"""Rays through the grid, against the oracle, closed forms and exact shadow rays."""

import tracemalloc

import numpy as np
import pytest
from cloud import cloud
from grids import extinction_grid

from motes import DensityGrid, SphereTree
from motes.reference import density as oracle
from motes.scene import model

SUN = np.array([-50.0, 70, 50])


@pytest.fixture(scope="module")
def clusters():
    points, _, radius = cloud(10_000)
    return points, DensityGrid.from_points(points, radius)


def wall(side=100):
    """A square in the plane z = 0, from -1 to 1, and the radius that gives it a depth of 2."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    spacing = 2 / (side - 1)
    return np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()]), spacing * np.sqrt(2 / np.pi)


@pytest.mark.parametrize("seed", range(8))
def test_matches_the_oracle(seed):
    rng = np.random.default_rng(seed)
    points, _, radius = cloud(2_000, seed)
    binned = points, radius * rng.uniform(0.5, 2, 2_000), rng.integers(8, 64)
    grid, cells = DensityGrid.from_points(*binned), extinction_grid(*binned)
    probes = np.vstack([points[:150], rng.normal(size=(51, 3))])
    source = [rng.normal(size=3) * 30, points[7], probes[3] + (0, 9, 0)][seed % 3]
    step, layout = rng.choice([0.4, 1, 2.5]), cells.layout
    in_cells = layout.to_cells(probes), layout.to_cells(source)
    expected = oracle.transmittance(
        cells.values.clip(0), *in_cells, step, layout.largest_cross_section
    )
    assert expected.std() > 0.1
    np.testing.assert_allclose(grid.transmittance(probes, source, step), expected, atol=0.003)


def test_a_uniform_fog_follows_beer_and_lambert():
    points, radius = np.random.default_rng(0).random((200_000, 3)), 0.0015
    grid = DensityGrid.from_points(points, radius, resolution=24)
    heights = np.linspace(0.1, 0.9, 9)
    passed = grid.transmittance([(0.5, 0.5, z) for z in heights], (0.5, 0.5, 1e4))
    np.testing.assert_allclose(passed, np.exp(-2e5 * np.pi * radius**2 * (1 - heights)), rtol=0.05)


@pytest.mark.parametrize("count", [10_000, 100_000, 1_000_000])
def test_is_the_average_of_exact_shadow_rays(count):
    points, _, radius = cloud(count)
    probes, towards = points[:20_000], SUN / np.linalg.norm(SUN)
    blocked = SphereTree(points, radius).any_hit(probes + 1.001 * radius * towards, towards)
    passed = DensityGrid.from_points(points, radius).transmittance(probes, 1e4 * SUN)
    assert passed.mean() == pytest.approx(1 - blocked.mean(), abs=0.03)
    assert passed[~blocked].mean() > passed[blocked].mean() + 0.3


@pytest.mark.parametrize("radius", [None, 0.001, 0.03, [0.001, 0.05] * 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_lone_point_does_not_shadow_itself(seed, radius):
    rng = np.random.default_rng(seed)
    corners = np.indices((2, 2, 2)).reshape(3, -1).T + rng.uniform(0, 0.1, (8, 3))
    source = (300, 100, 700)
    assert DensityGrid.from_points(corners, radius, 40).transmittance(corners, source).min() > 0.99
    assert DensityGrid.from_points(corners[:1]).transmittance(corners[:1], source) > 0.99


def test_one_neighbour_barely_dims_and_a_cluster_darkens():
    pair = [(0, 0, 0), (0, 0, 1)]
    assert 0.85 < DensityGrid.from_points(pair).transmittance(pair, (0, 0, 9))[0] < 1
    cluster = np.random.default_rng(0).normal((0, 0, 1), 0.1, (5_000, 3))
    grid = DensityGrid.from_points(np.vstack([(0, 0, 0), cluster]))
    behind, beside = grid.transmittance([(0, 0, 0), (2, 0, 0)], (0, 0, 9))
    assert behind < 0.01 and beside == 1


def test_only_what_lies_between_the_ends_counts():
    grid = DensityGrid.from_points(*wall())
    assert grid.transmittance((0, 0, 0.3), (0, 0, 9)) == 1
    assert grid.transmittance((0, 0, 9), (0, 0, 0.3)) == 1
    assert grid.transmittance((0, 0, 0), (0, 0, 0)) == 1
    assert grid.transmittance((1.5, 0, -5), (1.5, 0, 5)) == 1


@pytest.mark.parametrize("distance", [0.5, 1e3, 1e9, 1e80])
@pytest.mark.parametrize("step", [None, 0.3])
def test_a_thin_wall_is_never_stepped_over(distance, step):
    probes = np.random.default_rng(0).uniform((-0.5, -0.5, -3), (0.5, 0.5, -0.2), (200, 3))
    passed = DensityGrid.from_points(*wall()).transmittance(probes, (0, 0, distance), step)
    slant = np.linalg.norm((0, 0, distance) - probes, axis=1) / (distance - probes[:, 2])
    np.testing.assert_allclose(passed, np.exp(-2 * slant), atol=0.02)


def test_a_shadow_is_as_wide_in_every_direction():
    ball = np.random.default_rng(0).normal(0, 0.1, (20_000, 3))
    rod = np.linspace((-3, 1, -0.3), (3, 1, -0.3), 5_000)
    grid = DensityGrid.from_points(np.vstack([ball, rod]), 0.003)
    sweep = np.linspace(-0.5, 0.5, 101)[:, None]
    widths = [
        (1 - grid.transmittance(sweep * axis - (0, 0, 2), (0, 0, 1e6))).sum()
        for axis in np.eye(3)[:2]
    ]
    assert widths[0] == pytest.approx(widths[1], rel=0.03) and widths[0] > 30


def test_coarse_and_fine_steps_agree(clusters):
    points, grid = clusters
    means = [grid.transmittance(points, SUN, step).mean() for step in (0.1, 0.5, 1, 2, 3)]
    assert np.ptp(means) < 0.02


def test_a_light_inside_a_cluster_still_lights_the_map():
    rng = np.random.default_rng(0)
    others = rng.uniform(-1, 1, (2_000, 3))
    grid = DensityGrid.from_points(np.vstack([rng.normal(0, 0.04, (8_000, 3)), others]), 0.008)
    assert grid.transmittance(others, (0, 0, 0)).mean() > 0.8
    assert grid.transmittance((0, 0, -0.5), (0, 0, 0.5)) < 0.01


def test_the_same_bytes_for_any_threads_and_company(clusters):
    points, grid = clusters
    passed = grid.transmittance(points, SUN, threads=1)
    assert grid.transmittance(points, SUN, threads=3).tobytes() == passed.tobytes()
    assert grid.transmittance(points[::7], SUN).tobytes() == passed[::7].tobytes()


def test_memory_does_not_grow_with_the_samples(clusters):
    points, grid = clusters
    grid.transmittance(points[:1], SUN)
    tracemalloc.start()
    grid.transmittance(points, SUN, step=0.05, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * len(points)


def test_first_hit_matches_the_oracle():
    points, _, radius = cloud(10_000)
    grid, cells = DensityGrid.from_points(points, radius), extinction_grid(points, radius)
    layout, directions = cells.layout, np.random.default_rng(0).normal((0, 0, -3), 0.7, (301, 3))
    origins = np.broadcast_to(layout.to_cells(np.array([0, 0, 3.0])), directions.shape)
    threshold = model.HIT_DENSITY * layout.largest_cross_section
    expected = oracle.first_hit(cells.values.clip(0), origins, directions, 0.25, threshold)
    assert 50 < np.isnan(expected[:, 0]).sum() < 250
    hits = grid.first_hit((0, 0, 3), directions)
    np.testing.assert_allclose(hits, layout.origin + layout.cell * expected, atol=1e-4)


def test_first_hit_finds_the_near_side_or_nothing():
    grid = DensityGrid.from_points(*wall())
    hits = grid.first_hit((0, 0, 5), [(0.1, 0, -1), (0, 0, 1), (1, 0, -1)])
    np.testing.assert_allclose(hits[0], (0.5, 0, 0), atol=2 * grid.cell_size)
    assert hits[0, 2] > 0 and np.isnan(hits[1:]).all()


def test_first_hit_starts_clear_of_where_it_stands():
    points = np.array([(0, 0, 0), (0.3, 0.2, 1)])
    grid = DensityGrid.from_points(points)
    assert np.isnan(grid.first_hit(points[0], np.vstack([np.eye(3)[:2], -np.eye(3)]))).all()
    hit = grid.first_hit(points[0], [points[1]])[0]
    assert np.linalg.norm(hit - points[1]) < 2 * grid.cell_size


@pytest.mark.parametrize("distance", [10, 1e7])
def test_first_hit_is_as_exact_from_far_away(distance):
    grid = DensityGrid.from_points(*wall())
    back = np.array([0.3, -0.2, 1])
    near, far = (grid.first_hit(each * back, [-back]) for each in (1, distance))
    np.testing.assert_allclose(far, near, atol=0.01 * grid.cell_size)
