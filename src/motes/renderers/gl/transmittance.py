"""`DensityGrid.transmittance`, read back from the vertex shader."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.density.march import Beam
from motes.renderers.density import DensityGrid
from motes.renderers.gl.device import Device, on_device

_MOST_STEPS = 60_000  # Mesa's llvmpipe silently ends a shader's loops after 65,535 turns


def transmittance(grid: DensityGrid, points: Array, beam: Beam) -> Array | None:
    """The share of `beam` that passes from each point, or None if OpenGL cannot say."""
    passed = np.empty(len(points), np.float32)

    def march(device: Device) -> Array:
        uniforms = {
            "u_grid": device.volume(grid._values),
            "u_source": beam.target,
            "u_step": max(beam.step, math.hypot(*grid.shape) / _MOST_STEPS),
            "u_largest": grid._layout.largest_cross_section,
        }
        device.program("transmittance", uniforms)
        cells = device.buffer(grid._layout.to_cells(points).astype(np.float32))
        captured = device.buffer(passed)
        rays = device.vertices("transmittance", (cells, "3f", "a_center"))
        rays.transform(captured, device.gl.POINTS)
        captured.read_into(passed)
        return passed

    return on_device(march) if len(points) else passed
