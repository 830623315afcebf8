"""A command's INPUT as a plot."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from motes.cli.terminal import say
from motes.cli.words import read_annotation, read_list
from motes.data.sources.faces import MeshSource
from motes.data.sources.tiles import as_one_source
from motes.errors import MotesError
from motes.executor import Executor
from motes.figure.functions import source_of
from motes.figure.recording import recorded, source_named
from motes.movie.plan import MoviePlan
from motes.plot.arguments import checked
from motes.plot.grids import lettered
from motes.plot.marks.arrows import Arrows
from motes.plot.marks.boxes import Boxes
from motes.plot.marks.lines import Lines
from motes.plot.marks.mark import Mark
from motes.plot.marks.mesh import Mesh
from motes.plot.marks.points import Points
from motes.plot.options import MARK_OPTIONS, Options, PlotOptions, declarations
from motes.plot.plot import Plot
from motes.plot.presets import Preset
from motes.plot.time.first_step import Shown
from motes.plot.time.strip import fit_frames
from motes.plot.time.tracks import StepTrack
from motes.plot.view.pose import AZIM, ELEV, Pose, axis_name
from motes.scene.file import load_scene

_MARKS: dict[str | None, type[Mark]] = {
    None: Points,
    "lines": Lines,
    "vectors": Arrows,
    "extents": Boxes,
    "mesh": Mesh,
}
_SCENE_OPTIONS = ("shadows", "camera", "light", "background", "aperture")


def one_source(paths: list[Path]) -> Any:
    """One file, what came through a pipe, a trajectory's files, or tiles."""
    return as_one_source(paths if paths[1:] else paths[0])


def is_scene(source: object) -> bool:
    return isinstance(source, os.PathLike) and Path(source).suffix.lower() == ".toml"


def open_plot(
    paths: list[Path],
    given: dict[str, Any],
    executor: Executor | None = None,
    as_lines: bool = False,
    as_mesh: bool = False,
    movie: MoviePlan | None = None,
) -> Plot:
    """Read a data file or a scene file, and say what was chosen for the user."""
    source = one_source(paths)
    kinds = {name: True for name, is_on in (("lines", as_lines), ("mesh", as_mesh)) if is_on}
    if is_scene(source):
        return _scene_plot(Path(source), given | kinds)
    mark, kind = _mark_of(given | kinds)
    rows = MeshSource(source) if as_mesh else source_of(source, executor)
    plot = fit_frames(rows, mark, kind(**given), _played(movie))
    plot = recorded(
        plot, "scatter" if mark is Points else mark.__name__.lower(), source_named(paths), given
    )
    layer, pose = plot.data_layers[0], plot.view.pose
    count = layer.cloud.count
    say(f"{count:,} point{'s' * (count != 1)}, at {', '.join(layer.cloud.axes)}")
    if "color" not in given and "panels" not in given:
        say(f"Coloured by {layer.style.coloring.about}; --color picks a column")
    if (
        pose
        and Preset.of(layer.cloud).finds_up
        and "camera" not in given
        and (flags := _chosen_pose(pose, given))
    ):
        say(f"Seen with {flags}, to suit the scan")
    return plot


def with_words(plot: Plot, annotations: list[str] | None, letters: bool, rows: str | None) -> Plot:
    """The plot with what `annotate` and `grid` would add in Python."""
    for text, point in map(read_annotation, annotations or ()):
        plot = plot.annotated(text, point)
    return lettered(plot, letters, None if rows is None else read_list(rows))


def _played(movie: MoviePlan | None) -> Shown | None:
    """The frames of a trajectory file that a movie shows, if it plays any."""
    if not movie or "trajectory" not in movie.motions or movie.time is not None:
        return None
    return lambda count: dict.fromkeys(StepTrack.through(count, movie.frames).picks.tolist())


def _mark_of(given: dict[str, Any]) -> tuple[type[Mark], type[PlotOptions]]:
    """The mark that the flags ask for, and its options, which must hold all the other flags."""
    flag = next(filter(given.__contains__, MARK_OPTIONS), None)
    kind = MARK_OPTIONS[flag] if flag else Options
    for name in given.keys() - {flag, *(name for name, _, _ in declarations(kind))}:
        if flag:
            raise MotesError(f"--{name.replace('_', '-')} does not go with --{flag}.")
        owner = next(each for each, its in MARK_OPTIONS.items() if hasattr(its, name))
        hint = " To pick out groups of points, use --highlight." * (name == "group")
        raise MotesError(f"--{name} is for --{owner}.{hint}")
    return _MARKS[flag], kind


def _chosen_pose(chosen: Pose, given: dict[str, Any]) -> str:
    """The flags for what was not asked for and is not the usual."""
    pose = {"up": axis_name(chosen.up), "elev": f"{chosen.elev:g}", "azim": f"{chosen.azim:g}"}
    usual = {"up": "z", "elev": f"{ELEV:g}", "azim": f"{AZIM:g}"}
    return " ".join(f"--{n} {v}" for n, v in pose.items() if n not in given and v != usual[n])


def _scene_plot(path: Path, given: dict[str, Any]) -> Plot:
    for name in given:
        if name not in _SCENE_OPTIONS:
            allowed = ", ".join(f"--{name}" for name in _SCENE_OPTIONS)
            raise MotesError(f"--{name.replace('_', '-')} is for data. A scene takes {allowed}.")
    options, scene = checked(Options(**given)), load_scene(path)
    shadows = given.get("shadows", "hard")
    plot = recorded(
        Plot.of_scene(scene, shadows), "Figure", source_named(path), {"shadows": shadows}
    )
    if "background" in given:
        plot = plot.with_view(plot.view.with_background(options.background))
    plot = plot.seen_by(options.camera) if options.camera else plot
    view = plot.view.with_light(options.light) if options.light else plot.view
    if "aperture" in given:
        view = view.with_camera(replace(view.camera, aperture=options.aperture))
    return replace(plot, view=view, inputs=(path.expanduser().absolute(),))
