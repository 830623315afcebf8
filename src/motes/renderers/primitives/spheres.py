"""Spheres."""

import numpy as np

from motes.checks import Array
from motes.kernels.shapes import kinds
from motes.renderers.binning import add_spheres
from motes.renderers.bvh import Space
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives.primitive import Attributes, LightProbes, Primitive
from motes.scene import Spheres


class SpherePrimitive(Primitive):
    """Spheres. There may be a hundred million, so each renderer has a leaner way with them."""

    KIND, CODE, PROGRAM = Spheres, kinds.SPHERE, "sphere"

    def pieces(self, space: Space, threads: int | None) -> None:
        """None, for spheres are sorted in the leaves' own memory."""

    def deposit(self, sums: Array, layout: GridLayout) -> None:
        add_spheres(sums, layout, self.shapes.centers, self.shapes.radii, self.shapes.opacity)

    def probe_sides(self, layout: GridLayout) -> Array:
        return np.broadcast_to(np.int32(1), len(self.shapes))

    def probes(self, layout: GridLayout, sides: Array) -> LightProbes:
        return sphere_probes(layout, self.shapes)

    def attributes(self, space: Space) -> Attributes:
        spheres = self.shapes
        return {
            "a_radius": space.lengths(spheres.radii),
            "a_center": space.coordinates(spheres.centers).T,
        }


def sphere_probes(layout: GridLayout, spheres: Spheres) -> LightProbes:
    return LightProbes(spheres.centers, layout.cross_section(spheres.radii) * spheres.opacity)
