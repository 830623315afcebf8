"""From results to the tables, the hardware line and the chart of docs/performance.md."""

import re
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from harness.chart import draw_chart
from harness.results import Result
from motes.output import replacing

CHART = "images/performance.png"
_GENERATED = re.compile(r"(<!-- results -->\n).*(<!-- end of results -->)", re.DOTALL)


def write_report(results: list[Result], template: Path, page: Path) -> None:
    """Write `template` to `page` with new results between its markers, and the chart beside it."""
    if not results:
        raise SystemExit("There are no results to report. Measure first.")
    text = template.read_text(encoding="utf-8")
    if not _GENERATED.search(text):
        raise SystemExit(f"{template} has lost the markers round its results.")
    works = [result.key[:2] for result in results]
    results = sorted(results, key=lambda result: works.index(result.key[:2]))
    gains = [result for result in results if result.peer.startswith("motes ")]
    races = [result for result in results if result.peer and result not in gains]

    parts = [f"Measured on: {'; '.join(dict.fromkeys(result.machine for result in results))}."]
    if charted := [result for result in races if result.agreed]:
        (page.parent / CHART).parent.mkdir(exist_ok=True)
        with replacing(page.parent / CHART) as draft:
            draw_chart(charted, draft)
        parts.append(f"![How many times as fast motes is as each peer]({CHART})")
    if lost := [f"{r.work} ({r.cloud})" for r in races if r.agreed and r.value < 1]:
        parts.append(f"motes is slower than the peer in: {'; '.join(lost)}.")
    if races:
        heads = "Work", "Cloud", "Peer", "motes", "Peer's time", "Speed-up", "Notes"
        parts.append(_table(heads, map(_race_row, races)))
    if gains:
        heads = "Work", "Cloud", "Now", gains[0].peer, "Speed-up", "Target", "Now / then"
        parts.append(_table(heads, map(_gain_row, gains)))
    if alone := [result for result in results if not result.peer]:
        parts.append(_table(("motes alone", "Times", "Measured"), map(_solo_row, alone)))

    section = "\n\n".join(parts)
    with replacing(page) as draft:
        draft.write_text(_GENERATED.sub(lambda m: f"{m[1]}{section}\n{m[2]}", text), "utf-8")


def summary(result: Result) -> str:
    """One line for the terminal."""
    head = f"{result.work:<52}{result.cloud:<12}{_amount(result.value, result.unit):>11}"
    target = f"{'≤' if result.at_most else '≥'} {result.target:g}{result.unit}"
    details = filter(
        None, dict.fromkeys([result.peer, _times(result), result.note, result.finding])
    )
    return f"{head}  {result.verdict} ({target})  {'; '.join(details)}"


def _race_row(result: Result) -> list[str]:
    times = [_seconds(result.ours), _seconds(result.theirs)]
    notes = [result.note, "one run of the peer" * (len(result.theirs) == 1)]
    note = "; ".join(filter(None, notes)) if result.agreed else result.finding
    return [result.work, result.cloud, result.peer, *times, _outcome(result), note]


def _gain_row(result: Result) -> list[str]:
    times = _seconds(result.ours), _seconds(result.theirs)
    gain = _amount(result.value, result.unit) + ", **with more error**" * (not result.agreed)
    return [result.work, result.cloud, *times, gain, f"{result.target:g}x", result.note]


def _solo_row(result: Result) -> list[str]:
    return [result.work, _times(result), _outcome(result)]


def _outcome(result: Result) -> str:
    return _amount(result.value, result.unit) if result.agreed else "**void: outputs differ**"


def _table(heads: tuple[str, ...], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def _times(result: Result) -> str:
    return " / ".join(_seconds(runs) for runs in (result.ours, result.theirs) if runs)


def _seconds(runs: list[float]) -> str:
    middle = median(runs)
    return _amount(middle * 1000, " ms") if middle < 1 else _amount(middle, " s")


def _amount(value: float, unit: str) -> str:
    return f"{value:,.0f}{unit}" if value >= 100 else f"{value:.3g}{unit}"
