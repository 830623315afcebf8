"""What is public is promised for good, so it changes only by a change to public.txt."""

import ast
import inspect
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest
import typer

import motes
from motes.cli.commands import app

RELEASED = Path(__file__).with_name("released")


def signature(function):
    whole = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in whole.parameters.values() if p.name != "self"]
    return str(inspect.Signature(bare))


def members(kind):
    held = {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for name in sorted(held | set(dir(kind))):
        member = getattr(kind, name, None)
        if not name.startswith("_"):
            settable = isinstance(member, property) and member.fset
            yield name + (signature(member) if inspect.isroutine(member) else " =" * bool(settable))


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


def parameters(line):
    """Those that go by position, and the names of all."""
    taken = ast.parse(f"def f{line[line.index('(') :]}: pass").body[0].args
    ordered = [each.arg for each in taken.args]
    return ordered, {*ordered, *(each.arg for each in taken.kwonlyargs)}


def test_all_that_was_released_is_still_there_in_its_order():
    now = {line.partition("(")[0]: line for line in surface()}
    for line in (RELEASED / "public.txt").read_text().splitlines():
        name = line.partition("(")[0]
        if "(" in line:
            (ordered, named), (now_ordered, now_named) = parameters(line), parameters(now[name])
            assert now_ordered[: len(ordered)] == ordered and named <= now_named, name
        elif not name.endswith(" source"):  # a user never types the name of an argument
            assert name in now


def test_a_program_written_against_the_release_runs(tmp_path):
    subprocess.run([sys.executable, RELEASED / "program.py"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("code", ["import motes", "from motes.cli import main; main(['--help'])"])
def test_starting_loads_nothing_heavy(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "motes" in loaded
    assert not {"numpy", "numba", "pandas", "matplotlib", "PIL", "aiohttp", "dask"} & set(loaded)
