"""The messages that carry a figure to the browser."""

from dataclasses import asdict, replace
from itertools import accumulate

import numpy as np

from motes import limits
from motes.checks import Vector
from motes.page.headings import letter_of
from motes.page.panel_grid import panel_aspect
from motes.plot import studio
from motes.plot.edits import FINISH_CHOICES
from motes.plot.plot import Plot
from motes.plot.view.pose import facing
from motes.plot.view.view import View
from motes.renderers.density.lighting import frame_shadows
from motes.renderers.gl import uniforms
from motes.renderers.gl.sources import sources
from motes.renderers.gl.uniforms import ShaderSpace
from motes.renderers.grid_layout import GridLayout
from motes.scene import FINISHES, Floor, Plane, Scene, Shapes
from motes.scene import model as light_model
from motes.scene.color import to_hex, to_linear
from motes.scene.geometry import unit
from motes.scene.materials import as_material
from motes.viewer.annotations import (
    axes_message,
    is_flat,
    plain,
    scale_bar_message,
    scale_messages,
    tripod_message,
)
from motes.viewer.assets import without_comments
from motes.viewer.controls import PAGE_COLORS, SIZE_RANGE, Controls, themed
from motes.viewer.points import ViewerPoints
from motes.viewer.selection import SelectedRows, sources_message
from motes.viewer.shapes import shapes_message
from motes.viewer.slider import ColumnSlider, Slider
from motes.viewer.tracer import tracing_message
from motes.viewer.wire import Message, listed

# The pointer's lamp stands `standoff` in front of what is pointed at. Lengths are shares of the
# cloud's radius.
_LAMP = {"standoff": 0.3, "falloff": 0.42, "size": 0.04, "intensity": 2.0}
_CONSTANTS = (
    "HIT_DENSITY",
    "MAX_CROSS_SECTION",
    "PIXEL_STEP",
    "PLANE_TEXELS",
    "GOLDEN_TURN",
    "PROBE_SPACING",
    "MAX_SEGMENT_PROBES",
    "SHEET_DEPTH",
    "WIDEST_SHELL",
)
_LIMITS = ("MAX_LIGHTS", "MAX_VIEWER_PIXELS", "MAX_VIEWER_SIDE")


def scene_message(
    points: ViewerPoints,
    world: ShaderSpace,
    plot: Plot,
    own_view: View,
    colors: list[str],
    slider: Slider | None,
) -> Message:
    """All that a viewer needs to open on `plot`. It may ask to colour by any of `colors`.

    `own_view` holds the light and the background that the figure has when left alone.
    """
    layer, controls = points.layer, Controls.of(plot, own_view, slider)
    own_view = own_view.with_camera(plot.view.camera)
    scene, style = points.plot.with_view(own_view).whole_scene(), layer.style if layer else None
    palette = {*next(iter(scene.shapes), scene.spheres).palette}
    own, axes = style.coloring.about if style else "", axes_message(plot)
    first_step = None if isinstance(slider, ColumnSlider) else controls.step
    return shapes_message(points, world, controls.color, slider) | {
        "type": "scene",
        "title": plot.page.title and plain(plot.page.title),
        "sources": sources_message(plot),
        "flat": is_flat(plot),
        "axes": axes,
        "seeThrough": axes is not None,
        "scaleBar": scale_bar_message(plot),
        "tripod": tripod_message(plot),
        "time": slider and slider.message(plot),
        "scales": scale_messages(plot),
        "isPlot": style is not None,
        "world": {"middle": world.middle.tolist(), "size": world.size},
        "planes": [_plane(plane, own_view, scene, world) for plane in scene.planes],
        "floor": scene.floor and _plane(scene.floor, own_view, scene, world),
        "lighting": lighting_message(own_view),
        "vertical": unit(_vertical(own_view)).tolist(),
        "themes": themes_message(points, own_view),
        "finishes": {name: _finish(points, name) for name in FINISH_CHOICES},
        "ownFinish": next((n for n in FINISH_CHOICES if palette == {FINISHES[n]}), None),
        "ownColor": own or "as given",
        "colors": [name for name in colors if name != own],
        "sizeRange": SIZE_RANGE,
        "shadows": plot.view.shadow_mode,
        "firstView": Controls(controls.camera, controls.shadows, step=first_step).write(),
        "view": controls.write(),
        "selected": SelectedRows().message(),
        "tracing": tracing_message(scene, plot.view.shadow_mode, world),
        "shaders": {
            name: (without_comments(vertex), without_comments(fragment), varyings)
            for name, (vertex, fragment, varyings) in sources().items()
        },
        "constants": {name: getattr(light_model, name) for name in _CONSTANTS}
        | {name: getattr(limits, name) for name in _LIMITS},
    }


