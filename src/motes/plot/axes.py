"""3D axes: a grid on the three far walls of the data's box, with ticks along its outline."""

from collections.abc import Callable
from itertools import product

import numpy as np

from motes.checks import Array
from motes.plot.marks import Ink, Lines, Mark, Text, text_width, widest
from motes.plot.ticks import number_ticks
from motes.scene import Camera
from motes.text import printable

_TICK, _LABEL_SIZE, _NAME_SIZE = 3.5, 8.5, 10.0
# An axis that is shorter on the page, as one that points at the camera is, gets no ticks.
_SHORTEST = 28.0

Projection = Callable[[Array], Array]


def lay_out_axes(
    box: Array,
    names: tuple[str, ...],
    camera: Camera,
    pixels: tuple[int, int],
    scale: float,
    ink: Ink,
) -> list[Mark]:
    """For a picture with `scale` pixels to the point. Edges behind the camera are left out."""

    def project(points: Array) -> Array:
        return camera.project(points, *pixels) / scale

    eye = camera.position - box.mean(axis=0)
    facing = -camera._axes[2] if camera.projection == "orthographic" else eye
    far = np.where(facing > 0, box[0], box[1])
    marks: list[Mark] = []
    walls = []
    # An array's columns are numbered, and a number beside the ticks would pass for one.
    for axis, name in enumerate("xyz" if names == ("0", "1", "2") else names):
        edge = _outer_edge(box, axis, camera, project)
        values = np.empty(0)
        if edge is not None:
            values, labelled = _label_edge(*edge, axis, printable(name), project, ink)
            marks += labelled
        for value, across in product([*values, *box[:, axis]], {0, 1, 2} - {axis}):
            ends = np.array([far, far])
            ends[:, axis], ends[:, across] = value, box[:, across]
            walls.append(project(ends))
    segments = np.array(walls)
    return [Lines(segments[np.isfinite(segments).all(axis=(1, 2))], ink.faint, 0.5), *marks]


def _outer_edge(
    box: Array, axis: int, camera: Camera, project: Projection
) -> tuple[Array, Array] | None:
    """The lowest or leftmost edge along an axis, and the way out of the box from it."""
    corners = np.array([c for c in product(*box.T) if c[axis] == box[0, axis]])
    edges = np.stack([corners, corners], axis=1)
    edges[:, 1, axis] = box[1, axis]
    seen = project(edges.reshape(-1, 3)).reshape(-1, 2, 2)
    along = (seen[:, 1] - seen[:, 0]).mean(axis=0)
    if not np.hypot(*along) > _SHORTEST:
        return None
    upright = abs(camera._axes[1, axis]) > 0.3 and abs(camera._axes[0, axis]) < 0.05
    outward = np.array([-along[1], along[0]]) / np.hypot(*along)
    outward *= -np.sign(outward[0]) if upright else np.sign(outward[1]) or 1
    return edges[(seen.mean(axis=1) @ outward).argmax()], outward


def _label_edge(
    edge: Array, outward: Array, axis: int, name: str, project: Projection, ink: Ink
) -> tuple[Array, list[Mark]]:
    ends = project(edge)
    along = ends[1] - ends[0]
    length = float(np.hypot(*along))
    for most in range(int(np.clip(length / 28, 2, 7)), 1, -1):
        values, labels = number_ticks(edge[0, axis], edge[1, axis], most)
        points = np.tile(edge[0], (len(values), 1))
        points[:, axis] = values
        spots = project(points)
        extent = np.array([widest(labels, _LABEL_SIZE), _LABEL_SIZE])
        if (np.abs(np.diff(spots, axis=0)) > np.add(extent, (5, 2))).any(axis=1).all():
            break

    ticks = np.stack([spots, spots + _TICK * outward], axis=1)
    marks: list[Mark] = [Lines(np.vstack([[ends], ticks]), ink.text, 0.6)]
    for spot, label in zip(spots, labels, strict=True):
        half = np.abs(outward) @ (text_width(label, _LABEL_SIZE), _LABEL_SIZE) / 2
        x, y = spot + (_TICK + 2 + half) * outward
        marks.append(Text(x, y, label, _LABEL_SIZE, ink.text, "center"))
    x, y = ends.mean(axis=0) + (_TICK + np.abs(outward) @ extent + 1.1 * _NAME_SIZE) * outward
    slope = (np.degrees(np.arctan2(-along[1], along[0])) + 80) % 180 - 80
    marks.append(Text(x, y, name, _NAME_SIZE, ink.text, "center", angle=slope * (len(name) > 2)))
    return values, marks
