"""Stored results, the page made from them, and how runs take turns. The figures are made up."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from harness import results
from harness.agreement import Check
from harness.install import PROJECT
from harness.report import CHART, summary, write_report
from harness.results import Result
from harness.timing import interleave
from PIL import Image

PAGE = PROJECT / "docs" / "performance.md"
STORED = Path(__file__).with_name("results-1.json")


def race(work, ours, theirs, agreed=True, peer="Peer 1.0"):
    return Result.race(work, "scan", peer, [ours, theirs], 2.5, Check(agreed, "9% differ"))


def row(text, work):
    (line,) = (line for line in text.splitlines() if line.startswith(f"| {work} |"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_the_page_marks_every_loss_and_keeps_its_prose(tmp_path):
    page = tmp_path / "performance.md"
    measured = [
        race("won", [0.1, 0.2, 9], [0.5, 0.6, 0.7]),
        race("short", [1], [2.4, 2.4]),
        race("lost", [4], [2]),
        race("wrong", [1], [50], agreed=False),
        Result("heavy", "benchmark", 65, 64, " bytes", at_most=True),
        Result("light", "benchmark", 64, 64, " bytes", at_most=True),
    ]
    write_report(measured, PAGE, page)
    text = page.read_text(encoding="utf-8")
    assert row(text, "won") == ["scan", "Peer 1.0", "200 ms", "600 ms", "3x", ""]
    assert row(text, "short")[4] == "2.4x"
    assert row(text, "lost")[4:] == ["0.5x", "one run of the peer"]
    assert row(text, "wrong")[4:] == ["**void: outputs differ**", "9% differ"]
    assert row(text, "heavy")[1:] == ["65 bytes"]
    verdicts = list(map(summary, measured))
    assert ["missed (≥ 2.5x)" in line for line in verdicts[:3]] == [False, True, True]
    assert [result.verdict for result in measured[3:]] == ["disagrees", "missed", "met"]
    assert "motes is slower than the peer in: lost (scan).\n" in text
    assert f"Measured on: {results.this_machine()}.\n" in text
    with Image.open(tmp_path / CHART) as chart:
        assert (255, 147, 38, 255) in {color for _, color in chart.getcolors(2**24)}

    write_report(measured[-1:], page, page)
    text, original = page.read_text(encoding="utf-8"), PAGE.read_text(encoding="utf-8")
    assert "| won |" not in text and row(text, "light")[-1] == "64 bytes"
    assert text.split("<!-- results -->")[0] == original.split("<!-- results -->")[0]
    assert text.split("<!-- end of results -->")[1] == original.split("<!-- end of results -->")[1]


def test_a_page_is_left_alone_without_results_or_markers(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("prose")
    for measured, message in ([], "no results"), ([race("won", [1], [3])], "markers"):
        with pytest.raises(SystemExit, match=message):
            write_report(measured, page, page)
    assert page.read_text() == "prose"


def test_a_new_figure_replaces_only_its_own_old_one(tmp_path):
    path = tmp_path / "results.json"
    first = race("rays", [1], [2])
    others = [replace(first, cloud="embedding"), replace(first, peer="Rival 2")]
    newer = race("rays", [1], [3], peer="Peer 1.1")
    results.merge(path, [first, *others])
    results.merge(path, [newer])
    assert results.load(path) == [newer, *others]


def test_stored_results_load_and_other_versions_are_refused(tmp_path):
    assert [(r.work, r.verdict) for r in results.load(STORED)] == [("made-up rays", "met")]
    path = tmp_path / "results.json"
    path.write_text('{"version": 2}')
    with pytest.raises(SystemExit, match="another version"):
        results.load(path)


@dataclass
class Scripted:
    name: str
    seconds: list
    log: list

    def time(self):
        self.log.append(self.name[0])
        return self.seconds.pop(0)


def test_runs_take_turns_within_a_budget_and_warming_up_is_dropped():
    log = []
    scripts = {"motes": [60, 6, 7, 8, 9], "quick": [2, 0.1, 0.2, 0.3, 0.4], "slow": [30, 31]}
    trials = [Scripted(name, seconds, log) for name, seconds in scripts.items()]
    assert interleave(trials, rounds=4, budget=5) == [[6, 7, 8], [0.1, 0.2, 0.3, 0.4], [30]]
    assert "".join(log) == "mqsmqmqmqq"
