import numpy as np
import pytest

from motes.data.sampling import LARGEST_SAMPLE, hashed_places
from motes.kernels.survey import pick_higher


def hashed(position):
    """In Python's own integers."""
    mixer, mixed = 0x9E3779B97F4A7C15, 0
    for bits in position.astype(np.float64).view(np.uint64).tolist():
        mixed = (mixed ^ bits ^ bits >> 31) * mixer % 2**64
        mixed ^= mixed >> 29
    return mixed * mixer % 2**64


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_first_row_at_each_position_with_a_low_hash_is_picked(dtype):
    positions = np.random.default_rng(0).normal(size=(2000, 3)).astype(dtype)
    expected = [row for row, each in enumerate(positions) if hashed(each) <= 2**61]
    assert len(expected) == pytest.approx(250, abs=50)
    twice = np.asfortranarray(np.vstack([positions, positions]))
    assert hashed_places(twice, 8 * LARGEST_SAMPLE).tolist() == expected


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_higher_positions_and_the_bounds_are_numpys(dtype):
    rng = np.random.default_rng(1)
    positions, directions = rng.normal(size=(3000, 3)).astype(dtype), rng.normal(size=(5, 3))
    heights = rng.uniform(2, 4, 5)
    places, bounds = np.empty(3000, np.int64), np.outer((1, -1), np.full(3, np.inf))
    count = pick_higher(positions, directions, heights, places, bounds)
    assert 0 < count < 1500
    assert np.array_equal(
        places[:count], np.flatnonzero((positions @ directions.T > heights).any(1))
    )
    assert np.array_equal(bounds, [positions.min(axis=0), positions.max(axis=0)])
