"""Measure motes beside its peers. README.md, beside this file, has the method."""

import argparse
import os
import sys

from harness import gain_rows, picture_rows, report, results, revision_rows, solo_rows, tree_rows
from harness.install import PEERS, PROJECT, install
from harness.plan import Plan
from harness.workload import CLOUDS, REAL_FILES, real_file

from motes.threads import thread_count

ROWS = {
    "rays": tree_rows.rays,
    "capsules": tree_rows.capsules,
    "surfaces": tree_rows.surfaces,
    "build": tree_rows.build,
    "hard": picture_rows.hard,
    "mitsuba": picture_rows.mitsuba_paths,
    "fresnel": picture_rows.fresnel_paths,
    "figure": picture_rows.figure,
    "animation": picture_rows.animation,
    "ovito": picture_rows.ovito,
    "showcase": picture_rows.showcase,
    "cli": picture_rows.cli,
    "avx2": tree_rows.avx2,
    "gains": gain_rows.gains,
    "progressive": solo_rows.progressive,
    "threads": solo_rows.threads,
    "scaling": solo_rows.scaling,
    "edges": solo_rows.edges,
    "shapes": solo_rows.shapes,
    "supercell": solo_rows.supercell,
    "memory": solo_rows.memory,
    "cold": solo_rows.cold,
}
PAGE = PROJECT / "docs" / "performance.md"
QUICK = {"rounds": 1, "shrink": 5}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = [*ROWS, "report"]
    parser.add_argument("steps", nargs="*", help=f"any of: {' '.join(steps)} (default: all)")
    parser.add_argument("--clouds", nargs="+", choices=CLOUDS, help="default: all that are at hand")
    parser.add_argument("--threads", type=int, help="default: every core")
    parser.add_argument("--quick", action="store_true", help="a small run, to try the harness")
    parser.add_argument("--against", metavar="REVISION", help="only compare with an earlier motes")
    options = parser.parse_args()
    if unknown := [step for step in options.steps if step not in steps]:
        parser.error(f"there is no step {unknown[0]!r}; choose from {', '.join(steps)}")
    steps = options.steps or steps

    folder = PEERS / ("quick" if options.quick else "full")
    stored, faults = folder / "results.json", []
    clouds = _clouds(options.clouds)
    plan = Plan(clouds, thread_count(options.threads), folder, **QUICK if options.quick else {})
    folder.mkdir(parents=True, exist_ok=True)
    if options.against:
        for result in revision_rows.against(options.against, plan):
            print(report.summary(result), flush=True)
        return 0
    if rows := [step for step in steps if step in ROWS]:
        install()
        faults = [row for row in rows if not _measure(row, plan)]
    if "report" in steps:
        page = folder / PAGE.name if options.quick else PAGE
        report.write_report(results.load(stored), PAGE, page)
        print(f"Wrote {page}")
        for result in results.load(stored):
            if result.verdict != "met":
                print(report.summary(result))
    if faults:
        print(f"Failed or disagreed: {', '.join(faults)}", file=sys.stderr)
    return len(faults)


def _clouds(asked: list[str] | None) -> tuple[str, ...]:
    has_data = bool(os.environ.get("MOTES_TEST_DATA"))
    missing = [name for name in REAL_FILES if not (has_data and real_file(name).exists())]
    for name in missing:
        message = f"The {name} needs {REAL_FILES[name]} in the folder that MOTES_TEST_DATA names"
        if asked is None:
            print(f"{message}, and is left out.")
        elif name in asked:
            raise SystemExit(f"{message}.")
    return tuple(asked or (name for name in CLOUDS if name not in missing))


def _measure(row: str, plan: Plan) -> bool:
    """Keep each figure as it comes. A contestant that fails does not stop the other rows."""
    sound = True
    try:
        for result in ROWS[row](plan):
            print(report.summary(result), flush=True)
            results.merge(plan.folder / "results.json", [result])
            sound &= result.agreed
    except ChildProcessError as error:
        print(f"{row}: {error}", file=sys.stderr)
        return False
    return sound


if __name__ == "__main__":
    sys.exit(main())
