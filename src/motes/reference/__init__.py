"""The oracle: every renderer is tested against this one.

Plain float64 NumPy that tests every ray against every shape. It shares the scene and the
light model's constants with the other renderers, and none of their maths.
"""

from motes.reference.picture import render

__all__ = ["render"]
