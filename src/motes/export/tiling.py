"""A plot's pictures as one frame, with no page round them."""

from dataclasses import fields

import numpy as np

from motes.checks import Array
from motes.errors import MotesError
from motes.page.panel_grid import column_counts
from motes.plot.plot import Plot
from motes.scene import Frame, Stats
from motes.scene.memory import FRAME_BYTES, memory_for
from motes.scene.settings import RenderOptions


def render_pictures(plot: Plot, size: tuple[int, int], options: RenderOptions) -> Frame:
    """Panels are tiles of one size. What they leave over is like the first one's corner."""
    if len(plot.pictures) == 1:
        return plot.render(plot.panels[0], size, options)
    with memory_for(*size, 2 * FRAME_BYTES):  # the tiles, and the whole
        return _render_tiles(plot, size, options)


def _render_tiles(plot: Plot, size: tuple[int, int], options: RenderOptions) -> Frame:
    pictures, columns = plot.pictures, column_counts(plot, *size)[0]
    rows = -(-len(pictures) // columns)
    width, height = size[0] // columns, size[1] // rows
    if not (width and height):
        raise MotesError(f"{size[0]} x {size[1]} is too small for {len(pictures)} panels.")
    frames = [f for part in plot.parts for f in part.render_panels((width, height), options)]

    def tiled(name: str, empty: object) -> Array:
        first = getattr(frames[0], name)
        whole = np.full((size[1], size[0], *first.shape[2:]), empty, first.dtype)
        for number, frame in enumerate(frames):
            top, left = np.multiply(divmod(number, columns), (height, width))
            whole[top : top + height, left : left + width] = getattr(frame, name)
        return whole

    counted = (each.name for each in fields(Stats) if each.init and each.name != "spheres")
    sums = {name: sum(getattr(frame.stats, name) for frame in frames) for name in counted}
    return Frame(
        tiled("rgba", frames[0].rgba[0, 0]),
        tiled("index", -1),
        tiled("depth", np.inf),
        Stats(spheres=max(frame.stats.spheres for frame in frames), **sums),
        samples=frames[0].samples,
        layer=tiled("layer", -1),
    )
