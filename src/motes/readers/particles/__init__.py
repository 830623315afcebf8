"""The particles of fluids, grains and galaxies: VTK's files, and snapshots in HDF5."""
