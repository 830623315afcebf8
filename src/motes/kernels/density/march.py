"""Rays through the density grid by fixed steps, 16 at once. `grid.glsl` is the same march.

All is in cell space, where the centre of cell (i, j, k) is the point (i, j, k). Points and
directions come as float32 (3, N), with N a multiple of 16.
"""

import math
from typing import NamedTuple

from motes.checks import Array, Vector
from motes.kernels.jit import device, kernel
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Vec3,
    floats,
    floor,
    fma,
    ints,
    maximum,
    minimum,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import gather_pairs, load, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, largest, mix, normalize, power, splat
from motes.scene.model import (
    CONE_POLE,
    FOOTPRINT_RADIUS,
    GOLDEN_TURN,
    LIGHT_CLEARING,
    OPAQUE_DEPTH,
    SHADING_START,
    SURFACE_DENSITY,
)

ENDLESS = 1e30


class PackedGrid(NamedTuple):
    """Extinction per cell of length, flattened. A negative value says how far a ray may skip."""

    values: Array
    shape: tuple[int, int, int]


class RayCone(NamedTuple):
    """The rays that each point sends, spread evenly over a cone."""

    target: Vector  # a position if `near`, or else the cone's unit axis
    near: bool
    spread: float  # if `near` the target's radius, or else the cosine of the cone's half angle
    rays: int = 1
    shading: bool = False  # start clear of the surface that the point is a part of
    t_max: float = ENDLESS
    step: float = 1.0
    lambert: bool = False  # weigh each ray by its cosine to the axis


@kernel
def transmittance(
    grid: PackedGrid, cone: RayCone, points: Array, own: Array, passed: Array
) -> None:
    """The mean transmittance of each point's cone, ignoring its `own` cross-section."""
    target = splat(cone.target)
    clear = _clearing(grid, target)
    for first in range(0, len(own), WIDTH):
        origin = _load_vectors(points, first)
        axis, widest_cosine, t_max = target, floats(cone.spread), floats(cone.t_max)
        if cone.near:
            distance = maximum(sqrt(dot(target - origin, target - origin)), 1e-15)
            slope = cone.spread / distance
            axis, t_max = (target - origin) / distance, distance - clear
            widest_cosine = 1.0 / sqrt(fma(slope, slope, 1.0))
        t_min = _shading_start(grid, origin) if cone.shading else floats(0.0)
        total, weights = floats(0.0), floats(0.0)
        for ray in range(cone.rays):
            direction = in_cone(axis, widest_cosine, ray, cone.rays)
            depth = _march(grid, origin, direction, t_min, t_max, cone.step, load(own, first))
            weight = dot(direction, axis) if cone.lambert else floats(1.0)
            total += weight * power(floats(1 / math.e), depth)
            weights += weight
        store(passed, first, minimum(total / weights, 1.0))


@kernel
def fit_spheres(grid: PackedGrid, points: Array, own: Array) -> None:
    """Shrink each cross-section in `own` to the most that the cells round its point could hold."""
    for first in range(0, len(own), WIDTH):
        point, most = _load_vectors(points, first), load(own, first)
        for corner in range(8):
            cell = floor(point) + _corner(corner)
            held = maximum(_extinction(grid, cell), 0.0) + 1e-3  # more than any rounding
            most = minimum(most, held / maximum(_footprint(point, cell), 1e-30))
        store(own, first, most)


@kernel
def first_hit(
    grid: PackedGrid, origins: Array, directions: Array, step: float, threshold: float, t_hit: Array
) -> None:
    """The distance along each unit direction to an extinction of `threshold`, or inf."""
    for first in range(0, len(t_hit), WIDTH):
        origin, direction = _load_vectors(origins, first), _load_vectors(directions, first)
        t_min = FOOTPRINT_RADIUS / largest(abs(direction))
        enter, span = _clip(grid, origin, direction, t_min, ENDLESS)
        entry, found, done = fma(direction, enter, origin), floats(math.inf), 0.0
        while any_of((span > done) & (found == math.inf)):
            middle = done + 0.5 * minimum(span - done, step)
            dense = _extinction(grid, fma(direction, middle, entry)) >= threshold
            found = where(dense & (span > done), minimum(found, enter + middle), found)
            done += step
        store(t_hit, first, found)


@device
def in_cone(axis: Vec3, widest_cosine: Floats, number: int, count: int) -> Vec3:
    """Direction `number` of `count` on a Fibonacci spiral, which fills a cone evenly."""
    across = cross(axis, splat(CONE_POLE))
    across = normalize(where(dot(across, across) > 1e-12, across, cross(axis, vec3(1, 0, 0))))
    drop = (1.0 - widest_cosine) * ((number + 0.5) / count)
    turn = math.tau * GOLDEN_TURN * number
    outward = across * math.cos(turn) + cross(axis, across) * math.sin(turn)
    return axis * (1.0 - drop) + outward * sqrt(drop * (2.0 - drop))


