"""Endless planes, which are few and lie outside the BVH. All is in BVH space."""

import numpy as np

from motes.kernels.jit import device
from motes.kernels.packed_scene import Record
from motes.kernels.simd.lanes import Floats, Vec3, floor, fma, where
from motes.kernels.simd.vectors import dot, splat


@device
def intersect_plane(plane: Record, origin: Vec3, direction: Vec3) -> Floats:
    """The distance along each unit ray, or inf."""
    normal = splat(plane.normal)
    distance = (plane.height - dot(origin, normal)) / dot(direction, normal)
    return where((distance > 0.0) & (distance < 1e18), distance, np.inf)


@device
def plane_albedo(plane: Record, point: Vec3, distance: Floats) -> Vec3:
    """The checker's colour. It fades with the ray's `distance`, where it would only alias."""
    squares = floor(dot(point, splat(plane.squares[0])) - plane.phase[0]) + floor(
        dot(point, splat(plane.squares[1])) - plane.phase[1]
    )
    far = distance * plane.fade
    odd = 0.5 + (squares - 2.0 * floor(squares * 0.5) - 0.5) / (1.0 + (far * far) * (far * far))
    return fma(splat(plane.checker) - splat(plane.color), odd, splat(plane.color))
