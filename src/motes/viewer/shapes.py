"""The parts of a message that carry a plot's shapes and their colours.

A point takes 12 bytes for its place and 3 for its colour. Where they are needed, it takes 2 more
for its radius, and 1 each for its group, its opacity and its row number.
"""

import numpy as np

from motes.checks import Array
from motes.plot.layer import DataLayer
from motes.renderers.density.layout import GridLayout
from motes.renderers.gl import uniforms
from motes.renderers.gl.uniforms import ShaderSpace
from motes.scene.shape_arrays import ShapeArrays
from motes.viewer.groups import Groups
from motes.viewer.keys import key_messages
from motes.viewer.points import PanelPoints, ViewerPoints, drawing_order, scene_of
from motes.viewer.wire import Message, listed, narrowed


def shapes_message(points: ViewerPoints, space: ShaderSpace, color: str | None) -> Message:
    """The first panel's shapes are at the top, and those of the others in `morePanels`."""
    firsts = [each.panel.layers[0] for each in points.panels]
    clouds = [layer.cloud if isinstance(layer, DataLayer) else layer for layer in firsts]
    first, *others = (
        _geometry(panel, points.plot.domain.layout if points.plot.domain else None, space)
        | {"paint": paint, "rowSet": clouds.index(cloud)}
        for panel, paint, cloud in zip(
            points.panels, paint_messages(points, space, color), clouds, strict=True
        )
    )
    return first | {"morePanels": others}


def paint_messages(points: ViewerPoints, space: ShaderSpace, color: str | None) -> list[Message]:
    """One for each panel. The first has the keys of all."""
    plot = points.colored_by(color)
    groups, paints = Groups.of(plot), list[Message]()
    counts = np.zeros(groups.count + 1, int)
    for panel, plain in zip(plot.panels, points.panels, strict=True):
        scene, order, numbers = scene_of(plot, panel), plain.order, None
        if groups.count:
            numbers = np.concatenate([groups.numbers(layer) for layer in panel.layers])
            counts += np.bincount(numbers, minlength=len(counts))
        paints.append(
            {
                "type": "paint",
                "color": color,
                "colors": _levels(scene.spheres.colors[order]),
                "radii": _radii(space.length(scene.spheres.radii[order])),
                "segmentColors": _levels(scene.segments.colors[drawing_order(scene.segments)]),
                "groups": None if numbers is None else narrowed(numbers)[order],
            }
        )
    paints[0]["keys"] = key_messages(plot, groups, counts) if plot.page.legend or color else []
    return paints


def _geometry(panel: PanelPoints, layout: GridLayout | None, space: ShaderSpace) -> Message:
    scene, spheres = panel.scene, panel.scene.spheres
    layout = layout or GridLayout.of(scene)
    return {
        "centers": space.place(spheres.centers[panel.order]).astype(np.float32),
        "rows": _rows(panel.rows),
        "starts": panel.starts,
        "selectable": panel.starts[1],
        "opaque": scene._opaque,
        "segments": _segments(panel, space) if len(scene.segments) else None,
        "grid": {
            "shape": layout.shape,
            "radius": float(space.length(layout.radius)),
            "uniforms": listed(space.grid(layout)),
        },
    } | _looks(spheres, panel.order)


def _segments(panel: PanelPoints, space: ShaderSpace) -> Message:
    segments = panel.scene.segments
    order = drawing_order(segments)
    return {
        "starts": space.place(segments.starts[order]).astype(np.float32),
        "ends": space.place(segments.ends[order]).astype(np.float32),
        "radii": space.length(segments.radii[order]).astype(np.float32),
        "joins": None,
    } | _looks(segments, order)


def _looks(shapes: ShapeArrays, order: Array) -> Message:
    """Each run of one material is a batch."""
    materials = shapes._material_ids[order]
    runs = np.split(materials, np.flatnonzero(np.diff(materials)) + 1) if len(order) else []
    return {
        "opacity": None if shapes._opaque else _levels(shapes.opacity[order]),
        "batches": [
            {"count": len(run), "finish": listed(uniforms.finish(shapes._palette[run[0]]))}
            for run in runs
        ],
    }


def _levels(shares: Array) -> Array:
    return np.asarray(shares * 255 + 0.5).astype(np.uint8)


def _rows(rows: Array) -> Message | None:
    """Each as a byte's step from the one before. A step of 0 stands for the next of `leaps`."""
    steps = np.diff(rows, prepend=-1)
    if (steps == 1).all():
        return None
    short = (steps > 0) & (steps < 256)
    return {"steps": (steps * short).astype(np.uint8), "leaps": narrowed(steps[~short])}


def _radii(radii: Array) -> Message:
    """In 16-bit steps on a logarithmic scale from the least to the most."""
    low, high = (float(radii.min()), float(radii.max())) if len(radii) else (1.0, 1.0)
    if low == high:
        return {"low": low, "high": high, "steps": None}
    steps = np.log(radii / low) / np.log(high / low) * 0xFFFF
    return {"low": low, "high": high, "steps": steps.round().astype(np.uint16)}
