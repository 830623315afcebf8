import re
from collections import Counter

from scenes import ROOT

SOURCE = ROOT / "src" / "motes"


def test_no_two_classes_share_a_name():
    texts = (file.read_text("utf-8") for file in SOURCE.rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"^class _?(\w+)", text, re.M))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    paths = set(re.findall(r"`([a-z_]+/[a-z_/]*(?:\.[a-z]+)?)`", text))
    folders = ROOT, SOURCE, SOURCE / "plot"  # one table lists the parts of plot/
    missing = [path for path in paths if not any((each / path).exists() for each in folders)]
    assert len(paths) > 30 and missing == []
