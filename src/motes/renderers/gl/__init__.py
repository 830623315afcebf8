"""The OpenGL renderer: impostors, lit by shadow rays that a vertex shader marches.

The files in `shaders/` serve WebGL2 too. `sources` puts them together, `uniforms` gives each
uniform's value, and `scene` and `film` the order of the passes.
"""