def page_message(whole: Plot) -> Message:
    """How all the page's pictures are laid out and headed, and what each part is called."""
    page, parts = whole.page, whole.parts
    letters = [letter_of(page.letters, number) for number in range(len(whole.pictures))]
    firsts = accumulate((len(part.panels) for part in parts), initial=0)
    names = (
        " ".join(filter(None, [letters[first], plain(part.panels[0].title)]))
        for part, first in zip(parts, firsts, strict=False)
    )
    return {
        "columns": page.ncols,
        "aspect": float(np.mean([panel_aspect(part) for part, _ in whole.pictures])),
        "letters": letters,
        "rowTitles": [*map(plain, page.row_titles)],
        "parts": [name or f"Figure {number}" for number, name in enumerate(names, start=1)],
    }


def step_message(points: ViewerPoints, world: ShaderSpace, step: int, color: str | None) -> Message:
    return shapes_message(points, world, color) | {"type": "step", "step": step}


def step_refusal(step: int, error: Exception) -> Message:
    return {"type": "error", "step": step, "text": f"Frame {step} cannot be shown. {error}"}


def themes_message(points: ViewerPoints, view: View) -> Message:
    """The page's colour and the shaders' uniforms, for the view's own background and each theme."""
    return {theme or "own": _theme(points, view, theme) for theme in (None, *PAGE_COLORS)}


def lighting_message(view: View) -> Message:
    """The figure's own lights, and how a lamp is to be made in their place."""
    usual, pose = view.setting.ambient, view.pose
    return {
        "lights": [asdict(light) for light in view.lights],
        "key": _key_directions(pose.up) if pose and view.light_follows_camera else None,
        "lamp": _LAMP,
        "ambient": {
            "own": studio.ambient_beside(view.lights[0], usual) if pose else usual,
            "usual": usual,
            "dimmed": studio.DIMMED_AMBIENT if pose else usual,
        },
    }


def _plane(plane: Plane | Floor, view: View, scene: Scene, world: ShaderSpace) -> Message:
    """A plane's uniforms. Its shadows' texture stays in place while a light moves."""
    normal = unit(plane.normal)
    lights = () if view.light_follows_camera else scene.lights
    origin, axes = frame_shadows(GridLayout.of(scene), lights, plane.point, normal)
    values = {
        "u_plane_origin": world.place(origin),
        "u_plane_axes": axes * world.size,
        "u_plane_normal": normal,
    }
    if isinstance(plane, Plane):
        values |= world.checker(plane) | uniforms.finish(as_material("material", plane.material))
    return listed(values)


def _key_directions(up: Vector) -> Message:
    """The way to the key light along the camera's own axes, from straight below to above."""
    cameras = [facing(up, elev, 0) for elev in range(-90, 91, 5)]
    ways = [camera.axes @ np.array(studio.key_light(camera, up).direction) for camera in cameras]
    return {"up": unit(up).tolist(), "ways": np.array(ways).tolist()}


def _vertical(view: View) -> Vector:
    """The axis that the camera orbits. Seen from straight above, its own `up` is level."""
    camera, pose = view.camera, view.pose
    return pose.up if pose and abs(camera.axes[0] @ unit(pose.up)) < 1e-6 else camera.up


def _theme(points: ViewerPoints, own: View, theme: str | None) -> Message:
    view = themed(own, own, theme)
    scene = replace(points.plot.with_view(view).whole_scene(), shadow_depth=None)  # as paints say
    page = scene.backdrop.horizon
    return {
        "page": to_hex(page),
        "dark": theme == "dark" if theme else bool(to_linear(page) @ light_model.LUMINANCE < 0.19),
        "repainted": scene.background != own.setting.background,
        "uniforms": listed(uniforms.look(scene) | {"u_transparent": False}),
    }


def _finish(points: ViewerPoints, name: str) -> Message:
    look = uniforms.look(points.plot.view.scene(Shapes(), [FINISHES[name]]))
    changed = ("u_clamp", "u_environment") if points.plot.view.pose else ()
    return {
        "surface": listed(uniforms.finish(FINISHES[name])),
        "look": listed({name: look[name] for name in changed}),
    }
