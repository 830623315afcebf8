"""A shape to a file: how rays meet it, and what its surface is like."""
