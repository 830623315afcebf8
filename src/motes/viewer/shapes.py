"""The parts of a message that carry a plot's shapes and their colours.

A point takes 12 bytes for its place and 3 for its colour. Where they are needed, it takes 2 more
for its radius, and 1 each for its group, its opacity and its row number.
"""

from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.renderers.bvh import Space
from motes.renderers.gl import uniforms
from motes.renderers.gl.uniforms import ShaderSpace
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives import primitives_of
from motes.scene import Cones, Spheres, balance, model
from motes.scene.shapes.arrays import ShapeArrays
from motes.viewer.annotations import names_message, plain, tags_message
from motes.viewer.envelopes import envelopes_message
from motes.viewer.groups import Groups
from motes.viewer.keys import key_messages
from motes.viewer.points import PanelPoints, ViewerPoints, drawing_order
from motes.viewer.slider import ColumnSlider, Slider, bounds_of
from motes.viewer.tracer import traced_paint
from motes.viewer.wire import Message, listed, narrowed


def shapes_message(
    points: ViewerPoints, space: ShaderSpace, color: str | None, slider: Slider | None = None
) -> Message:
    """Every panel's shapes: the first's at the top, and the others' in `morePanels`."""
    domain, messages = points.plot.domain, list[Message]()
    for panel, paint in zip(points.panels, paint_messages(points, space, color), strict=True):
        own: Message = {"paint": paint, "moments": None}
        if isinstance(slider, ColumnSlider):
            moments = map(slider.moments, panel.clouds, panel.counts)
            own["moments"] = narrowed(np.concatenate(list(moments)))[panel.order]
        layout = domain.layout if domain else GridLayout.of(panel.scene)
        messages.append(_geometry(panel, layout, space) | own)
    clouds = [cloud for panel in points.panels for cloud in panel.clouds if cloud is not None]
    return messages[0] | {
        "morePanels": messages[1:],
        "timeStep": next(filter(None, map(_own_step, clouds)), None),
        "bounds": [each.tolist() for each in bounds_of(clouds)],
    }


def paint_messages(points: ViewerPoints, space: ShaderSpace, color: str | None) -> list[Message]:
    """All that depends on the colours, for each panel. The first has the keys of all.

    That takes in all shapes but spheres, since a line is cut in two where its colour changes.
    """
    points = points.colored_by(color)
    plot, groups, paints = points.plot, Groups.of(points.plot), list[Message]()
    for panel in points.panels:
        order, numbers = panel.order, None
        if groups.count:
            parts = map(groups.numbers, panel.panel.layers, panel.clouds, panel.counts)
            numbers = narrowed(np.concatenate(list(parts)))[order]
        paints.append(
            {
                "type": "paint",
                "color": color,
                "colors": _levels(panel.spheres.colors[order]),
                "radii": _radii(space.length(panel.spheres.radii[order])),
                "bodies": _bodies(panel, space),
                "envelopes": envelopes_message(panel),
                "groups": numbers,
                "even": _even_light(plot, panel.panel),
                "traced": traced_paint(panel.scene, plot.view.shadow_mode, space),
                "names": names_message(plot, panel.panel),
                "tags": tags_message(plot, panel),
            }
        )
    paints[0]["keys"] = key_messages(plot, groups) if plot.page.legend else []
    return paints


def _even_light(plot: Plot, panel: Panel) -> Message | None:
    """How the panel's light is evened out, even while a lamp has taken its place."""
    depth = plot.shadow_depth(panel) if plot.view.pose else plot.view.setting.shadow_depth
    if depth is None:
        return None
    return {
        "shading": balance.even_shading(depth)._asdict(),
        "usualShadow": balance.USUAL_SHADOW,
        "luminance": model.LUMINANCE,
    }


