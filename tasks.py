"""python tasks.py demo | test | lint

Everything is installed into .venv, and nothing is needed first but Python 3.11 or newer.
"""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
KERNELS = ROOT / "build" / "kernels"  # those that a wheel would ship


def demo() -> None:
    install("--editable", ".", "--group", "compiler")
    run("motes", "demo")


def lint() -> None:
    install_tools()
    check_sources()


def test() -> None:
    install_tools()
    shutil.rmtree(KERNELS, ignore_errors=True)
    os.environ["MOTES_TEST_KERNELS"] = str(KERNELS)
    # The kernels are compiled here once, or each of pytest's workers would compile them for itself.
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(check_sources),
            pool.submit(run, "python", "tools/wheel/precompile.py", str(KERNELS)),
            pool.submit(install_node_modules, "tools/scratch"),
        ]
    for job in jobs:
        job.result()
    run("pytest", "--numprocesses", "auto", "--maxprocesses", "8", "--dist", "worksteal")


def check_sources() -> None:
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")
    install_node_modules("tools/viewer")
    run("npm", "run", "--prefix", "tools/viewer", "check")


def install_tools() -> None:
    install("--editable", ".[all]", "--group", "dev")
    if sys.platform == "linux":
        run("sh", "tools/system-packages.sh")


def install(*what: str) -> None:
    if not shutil.which("uv", path=PROGRAMS):
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "--quiet", "uv")
    run("uv", "pip", "install", "--quiet", "--python", ".venv", *what)


def install_node_modules(folder: str) -> None:
    wanted = ROOT / folder / "package-lock.json"
    installed = ROOT / folder / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime:
        run("npm", "ci", "--prefix", folder)


def run(program: str, *words: str) -> None:
    """A program of .venv, or else of the system."""
    print(program, *words, flush=True)
    found = shutil.which(program, path=PROGRAMS) or shutil.which(program)
    if found is None:
        sys.exit(f"{program} is not installed.")
    if status := subprocess.call([found, *words], cwd=ROOT):
        sys.exit(status)


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (demo, test, lint)}
    if len(sys.argv) != 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]]()
