"""A viewer in one HTML file, which holds the answers that Python would have given."""

import base64
import zlib
from collections.abc import Callable

from motes.checks import Array
from motes.output import PathLike, replacing
from motes.plot.plot import Plot
from motes.viewer import assets, details
from motes.viewer.contents import scene_message
from motes.viewer.controls import Controls
from motes.viewer.points import ViewerPoints
from motes.viewer.shapes import paint_messages
from motes.viewer.wire import Message, pack


def save_html(plot: Plot, path: PathLike, still: Callable[[], Array]) -> None:
    """`still` makes an RGBA picture, for a browser that cannot draw the points."""
    points, color = ViewerPoints.of(plot), Controls.of(plot).color
    space, columns = points.space, details.asked_for(points.plot.panels[0].layers[0])
    colors = [name for name in points.color_choices if name in columns or name == color]
    scene = scene_message(points, space, plot, colors)
    others = [name for name in (None, *scene["colors"]) if name != color]
    archive = {
        "scene": scene | {"tables": _tables(points)},
        "paints": [paint_messages(points, space, name)[0] for name in others],
    }
    packed = base64.b64encode(zlib.compress(pack(archive), 4)).decode()
    body = (
        f"{assets.image(still(), 'motes-still')}\n"
        f'<script id="archive" type="application/octet-stream">{packed}</script>'
    )
    text = assets.page("host-file.js", plot.page.title, body=body)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _tables(points: ViewerPoints) -> list[list[list[Message]]]:
    """The columns of each layer of each panel."""
    return [
        [
            [details.stored(*column) for column in details.asked_for(layer).items()]
            for layer in panel.layers
        ]
        for panel in points.plot.panels
    ]
