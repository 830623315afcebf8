from contextlib import ExitStack, closing

import pytest
from chromium import launch
from playwright.sync_api import sync_playwright
from viewer.browsing import PANEL, PATIENCE, Tab, complaints
from viewer.jupyter import open_notebook

from motes.figure.figure import link_of
from motes.viewer.server import Server


# Not for the session: a thread can run one Playwright at a time, and other tests start their own.
@pytest.fixture(scope="module")
def page():
    """Shared, since a new tab costs more than most tests do."""
    with sync_playwright() as playwright, closing(launch(playwright)) as chromium:
        page = chromium.new_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"])
        page.set_default_timeout(1000 * PATIENCE)
        yield page


@pytest.fixture
def view(page, tmp_path, monkeypatch):
    """Open a figure from a "server" or a "file". The test fails if the console has an error."""
    monkeypatch.setattr("motes.export.outputs.NOTEBOOK_SIZE", (160, 120))
    page.emulate_media(reduced_motion="reduce")  # a fade is many slow frames
    errors, devtools = complaints(page), page.context.new_cdp_session(page)
    devtools.send("Page.enable")

    def open_tab(figure, host="server", script="", size=(200, 160), wait=True):
        tab = Tab(page, traced=host == "server")
        if host == "server":
            tab.servers = stack.enter_context(ExitStack())
            address = tab.servers.enter_context(closing(Server(link_of(figure)))).url
        else:
            figure.save(tmp_path / "a.html")
            address = (tmp_path / "a.html").as_uri()
        page.set_viewport_size({"width": size[0] + PANEL, "height": size[1]})
        page.mouse.move(size[0] + 5, 5)
        devtools.send("Page.addScriptToEvaluateOnNewDocument", {"source": script})
        page.goto(address)
        if wait:
            tab.settle()
        return tab

    with ExitStack() as stack:
        yield open_tab
        devtools.detach()  # and its scripts go with it
        page.goto("about:blank")
    assert not errors


@pytest.fixture
def lab(page, tmp_path):
    """Open a notebook with these cells."""
    with ExitStack() as stack:
        yield lambda cells: stack.enter_context(open_notebook(page, tmp_path, cells))
