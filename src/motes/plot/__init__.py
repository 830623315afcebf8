"""A figure as one immutable value, the `Plot`: panels of layers, a view and a page.

`fitting` makes one from a source. Nothing is imported here, so that the command line can read
`options` without loading NumPy.
"""
