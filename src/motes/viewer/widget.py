"""A viewer in a notebook, which talks over the kernel's own channel."""

import base64
import secrets
from typing import Any

from anywidget import AnyWidget
from IPython.display import display
from ipywidgets import Widget as PlainWidget
from traitlets import Unicode

from motes.checks import Array
from motes.images import encode_png
from motes.viewer import assets
from motes.viewer.link import FigureLink
from motes.viewer.page_session import PageSession


def show(link: FigureLink, still: Array) -> None:
    """Display a viewer, and a still that it hides for as long as it runs.

    In the widget's own output, JupyterLab would pass it over even with no kernel behind it.
    """
    widget = Widget(link)
    own = f".jp-OutputArea-child:has(.{widget.still_class})"
    # A notebook that is opened again has no widget, and would put an error in its place.
    style = f"<style>{own} + .jp-OutputArea-child:not(:has(.motes)) {{ display: none }}</style>"
    picture = {
        "text/html": style + assets.image(still, widget.still_class),
        "image/png": base64.b64encode(encode_png(still)).decode(),
    }
    display(picture, raw=True)  # type: ignore[no-untyped-call]
    display(widget)  # type: ignore[no-untyped-call]


class Widget(AnyWidget):
    """The anywidget of a viewer. Each place where it is on screen has a session of its own."""

    # anywidget drops all messages to a widget that took two seconds to load, so `render` links it.
    _esm = assets.script(
        "host-widget.js", "export default { render: async (view) => (await start()).render(view) };"
    )
    _css = assets.read("viewer.css")
    still_class = Unicode().tag(sync=True)
    spare_id = Unicode().tag(sync=True)  # see `static/knock.js`

    def __init__(self, link: FigureLink) -> None:
        spare = PlainWidget()
        super().__init__(still_class=f"motes-still-{secrets.token_hex(8)}", spare_id=spare.model_id)
        self._link, self._spare = link, spare
        self._sessions: dict[str, PageSession] = {}
        self.on_msg(self._receive)

    def _receive(self, _: object, content: dict[str, Any], buffers: object) -> None:
        client, message = content["client"], content["message"]
        if message == {"type": "knock"}:
            self._spare.send({"answered": True})
            return
        if client not in self._sessions:
            channel = self._spare if content.get("spare") else self
            self._sessions[client] = PageSession(
                self._link, lambda data: channel.send({"client": client}, [data])
            )
        if message is None:
            self._sessions.pop(client).close()
        else:
            self._sessions[client].receive(message)

    def __repr__(self) -> str:
        return "<motes viewer: run the cell to explore>"
