"""A real JupyterLab, with a real kernel."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import nbformat
from viewer.browsing import until

SETTINGS = {
    "IdentityProvider": {"token": "test"},
    "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
    },
}
NOTEBOOK = "jupyterapp.shell.currentWidget"


@contextmanager
def open_notebook(page, folder, sources):
    """It is a.ipynb, and holds a cell for each of the `sources`."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "a.ipynb")
    home = folder / "home"
    home.mkdir()
    (home / "jupyter_lab_config.json").write_text(json.dumps(SETTINGS))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(home))
    command = [sys.executable, "-m", "jupyterlab"]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            note = home / f"jpserver-{server.pid}.json"
            port = json.loads(until(lambda: note.exists() and note.read_text()))["port"]
            page.emulate_media(reduced_motion="reduce")
            page.set_viewport_size({"width": 800, "height": 800})
            page.goto(f"http://127.0.0.1:{port}/doc/tree/a.ipynb?token=test")
            page.wait_for_function("() => window.jupyterapp")
            kernel_status = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status"
            page.wait_for_function(f"() => {kernel_status} === 'idle'")
            yield
        finally:
            server.terminate()


def run_cell(page, number):
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {number}")
    assert page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
