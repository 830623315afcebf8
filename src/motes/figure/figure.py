"""A scene that can be saved, shown and put in a panel."""

import os
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.cluster.parts import is_partitioned
from motes.cluster.workers import check_is_client
from motes.errors import MotesError, notice
from motes.figure.order import Order
from motes.images import encode_png, save_image
from motes.movie.plan import Plan
from motes.output import PathLike
from motes.plot.checking import as_camera, as_light, mention_idle_view
from motes.plot.options import Options
from motes.plot.page import VECTOR_SUFFIXES, Page, decorations
from motes.plot.panel import draw_panel
from motes.plot.plot import Plot
from motes.plot.style import Style
from motes.scene import Camera, Frame, Light, Scene, model
from motes.scene.file import save_scene
from motes.scene.settings import RenderOptions
from motes.viewer.lamp import ambient_beside

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from motes.cluster.whole import Whole
    from motes.viewer.model import Model
    from motes.viewer.subject import Subject

_NOTEBOOK_SIZE = 880, 660


class Figure:
    """A scene and the kind of shadows to draw it with. `scatter` makes one from data."""

    def __init__(self, scene: Scene, shadows: str = "hard") -> None:
        self._scene = checks.instance("scene", scene, Scene)
        self._shadows = checks.choice("shadows", shadows, model.SHADOW_MODES)
        self._plot: Plot | None = None
        self._source: Path | None = None
        self._light_follows_camera = False
        self._whole: Whole | None = None  # a cloud in partitions, whose scene has no spheres
        self._client: Any = None
        self._viewed: Model | None = None  # what it shares with its viewers, once it is shown

    @classmethod
    def _of_data(cls, data: object, options: Options, client: Any = None) -> "Figure":
        whole = None
        if client is not None:
            check_is_client(client)
        if is_partitioned(data):
            from motes.cluster.whole import Whole

            whole = Whole.fit(data, options, client)
        plot, scene = (whole.plot, whole.scene) if whole else Plot.read(data, options)
        mention_idle_view(plot.style.options)
        figure = cls(scene, str(plot.style.options.shadows))
        figure._whole, figure._client = whole, client
        figure._plot, figure._light_follows_camera = plot, options.light is None
        if options.light is not None:
            figure.light = options.light
        if isinstance(data, str | os.PathLike):
            figure._source = Path(data).expanduser().absolute()
        return figure

    @property
    def scene(self) -> Scene:
        if self._whole:
            raise MotesError(
                "A cloud in partitions has no scene, for no process holds all its spheres.\n"
                "Save a picture or a movie of it, or pass a part that fits in memory."
            )
        return self._scene

    @property
    def camera(self) -> Camera:
        """Set it to change the view. Until a plot's light is set, the light moves with it."""
        return self._scene.camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._scene = replace(self._scene, camera=as_camera(camera))
        if self._style and self._light_follows_camera:
            self._scene = replace(self._scene, lights=[self._style.key_light(self.camera)])
        if self._viewed:
            self._viewed.pose(camera=self.camera)

    @property
    def light(self) -> Light | None:
        """The first light. Set it to a `Light`, or to the direction towards one."""
        return next(iter(self._scene.lights), None)

    @light.setter
    def light(self, light: Light | ArrayLike) -> None:
        light, scene = as_light(light), self._scene
        ambient = ambient_beside(light, self._style) if self._style else scene.ambient
        self._scene = replace(scene, lights=[light, *scene.lights[1:]], ambient=ambient)
        self._light_follows_camera = False
        if self._viewed:
            self._viewed.pose(light=light)

    @property
    def selection(self) -> list[int]:
        """The row numbers of the points that are selected in the viewer."""
        return self._viewed.selection if self._viewed else []

    def show(self, *, port: int = 0, browser: bool = True, block: bool | None = None) -> None:
        """Open the viewer: in the notebook, or else in a browser. The figure follows it.

        A script waits until the tab is closed, unless `block` is False.
        """
        from motes.viewer import hosts

        if hosts.in_notebook():
            hosts.show_in_notebook(self._shown(), self._still)
        else:
            hosts.show_in_browser(self._shown(), port, browser, block)

    def render(
        self,
        width: int = 1600,
        height: int = 1200,
        samples: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        backend: str = "cpu",
    ) -> Frame:
        """The points alone, with no legend, title or axes. `backend` is "cpu" or "gl"."""
        return self._trace(
            self._scene, (width, height), RenderOptions(samples, seed, threads, backend)
        )

    def save(
        self,
        path: PathLike,
        width: int = 1600,
        height: int = 1200,
        *,
        samples: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        backend: str = "cpu",
        block: int = 3,
        thumbnail: PathLike | None = None,
        frames: int | None = None,
        fps: float | None = None,
        motion: str | None = None,
        time: str | int | None = None,
        client: Any = None,
    ) -> None:
        """Write a .png, .jpg, .pdf or .svg picture, an .html viewer, a .toml scene or an .sb3.

        `block` is the size of a Scratch project's last pass, and `thumbnail` a PNG of its stage.

        An .mp4, .gif, .webp or %04d.png is a movie, by default of 120 `frames` at 25 `fps`. Its
        `motion` is "turntable", "light" or "trajectory", or several with commas. A trajectory's
        steps are a file's frames, or the values of the column `time`. The workers of a Dask
        `client` share a movie's frames, or a cloud's partitions.
        """
        order = Order.checked(
            path,
            self._source,
            (width, height),
            RenderOptions(samples, seed, threads, backend),
            block=block,
            thumbnail=thumbnail,
            frames=frames,
            fps=fps,
            motion=motion,
            time=time,
        )
        self._fill(order, client)

    def project(self, points: ArrayLike, width: int = 1600, height: int = 1200) -> Array:
        """As `Camera.project`, but for what `save` draws, where a legend and a title take room."""
        return self._page(width, height).project(self.camera, points)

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
        """Draw into 2D axes, whose coordinates become those of `camera.project(points, w, h)`."""
        if getattr(ax, "name", None) != "rectilinear":
            raise checks.refuse("ax", "ordinary 2D matplotlib axes", ax)
        scene = self._scene
        if self._style and self._style.options.axes:
            scene = replace(scene, background="transparent")
        frame = self._trace(scene, (width, height), RenderOptions(samples, seed, threads, backend))
        draw_panel(ax, frame, self._style, self.camera)
        return ax

    def _repr_png_(self) -> bytes:
        return encode_png(self._still())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_viewed": None}

    def __repr__(self) -> str:
        return f"<Figure of {self._count:,} spheres>"

    @property
    def _count(self) -> int:
        return self._whole.digest.count if self._whole else len(self._scene.spheres)

    @property
    def _style(self) -> Style | None:
        return self._plot.style if self._plot else None

    def _still(self) -> Array:
        page = self._page(*_NOTEBOOK_SIZE)
        return page.compose(self._trace(page.prepare(self._scene), page.panel, RenderOptions()))

    def _model(self) -> "Model":
        from motes.viewer.model import Model
        from motes.viewer.subject import Subject

        subject = Subject(self.scene, self._shadows, self._plot, self._light_follows_camera)
        if self._style and self._style.options.axes:
            notice("The viewer draws no axes. Saved pictures have them.")
        return self._viewed or Model(subject, self._follow)

    def _shown(self) -> "Model":
        self._viewed = self._model()
        return self._viewed

    def _follow(self, seen: "Subject") -> None:
        self._scene, self._shadows, self._plot = seen.scene, seen.shadows, seen.plot
        self._light_follows_camera = seen.light_follows_camera

    def _page(self, width: int, height: int) -> Page:
        return Page.lay_out(self._style, self.camera, *checks.picture_size(width, height))

    def _trace(self, scene: Scene, size: tuple[int, int], effort: RenderOptions) -> Frame:
        from motes.renderers.choice import choose_renderer

        whole = self._whole
        renderer = choose_renderer(
            effort, whole.setting.domain if whole else None, whole.shapes if whole else None
        )
        return renderer.render(scene, *size, self._shadows)

    def _fill(self, order: Order, client: Any) -> Frame | None:
        """Save what is ordered, and return the frame if just one was traced."""
        if client is not None:
            check_is_client(client)
            if not (order.movie or self._whole):
                notice("One picture of a cloud in memory is not split, so the workers are idle.")
            lent = copy(self)
            lent._whole, lent._client = self._whole and self._whole.on(client), client
            return lent._fill(order, None)
        if order.movie:
            self._save_movie(order.movie, order)
        elif order.suffix == ".html":
            from motes.viewer.archive import save_html

            save_html(self._model(), order.path, self._still())
        elif order.suffix in (".toml", ".sb3"):
            self._save_scene(order)
        else:
            return self._save_picture(order)
        return None

    def _save_picture(self, order: Order) -> Frame:
        page = self._page(*order.size)
        frame = self._trace(page.prepare(self._scene), page.panel, order.effort)
        if order.suffix in VECTOR_SUFFIXES:
            page.save_vector(frame, order.path)
        else:
            save_image(page.compose(frame), order.path)
        return frame

    def _save_movie(self, plan: Plan, order: Order) -> None:
        from motes.movie.filming import save_movie
        from motes.movie.shots import Subject

        follows = self._light_follows_camera
        subject = Subject(self._scene, self._plot, self._source, self._whole, follows)
        save_movie(subject, plan, order.size, self._shadows, order.effort, self._client)

    def _save_scene(self, order: Order) -> None:
        scene = self.scene
        if self._style and (left_out := decorations(self._style)):
            notice(f"A {order.suffix} file holds the scene without its {' and '.join(left_out)}.")
        if order.suffix == ".toml":
            save_scene(scene, order.path)
            return
        from motes.scratch import save_project

        passes: dict[str, Any] = {"block": order.block, "samples": order.effort.samples or 1}
        save_project(scene, order.path, shadows=self._shadows, thumbnail=order.thumbnail, **passes)
