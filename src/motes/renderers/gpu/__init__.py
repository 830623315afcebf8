"""The tracer in WGSL, and its host in Python. The viewer runs the same shaders with WebGPU.

`shaders/trace.wgsl` is the place to start reading. A host holds none of the light model: it uploads
a scene, dispatches until the film is full, and reads the picture.
"""
