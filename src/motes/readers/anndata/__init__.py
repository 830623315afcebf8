"""AnnData, the annotated matrices of single-cell and spatial biology."""
