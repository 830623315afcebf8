"""What there is to draw: plain frozen data, in the user's units and in sRGB."""

from motes.scene.camera import Camera
from motes.scene.frame import Frame, Stats
from motes.scene.lights import Light, Sky
from motes.scene.materials import FINISHES, Material
from motes.scene.planes import Floor, Plane
from motes.scene.scene import Scene
from motes.scene.shapes import Cones, Ellipsoids, Segments, Shapes, Spheres, Triangles

__all__ = [
    "FINISHES",
    "Camera",
    "Cones",
    "Ellipsoids",
    "Floor",
    "Frame",
    "Light",
    "Material",
    "Plane",
    "Scene",
    "Segments",
    "Shapes",
    "Sky",
    "Spheres",
    "Stats",
    "Triangles",
]
