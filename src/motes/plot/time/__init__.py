"""One model of time, for movies, the viewer's slider and panels.

`steps` are what a plot goes through, `playback` fits one style and one view to all of them, and
`tracks` say which view and which step each frame of a movie has.
"""
