"""The kinds of shape, a file to each, and `Shapes`, which holds them all."""

from motes.scene.shapes.arrays import Balls, ShapeArrays
from motes.scene.shapes.collection import KINDS, Shapes
from motes.scene.shapes.cones import Cones
from motes.scene.shapes.ellipsoids import Ellipsoids
from motes.scene.shapes.segments import Segments
from motes.scene.shapes.spheres import Spheres
from motes.scene.shapes.triangles import Triangles

__all__ = [
    "KINDS",
    "Balls",
    "Cones",
    "Ellipsoids",
    "Segments",
    "ShapeArrays",
    "Shapes",
    "Spheres",
    "Triangles",
]
