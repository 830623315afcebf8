import numpy as np
import pytest
from viewer.browsing import until

import motes

# An atom lies at x = its id. Atom 6 is away from the third step.
LISTED = [[4, 2, 6], [6, 4, 2], [2, 4, 3], [6, 2]]


@pytest.mark.parametrize("host", ["server", "file"])
def test_a_selection_stays_with_its_atom_as_others_come_and_go(view, host, tmp_path):
    (path := tmp_path / "a.dump").write_text(
        "".join(
            f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(ids)}\nITEM: ATOMS id x y z\n"
            + "".join(f"{n} {n} 0 0\n" for n in ids)
            for step, ids in enumerate(LISTED)
        )
    )
    fig = motes.scatter(path, radius=0.45, shadows="off", floor=False, color=[0.1, 0.5, 0.9])
    tab = view(fig, host)
    down, across = np.argwhere(fig.render(*tab.size, samples=1).index == 2).mean(axis=0)
    tab.click(across, down)
    rings = tab.root.locator(".motes-selected")
    rings.wait_for()
    place = rings.bounding_box()
    for step, rows in (1, [2]), (2, []), (3, [1]):
        tab.stage.press(".")
        tab.root.get_by_text(f"Frame: {step}, step {step}", exact=True).wait_for()
        until(lambda rows=rows: rings.count() == len(rows))
        assert not rows or rings.bounding_box() == pytest.approx(place, abs=1)
        if host == "server":
            until(lambda rows=rows: fig.selection == rows)
