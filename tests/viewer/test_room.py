"""Words and keys have room, on a phone and in a notebook."""

import numpy as np
import pandas as pd
from viewer.browsing import PANEL

import motes

NAMES = "bill_length_mm", "flipper_length_mm", "body_mass_g"
# The texts that reach out of the nearest thing that cuts them.
CUT = """(root, [parts, cutter]) => [...root.querySelectorAll(parts)].filter((part) => {
    const inner = part.getBoundingClientRect();
    const outer = part.closest(cutter).getBoundingClientRect();
    const slack = 1;
    return inner.left < outer.left - slack || inner.right > outer.right + slack
        || inner.top < outer.top - slack || inner.bottom > outer.bottom + slack;
}).map((part) => part.textContent)"""


def table(groups=3):
    values = np.random.default_rng(0).uniform((30, 170, 2700), (60, 230, 6300), (90, 3))
    names = [f"Group number {n % groups}" for n in range(90)]
    return pd.DataFrame(values, columns=NAMES).assign(group=names)


def figure(data, **options):
    return motes.scatter(data, *NAMES, aspect="cube", shadows="off", **options)


def test_on_a_phone_each_panel_has_its_names_and_ticks_whole(view):
    tab = view(figure(table(), color="group", facet="group"), "file", size=(390 - PANEL, 760))
    for _ in range(2):
        assert tab.root.evaluate(CUT, ["text", ".motes-room"]) == []
        for number in range(3):
            words = [text for text, _ in tab.panel(number).words()]
            assert set(NAMES) <= set(words) and sum(map(str.isdecimal, words)) >= 4
        for _ in range(4):
            tab.page.keyboard.press("ArrowLeft")
        tab.settle()
    first, second, _ = (cell.bounding_box() for cell in tab.root.locator(".motes-cell").all())
    assert second["x"] - first["x"] - first["width"] >= 8


def test_a_notebook_has_room_for_its_keys_and_a_list_that_scrolls_says_so(view):
    def embedded(fig):
        tab = view(fig, "file", size=(500, 800))
        tab.root.evaluate("root => root.classList.add('motes-embedded')")
        tab.settle()
        return tab, tab.root.evaluate(CUT, [".motes-label, .motes-ramp span", ".motes-keys"])

    for fig in figure(table(10), color="group"), figure(table(), color=NAMES[0], size=NAMES[1]):
        tab, cut = embedded(fig)
        assert cut == [] and tab.root.locator(".motes-more:visible").count() == 0

    tab, cut = embedded(figure(table(30), color="group"))
    more = tab.root.locator(".motes-more:visible")
    assert cut and more.count() == 1
    tab.root.locator(".motes-label").first.hover()
    tab.page.mouse.wheel(0, 2000)
    more.wait_for(state="hidden")
