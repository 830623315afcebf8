"""A matplotlib figure as a PDF or an SVG, in which text stays text and fonts are embedded."""

import base64
import io
import re
import sys
from collections import ChainMap
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from typing import Any
from xml.etree import ElementTree

from motes.page.fonts import has_letter

# With these, each picture also stays one image of its own pixels, and the bytes repeat.
_SETTINGS = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "ps.fonttype": 3,  # the PDF writer sizes its subsets of a font by this one
    "svg.fonttype": "none",
    "svg.hashsalt": "motes",
    "svg.image_inline": True,
    "image.composite_image": False,
}
_SVG = "{http://www.w3.org/2000/svg}"


def vector_file(figure: Any, form: str) -> bytes:
    """The bytes of a page as a vector file. `form` is "pdf" or "svg"."""
    # In memory first, for matplotlib's PDF writer hides a full disk behind an error of its own.
    document, backend = io.BytesIO(), _backend(form)
    if form == "pdf":
        backend.FigureCanvasPdf(figure).print_pdf(document, metadata={"CreationDate": None})
        return document.getvalue()
    backend.FigureCanvasSVG(figure).print_svg(document, metadata={"Date": None})
    return _with_fonts(document.getvalue())


class _MatplotlibWithSettings:
    """Stands in for the `matplotlib` package, with `_SETTINGS` over the caller's `rcParams`."""

    def __getattr__(self, name: str) -> Any:
        import matplotlib

        found = getattr(matplotlib, name)
        return ChainMap(_SETTINGS, found) if name == "rcParams" else found


@cache
def _backend(form: str) -> Any:
    """matplotlib's back ends take settings from `rcParams` alone, which all threads share.

    So that those never change, this is a second instance of the module, which reads our own.
    """
    backend = _instance_of(f"backend_{form}")
    if form == "pdf":
        backend.RendererPdf.__bases__ = (_instance_of("_backend_pdf_ps").RendererPDFPSBase,)
    return backend


def _instance_of(name: str) -> Any:
    own: Any = find_spec(f"matplotlib.backends.{name}")
    spec: Any = spec_from_file_location(f"{own.name}_for_motes", own.origin)
    module = sys.modules[spec.name] = module_from_spec(spec)  # a back end looks itself up there
    spec.loader.exec_module(module)
    vars(module)["mpl"] = _MatplotlibWithSettings()
    return module


def _with_fonts(svg: bytes) -> bytes:
    """With the letters that it uses embedded, face by face. matplotlib only names the fonts."""
    letters: dict[tuple[str, bool, bool], set[str]] = {}
    for element in ElementTree.fromstring(svg).iter():
        style = element.get("style", "")
        families = re.findall("'(.+?)'", style)
        if element.tag in (f"{_SVG}text", f"{_SVG}tspan") and families:
            look = bool(re.search(r"\b700\b", style)), bool(re.search("italic|oblique", style))
            for letter in element.text or "":
                family = next((each for each in families if has_letter(each, letter)), families[0])
                letters.setdefault((family, *look), set()).add(letter)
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
