"""What users hold: the `Figure`, and the functions that make one."""

from motes.figure.figure import Figure
from motes.figure.functions import grid, lines, overlay, scatter

__all__ = ["Figure", "grid", "lines", "overlay", "scatter"]
