"""The film: its sums, the tiles that need no rays, the denoiser, and the finished pixels."""
