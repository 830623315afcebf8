"""The sampler. Its numbers depend on the pixel, the sample and the seed, and on nothing else.

Direct light needs one point on a disc for each sample, and takes it from a lattice. All else asks
`sobol` for a dimension of its own.
"""

from motes.kernels.jit import device
from motes.kernels.simd.lanes import Floats, Ints, Vec3, fma, maximum, reverse_bits, sqrt, vec3
from motes.kernels.simd.vectors import cosine_of_turns, normalize

# A disc sample advances by these shares of the unit square with each sample, column and row.
# They come from a search for the least error on shadow edges, in one pixel and over its
# neighbours, so that what noise is left is the kind that the denoiser filters out.
_U_STEPS = tuple(round(share * 2**32) for share in (0.53345546, 0.86873809, 0.70956255))
_V_STEPS = tuple(round(share * 2**32) for share in (0.34568711, 0.45174967, 0.13438207))

# The sampler's dimensions. Each is a pair of numbers.
LAYER_CHOICE, SHADOW_THRESHOLD, FIRST_BOUNCE = range(3)

Disc = tuple[Floats, Floats]  # a point on the unit disc


@device
def disc_sample(x: Ints, y: Ints, sample: int, seed: int) -> Disc:
    """A point on the unit disc, from a lattice over pixels and samples that the seed shifts."""
    u = x * _U_STEPS[1] + y * _U_STEPS[2] + (sample * _U_STEPS[0] + seed)
    v = x * _V_STEPS[1] + y * _V_STEPS[2] + (sample * _V_STEPS[0] + (seed >> 32))
    # Folding u makes the radius periodic, as the angle is, and a lattice needs both to be.
    return to_disc((abs(u * 2.0**-31), v * 2.0**-32))


@device
def to_disc(square: tuple[Floats, Floats]) -> Disc:
    radius, turns = sqrt(square[0]), square[1]
    return radius * cosine_of_turns(turns), radius * cosine_of_turns(turns - 0.25)


@device
def cosine_direction(normal: Vec3, disc: Disc) -> Vec3:
    """A cosine-weighted direction: the normal plus a point on the unit sphere.

    Neighbouring pixels' directions then complete each other, though their normals differ.
    """
    u, v = disc
    square = fma(u, u, v * v)
    stretch = 2.0 * sqrt(maximum(1.0 - square, 0.0))
    # Just inside the sphere, so that the sum is never 0.
    return normalize(fma(vec3(u * stretch, v * stretch, 1.0 - 2.0 * square), 0.9999, normal))


@device
def sample_key(x: Ints, y: Ints, sample: int, samples: int) -> Ints:
    """A sample's place in one sequence for the whole picture, with its bits reversed.

    Pixels take their runs of `samples` in Morton order, so that neighbours complete each other and
    what noise is left is blue (Ahmed and Wonka, 2020).
    """
    run = 1
    while run < samples:
        run *= 2
    return reverse_bits((_spread_bits(x) | _spread_bits(y) << 1) * run + sample)


@device
def sobol(key: Ints, dimension: int, seed: int) -> tuple[Floats, Floats]:
    """Two numbers in 0..1: the Sobol sequence, shuffled and Owen-scrambled (Burley, 2020)."""
    index = reverse_bits(_permute(key, _salt(seed, 3 * dimension)))
    second = index  # times Pascal's triangle modulo 2, which is the second generator matrix
    second ^= second >> 1 & 0x55555555
    second ^= second >> 2 & 0x33333333
    second ^= second >> 4 & 0x0F0F0F0F
    second ^= second >> 8 & 0x00FF00FF
    second ^= second >> 16 & 0x0000FFFF
    u = reverse_bits(_permute(index, _salt(seed, 3 * dimension + 1)))
    return _fraction(u), _fraction(reverse_bits(_permute(second, _salt(seed, 3 * dimension + 2))))


@device
def ray_key(key: Ints, dimension: int, seed: int) -> Ints:
    """Random bits for one ray of a sample."""
    return _mix(key ^ _salt(seed, ~dimension))


@device
def hashed(key: Ints, number: Ints) -> Floats:
    """A number in 0..1 that is unrelated to any other pair's."""
    return _fraction(_mix(key + number * 0x9E3779B9))


@device
def _permute(number: Ints, salt: int) -> Ints:
    """Each bit is flipped by a hash of those below it (Laine and Karras, 2011)."""
    number += salt
    number ^= number * 0x6C50B47C
    number ^= number * 0xB82F1E52
    number ^= number * 0xC7AFE638
    return number ^ number * 0x8D22F6E6


@device
def _mix(number: Ints) -> Ints:
    """MurmurHash3's finaliser."""
    number = (number ^ number >> 16 & 0xFFFF) * 0x85EBCA6B
    number = (number ^ number >> 13 & 0x7FFFF) * 0xC2B2AE35
    return number ^ number >> 16 & 0xFFFF


@device
def _salt(seed: int, stream: int) -> int:
    mixed = (seed + stream) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D >> 32


@device
def _spread_bits(number: Ints) -> Ints:
    number = (number | number << 8) & 0x00FF00FF
    number = (number | number << 4) & 0x0F0F0F0F
    number = (number | number << 2) & 0x33333333
    return (number | number << 1) & 0x55555555


@device
def _fraction(number: Ints) -> Floats:
    return (number >> 8 & 0xFFFFFF) * 2.0**-24