@device
def _march(
    grid: PackedGrid,
    origin: Vec3,
    direction: Vec3,
    t_min: Floats,
    t_max: Floats,
    step: float,
    own: Floats,
) -> Floats:
    """The optical depth from `t_min` to `t_max`, less the sphere `own` that is at the origin."""
    enter, span = _clip(grid, origin, direction, t_min, t_max)
    entry = fma(direction, enter, origin)
    steps_per_cell = 1.0 / (step * dot(abs(direction), vec3(1, 1, 1)))
    taken, depth = floats(0.0), floats(0.0)
    while True:
        going = (taken * step < span) & (depth < OPAQUE_DEPTH)
        if not any_of(going):
            return depth
        width = where(going, minimum(span - taken * step, step), 0.0)
        point = fma(direction, fma(width, 0.5, taken * step), entry)
        density = _extinction(grid, point)
        taken += where(going, 1.0 + floor(maximum(-density, 0.0) * steps_per_cell), 0.0)
        depth += maximum(density - own * _footprint(origin, point), 0.0) * width


@device
def _clip(
    grid: PackedGrid, origin: Vec3, direction: Vec3, t_min: Floats, t_max: Floats
) -> tuple[Floats, Floats]:
    """Where the part of a ray that lies in the grid begins, and its length."""
    inverse = minimum(maximum(1.0 / direction, -1e20), 1e20)
    low, high = -origin * inverse, (splat(grid.shape) - 1.0 - origin) * inverse
    enter = maximum(largest(minimum(low, high)), t_min)
    return enter, minimum(-largest(-maximum(low, high)), t_max) - enter


@device
def _extinction(grid: PackedGrid, point: Vec3) -> Floats:
    """The extinction, filtered trilinearly and clamped to its edges."""
    _, ny, nz = grid.shape
    last = splat(grid.shape) - 1.0
    point = minimum(maximum(point, 0.0), last)
    cell = minimum(floor(point), last - 1.0)
    share = point - cell
    place = (ints(cell.x) * ny + ints(cell.y)) * nz + ints(cell.z)
    west = _in_slab(grid.values, nz, place, share)
    return mix(west, _in_slab(grid.values[ny * nz :], nz, place, share), share.x)


@device
def _in_slab(values: Array, nz: int, place: Ints, share: Vec3) -> Floats:
    """Moving the array, and not `place`, lets all the corners share one set of addresses."""
    a, b = gather_pairs(values, place)
    c, d = gather_pairs(values[nz:], place)
    return mix(mix(a, b, share.z), mix(c, d, share.z), share.y)


@device
def _footprint(center: Vec3, point: Vec3) -> Floats:
    """What a sphere of unit cross-section at `center` adds to the extinction at `point`."""
    nearest = floor(center + 0.5)
    off, to = center - nearest, point - nearest
    return _spread(off.x, to.x) * _spread(off.y, to.y) * _spread(off.z, to.z)


@device
def _spread(off: Floats, to: Floats) -> Floats:
    """On one axis, the weights that a point `off` a cell's centre deposits, filtered at `to`."""
    lean = 0.5 + where(to > 0.0, off, -off)
    middle, side = maximum(1.0 - abs(to), 0.0), maximum(1.0 - abs(abs(to) - 1.0), 0.0)
    return (0.75 - off * off) * middle + 0.5 * lean * lean * side


@device
def _shading_start(grid: PackedGrid, center: Vec3) -> Floats:
    """Binning smears a dense sheet over cells. A sphere that is seen there lies on its outside."""
    around = floats(0.0)  # over a whole cell, so that a sheet's place in it does not matter
    for corner in range(8):
        around += maximum(_extinction(grid, center + _corner(corner) - 0.5), 0.0)
    dense = minimum(around / (8 * SURFACE_DENSITY), 1.0)
    near, far = SHADING_START
    return mix(floats(near), floats(far), dense * dense * (3.0 - 2.0 * dense))


@device
def _clearing(grid: PackedGrid, source: Vec3) -> Floats:
    """How far a light shines freely: not at all in the open, furthest in a cluster."""
    widest = LIGHT_CLEARING * max(grid.shape)
    depth = widest * maximum(_extinction(grid, source), 0.0)
    return widest * (1.0 - power(floats(1 / math.e), depth))


@device
def _corner(number: int) -> Vec3:
    return vec3(number >> 2, number >> 1 & 1, number & 1)


@device
def _load_vectors(vectors: Array, first: int) -> Vec3:
    return vec3(load(vectors, (0, first)), load(vectors, (1, first)), load(vectors, (2, first)))
