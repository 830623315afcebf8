"""Real key presses, in the offline file."""

import numpy as np
import pandas as pd
from viewer import clusters

import motes

TOWNS = ["Zürich", "São Paulo", "Łódź", "Suresnes", *(f"Town {n}" for n in range(12))]


def is_pressed(tab, name):
    button = tab.root.get_by_role("button", name=name).first
    return button.get_attribute("aria-pressed") == "true"


def test_the_search_box_takes_typing_in_any_spelling_and_lets_tab_out(view):
    points = np.random.default_rng(0).random((32, 3))
    fig = motes.scatter(points, color=pd.Series(TOWNS * 2, name="town"), shadows="off")
    tab = view(fig, "file", size=(200, 600))
    box, keyboard = tab.root.get_by_role("searchbox"), tab.page.keyboard
    for typed, found in ("ZUR", "Zürich"), ("sao p", "São Paulo"), ("lodz", "Łódź"):
        box.click()
        keyboard.press("ControlOrMeta+a")
        keyboard.type(typed)
        assert box.input_value() == typed
        assert tab.root.locator(".motes-label:visible").all_text_contents() == [found]
    assert is_pressed(tab, "Turn"), "L is a letter here, and not the lasso."
    keyboard.press("Enter")
    assert tab.counts()[0] == "2 points"
    keyboard.press("Tab")
    assert tab.page.evaluate("document.activeElement.textContent") == "only these 1"
    keyboard.press("Space")
    assert tab.counts()[0] == "32 points"


def test_shortcuts_work_after_a_menu_or_the_legend_was_used(view):
    data = clusters.table(6).assign(force=1.0 * np.arange(24), day=[1, 2] * 12)
    fig = clusters.figure(data, hover=["force"], shadows="off")
    tab = view(fig, "file", size=(200, 600), time="day")
    keyboard = tab.page.keyboard
    for name, own in ("Colour by", "name"), ("Finish", "matte"):
        menu, was_frozen = tab.root.get_by_label(name), is_pressed(tab, "Frozen")
        menu.focus()
        keyboard.press("f")  # "force" and "flat" are in the menus
        assert (menu.input_value(), is_pressed(tab, "Frozen")) == (own, not was_frozen)

    tab.toggle("left")
    keyboard.press("Space")
    tab.root.get_by_role("button", name="Pause").wait_for()
    keyboard.press("Space")
    tab.root.get_by_role("button", name="Play").wait_for()
    assert not is_pressed(tab, "left")

    before = tab.picture()
    keyboard.press("ArrowLeft")
    assert np.abs(tab.picture() - before).mean() > 0.1
    keyboard.press("a")
    tab.root.get_by_text("9 selected").wait_for()
    keyboard.press("Escape")
    tab.root.get_by_text("9 selected").wait_for(state="hidden")
