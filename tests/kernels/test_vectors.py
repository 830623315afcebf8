import numpy as np

from motes.kernels import jit
from motes.kernels.simd.lanes import WIDTH, vec3
from motes.kernels.simd.memory import load, store
from motes.kernels.simd.vectors import cosine_of_turns, decode_srgb, power
from motes.scene.color import to_linear


def test_the_series_are_as_close_as_they_claim():
    @jit.routine
    def both(values, at):
        store(values, (0, at), power(load(values, (0, at)), load(values, (1, at))))
        store(values, (2, at), cosine_of_turns(load(values, (2, at))))

    @jit.kernel
    def run(values) -> None:
        for at in range(0, values.shape[1], WIDTH):
            both(values, at)

    given = np.random.default_rng(0).uniform([[0], [0.3], [-3]], [[1], [3], [3]], (3, 4096))
    run(values := given.astype(np.float32))
    base, exponent, turns = given.astype(np.float32).astype(float)
    np.testing.assert_allclose(values[0], base**exponent, rtol=1e-5)
    np.testing.assert_allclose(values[2], np.cos(2 * np.pi * turns), atol=5e-6)


def test_srgb_is_decoded_to_a_few_parts_in_a_million():
    @jit.kernel
    def decode(values) -> None:
        for at in range(0, len(values), WIDTH):
            store(values, at, decode_srgb(vec3(load(values, at), 0, 0)).x)

    values = np.linspace(0, 1, 4096, dtype=np.float32)
    expected = to_linear(values.astype(float))
    decode(values)
    np.testing.assert_allclose(values, expected, rtol=3e-6)
