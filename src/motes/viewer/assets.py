"""The files in `static/`, put together for each host with no build step."""

import base64
import hashlib
import html
import io
import json
import re
import zlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from string import Template

from motes.checks import Array
from motes.images import on_white
from motes.text import printable

_STATIC = files("motes.viewer") / "static"
# Indentation, blank lines, and comments that have their lines to themselves or follow a statement.
# No string runs over several lines.
_UNREAD = re.compile(r"^ *(?:\n|//.*\n|/\*(?:(?!\*/)[\s\S])*\*/\n)?|(?<=[;,]) +// .*", re.MULTILINE)


def read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def without_comments(source: str) -> str:
    """JavaScript, CSS or GLSL, less what only a reader needs, for every saved file holds it."""
    return _UNREAD.sub("", source)


@cache
def script(entry: str, ending: str = "start();") -> str:
    """The scripts as one module. In `ending`, `start()` loads `entry` and promises its exports."""
    names = sorted(file.name for file in _STATIC.iterdir() if file.name.endswith(".js"))
    sources = json.dumps({name: without_comments(read(name)) for name in names})
    packed = base64.b64encode(zlib.compress(sources.encode(), 9)).decode()
    linked = f'load("{entry}", "{packed}", "{_digest(sources)}")'
    return f"{read('loader.js')}\nconst start = () => {linked};\n{ending}\n"


def page(entry: str, title: str | None, *, connect: str = "'none'", body: str = "") -> str:
    """An HTML document whose policy lets it run only its own script, and reach only `connect`."""
    code = script(entry)
    policy = (
        f"default-src 'none'; script-src 'sha256-{_digest(code)}' blob:; img-src data: blob:; "
        f"style-src 'unsafe-inline'; connect-src {connect}; base-uri 'none'"
    )
    return Template(read("page.html")).substitute(
        policy=policy,
        version=version("motes"),
        title=html.escape(printable(title or "motes")),
        style=without_comments(read("viewer.css")),
        body=body,
        script=code,
    )


def image(rgba: Array, css_class: str) -> str:
    """An element that holds a still, for where the viewer cannot run."""
    jpeg = io.BytesIO()
    on_white(rgba).save(jpeg, "JPEG", quality=88, subsampling=0, optimize=True)
    source = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    return f'<img class="{css_class}" alt="A 3D scatter plot" src="{source}">'


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
