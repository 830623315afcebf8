"""What users hold: the `Figure`, and the functions that make one."""

from motes.figure.figure import Figure
from motes.figure.functions import arrows, boxes, grid, lines, overlay, scatter
from motes.figure.meshes import mesh, surface

__all__ = ["Figure", "arrows", "boxes", "grid", "lines", "mesh", "overlay", "scatter", "surface"]
