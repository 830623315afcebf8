"""Guides: what lets a reader invert a scale. Axes, keys and the scale bar, as data."""
