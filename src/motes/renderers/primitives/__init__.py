"""Each kind of shape as the renderers take it: in a BVH, in the density grid, and in a shader."""

from motes.renderers.primitives.capsules import CapsulePrimitive
from motes.renderers.primitives.cones import ConePrimitive
from motes.renderers.primitives.ellipsoids import DiscPrimitive, EllipsoidPrimitive
from motes.renderers.primitives.primitive import LightProbes, Pieces, Primitive
from motes.renderers.primitives.spheres import SpherePrimitive
from motes.renderers.primitives.triangles import TrianglePrimitive
from motes.scene import Shapes

PRIMITIVES: tuple[type[Primitive], ...] = (
    SpherePrimitive,
    CapsulePrimitive,
    DiscPrimitive,
    EllipsoidPrimitive,
    ConePrimitive,
    TrianglePrimitive,
)

__all__ = ["PRIMITIVES", "LightProbes", "Pieces", "Primitive", "SpherePrimitive", "primitives_of"]


def primitives_of(shapes: Shapes) -> list[Primitive]:
    """The primitives that have any of these shapes, the spheres first."""
    found = [
        form(each, first, form.chosen(each))
        for each, first in shapes.with_numbers()
        for form in PRIMITIVES
        if isinstance(each, form.KIND)
    ]
    return [each for each in found if len(each.shapes)]
