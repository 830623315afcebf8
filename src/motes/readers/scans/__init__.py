"""Scanned and modelled surfaces: LiDAR, photogrammetry, Gaussian splats and meshes."""
