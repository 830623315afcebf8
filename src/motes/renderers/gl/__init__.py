"""The OpenGL renderer: sphere impostors, lit by shadow rays that a vertex shader marches.

The files in `shaders/` serve WebGL2 too. `sources` puts them together, `uniforms` gives each
uniform's value, and `stage` the order of the passes.
"""
