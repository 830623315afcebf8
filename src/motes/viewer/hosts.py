"""Showing a figure wherever the code happens to run."""

import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress

from motes.checks import Array
from motes.errors import import_extra
from motes.viewer.link import FigureLink


def show(
    link: FigureLink,
    still: Callable[[], Array],
    port: int,
    browser: bool | None,
    block: bool | None,
) -> None:
    """Open a viewer in the notebook if there is one, and no browser or port is asked for."""
    kernel = _kernel()
    # Spyder's console cannot show a widget. Other consoles cannot be told from a notebook.
    has_widgets = kernel is not None and not type(kernel).__module__.startswith("spyder")
    if has_widgets and not (browser or port):
        _show_in_notebook(link, still)
    else:
        show_in_browser(link, port, browser is None or browser, block)


def _kernel() -> object | None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "kernel", None)


def _show_in_notebook(link: FigureLink, still: Callable[[], Array]) -> None:
    import_extra("anywidget", "notebook", "The viewer in a notebook")
    from motes.viewer import widget

    widget.show(link, still())


def show_in_browser(
    link: FigureLink, port: int, browser: bool, block: bool | None, *, outlive_tabs: bool = False
) -> None:
    """Serve a viewer. By default this waits in a script, and returns at a prompt or in a kernel."""
    from motes.viewer.server import Server

    server = Server(link, port)
    if block is None:
        block = not (hasattr(sys, "ps1") or sys.flags.interactive or _kernel())
    ending = "Ctrl-C" if outlive_tabs else "Closing its tab, or Ctrl-C,"
    with suppress(KeyboardInterrupt), closing(server) if block else nullcontext():
        print(f"The viewer is at {server.url}", flush=True)
        if block:
            print(f"{ending} ends it.", flush=True)
        if browser:
            webbrowser.open(server.url)
        while block and (outlive_tabs or not server.deserted):
            time.sleep(0.1)
