"""The viewer's speed and size: python benchmarks/browser.py [--against OTHER/src] [--points N]

`--against` is another checkout's sources. Rows that are compared are timed in turns, in one run,
and each is the median of its turns.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from cloud import cloud
from playwright.sync_api import sync_playwright

import motes
from motes.figure.figure import link_of
from motes.viewer.server import Server

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tools"))
from chromium import launch  # noqa: E402

WINDOW = {"width": 1048, "height": 600}
DRAWN_POINTS, FILED_POINTS = 10_000, (1_000, 100_000)
SAVE = """import sys, motes; from cloud import cloud
points, labels, radius = cloud(int(sys.argv[1]))
motes.scatter(points, color=labels, radius=radius).save(sys.argv[2])"""
TURN = """async () => {
    const stage = document.querySelector(".motes-stage"), live = stage.querySelector("canvas");
    const row = () => live.getContext("2d").getImageData(0, live.height >> 1, live.width, 1).data;
    const started = performance.now();
    for (let frame = 0; frame < 10; frame++) {
        const before = row().join();
        stage.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
        do await new Promise(requestAnimationFrame); while (row().join() === before);
    }
    return (performance.now() - started) / 10;
}"""


def save(sources, count, file):
    path = os.pathsep.join([str(sources), str(HERE)])
    command = [sys.executable, "-c", SAVE, str(count), str(file)]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)
    return file


def print_row(name, ours, theirs=None):
    against = f"{theirs:,.1f} | {ours / theirs:.2f}x" if theirs else " | "
    print(f"| {name} | {ours:,.1f} | {against} |", flush=True)


def files_and_frames(browser, checkouts, folder, repeats):
    for count in FILED_POINTS:
        sizes = [save(each, count, folder / "a.html").stat().st_size / 1000 for each in checkouts]
        print_row(f"Offline file of {count:,} points, kB", *sizes)
    pages = [browser.new_page(viewport=WINDOW) for _ in checkouts]
    for number, (page, sources) in enumerate(zip(pages, checkouts, strict=True)):
        page.goto(save(sources, DRAWN_POINTS, folder / f"{number}.html").as_uri())
    times = [[] for _ in pages]
    for _ in range(1 + repeats):
        for page, turns in zip(pages, times, strict=True):
            for each in pages:
                each.wait_for_selector("[data-state=live]", timeout=0)
            turns.append(page.evaluate(TURN))
    medians = [statistics.median(turns[1:]) for turns in times]
    print_row(f"Frame while turning {DRAWN_POINTS:,} points, ms", *medians)
    for page in pages:
        page.close()


def selecting_and_cutting(browser, count, repeats):
    points, labels, radius = cloud(count)
    figure = motes.scatter(points, color=labels, radius=radius, shadows="off")
    page, received = browser.new_page(viewport=WINDOW), []
    page.set_default_timeout(0)
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: received.append(data))
    )
    link = link_of(figure)

    def answer_time(corners):
        """From the button's release until Python has the rows."""
        page.keyboard.press("Escape")
        page.mouse.move(*corners[0])
        page.mouse.down()
        for corner in corners[1:]:
            page.mouse.move(*corner)
        page.wait_for_timeout(300)
        started = time.perf_counter()
        page.mouse.up()
        while not len(link.selected.rows):
            time.sleep(0.001)
        return 1000 * (time.perf_counter() - started)

    with closing(Server(link)) as server:
        page.goto(server.url)
        page.get_by_role("button", name="Studio").click()
        page.get_by_role("button", name="Lasso").click()
        page.wait_for_selector("[data-state=resolved]")
        turns = np.linspace(0, 2 * np.pi, 60)
        ring = np.column_stack([400 + 300 * np.cos(turns), 300 + 250 * np.sin(turns)]).tolist()
        click = figure.camera.project(points[:1], 800, 600).tolist()
        times = np.median([[answer_time(click), answer_time(ring)] for _ in range(repeats)], axis=0)
        print_row(
            f"Lasso round {len(figure.selection):,} points, against a click, ms", *times[::-1]
        )

        received.clear()
        page.get_by_role("slider").last.fill("100")
        page.wait_for_timeout(1000)
        page.wait_for_selector("[data-state=resolved]")
        shapes = sum(len(data) for data in received if b'"png"' not in data[:400])
        print_row("Bytes that a cut sends, besides its pictures", shapes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    checkouts = [Path(motes.__file__).parents[1], *filter(None, [asked.against])]
    print("| | motes | against | ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        files_and_frames(browser, checkouts, Path(folder), asked.repeats)
        selecting_and_cutting(browser, asked.points, asked.repeats)


if __name__ == "__main__":
    main()
