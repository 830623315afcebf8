"""A viewer in a real browser, driven as a user would."""

import base64
import io
import re
import time

import numpy as np
from PIL import Image

import motes
from motes.images import on_white

PATIENCE = 240  # seconds, for a busy machine that may have kernels to compile
PANEL = 248
# The page stops smoothing after a while, so a busy machine would take fewer samples.
SLOW_CLOCK = "const now = performance.now.bind(performance); performance.now = () => now() / 100;"
CORNER = "part => [part.getBoundingClientRect().x + 4, part.getBoundingClientRect().y + 5]"


def until(condition):
    """Wait for something outside the browser, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def complaints(page, found=None):
    """A list that fills with the page's errors. WebGL reports its own as warnings."""
    found = [] if found is None else found

    def note(message):
        if message.type == "error" or "INVALID_" in message.text:
            found.append(message.text)

    page.on("console", note)
    page.on("pageerror", lambda error: found.append(str(error)))
    return found


def pixels(image):
    rgba = np.asarray(Image.open(io.BytesIO(image)).convert("RGBA"))
    return np.asarray(on_white(rgba)).astype(int)


def targets(index):
    """(x, y, row) for each corner between four pixels of one row: the mouse stands on corners."""
    around = np.stack([index[1:, 1:], index[:-1, 1:], index[1:, :-1], index[:-1, :-1]])
    y, x = np.nonzero((around == around[0]).all(axis=0) & (around[0] >= 0))
    return np.c_[x + 1, y + 1, index[y, x]]


class Tab:
    """One viewer. Places are pixels of its picture."""

    def __init__(self, page, traced, number=0, panel=0):
        self.page, self.final = page, "resolved" if traced else "live"
        self.root = page.locator(".motes").nth(number)
        self.stage = self.root.get_by_role("application").nth(panel)

    @property
    def size(self):
        return tuple(self.stage.evaluate("stage => [stage.clientWidth, stage.clientHeight]"))

    def panel(self, number):
        return Tab(self.page, self.final == "resolved", panel=number)

    def frames(self, count):
        self.page.evaluate(
            "async count => { while (count--) await new Promise(requestAnimationFrame) }", count
        )

    def reach(self, state):
        self.root.evaluate(
            """(root, [state, patience]) => new Promise((resolve, reject) => {
                const check = () => root.dataset.state === state && resolve();
                new MutationObserver(check).observe(root, { attributes: true });
                addEventListener("error", ({ error }) => error && reject(error));
                setTimeout(() => reject(new Error(`It is still ${root.dataset.state}`)), patience);
                check();
            })""",
            [state, 1000 * PATIENCE],
        )

    def settle(self):
        """Any input has taken effect by the next frame but one."""
        self.frames(2)
        self.reach(self.final)

    def canvas(self, name):
        address = self.stage.locator(f".motes-{name}").evaluate("canvas => canvas.toDataURL()")
        return pixels(base64.b64decode(address.partition(",")[2]))

    def picture(self):
        self.settle()
        return self.canvas("traced" if self.final == "resolved" else "live")

    def on_page(self, x, y):
        box = self.stage.bounding_box()
        return box["x"] + x, box["y"] + y

    def point(self, x, y):
        self.page.mouse.move(*self.on_page(x, y))

    def click(self, x, y):
        self.page.mouse.click(*self.on_page(x, y))

    def drag(self, right, down, button="left", release=True):
        self.point(60, 60)
        self.page.mouse.down(button=button)
        self.point(60 + right, 60 + down)
        if release:
            self.page.mouse.up(button=button)
            self.leave()

    def outline(self, corners, shift=False):
        """Drag through these places."""
        if shift:
            self.page.keyboard.down("Shift")
        self.point(*corners[0])
        self.page.mouse.down()
        for corner in corners[1:]:
            self.point(*corner)
        self.page.mouse.up()
        if shift:
            self.page.keyboard.up("Shift")

    def slider(self, name):
        return self.root.get_by_role("slider", name=name, exact=True)

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value

    def notice(self):
        return self.root.get_by_role("status").last.text_content()

    def counts(self):
        """The count in the heading, and that of each entry of the legend."""
        total = self.root.locator(".motes-header span").text_content()
        parts = (self.root.locator(f".motes-{name}") for name in ("label", "count"))
        return total, dict(zip(*(part.all_text_contents() for part in parts), strict=False))

    def leave(self):
        self.page.mouse.move(*self.root.locator(".motes-header").evaluate(CORNER))

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def toggle(self, group):
        self.root.get_by_title(group, exact=True).click()

    def copied(self, button):
        """What the Python or the CLI button puts on the clipboard."""
        self.root.evaluate("root => root.querySelector('code')?.remove()")
        self.press(button)
        self.root.locator("code").wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def camera(self):
        """The camera in the copied Python, if the view has left the figure's first."""
        found = re.findall(r"motes\.Camera\(.*\)(?=,\n|\)\n)", self.copied("Python"))
        return eval(found[-1], {"motes": motes}) if found else None

    def words(self):
        """Each text on the picture, with its left, top, right and bottom."""
        return self.stage.evaluate("""stage => [...stage.querySelectorAll("text")].map((text) => {
            const box = text.getBoundingClientRect(), { x, y } = stage.getBoundingClientRect();
            return [text.textContent, [box.left - x, box.top - y, box.right - x, box.bottom - y]];
        })""")

    def lines(self):
        """(N, 2, 2): the ends of each line on the picture that is not faint."""
        ends = "all => all.map((line) => 'x1 y1 x2 y2'.split(' ').map(n => +line.getAttribute(n)))"
        return np.reshape(self.stage.locator("line[opacity='1']").evaluate_all(ends), (-1, 2, 2))

    def card(self, row):
        """The values that are shown for a row, once they have come."""
        card = self.root.get_by_role("tooltip")
        card.get_by_text(f"Row {row}", exact=True).wait_for()
        card.locator("b").first.wait_for()
        names, values = (card.locator(tag).all_text_contents() for tag in ("span", "b"))
        return dict(zip(names, values, strict=True))
