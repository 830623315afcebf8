"""The sampler. Its numbers depend on the pixel, the sample and the seed, and on nothing else."""

from motes.kernels.jit import device
from motes.kernels.simd.lanes import Floats, Ints, Vec3, fma, maximum, sqrt
from motes.kernels.simd.vectors import cosine_of_turns, in_tangent_plane

# A disc sample advances by these shares of the unit square with each sample, column and row.
# They come from a search for the least error on shadow edges, in one pixel and over its
# neighbours, so that what noise is left is the kind that the denoiser filters out.
_U_STEPS = tuple(round(share * 2**32) for share in (0.53345546, 0.86873809, 0.70956255))
_V_STEPS = tuple(round(share * 2**32) for share in (0.34568711, 0.45174967, 0.13438207))


Disc = tuple[Floats, Floats]  # a point on the unit disc


@device
def disc_sample(x: Ints, y: Ints, sample: int, seed: int) -> Disc:
    """A point on the unit disc, from a lattice over pixels and samples that the seed shifts."""
    u = x * _U_STEPS[1] + y * _U_STEPS[2] + (sample * _U_STEPS[0] + seed)
    v = x * _V_STEPS[1] + y * _V_STEPS[2] + (sample * _V_STEPS[0] + (seed >> 32))
    # Folding u makes the radius periodic, as the angle is, and a lattice needs both to be.
    radius, turns = sqrt(abs(u * 2.0**-31)), v * 2.0**-32
    return radius * cosine_of_turns(turns), radius * cosine_of_turns(turns - 0.25)


@device
def cosine_direction(normal: Vec3, disc: Disc) -> Vec3:
    """A cosine-weighted direction: the disc's point, lifted onto the hemisphere (Malley)."""
    u, v = disc
    height = sqrt(maximum(1.0 - u * u - v * v, 1e-6))
    return fma(normal, height, in_tangent_plane(normal, u, v))
