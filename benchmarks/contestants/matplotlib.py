"""matplotlib's 3D `scatter`: flat discs with no light, on one thread."""

import math
from pathlib import Path

import matplotlib
import numpy as np
from harness.workload import Cloud, View
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure

TITLE = f"matplotlib {matplotlib.__version__}"
_DPI = 72  # so that a point is a pixel


def figure(cloud: Cloud, view: View, path: Path):
    draw = _drawing(cloud, view)
    return lambda: draw().savefig(path)


def turntable(cloud: Cloud, view: View, path: Path, frames: int, ffmpeg: str):
    """By `FuncAnimation`, with its default H.264 encoder."""
    matplotlib.rcParams["animation.ffmpeg_path"] = ffmpeg
    draw = _drawing(cloud, view)

    def run():
        page = draw()
        axes, elev, azim = page.axes[0], page.axes[0].elev, page.axes[0].azim
        turning = FuncAnimation(
            page, lambda k: axes.view_init(elev, azim + 360 * k / frames), frames
        )
        turning.save(path, "ffmpeg", fps=25, dpi=_DPI)

    return run


def _drawing(cloud: Cloud, view: View):
    colors = cloud.colors
    x, y, z = np.subtract(view.position, view.look_at)
    elev, azim = np.degrees([math.atan2(z, math.hypot(x, y)), math.atan2(y, x)])
    diameter = cloud.radius / math.hypot(x, y, z) / view.half_height * view.height

    def draw() -> Figure:
        page = Figure(figsize=(view.width / _DPI, view.height / _DPI), dpi=_DPI)
        axes = page.add_axes((0, 0, 1, 1), projection="3d", elev=elev, azim=azim)
        axes.scatter(*cloud.centers.T, c=colors, s=diameter**2, linewidths=0)
        axes.set_aspect("equal")
        return page

    return draw
