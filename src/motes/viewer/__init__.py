"""The viewer: one WebGL2 program in `static/`, and the Python behind it in three hosts.

A `FigureLink` joins a figure to its viewers. Each open viewer talks to it through a `Session`, in
the messages that `motes.viewer.session` lists, over a WebSocket (`server`) or a kernel's channel
(`widget`). An HTML file (`archive`) stores the answers instead.
"""
