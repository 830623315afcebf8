"""The renderers behind one interface: the CPU tracer, OpenGL, and the tracer over partitions.

Nothing is imported here, so that choosing one renderer does not load the others.
"""
