"""Scales: the fitted rules from a column's values to colours, sizes, opacities and positions."""
