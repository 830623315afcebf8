"""The bounding volume hierarchy (BVH): its layout, its build and its traversals."""
