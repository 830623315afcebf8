from contextlib import ExitStack, closing

import chromium
import firefox
import pytest
from playwright.sync_api import sync_playwright
from viewer.browsing import PANEL, PATIENCE, Tab, complaints
from viewer.jupyter import open_notebook

from motes.figure.figure import link_of
from motes.viewer.server import Server

# Chromium draws a lower window at one frame a second, so the viewer is made low by itself.
LEAST_HEIGHT = 110
SHORTEN = """const low = new CSSStyleSheet();
low.replaceSync(".motes { height: %dpx !important }");
document.adoptedStyleSheets = [low];"""


@pytest.fixture(scope="module")
def browser_name():
    """A module of tests on the offline file overrides this, to run in "firefox" too."""
    return "chromium"


# Not for the session: a thread can run one Playwright at a time, and other tests start their own.
@pytest.fixture(scope="module")
def page(browser_name):
    """Shared, since a new tab costs more than most tests do."""
    launch, features = {
        "chromium": (
            chromium.launch,
            {"has_touch": True, "permissions": ["clipboard-read", "clipboard-write"]},
        ),
        "webgpu": (lambda playwright: chromium.launch(playwright, chromium.WEBGPU), {}),
        "firefox": (firefox.launch, {}),
    }[browser_name]
    with sync_playwright() as playwright, closing(launch(playwright)) as browser:
        context = browser.new_context(**features)
        context.set_default_timeout(1000 * PATIENCE)
        yield context.new_page()


@pytest.fixture
def view(page, browser_name, tmp_path, monkeypatch):
    """Open a figure from a "server" or a "file". The test fails if the console has an error.

    With `beside`, it opens in a second tab. A `tracer` is asked for in the address.
    """
    monkeypatch.setattr("motes.export.outputs.NOTEBOOK_SIZE", (160, 120))
    errors = complaints(page)

    def open_tab(
        figure,
        host="server",
        script="",
        size=(200, 160),
        wait=True,
        beside=False,
        tracer="",
        **saving,
    ):
        own = stack.enter_context(closing(page.context.new_page())) if beside else page
        tab = Tab(own, traced=host == "server" or bool(tracer))
        if beside:
            complaints(own, errors)
        if host == "server":
            tab.servers = stack.enter_context(ExitStack())
            address = tab.servers.enter_context(closing(Server(link_of(figure)))).url
        else:
            figure.save(tmp_path / "a.html", **saving)
            address = (tmp_path / "a.html").as_uri()
        own.set_viewport_size({"width": size[0] + PANEL, "height": max(size[1], LEAST_HEIGHT)})
        if size[1] < LEAST_HEIGHT:
            stack.enter_context(own.add_init_script(SHORTEN % size[1]))
        own.mouse.move(size[0] + 5, 5)
        if script:
            stack.enter_context(own.add_init_script(script))
        own.goto(address + (tracer and f"#tracer={tracer}"))
        if wait:
            tab.settle()
        return tab

    if browser_name != "firefox":  # Firefox has a preference for it
        page.emulate_media(reduced_motion="reduce")  # a fade is many slow frames
    with ExitStack() as stack:
        yield open_tab
        page.goto("about:blank")
    assert not errors


@pytest.fixture
def lab(page, tmp_path):
    """Open a notebook with these cells."""
    with ExitStack() as stack:
        yield lambda cells: stack.enter_context(open_notebook(page, tmp_path, cells))
