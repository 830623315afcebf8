"""Write a plot to the kind of file that a request names."""

from dataclasses import replace

from motes.checks import Array
from motes.errors import notice
from motes.executor import LOCAL, Executor
from motes.export.request import VECTOR_SUFFIXES, ExportRequest
from motes.images import save_image
from motes.output import replacing
from motes.page.page_layout import PageLayout, decorations
from motes.page.size import PageSize
from motes.plot.layer import DataLayer, Layer
from motes.plot.marks.oriented import Oriented
from motes.plot.marks.points import Points
from motes.plot.plot import Plot
from motes.scene import Frame
from motes.scene.file import save_scene
from motes.scene.memory import FRAME_BYTES, check_memory, memory_for
from motes.scene.settings import RenderOptions
from motes.threads import aside

NOTEBOOK_SIZE = 880, 660
_PAGE_BYTES = 4  # for each pixel. A renderer checks for what it needs itself.


def export(plot: Plot, request: ExportRequest, executor: Executor = LOCAL) -> list[Frame]:
    """Return the frames that a still was made from. `executor` shares out a movie's frames."""
    if request.movie:
        from motes.movie.pipeline import save_movie

        with memory_for(*request.size.pixels, _PAGE_BYTES):
            save_movie(plot, request.movie, request.size, request.options, executor)
    elif request.suffix == ".html":
        from motes.viewer.archive import save_html

        save_html(plot, request.path, preview, request.time)
    elif request.suffix in (".toml", ".sb3"):
        _save_scene(plot, request)
    else:
        with memory_for(*request.size.pixels, _PAGE_BYTES):
            return _save_still(plot, request)
    return []


def preview(plot: Plot) -> Array:
    """The page as RGBA, at the size of a notebook's output."""
    layout = PageLayout.lay_out(plot, PageSize.checked(*NOTEBOOK_SIZE))
    return layout.compose(layout.render(RenderOptions()))


def _save_still(plot: Plot, request: ExportRequest) -> list[Frame]:
    layout = PageLayout.lay_out(plot, request.size)
    check_memory(*layout.picture_size, FRAME_BYTES * len(plot.pictures))
    if request.suffix in VECTOR_SUFFIXES:
        frames = layout.render(request.options)
        with replacing(request.path) as draft:
            draft.write_bytes(layout.document(frames, request.suffix[1:]))
        return frames
    with aside(layout.draw_paper, threads := request.options.threads):
        frames = layout.render(request.options)
    save_image(layout.compose(frames, threads), request.path, request.size.dpi, threads)
    return frames


def _save_scene(plot: Plot, request: ExportRequest) -> None:
    scene = (plot if request.suffix == ".toml" else _in_spheres(plot)).whole_scene()
    if left_out := decorations(plot) + ["other panels"] * (len(plot.pictures) > 1):
        notice(f"A {request.suffix} file holds the scene without its {' and '.join(left_out)}.")
    if request.suffix == ".toml":
        save_scene(scene, request.path)
        return
    from motes.scratch import save_project

    save_project(
        scene,
        request.path,
        shadows=plot.view.shadows,
        thumbnail=request.thumbnail,
        block=request.block,
        samples=request.options.samples or 1,
    )


def _in_spheres(plot: Plot) -> Plot:
    """The plot with spheres in the place of points that are discs or ellipsoids."""

    def rounded(layer: Layer) -> Layer:
        if not (isinstance(layer, DataLayer) and isinstance(layer.marks[0], Oriented)):
            return layer
        notice("Scratch draws only spheres, so they take the place of discs and ellipsoids.")
        return replace(layer, marks=(Points(), *layer.marks[1:]))

    return plot.with_layers(rounded)
