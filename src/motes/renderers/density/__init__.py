"""Shadows from a density grid: the cloud as a fog that light is marched through."""

from motes.renderers.density.grid import DensityGrid

__all__ = ["DensityGrid"]
