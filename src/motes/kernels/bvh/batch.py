"""A batch: 64 rays that are searched for together, as one float32 array of rows.

A set of rays in a batch is an integer with a bit for each.
"""

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, Mask, Vec3, reinterpret, vec3
from motes.kernels.simd.memory import element, load, store
from motes.kernels.simd.reductions import bits, mask_of

BATCH = 4 * WIDTH

# Where each row begins. T_MAX is how far a ray looks, and 0 for no ray. HIT is a surface's number.
# KEY is what is random about a ray among translucent shapes.
ORIGIN, DIRECTION, T_MAX, HIT, KEY, BATCH_SIZE = (row * BATCH for row in (0, 3, 6, 7, 8, 9))


@device
def put_rays(
    batch: Array, at: int, origin: Vec3, direction: Vec3, t_max: Floats, hit: Ints
) -> None:
    put_vectors(batch, ORIGIN + at, origin)
    put_vectors(batch, DIRECTION + at, direction)
    store(batch, T_MAX + at, t_max)
    store(batch, HIT + at, reinterpret(hit))


@device
def put_vectors(rows: Array, at: int, vector: Vec3) -> None:
    store(rows, at, vector.x)
    store(rows, at + BATCH, vector.y)
    store(rows, at + 2 * BATCH, vector.z)


@device
def vectors_at(rows: Array, at: int) -> Vec3:
    return vec3(load(rows, at), load(rows, at + BATCH), load(rows, at + 2 * BATCH))


@device
def one_vector(rows: Array, at: int) -> Vec3:
    """One ray's vector, in every lane."""
    return vec3(element(rows, at), element(rows, at + BATCH), element(rows, at + 2 * BATCH))


@device
def hits_at(batch: Array, at: int) -> Ints:
    return reinterpret(load(batch, HIT + at))


@device
def as_set(mask: Mask, at: int) -> int:
    return int(bits(mask) << at)


@device
def members_at(rays: int, at: int) -> Mask:
    return mask_of(rays >> at)


@device
def rays_at(batch: Array, at: int) -> tuple[Vec3, Vec3]:
    """The origins and directions of 16 rays."""
    return vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
