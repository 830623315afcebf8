"""What is public is promised for good, so it changes only by a change to public.txt."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import motes
from motes.cli.commands import app

REFERENCE = Path(__file__).parents[2] / "docs" / "reference.md"
NAMED = set(re.findall(r"[.`]([a-z]\w+)[(`]", REFERENCE.read_text("utf-8")))


def signature(function):
    whole = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in whole.parameters.values() if p.name != "self"]
    return str(inspect.Signature(bare))


def members(kind):
    """The methods that the reference names. What it does not name may change."""
    for name in sorted(dir(kind)):
        member = getattr(kind, name)
        if inspect.isfunction(getattr(member, "__func__", member)) and name in NAMED:
            yield name + signature(member)


def surface():
    for name in motes.__all__:
        thing = getattr(motes, name)
        if inspect.ismodule(thing):
            yield from (f"{name}.{n}{signature(getattr(thing, n))}" for n in thing.__all__)
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield f"{name} < {thing.__base__.__name__}"
        else:
            yield name + signature(thing)
            if inspect.isclass(thing):
                yield from (f"{name}.{member}" for member in members(thing))
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in (each for each in command.params if not each.hidden):
            yield f"motes {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


def test_the_public_names_signatures_and_flags_are_as_promised():
    assert list(surface()) == Path(__file__).with_name("public.txt").read_text().splitlines()


@pytest.mark.parametrize("code", ["import motes", "from motes.cli import main; main(['--help'])"])
def test_starting_loads_nothing_heavy(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "motes" in loaded
    assert not {"numpy", "numba", "pandas", "matplotlib", "PIL", "aiohttp", "dask"} & set(loaded)
