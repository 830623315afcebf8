"""A viewer in one HTML file, which holds the answers that Python would have given."""

import base64
import zlib
from collections.abc import Callable

from motes.checks import Array
from motes.output import PathLike, replacing
from motes.plot.plot import Plot
from motes.viewer import assets, details
from motes.viewer.contents import paint_message, scene_message
from motes.viewer.controls import Controls
from motes.viewer.points import ViewerPoints
from motes.viewer.wire import pack


def save_html(plot: Plot, path: PathLike, still: Callable[[], Array]) -> None:
    """`still` makes an RGBA picture, for a browser that cannot draw the points."""
    points, color = ViewerPoints.of(plot), Controls.of(plot).color
    columns = details.asked_for(points.layer)
    colors = [name for name in points.color_choices if name in columns or name == color]
    scene = scene_message(points, plot, colors)
    others = [name for name in (None, *scene["colors"]) if name != color]
    archive = {
        "scene": scene,
        "paints": [paint_message(points, name) for name in others],
        "columns": [details.stored(name, values) for name, values in columns.items()],
    }
    packed = base64.b64encode(zlib.compress(pack(archive), 4)).decode()
    body = (
        f"{assets.image(still(), 'motes-still')}\n"
        f'<script id="archive" type="application/octet-stream">{packed}</script>'
    )
    text = assets.page("host-file.js", plot.page.title, body=body)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