def _geometry(panel: PanelPoints, layout: GridLayout, space: ShaderSpace) -> Message:
    return {
        "heading": plain(panel.panel.title) or None,
        "centers": space.place(panel.spheres.centers[panel.order]).astype(np.float32),
        "rows": _rows(panel.rows),
        "ids": None if (ids := panel.ids) is None else narrowed(ids),
        "starts": panel.starts,
        "selectable": panel.starts[1],
        "opaque": panel.scene.shapes.opaque,
        "grid": {
            "shape": layout.shape,
            "radius": float(space.length(layout.radius)),
            "uniforms": listed(space.grid(layout)),
        },
    } | _looks(panel.spheres, panel.order)


def _bodies(panel: PanelPoints, space: ShaderSpace) -> list[Message]:
    """All shapes but spheres, as `static/bodies.js` takes them."""
    messages = []
    for whole in primitives_of(replace(panel.scene.shapes, spheres=Spheres.empty())):
        primitive = whole.take(drawing_order(whole.shapes))
        radii, *attributes = primitive.attributes(Space(space.middle, space.size)).values()
        shapes, girths, anchors = primitive.shapes, primitive.girths(), panel.anchors(whole.KIND)
        assert radii is not None
        messages.append(
            {
                "program": primitive.PROGRAM,
                "radii": radii.astype(np.float32),
                "girths": None if girths is None else girths.astype(np.float32),
                "attributes": [None if each is None else _attribute(each) for each in attributes],
                "colors": _levels(shapes.colors),
                "anchors": None if anchors is None else narrowed(anchors[primitive.places]),
                "arrows": _arrows(shapes),
            }
            | _looks(shapes, np.arange(len(shapes)))
        )
    return messages


def _arrows(shapes: ShapeArrays) -> Message | None:
    """The two cones of each arrow. A layer's heads come straight after its shafts."""
    if not isinstance(shapes, Cones):
        return None
    heads = np.flatnonzero((shapes.end_radii == 0) & (shapes.anchors[:, 0] >= 0))
    shafts = heads - np.bincount(layers := shapes.layers[heads])[layers]
    return {"shafts": narrowed(shafts), "heads": narrowed(heads)} if len(heads) else None


def _attribute(values: Array) -> Message:
    narrow = values if values.dtype == np.int16 else values.astype(np.float32)
    return {"values": narrow, "size": values.shape[1]}


def _looks(shapes: ShapeArrays, order: Array) -> Message:
    """The shapes' opacity, and a batch for each run of one material."""
    materials = shapes.material_ids[order]
    runs = np.split(materials, np.flatnonzero(np.diff(materials)) + 1) if len(order) else []
    return {
        "opacity": None if shapes.opaque else _levels(shapes.opacity[order]),
        "batches": [
            {"count": len(run), "finish": listed(uniforms.finish(shapes.palette[run[0]]))}
            for run in runs
        ],
    }


def _levels(shares: Array) -> Array:
    return np.asarray(shares * 255 + 0.5).astype(np.uint8)


def _rows(rows: Array) -> Message | None:
    """Row numbers as a byte's step each. A step of 0 stands for the next of `leaps`."""
    steps = np.diff(rows, prepend=-1)
    if (steps == 1).all():
        return None
    short = (steps > 0) & (steps < 256)
    return {"steps": (steps * short).astype(np.uint8), "leaps": narrowed(steps[~short])}


def _radii(radii: Array) -> Message:
    """Radii as 16-bit steps on a logarithmic scale from the least to the most."""
    low, high = (float(radii.min()), float(radii.max())) if len(radii) else (1.0, 1.0)
    if low == high:
        return {"low": low, "high": high, "steps": None}
    steps = np.log(radii / low) / np.log(high / low) * 0xFFFF
    return {"low": low, "high": high, "steps": steps.round().astype(np.uint16)}


def _own_step(cloud: Cloud) -> str:
    """What its file calls the frame that a cloud is of. A time of 0 may stand for none."""
    step, time = cloud.dataset.step, cloud.dataset.time
    words = [f"step {step}"] * (step is not None) + [str(time)] * bool(time and time.value)
    return ", ".join(words)
