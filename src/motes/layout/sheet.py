"""Groups of marks as pixels, or as a PDF or an SVG."""

import base64
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree import ElementTree

import numpy as np

from motes.checks import Array, Vector
from motes.layout.marks import Canvas, MarkGroup, draw_groups
from motes.layout.size import PageSize

# Text stays text, and each picture stays one image of its own pixels.
_VECTOR: Any = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "motes",
    "svg.image_inline": True,
    "image.composite_image": False,
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_SVG = "{http://www.w3.org/2000/svg}"


@dataclass(frozen=True, eq=False)
class Sheet:
    """With no `background` it is clear."""

    size: PageSize
    groups: tuple[MarkGroup, ...] = ()
    background: Vector | None = None

    @property
    def is_empty(self) -> bool:
        return not any(group.marks for group in self.groups)

    @cached_property
    def pixels(self) -> Array:
        """RGBA."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        # A hair over, for the canvas rounds its size down.
        width, height = np.add(self.size.pixels, 1e-6) / self.size.resolution
        canvas = self._canvas((width, height))
        draw_groups(canvas, self.groups)
        figure: Any = canvas.ax.figure
        agg: Any = FigureCanvasAgg(figure)
        renderer = agg.get_renderer()
        pixels = np.asarray(renderer.buffer_rgba())
        if self.background:  # many times as fast as Agg fills a rectangle
            color = np.floor(255 * np.append(self.background, 1) + 0.5).astype(np.uint8)
            pixels.view("<u4")[...] = color.view("<u4")
        figure.patch.set_visible(False)
        figure.draw(renderer)
        return pixels

    def document(self, form: str, draw: Callable[[Canvas], None]) -> bytes:
        """A "pdf" or an "svg" of the sheet's size and background, with what `draw` puts on it."""
        from matplotlib import rc_context

        # In memory first, for matplotlib's PDF writer hides a full disk behind an error of its own.
        document = io.BytesIO()
        with rc_context(_VECTOR):
            draw(canvas := self._canvas(self.size.inches))
            figure = canvas.ax.figure
            whole = {"bbox_inches": figure.bbox_inches, "facecolor": figure.get_facecolor()}
            figure.savefig(document, format=form, dpi="figure", metadata=_UNDATED[form], **whole)
        return _with_fonts(document.getvalue()) if form == "svg" else document.getvalue()

    def _canvas(self, inches: tuple[float, float]) -> Canvas:
        from matplotlib.figure import Figure

        figure = Figure(inches, self.size.resolution, facecolor=self.background or "none")
        figure.set_layout_engine("none")
        return Canvas.on(figure.add_axes((0, 0, 1, 1)), self.size.units, self.size.points_per_unit)


def _with_fonts(svg: bytes) -> bytes:
    """With the letters that it uses embedded, face by face. matplotlib only names the fonts."""
    letters: dict[tuple[str, bool, bool], set[str]] = {}
    for element in ElementTree.fromstring(svg).iter():
        style = element.get("style", "")
        if element.tag in (f"{_SVG}text", f"{_SVG}tspan") and (
            family := re.search("'(.+?)'", style)
        ):
            face = (
                family[1],
                bool(re.search(r"\b700\b", style)),
                bool(re.search("italic|oblique", style)),
            )
            letters.setdefault(face, set()).update(element.text or "")
    rules = "".join(_font_face(*face, used) for face, used in letters.items())
    return svg.replace(b"</style>", f"{rules}</style>".encode(), 1)


def _font_face(family: str, bold: bool, italic: bool, letters: set[str]) -> str:
    from fontTools import subset
    from matplotlib.font_manager import FontProperties, findfont

    look: Any = {"weight": "bold" if bold else "normal", "style": "italic" if italic else "normal"}
    options = subset.Options(flavor="woff", font_number=0, hinting=False, recalc_timestamp=False)
    options.drop_tables += ["FFTM", "MATH"]
    file = findfont(FontProperties(family=[family], **look))
    font, woff = subset.load_font(file, options), io.BytesIO()
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(letters))
    subsetter.subset(font)
    subset.save_font(font, woff, options)
    font.close()
    source = f"url(data:font/woff;base64,{base64.b64encode(woff.getvalue()).decode()})"
    return (
        f"@font-face{{font-family:'{family}';font-weight:{look['weight']};"
        f"font-style:{look['style']};src:{source}}}"
    )
