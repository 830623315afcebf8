"""Showing a figure wherever the code happens to run."""

import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress

from motes.checks import Array
from motes.errors import import_extra
from motes.viewer.link import FigureLink


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "kernel", None) is not None


def show_in_notebook(link: FigureLink, still: Callable[[], Array]) -> None:
    import_extra("anywidget", "notebook", "The viewer in a notebook")
    from motes.viewer.widget import show

    show(link, still())


def show_in_browser(
    link: FigureLink, port: int, browser: bool, block: bool | None, *, outlive_tabs: bool = False
) -> None:
    """By default it waits in a script, and goes on in the background at a prompt."""
    from motes.viewer.server import Server

    server = Server(link, port)
    if block is None:
        block = not (hasattr(sys, "ps1") or sys.flags.interactive)
    ending = "Ctrl-C" if outlive_tabs else "Closing its tab, or Ctrl-C,"
    with suppress(KeyboardInterrupt), closing(server) if block else nullcontext():
        print(f"The viewer is at {server.url}", flush=True)
        if block:
            print(f"{ending} ends it.", flush=True)
        if browser:
            webbrowser.open(server.url)
        while block and (outlive_tabs or not server.deserted):
            time.sleep(0.1)
