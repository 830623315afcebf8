"""Shadows from a density grid: the shapes as a fog that light is marched through."""
