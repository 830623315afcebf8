"""What users hold: `scatter`, and the `Figure` that it returns."""

from motes.figure.figure import Figure
from motes.figure.functions import scatter

__all__ = ["Figure", "scatter"]
