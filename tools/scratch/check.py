"""Export a scene, run it in the real Scratch VM, and compare the stage with the reference."""

import argparse
import sys
import tempfile
from pathlib import Path

from scratch_vm import TOLERANCE, TOOLS, install, virtual_machine

import motes
from motes.cli.inputs import open_plot
from motes.scratch import save_project

SHOWCASE = TOOLS.parent.parent / "examples" / "spheres.toml"


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", nargs="?", type=Path, default=SHOWCASE, help="a scene, or data")
    parser.add_argument("--block", type=int, default=3, help="the size of the last pass")
    parser.add_argument("--samples", type=int, default=1, help="camera rays for each dot")
    parser.add_argument("--shadows", choices=("hard", "off"), default="hard")
    parser.add_argument("--project", type=Path, help="run this .sb3, and export nothing")
    given = parser.parse_args(arguments)

    scene = open_plot([given.input], {}).whole_scene()
    install()
    with tempfile.TemporaryDirectory() as folder, virtual_machine() as run:
        project = given.project or Path(folder, "project.sb3")
        if not given.project:
            options = {"shadows": given.shadows, "block": given.block, "samples": given.samples}
            save_project(scene, project, **options)
        finished = run(project, paced=True)

    difference, expected = finished.compare(scene, given.shadows, given.samples)
    print(f"{'':<16}{'Scratch':>10}{'reference':>12}")
    for name, count in finished.counts.items():
        print(f"{name.replace('_', ' '):<16}{count:>10,}{expected[name]:>12,}")
    print(f"{finished.frames} frames in {finished.seconds:.1f} s, at up to 30 a second")
    print(f"largest difference on any channel: {difference}/255")
    if difference > TOLERANCE or finished.counts != expected or finished.strays:
        sys.exit("FAILED: the stage is not the reference's picture")
    print("passed")


if __name__ == "__main__":
    try:
        main()
    except motes.MotesError as error:
        sys.exit(str(error))
