"""From a `Plot` and a page's size to where each picture, word and line goes.

Lengths are in layout units, x right and y down. Body text is ten of them high, whatever the page's
size in pixels or on paper. `PageLayout` puts it all together.
"""
