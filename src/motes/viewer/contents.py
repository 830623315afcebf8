"""The messages that carry a figure to the browser.

A point takes 12 bytes for its place and 3 for its colour. Where they are needed, it takes 2 more
for its radius, 1 for its group and 1 for its row number.
"""

from dataclasses import asdict, replace

import numpy as np

from motes import limits
from motes.checks import Array, Vector
from motes.plot.pose import facing
from motes.plot.style import Style
from motes.renderers.density.lighting import frame_shadows
from motes.renderers.gl import uniforms
from motes.renderers.gl.sources import sources
from motes.renderers.gl.uniforms import ShaderSpace
from motes.renderers.prepared import PreparedScene
from motes.scene import FINISHES, Floor, Plane
from motes.scene import model as light_model
from motes.scene.color import to_hex, to_linear
from motes.scene.geometry import unit
from motes.scene.materials import as_material
from motes.viewer import lamp
from motes.viewer.keys import keys
from motes.viewer.model import Model
from motes.viewer.subject import Subject
from motes.viewer.view import FINISH_CHOICES, PAGE_COLORS, SIZE_RANGE
from motes.viewer.wire import Message, listed, narrowed

_CONSTANTS = ("HIT_DENSITY", "MAX_CROSS_SECTION", "PIXEL_STEP", "PLANE_TEXELS")
_LIMITS = ("MAX_LIGHTS", "MAX_VIEWER_PIXELS", "MAX_VIEWER_SIDE")


def scene_message(model: Model, colors: list[str]) -> Message:
    """All that a viewer needs to open. It may ask to colour by any of `colors`."""
    subject, order = model.subject, model.order
    scene, style = subject.scene, subject.style
    spheres, world = scene.spheres, ShaderSpace(*scene._bulk)
    layout = PreparedScene(scene).grid()._layout
    materials, counts = np.unique(spheres._material_ids, return_counts=True)
    own = style.coloring.about if style else ""
    return {
        "type": "scene",
        "title": style.options.title if style else None,
        "axes": style.axes if style else ("x", "y", "z"),
        "isPlot": style is not None,
        "world": {"middle": world.middle.tolist(), "size": world.size},
        "centers": world.place(spheres.centers[order]).astype(np.float32),
        "rows": _rows(model.rows),
        "batches": [
            {"count": count, "finish": listed(uniforms.finish(spheres._palette[material]))}
            for material, count in zip(materials, counts.tolist(), strict=True)
        ],
        "grid": {
            "shape": layout.shape,
            "radius": float(world.length(layout.radius)),
            "uniforms": listed(world.grid(layout)),
        },
        "planes": [_plane(plane, subject, world) for plane in scene.planes],
        "floor": scene.floor and _plane(scene.floor, subject, world),
        "lighting": _lighting(subject),
        "vertical": unit(_vertical(subject)).tolist(),
        "themes": {theme or "own": _theme(model, theme) for theme in (None, *PAGE_COLORS)},
        "finishes": {name: _finish(model, name) for name in FINISH_CHOICES},
        "ownFinish": next((n for n in FINISH_CHOICES if spheres._palette == (FINISHES[n],)), None),
        "ownColor": own or "as given",
        "colors": [name for name in colors if name != own],
        "sizeRange": SIZE_RANGE,
        "sizeOption": _size_option(style),
        "shadows": "soft" if subject.shadows == "off" else subject.shadows,
        "firstView": model.first_view.write(),
        "view": model.view.write(),
        "selected": model.selected,
        "paint": paint_message(model, model.view.color),
        "shaders": sources(),
        "constants": {name: getattr(light_model, name) for name in _CONSTANTS}
        | {name: getattr(limits, name) for name in _LIMITS},
    }


def paint_message(model: Model, column: str | None) -> Message:
    paint, order = model.paint(column), model.order
    spheres, world = paint.subject.scene.spheres, ShaderSpace(*model.subject.scene._bulk)
    return {
        "type": "paint",
        "color": column,
        "colors": (spheres.colors[order] * 255 + 0.5).astype(np.uint8),
        "radii": _radii(world.length(spheres.radii[order])),
        "groups": paint.groups,  # only a plot has them, and its points keep their order
        "keys": keys(paint),
    }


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


def _plane(plane: Plane | Floor, subject: Subject, world: ShaderSpace) -> Message:
    """Its texture is laid out once, so that the sky's shadow is kept while a light moves."""
    scene, normal = subject.scene, unit(plane.normal)
    lights = () if subject.light_follows_camera else scene.lights
    origin, axes = frame_shadows(PreparedScene(scene).grid()._layout, lights, plane.point, normal)
    values = {
        "u_plane_origin": world.place(origin),
        "u_plane_axes": axes * world.size,
        "u_plane_normal": normal,
    }
    if isinstance(plane, Plane):
        values |= world.checker(plane) | uniforms.finish(as_material("material", plane.material))
    return listed(values)


def _lighting(subject: Subject) -> Message:
    scene, style = subject.scene, subject.style
    return {
        "lights": [asdict(light) for light in scene.lights],
        "key": _key_directions(style) if style and subject.light_follows_camera else None,
        "lamp": lamp.LAMP,
        "ambient": {
            "own": scene.ambient,
            "usual": style.ambient if style else scene.ambient,
            "dimmed": lamp.DIMMED_AMBIENT if style else scene.ambient,
        },
    }


def _key_directions(style: Style) -> Message:
    """The way to the key light along the camera's own axes, from straight below to above."""
    cameras = [facing(style.up, elev, 0) for elev in range(-90, 91, 5)]
    ways = [camera._axes @ np.array(style.key_light(camera).direction) for camera in cameras]
    return {"up": unit(style.up).tolist(), "ways": np.array(ways).tolist()}


def _vertical(subject: Subject) -> Vector:
    """What the camera orbits. Seen from straight above, its own `up` lies on the ground."""
    camera, style = subject.scene.camera, subject.style
    return style.up if style and abs(camera._axes[0] @ unit(style.up)) < 1e-6 else camera.up


def _theme(model: Model, theme: str | None) -> Message:
    scene = model.subject.staged(replace(model.first_view, theme=theme)).scene
    page = scene._backdrop.horizon
    return {
        "page": to_hex(page),
        "dark": theme == "dark" if theme else bool(to_linear(page) @ light_model.LUMINANCE < 0.19),
        "repainted": scene.background != model.subject.scene.background,
        "uniforms": listed(uniforms.look(scene) | {"u_transparent": False}),
    }


def _finish(model: Model, name: str) -> Message:
    look = uniforms.look(model.subject.staged(replace(model.first_view, finish=name)).scene)
    changed = ("u_clamp", "u_environment") if model.subject.plot else ()
    return {
        "surface": listed(uniforms.finish(FINISHES[name])),
        "look": listed({name: look[name] for name in changed}),
    }


def _size_option(style: Style | None) -> tuple[str, float] | None:
    """An option that is a plain number, which copied code can scale."""
    for name in ("size", "radius") if style else ():
        if style and isinstance(value := getattr(style.sizing, name), float):
            return name, value
    return None
