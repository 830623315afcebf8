"""`DensityGrid.transmittance`, read back from the vertex shader."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.density.march import RayCone
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.gl.device import GlDevice, on_device

_MOST_STEPS = 60_000  # Mesa's llvmpipe silently ends a shader's loops after 65,535 turns


def gl_transmittance(grid: ExtinctionGrid, points: Array, ray: RayCone) -> Array | None:
    """The transmittance of `ray` from each point, or None if OpenGL cannot say."""
    passed = np.empty(len(points), np.float32)

    def march(device: GlDevice) -> Array:
        uniforms = {
            "u_grid": device.volume(grid.values),
            "u_source": ray.target,
            "u_step": max(ray.step, math.hypot(*grid.layout.shape) / _MOST_STEPS),
            "u_largest": grid.layout.largest_cross_section,
        }
        device.program("transmittance", uniforms)
        cells = device.buffer(grid.layout.to_cells(points).astype(np.float32))
        captured = device.buffer(passed)
        rays = device.vertices("transmittance", (cells, "3f", "a_center"))
        rays.transform(captured, device.gl.POINTS)
        captured.read_into(passed)
        return passed

    return on_device(march) if len(points) else passed
