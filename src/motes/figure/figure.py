"""The handle that users hold on a `Plot`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.errors import each_notice_once, notice
from motes.executor import LOCAL, Executor
from motes.export.matplotlib_axes import draw_into, project_into
from motes.export.outputs import export, preview
from motes.export.request import ExportRequest
from motes.export.save_options import SaveOptions
from motes.export.tiling import render_pictures
from motes.figure.recording import recorded, source_named
from motes.figure.signature import method_taking
from motes.images import encode_png
from motes.output import PathLike
from motes.page.page_layout import PageLayout
from motes.page.size import PageSize
from motes.plot.arguments import as_light, as_viewpoint
from motes.plot.edits import Edits, Recipe
from motes.plot.plot import Plot
from motes.scene import Camera, Frame, Light, Scene, model
from motes.scene.settings import RenderOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from motes.viewer.link import FigureLink


class Figure:
    """A scene and the kind of shadows to draw it with. `scatter` makes one from data."""

    _plot: Plot  # all that is drawn; whatever changes the figure replaces it
    _executor: Executor | None = None
    _noticed: frozenset[str] = frozenset()  # the topics of the notices that making it gave
    _link: "FigureLink | None" = None  # to its viewers, once it is shown

    def __init__(self, scene: Scene, shadows: str = "hard") -> None:
        checks.instance("scene", scene, Scene)
        plot = Plot.of_scene(scene, checks.choice("shadows", shadows, model.SHADOW_MODES))
        self._plot = recorded(plot, "Figure", source_named(scene, "scene"), {"shadows": shadows})

    @property
    def scene(self) -> Scene:
        """What is drawn, in world space. Of several panels, it is the first one's."""
        return self._plot.whole_scene()

    @property
    def camera(self) -> Camera:
        """Set it to change the view. Until a plot's light is set, the light moves with it."""
        return self._plot.view.camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._plot = self._plot.seen_by(as_viewpoint(camera))
        if self._link:
            self._link.camera_changed()

    @property
    def light(self) -> Light | None:
        """The first light. Set it to a `Light`, or to the direction towards one."""
        return next(iter(self._plot.view.lights), None)

    @light.setter
    def light(self, light: Light | ArrayLike) -> None:
        self._plot = self._plot.with_view(self._plot.view.with_light(as_light(light)))
        if self._link:
            self._link.light_changed()

    @property
    def selection(self) -> list[int]:
        """The row numbers of the points that are selected in the viewer."""
        return self._link.selection if self._link else []

    def annotate(self, text: str, point: ArrayLike) -> "Figure":
        """Name a place in the data's own coordinates, or write in a corner such as "top left".

        Returns this figure.
        """
        self._plot = self._plot.annotated(text, point)
        return self

    def edit(
        self,
        *,
        camera: Any = None,
        light: Any = None,
        color: str | int | None = None,
        size: float | None = None,
        finish: str | None = None,
        hide: Any = None,
        xlim: Any = None,
        ylim: Any = None,
        zlim: Any = None,
        frame: int | None = None,
        step: Mapping[str, Any] | None = None,
        shadows: bool | None = None,
        background: Any = None,
    ) -> "Figure":
        """Do what the viewer's controls do, and return this figure. Nothing is fitted again, so
        the axes, the box, the floor and the other groups' colours stay as they are.

        `color` is another column, and `size` a factor. `hide` lists categories, in a dict by column
        if the panels differ. The limits cut. `frame` is a trajectory's, and `step` a column with
        one of its values: {"day": 3}. Each takes the place of an earlier edit of its kind.
        """
        edits = Edits(**{name: value for name, value in locals().items() if name != "self"})
        with each_notice_once(self._noticed):
            self._plot = edits.apply(self._plot)
        if self._link:
            self._link.edited(edits)
        return self

    def show(
        self,
        *,
        port: int = 0,
        browser: bool | None = None,
        block: bool | None = None,
        time: str | int | None = None,
    ) -> None:
        """Open the viewer: in the notebook, or else in a browser. The figure follows it.

        `browser=True` or a `port` opens a browser from a notebook or a console too. A script waits
        until the tab is closed, unless `block` is False. A trajectory gets a slider, and so does
        the column that `time` names.
        """
        from motes.viewer import hosts

        if time is not None:
            link_of(self).play(time)
        with each_notice_once(self._noticed):
            hosts.show(link_of(self), lambda: preview(self._plot), port, browser, block)

    def render(
        self,
        width: int = 1600,
        height: int = 1200,
        samples: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        backend: str = "cpu",
    ) -> Frame:
        """The points alone, with no legend, title or axes. `backend` is "cpu", "gpu" or "gl"."""
        options = RenderOptions(samples, seed, threads, backend)
        with each_notice_once(self._noticed):
            return render_pictures(self._plot, checks.picture_size(width, height), options)

    @method_taking(SaveOptions)
    def save(self, path: PathLike, options: SaveOptions) -> None:
        """Write a picture (.png, .jpg, .tif, .pdf, .svg), an .html viewer, a .toml or an .sb3.

        An .mp4, .gif, .webp or %04d.png is a movie.
        """
        request = ExportRequest.checked(path, self._plot.inputs, options)
        with each_notice_once(self._noticed):
            if lent := executor_of(options.client):
                export_on(lent, self._plot, request)
            else:
                export(self._plot, request, self._executor or LOCAL)

    def project(
        self,
        points: ArrayLike,
        width: int | str | None = None,
        height: int | str | None = None,
        *,
        dpi: float | None = None,
        font_size: float | None = None,
        ax: "Axes | None" = None,
    ) -> Array:
        """Where points in the data's own coordinates fall in what `save` draws: (N, 2) pixels.

        With `ax`, they are the coordinates of the axes that `to_matplotlib` has filled. With
        several panels, that is in the first.
        """
        if ax is not None:
            return project_into(ax, self._plot, self._plot.place("points", points))
        layout = PageLayout.lay_out(self._plot, PageSize.checked(width, height, dpi, font_size))
        return layout.project(self.camera, self._plot.place("points", points))

    def to_matplotlib(
        self,
        ax: "Axes",
        width: int = 1200,
        height: int = 900,
        *,
        samples: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        backend: str = "cpu",
    ) -> "Axes":
        """Draw into 2D axes, whose coordinates become those of `project(points, ax=ax)`."""
        if getattr(ax, "name", None) != "rectilinear":
            raise checks.refuse("ax", "ordinary 2D matplotlib axes", ax)
        size = checks.picture_size(width, height)
        with each_notice_once(self._noticed):
            draw_into(ax, self._plot, size, RenderOptions(samples, seed, threads, backend))
        return ax

    def _repr_png_(self) -> bytes:
        with each_notice_once(self._noticed):
            return encode_png(preview(self._plot))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_link": None}

    def __repr__(self) -> str:
        shapes = self._plot.panels[0].shapes
        kinds = [f"{self._plot.count:,} spheres"] * bool(self._plot.count or not len(shapes))
        kinds += [f"{len(each):,} {each.name()}" for each in shapes if each is not shapes.spheres]
        panels = len(self._plot.pictures)
        among = f" in the first of {panels} panels" if panels > 1 else ""
        return f"<Figure of {' and '.join(kinds)}{among}>"


