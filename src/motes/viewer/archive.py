"""A viewer in one HTML file, which holds the answers that Python would have given."""

import base64
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.output import PathLike, replacing
from motes.plot.plot import Plot
from motes.viewer import assets, details
from motes.viewer.contents import scene_message, step_message, step_refusal
from motes.viewer.controls import Controls
from motes.viewer.points import ViewerPoints
from motes.viewer.shapes import paint_messages
from motes.viewer.slider import FileSlider, slider_of
from motes.viewer.wire import Message, pack

_MOST_FRAME_BYTES = 2**25


def save_html(plot: Plot, path: PathLike, still: Callable[[Plot], Array], time: Any = None) -> None:
    """`still` makes an RGBA picture, for a browser that cannot draw the points."""
    slider = slider_of(plot, time)
    if slider and time is not None:
        plot = slider.at(plot, slider.step_of(plot) or 0)
    points = ViewerPoints.of(plot)
    space, color = points.space, Controls.of(plot).color
    tables = _tables(points)
    held = {column["name"] for column in tables[0][0]}
    # A trajectory would need each of its frames in each colour.
    choices = [] if isinstance(slider, FileSlider) else points.color_choices
    colors = [name for name in choices if name in held or name == color]
    scene = scene_message(points, space, plot, colors, slider)
    scene["tables"] = tables
    others = [name for name in (None, *scene["colors"]) if name != color]
    paints = [paint_messages(points, space, name)[0] for name in others]
    archive: Message = {"scene": scene, "paints": paints}
    if isinstance(slider, FileSlider):
        archive["steps"] = steps = _frames(slider, points, color)
        scene["time"]["steps"] = [each["step"] for each in steps]
    if plot.view.shadows == "bounce":
        notice('An HTML file cannot bounce light, so it shows shadows="volume".')

    packed = base64.b64encode(zlib.compress(pack(archive), 4)).decode()
    body = (
        f"{assets.image(still(plot), 'motes-still')}\n"
        f'<script id="archive" type="application/octet-stream">{packed}</script>'
    )
    text = assets.page("host-file.js", plot.page.title, body=body)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _frames(slider: FileSlider, points: ViewerPoints, color: str | None) -> list[Message]:
    """The answer for each frame, or for as many as there is room for."""
    own, space = slider.step_of(points.plot), points.space

    def answer(step: int) -> Message:
        try:
            moved = ViewerPoints.of(slider.at(points.plot, step))
            return step_message(moved, space, step, color) | {"tables": _tables(moved)}
        except MotesError as error:
            notice((refusal := step_refusal(step, error))["text"])
            return refusal

    room = max(_MOST_FRAME_BYTES // len(pack(answer(own))), 2)
    spread = np.linspace(0, slider.count - 1, min(room, slider.count)).round().astype(int)
    steps = sorted({own, *spread.tolist()})
    if len(steps) < slider.count:
        notice(f"The file holds {len(steps):,} of {slider.count:,} frames, evenly spaced.")
    return list(map(answer, steps))


def _tables(points: ViewerPoints) -> list[list[list[Message]]]:
    """The columns of each layer of each panel."""
    return [
        [
            [details.stored(*column) for column in details.asked_for(*pair).items()]
            for pair in zip(panel.panel.layers, panel.clouds, strict=True)
        ]
        for panel in points.panels
    ]
