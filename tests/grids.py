"""The renderers' density grid, for points that have no scene."""

from motes import Camera, Scene, Spheres
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.grid_layout import GridLayout, bounds_of


def extinction_grid(points, radii, resolution=None):
    """It has the cells of `DensityGrid.from_points` with the same arguments."""
    spheres = Spheres(points, radii)
    layout = GridLayout.choose(len(points), points, spheres.radii, bounds_of([points]), resolution)
    return ExtinctionGrid.of(Scene(spheres, Camera((0, -9, 0))), layout)
