"""Write docs/options.md from the declared options: python tools/options_page.py"""

import inspect
from collections import defaultdict
from pathlib import Path

import motes
from motes.export.save_options import SaveOptions
from motes.plot.options import MARK_OPTIONS, declarations

PAGE = Path(__file__).parents[1] / "docs" / "options.md"
FUNCTIONS = "scatter", "lines", "arrows", "boxes", "mesh", "surface"
INTRODUCTION = """# Options

Every argument of the plotting functions and of `save`, with its flag. One with no default is left
to motes. `tools/options_page.py` writes this page from the declarations that the code itself uses.
"""


def page():
    takers = {name: inspect.signature(getattr(motes, name)).parameters for name in FUNCTIONS}
    of_plots = {each[0]: each for kind in MARK_OPTIONS.values() for each in declarations(kind)}
    sections = defaultdict(list)
    for name, default, declared in of_plots.values():
        functions = [f"`{function}`" for function, taken in takers.items() if name in taken]
        only = "" if len(functions) == len(takers) else f" In {', '.join(functions)}."
        sections[declared.group or "Data"].append(row(name, default, declared, only))
    for name, default, declared in declarations(SaveOptions):
        sections[f"`save`: {(declared.group or 'Output').lower()}"].append(
            row(name, default, declared)
        )
    head = "| Argument | Flag | Default | Does |\n|---|---|---|---|\n"
    tables = (f"\n## {title}\n\n{head}{''.join(rows)}" for title, rows in sections.items())
    return INTRODUCTION + "".join(tables)


def row(name, default, declared, note=""):
    form = declared.form.removeprefix("FLAG").replace("|", " or ")
    value = f"[{form.removeprefix(' or ')}]" if form.startswith(" or ") else form
    flag = f"`{f'--{name} {value}'.replace('_', '-').strip()}`" if declared.form else ""
    shown = "" if default is None else f"`{default!r}`".replace("'", '"')
    return f"| `{name}` | {flag} | {shown} | {declared.about}{note} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
