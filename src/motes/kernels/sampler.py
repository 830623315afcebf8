"""Where samples lie: in the pixel, on a light's disc, and as camera rays."""

from motes.kernels.jit import device
from motes.kernels.packed_scene import Pass, Record
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    floor,
    fma,
    lane_numbers,
    sqrt,
)
from motes.kernels.simd.vectors import cosine_of_turns, dot, normalize, splat
from motes.scene.model import PIXEL_STEP

# A disc sample advances by these shares of the unit square with each sample, column and row.
# They come from a search for the least error on shadow edges, in one pixel and over its
# neighbours, so that what noise is left is the kind that `develop` filters out.
_U_STEPS = tuple(round(share * 2**32) for share in (0.53345546, 0.86873809, 0.70956255))
_V_STEPS = tuple(round(share * 2**32) for share in (0.34568711, 0.45174967, 0.13438207))


@device
def block_cells(row: int, column: int) -> tuple[Ints, Ints]:
    """The columns and rows of a 4 x 4 block of the film."""
    return column + (lane_numbers() & 3), row + (lane_numbers() >> 2)


@device
def to_trace(work: Pass, columns: Ints, rows: Ints, sample: int) -> Mask:
    inside = (columns < work.width) & (rows < work.height)
    if sample > 0 or work.coarser == 0:
        return inside
    return inside & ~(_is_multiple(columns, work.coarser) & _is_multiple(rows, work.coarser))


@device
def _is_multiple(numbers: Ints, divisor: int) -> Mask:
    return floor((numbers + 0.5) / divisor) * divisor == numbers


@device
def camera_rays(camera: Record, x: Ints, y: Ints, sample: int) -> tuple[Vec3, Vec3]:
    """Origins and unit directions for one sample of these pixels."""
    right = (x - floats(camera.middle[0])) + _fraction(0.5 + sample * PIXEL_STEP[0])
    down = (y - floats(camera.middle[1])) + _fraction(0.5 + sample * PIXEL_STEP[1])
    across = fma(splat(camera.right), right, splat(camera.down) * down)
    origin, forward = fma(across, camera.spacing, splat(camera.start)), splat(camera.forward)
    return origin, forward if camera.parallel else normalize(forward + across)


@device
def camera_lead(camera: Record, direction: Vec3) -> Floats:
    """How far camera rays have come when they reach their origins."""
    return camera.lead / dot(direction, splat(camera.forward)) if camera.lead else floats(0)


@device
def _fraction(number: float) -> float:
    return number - int(number)


@device
def disc_sample(x: Ints, y: Ints, sample: int, seed: int) -> tuple[Floats, Floats]:
    """A point on the unit disc, from a lattice over pixels and samples that the seed shifts."""
    u = x * _U_STEPS[1] + y * _U_STEPS[2] + (sample * _U_STEPS[0] + seed)
    v = x * _V_STEPS[1] + y * _V_STEPS[2] + (sample * _V_STEPS[0] + (seed >> 32))
    # Folding u makes the radius periodic, as the angle is, and a lattice needs both to be.
    radius, turns = sqrt(abs(u * 2.0**-31)), v * 2.0**-32
    return radius * cosine_of_turns(turns), radius * cosine_of_turns(turns - 0.25)
