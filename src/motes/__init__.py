"""motes: 3D scatter plots under real light."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from motes.errors import MotesError, MotesWarning

if TYPE_CHECKING:
    from motes import reference
    from motes.figure import Figure, arrows, boxes, grid, lines, mesh, overlay, scatter, surface
    from motes.readers import read
    from motes.renderers.cpu import SphereTree, render, render_progressive
    from motes.renderers.density_grid import DensityGrid
    from motes.scene import (
        Camera,
        Cones,
        Ellipsoids,
        Floor,
        Frame,
        Light,
        Material,
        Plane,
        Scene,
        Segments,
        Sky,
        Spheres,
        Stats,
        Triangles,
    )
    from motes.scene.file import load_scene, save_scene

__all__ = [
    "Camera",
    "Cones",
    "DensityGrid",
    "Ellipsoids",
    "Figure",
    "Floor",
    "Frame",
    "Light",
    "Material",
    "MotesError",
    "MotesWarning",
    "Plane",
    "Scene",
    "Segments",
    "Sky",
    "SphereTree",
    "Spheres",
    "Stats",
    "Triangles",
    "arrows",
    "boxes",
    "grid",
    "lines",
    "load_scene",
    "mesh",
    "overlay",
    "read",
    "reference",
    "render",
    "render_progressive",
    "save_scene",
    "scatter",
    "surface",
]

# Names load on first use, so that `import motes` costs nothing. The rest live in motes.scene.
_HOMES = {
    "DensityGrid": "renderers.density_grid",
    "Figure": "figure",
    "SphereTree": "renderers.cpu",
    "arrows": "figure",
    "boxes": "figure",
    "grid": "figure",
    "lines": "figure",
    "load_scene": "scene.file",
    "mesh": "figure",
    "overlay": "figure",
    "read": "readers",
    "render": "renderers.cpu",
    "render_progressive": "renderers.cpu",
    "save_scene": "scene.file",
    "scatter": "figure",
    "surface": "figure",
}


def __getattr__(name: str) -> Any:
    if name == "reference":
        return import_module("motes.reference")
    if name == "__version__":
        return import_module("importlib.metadata").version("motes")
    if name not in __all__:
        raise AttributeError(f"module 'motes' has no attribute {name!r}")
    return getattr(import_module(f"motes.{_HOMES.get(name, 'scene')}"), name)


def __dir__() -> list[str]:
    return __all__
