"""The widget, in a real JupyterLab with a real kernel."""

import base64
from pathlib import Path

import nbformat
import numpy as np
from viewer import clusters
from viewer.browsing import Tab, complaints, pixels, targets
from viewer.jupyter import NOTEBOOK, run_cell

CELLS = [
    # A slow still would show a progress bar. Here every one does.
    f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})\n"
    "import motes.export.outputs, motes.progress\n"
    "from viewer import clusters\n"
    "motes.export.outputs.NOTEBOOK_SIZE, motes.progress.PATIENCE = (320, 240), 0\n"
    "fig = clusters.figure()\n"
    "fig.show()",
    "print(fig.selection, fig.camera, sep='\\n')",
    "motes.export.outputs.NOTEBOOK_SIZE, motes.progress.PATIENCE = (64, 48), 1e9\n"
    "small = clusters.figure(clusters.table(5), radius=1, shadows='off', legend=False)\n"
    "for _ in range(19): small.show()",
    "clusters.figure().show()",
]
TIME_OUT_ONCE = """() => {
    const { timeout } = AbortSignal;
    AbortSignal.timeout = () => {
        AbortSignal.timeout = timeout;
        const controller = new AbortController();
        queueMicrotask(() => controller.abort());
        return controller.signal;
    };
}"""


def test_a_notebook_from_first_cell_to_reopening(lab, page, tmp_path):
    """One test, since JupyterLab takes longer to start than all of this takes to do."""
    lab(CELLS)
    errors = complaints(page)
    page.add_style_tag(content=".motes-embedded { height: 240px !important }")
    run_cell(page, 0)
    tab, twin = Tab(page, traced=True), clusters.figure()
    resting = tab.picture()
    assert np.array_equal(resting, clusters.render(twin, tab.size))
    still = page.get_by_alt_text("A 3D scatter plot").first
    assert still.is_hidden()

    tab.point(*clusters.place("right", tab.size))
    unlit = clusters.brightness(tab.picture())["left"]
    visible = targets(twin.render(*tab.size, samples=1).index)
    misses = np.linalg.norm(visible[:, :2] - clusters.place("left", tab.size), axis=1)
    x, y, row = visible[misses.argmin()].tolist()
    tab.click(x, y)
    assert clusters.brightness(tab.picture())["left"] > 1.5 * unlit
    assert tab.card(row)["name"] == "left"
    tab.stage.press("-")
    tab.settle()
    run_cell(page, 1)
    printed = page.locator(".jp-OutputArea-output", has_text="Camera(").text_content()
    assert printed.startswith(f"[{row}]\nCamera(position=(0.0, -16.8")

    # anywidget gives a widget two seconds to load, and after that drops all that it is sent.
    page.evaluate(TIME_OUT_ONCE)
    run_cell(page, 3)
    late = Tab(page, traced=True, number=1)
    late.root.scroll_into_view_if_needed()
    assert np.array_equal(late.picture(), clusters.render(twin, late.size))
    assert errors and all("Failed to initialize" in error for error in errors)
    errors.clear()
    page.evaluate("jupyterapp.commands.execute('notebook:clear-cell-output')")

    # Twenty at once, which is more than a page may have WebGL contexts.
    page.add_style_tag(content=".motes-embedded { height: 24px !important; width: 300px }")
    page.add_style_tag(content=".jp-Cell-inputWrapper, .jp-RenderedHTML { display: none }")
    # Drawing in software stalls the page, and anywidget gives up on a widget that loads slowly.
    unseen = page.add_style_tag(content=".motes-stage { display: none }")
    run_cell(page, 2)
    page.wait_for_function("() => document.querySelectorAll('.motes-stage').length === 20")
    unseen.evaluate("style => style.remove()")
    tab.root.scroll_into_view_if_needed()
    page.wait_for_function(
        """() => [...document.querySelectorAll(".motes")].every((root) => {
            const live = root.querySelector(".motes-live");
            if (root.dataset.state !== "resolved" || !live.width) return false;
            const { data } = live.getContext("2d").getImageData(0, 0, live.width, live.height);
            return data.some((level) => level > 0 && level < 200);
        })""",
        polling=200,
    )
    assert page.get_by_text("so Python draws").count() == 0

    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    outputs = [output.data for output in nbformat.read(tmp_path / "a.ipynb", 4).cells[0].outputs]
    assert sum("application/vnd.jupyter.widget-view+json" in data for data in outputs) == 1
    (saved,) = (data["image/png"] for data in outputs if "image/png" in data)
    twin.save(tmp_path / "still.png", 320, 240)
    assert np.array_equal(
        pixels(base64.b64decode(saved)), pixels((tmp_path / "still.png").read_bytes())
    )

    page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    tab.root.get_by_text("Python has stopped").wait_for(state="attached")
    assert not errors

    page.evaluate(f"{NOTEBOOK}.close()")
    page.evaluate("void jupyterapp.commands.execute('docmanager:open', { path: 'a.ipynb' })")
    page.get_by_text("model not found").first.wait_for(state="attached")
    assert page.get_by_text("model not found").first.is_hidden()
    assert still.evaluate("image => getComputedStyle(image).display") != "none"
    page.goto("about:blank")
