"""A viewer in one HTML file, which holds the answers that Python would have given."""

import base64
import zlib
from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import MotesError, notice
from motes.output import PathLike, replacing
from motes.plot.layer import Layer
from motes.plot.plot import Plot
from motes.renderers.gl.uniforms import ShaderSpace
from motes.viewer import assets, details
from motes.viewer.contents import page_message, scene_message, step_message, step_refusal
from motes.viewer.points import ViewerPoints
from motes.viewer.publishing import published
from motes.viewer.shapes import paint_messages
from motes.viewer.slider import FileSlider, slider_of
from motes.viewer.wire import Message, pack

_MOST_FRAME_BYTES = 2**25
_SMALL_BYTES = 2**20  # such a file is mostly shaders, which repay the slowest compression


def save_html(plot: Plot, path: PathLike, still: Callable[[Plot], Array], time: Any = None) -> None:
    """Write the file. `still` makes an RGBA picture, for a browser that cannot draw the points."""
    times = chain([time], repeat(None))
    parts, answers = zip(*map(_answers, [plot, *plot.neighbours], times), strict=True)
    for each in answers:
        each["scene"]["page"] = page_message(plot)
    if any(part.view.shadows == "bounce" for part in parts):
        notice('An HTML file bounces light only with WebGPU. Without, it shows shadows="volume".')

    data = pack({"parts": answers})
    packed = base64.b64encode(zlib.compress(data, 9 if len(data) < _SMALL_BYTES else 4)).decode()
    body = (
        f"{assets.image(still(Plot.of_parts(parts)), 'motes-still')}\n"
        f'<script id="archive" type="application/octet-stream">{packed}</script>'
    )
    text = assets.page("host-file.js", plot.page.title, body=body)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _answers(plot: Plot, time: Any) -> tuple[Plot, Message]:
    """One view's plot as the file opens on it, and all that the viewer may ask about it."""
    whole, plot = plot, published(plot)
    slider = slider_of(plot, time)
    if slider and time is not None:
        plot = slider.at(plot, slider.step_of(plot) or 0)
    elif slider and slider.step_of(plot) is None:  # nobody asked for this column
        slider = None
    points = ViewerPoints.of(plot)
    # A trajectory would need each of its frames in each colour.
    colors = [] if isinstance(slider, FileSlider) else _color_choices(points)
    scene = scene_message(points, points.space, plot, plot.view, colors, slider)
    scene["tables"] = _tables(points)
    paints = [paint_messages(points, points.space, name)[0] for name in scene["colors"]]
    archive: Message = {"scene": scene, "paints": paints}
    if isinstance(slider, FileSlider):
        archive["steps"] = steps = _frames(slider, whole, points.space)
        scene["time"]["steps"] = [each["step"] for each in steps]
        scene["bounds"] = [bounds for each in steps for bounds in each.get("bounds", ())]
    if points.layer:  # colours are asked for by name, and that must be the one that is shown
        labels = points.layer.style.labels
        scene["ownColor"] = labels.name(scene["ownColor"], "color")
        scene["colors"] = [labels.name(name) for name in scene["colors"]]
        for paint in paints:
            paint["color"] = labels.name(paint["color"])
    return plot, archive


def _color_choices(points: ViewerPoints) -> list[str]:
    held = details.asked_for(points.plot.layers[0], points.panels[0].clouds[0])
    return [name for name in points.color_choices if name in held]


def _frames(slider: FileSlider, plot: Plot, space: ShaderSpace) -> list[Message]:
    """The answer for each frame, or for as many as there is room for."""
    own = slider.step_of(plot)

    def answer(step: int) -> Message:
        try:
            moved = ViewerPoints.of(published(slider.at(plot, step)))
            return step_message(moved, space, step, None) | {"tables": _tables(moved)}
        except MotesError as error:
            notice(step_refusal(step, error)["text"])
            # The reason names the file, and quotes it.
            return step_refusal(step, MotesError("It is damaged."))

    room = max(_MOST_FRAME_BYTES // len(pack(answer(own))), 2)
    spread = np.linspace(0, slider.count - 1, min(room, slider.count)).round().astype(int)
    steps = sorted({own, *spread.tolist()})
    if len(steps) < slider.count:
        notice(f"The file holds {len(steps):,} of {slider.count:,} frames, evenly spaced.")
    return list(map(answer, steps))


def _tables(points: ViewerPoints) -> list[list[list[Message]]]:
    """The columns of each layer of each panel."""

    def table(layer: Layer, cloud: Cloud | None) -> list[Message]:
        columns = details.as_labelled(layer, details.asked_for(layer, cloud))
        return [details.stored(*column) for column in columns]

    return [list(map(table, panel.panel.layers, panel.clouds)) for panel in points.panels]