def figure_of(plot: Plot, executor: Executor | None = None, noticed: Iterable[str] = ()) -> Figure:
    figure = object.__new__(Figure)
    figure._plot, figure._executor, figure._noticed = plot, executor, frozenset(noticed)
    return figure


def plot_of(figure: Figure) -> Plot:
    return figure._plot


def made_by(figure: Figure, function: str, data: Any, arguments: Mapping[str, Any]) -> Figure:
    """The same figure, with the call that made it on record."""
    figure._plot = recorded(figure._plot, function, data, arguments)
    return figure


def combined(
    figures: list[Figure], combine: Callable[[list[Plot]], Plot], function: str, **arguments: Any
) -> Figure:
    """One figure of several, which takes over their workers and repeats none of their notices."""
    executor = next(filter(None, (figure._executor for figure in figures)), None)
    plots = [figure._plot.with_layers(lambda layer: layer.settled()) for figure in figures]
    with each_notice_once(topic for figure in figures for topic in figure._noticed) as noticed:
        whole = figure_of(combine(plots), executor, noticed)
    return made_by(whole, function, tuple(Recipe.of(each._plot) for each in figures), arguments)


def link_of(figure: Figure) -> "FigureLink":
    """What the figure's viewers read it through, and change it through."""
    from motes.viewer.link import FigureLink

    if figure._link is None:
        figure._link = FigureLink(partial(plot_of, figure), partial(setattr, figure, "_plot"))
    return figure._link


def executor_of(client: Any) -> Executor | None:
    if client is None:
        return None
    from motes.parallel.dask_executor import DaskExecutor
    from motes.parallel.workers import check_is_client

    check_is_client(client)
    return DaskExecutor(client)


def export_on(executor: Executor, plot: Plot, request: ExportRequest) -> list[Frame]:
    """Export with workers that were lent for the purpose, and say if they have nothing to do."""
    lent = plot.on(executor)
    if not request.movie and all(
        a.panels == b.panels for a, b in zip(lent.parts, plot.parts, strict=True)
    ):
        notice("One picture of a cloud in memory is not split, so the workers are idle.")
    return export(lent, request, executor)
