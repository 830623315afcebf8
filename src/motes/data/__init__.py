"""From any source to a `Cloud`: the rows to draw, and what can be known of them all.

A source is in memory, in partitions or in steps. A cloud answers the same questions whichever it
came from, so that one pipeline fits a plot to any of them.
"""
