"""The density grid: building it, and marching rays through it."""
