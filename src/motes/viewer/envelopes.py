"""What `static/envelopes.js` needs to fit shells again, to the points a cut or a step leaves."""

from motes.plot.layer import DataLayer
from motes.plot.marks import envelopes
from motes.renderers.gl import uniforms
from motes.viewer.points import PanelPoints
from motes.viewer.wire import Message, listed, narrowed


def envelopes_message(panel: PanelPoints) -> Message | None:
    layers = []
    for number, (layer, cloud) in enumerate(zip(panel.panel.layers, panel.clouds, strict=True)):
        if not (cloud and isinstance(layer, DataLayer)):
            continue
        (start, stop), coloring = panel.starts[number : number + 2], layer.style.coloring
        for mark in layer.marks:
            if isinstance(mark, envelopes.Envelopes):
                shells = envelopes.shell_numbers(cloud, coloring)[panel.order[start:stop] - start]
                color = None if envelopes.has_own_colors(coloring) else envelopes.GREY
                own = {"kind": mark.kind, "color": color, "dimensions": len(cloud.axes)}
                layers.append(
                    own | {"above": mark.above, "start": start, "shells": narrowed(shells)}
                )
    if not layers:
        return None
    return {
        "layers": layers,
        "finish": listed(uniforms.finish(envelopes.GLASS)),
        "opacity": envelopes.FACE_OPACITY,
        "chiSquared": envelopes.CHI_SQUARED,
    }
