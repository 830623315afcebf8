"""An integrator to a file. Each is a kernel that traces one pass over a band of the film."""
