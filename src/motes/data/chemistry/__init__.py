"""Bonds between atoms, and the molecules that they join across a periodic cell."""
