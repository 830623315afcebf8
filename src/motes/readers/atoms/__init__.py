"""Atoms and beads: molecules, crystals, and the trajectories of molecular dynamics."""
