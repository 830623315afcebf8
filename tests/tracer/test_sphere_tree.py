import numpy as np
import pytest
from cloud import cloud

import motes


def brute_force(centers, radii, origins, directions):
    """The textbook quadratic, in long doubles. Also says which rays graze a sphere."""
    unit = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    offset = np.asarray(centers, np.longdouble)[None] - origins[:, None]
    along = (offset * unit[:, None]).sum(axis=-1)
    squared = along**2 - (offset**2).sum(axis=-1) + np.square(radii)
    half_chord = np.sqrt(np.abs(squared))
    distance = np.where(along > half_chord, along - half_chord, along + half_chord)
    distance = np.where((squared >= 0) & (distance > 0), distance, np.inf).astype(float)
    nearest = distance.min(axis=1)
    grazing = (half_chord < 0.03 * np.asarray(radii)).any(axis=1)
    return nearest, np.where(nearest < np.inf, distance.argmin(axis=1), -1), grazing


@pytest.mark.parametrize("count", [1, 2, 16, 17, 255, 256, 257, 4097])
@pytest.mark.parametrize("together", [False, True])
def test_hits_equal_brute_force(count, together):
    rng = np.random.default_rng(count)
    centers = rng.uniform(-1, 1, (count, 3))
    radii = rng.uniform(0.05, 0.6, count) / count ** (1 / 3)
    origins, directions = rng.uniform(-1.2, 1.2, (301, 3)), rng.normal(size=(301, 3)) * 7
    if together:
        origins[:] = (0, 0, 4)
        directions = np.linspace(centers[0] - 0.4, centers[0] + 0.4, 301) - origins
    expected, rows, grazing = brute_force(centers, radii, origins, directions)
    tree, sure = motes.SphereTree(centers, radii), ~grazing

    distance, index = tree.closest_hit(origins, directions)
    assert np.array_equal(index[sure], rows[sure])
    np.testing.assert_allclose(distance[sure], expected[sure], atol=2e-5)
    assert np.array_equal(tree.any_hit(origins, directions)[sure], rows[sure] >= 0)
    reach = rng.uniform(0, 4, 301)
    assert np.array_equal(tree.any_hit(origins, directions, reach)[sure], (expected < reach)[sure])


@pytest.mark.parametrize("specks", [0, 300])
def test_a_ray_that_stays_inside_a_sphere_is_not_blocked(specks):
    centers = np.vstack([np.random.default_rng(0).uniform(9, 10, (specks, 3)), [(0, 0, 0)]])
    tree = motes.SphereTree(centers, [0.01] * specks + [2])
    blocked = tree.any_hit([(-1.9, 0, 0)] * 4, (1, 0, 0), [0.1, 3.8, 4, np.inf])
    assert blocked.tolist() == [False, False, True, True]


@pytest.mark.parametrize("power", range(-8, 9, 2))
def test_a_far_ray_tells_a_hit_from_a_near_miss(power):
    radius = 10.0**power
    tree = motes.SphereTree(np.arange(40)[:, None] * (0, 0, 5 * radius), radius)
    origins = np.array([(0.99, -1e6, 0), (1.01, -1e6, 0)]) * radius
    distance, index = tree.closest_hit(origins, (0, 1, 0))
    assert index.tolist() == [0, -1]
    assert distance[0] == pytest.approx((1e6 - np.sqrt(1 - 0.99**2)) * radius, rel=1e-9)
    assert tree.any_hit(origins, (0, 1, 0)).tolist() == [True, False]


def test_every_sphere_of_a_large_cloud_is_found_whatever_the_threads():
    centers, _, _ = cloud(300_000)
    origins = centers + np.float32((0, 0, 2e-5))
    for threads in (1, 3):
        _, index = motes.SphereTree(centers, 1e-5, threads).closest_hit(
            origins, (0, 0, -1), threads
        )
        assert np.array_equal(index, np.arange(len(centers)))


def test_of_equal_spheres_the_first_wins():
    places = np.random.default_rng(0).permutation(np.arange(5000) % 10)
    _, index = motes.SphereTree(places[:, None] * (1.0, 0, 0), 0.3).closest_hit(
        [(x, 0, 9) for x in range(10)], (0, 0, -1)
    )
    assert index.tolist() == [places.tolist().index(x) for x in range(10)]


def test_nothing_and_no_rays():
    distance, index = motes.SphereTree(np.empty((0, 3)), 1).closest_hit((0, 0, 0), (1, 0, 0))
    assert (distance.tolist(), index.tolist()) == ([np.inf], [-1])
    assert motes.SphereTree([(0, 0, 0)], 1).any_hit(np.empty((0, 3)), (1, 0, 0)).shape == (0,)


@pytest.mark.parametrize(
    "dress",
    [
        lambda a: a.astype(np.float32),
        lambda a: a.astype(np.float16),
        lambda a: a.astype(">f8"),
        lambda a: a.astype(np.int16),
        lambda a: np.asfortranarray(a),
        lambda a: a.repeat(2, axis=0)[::2],
        lambda a: np.broadcast_to(a, a.shape),
        lambda a: np.frombuffer(b" " + a.tobytes(), offset=1).reshape(a.shape),
        lambda a: a.tolist(),
    ],
)
def test_any_layout_gives_the_same_hits_and_is_left_alone(dress):
    centers, origins, directions = np.random.default_rng(0).integers(1, 30, (3, 99, 3)) - 15.0
    directions[:, 0] = 3
    expected = motes.SphereTree(centers, 2.2).closest_hit(origins, directions)
    given = [dress(array) for array in (centers, origins, directions)]
    found = motes.SphereTree(given[0], 2.2).closest_hit(*given[1:])
    assert np.array_equal(found[1], expected[1]) and (found[1] >= 0).any()
    np.testing.assert_allclose(found[0], expected[0], atol=1e-4)
    assert np.array_equal(given, [centers, origins, directions])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"centers": np.zeros((4, 2))}, r"shape \(N, 3\)"),
        ({"centers": [(0, 0, 0), (0, np.nan, 0)]}, r"centers\[1\]"),
        ({"centers": [("a", "b", "c")]}, "numbers"),
        ({"centers": np.zeros((1, 3), complex)}, "numbers"),
        ({"radii": 0}, "more than 0"),
        ({"radii": -1}, "more than 0"),
        ({"radii": np.inf}, "finite"),
        ({"radii": [1, 2]}, "one number or 1"),
        ({"origins": [(0, 0, 0), (np.inf, 0, 0)]}, r"origins\[1\]"),
        ({"directions": [(1, 0, 0), (0, np.nan, 0)]}, r"directions\[1\]"),
        ({"directions": [(1, 0, 0), (0, 0, 0)]}, r"directions\[1\].*length"),
        ({"origins": np.zeros((2, 3)), "directions": np.ones((3, 3))}, "2 origins for 3"),
        ({"max_distance": np.nan}, "max_distance"),
        ({"max_distance": -1}, "max_distance"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_input_is_named(arguments, message):
    given = {"centers": [(0, 0, 0)], "radii": 1, "origins": (0, 0, 5), "directions": (0, 0, -1)}
    given |= arguments
    with pytest.raises(motes.MotesError, match=message):
        motes.SphereTree(given.pop("centers"), given.pop("radii")).any_hit(**given)
