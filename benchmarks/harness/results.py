"""A measured figure, and the file that keeps them."""

import json
import platform
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from statistics import median

from harness.agreement import Check
from motes.output import replacing
from motes.threads import thread_count

VERSION = 1


def this_machine() -> str:
    about = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", about)
    parts = [model[1] if model else platform.machine(), f"{thread_count(None)} cores"]
    parts += ["AVX-512"] if "avx512f" in about else ["AVX2"] * ("avx2" in about)
    parts += [
        platform.system(),
        f"Python {platform.python_version()}",
        f"llvmlite {version('llvmlite')}",
    ]
    return ", ".join(parts)


@dataclass(frozen=True)
class Result:
    """A `value` that should be at least `target`, or with `at_most`, no more than it.

    Against a `peer`, it is how many times as fast motes is. `ours` and `theirs` are every run's
    seconds: motes' and the peer's, or without a peer, those of the two things compared.
    """

    work: str
    cloud: str
    value: float
    target: float
    unit: str = "x"
    at_most: bool = False
    peer: str = ""
    ours: list[float] = field(default_factory=list)
    theirs: list[float] = field(default_factory=list)
    note: str = ""
    agreed: bool = True
    finding: str = ""
    machine: str = field(default_factory=this_machine)

    @classmethod
    def race(
        cls,
        work: str,
        cloud: str,
        peer: str,
        times: list[list[float]],
        target: float,
        check: Check,
        note: str = "",
    ) -> "Result":
        ours, theirs = times
        more = {"peer": peer, "ours": ours, "theirs": theirs, "note": note}
        more |= {"agreed": check.passed, "finding": check.finding}
        return cls(work, cloud, median(theirs) / median(ours), target, **more)

    @property
    def verdict(self) -> str:
        if not self.agreed:
            return "disagrees"
        if self.value <= self.target if self.at_most else self.value >= self.target:
            return "met"
        return "missed"

    @property
    def key(self) -> tuple[str, str, str]:
        """What a later measurement replaces, whatever the peer's version."""
        return self.work, self.peer.partition(" ")[0], self.cloud


def load(path: Path) -> list[Result]:
    if not path.exists():
        return []
    stored = json.loads(path.read_text(encoding="utf-8"))
    if stored["version"] != VERSION:
        raise SystemExit(f"{path} is of another version of the benchmarks. Delete it.")
    return [Result(**fields) for fields in stored["results"]]


def merge(path: Path, new: Iterable[Result]) -> None:
    results = {result.key: asdict(result) for result in [*load(path), *new]}
    with replacing(path) as draft:
        stored = {"version": VERSION, "results": list(results.values())}
        draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")
