"""`where`: comparisons of columns, written as text.

Python's parser reads the text, and nothing of Python's runs it. The tree is walked here, and a
node that is not a name, a literal, a comparison, logic or arithmetic is refused.
"""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.comparison import COMPARISONS, Operand, as_floats, compare, is_among, is_whole
from motes.errors import MotesError
from motes.readers import Dataset

_TOKEN = re.compile(
    r"""(?P<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|`(?P<quoted>[^`]+)`"""
    r"|(?P<number>(?<![\w.])\.?\d[\w.]*)|(?P<word>[^\W\d]\w*)|(?P<logic>&&?|\|\|?|~|\s)"
)
_WORDS = ("and", "or", "not", "in", "is", "True", "False", "None")
# As in pandas' `query`, these bind as loosely as the words do.
_LOGIC = {"&": " and ", "|": " or ", "~": " not "}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_ALLOWED = (
    *(ast.Name, ast.Constant, ast.Load, ast.List, ast.Tuple, ast.Set),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd),
    *(ast.Compare, ast.In, ast.NotIn, *COMPARISONS, ast.BinOp, *_ARITHMETIC),
)
_DEEPEST = 100
_EXAMPLE = "\"residue != 'HOH' and z < 40\""


@dataclass(frozen=True, eq=False)
class Condition:
    """A parsed `where`. `names` gives the column that each name in its `tree` means."""

    text: str
    tree: ast.expr
    names: Mapping[str, str]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        aliases: dict[str, str] = {}

        def translated(token: re.Match[str]) -> str:
            # A column may be called `class`, or have a space in its name.
            if name := token["quoted"] or (token["word"] not in _WORDS and token["word"]):
                return aliases.setdefault(name, f"_{len(aliases)}_")
            return _LOGIC.get(token[0][0], " ") if token["logic"] else token[0]

        try:
            tree = ast.parse(_TOKEN.sub(translated, text).strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise _unreadable(text) from None
        _check(tree, 0)
        return cls(text, tree, {alias: name for name, alias in aliases.items()})

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.names.values())

    def evaluate(self, dataset: Dataset, column: Callable[[str], pd.Series]) -> Array:
        """Whether it holds, for each of the rows. `column` looks a name up."""
        evaluation = _Evaluation(dataset, {alias: column(n) for alias, n in self.names.items()})
        with np.errstate(all="ignore"):
            return np.broadcast_to(evaluation.truth(self.tree), len(dataset.table))

    def literals(self) -> list[tuple[str, str]]:
        """Each text that a column is tested for, after that column's name."""
        tests = (node for node in ast.walk(self.tree) if isinstance(node, ast.Compare))
        return [
            (self.names[test.left.id], node.value)
            for test in tests
            if isinstance(test.left, ast.Name)
            and isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
            for node in ast.walk(test.comparators[0])
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]


@dataclass(frozen=True, eq=False)
class _Evaluation:
    """The walk of a condition's tree over one data set's columns."""

    dataset: Dataset
    columns: Mapping[str, pd.Series]

    def truth(self, node: ast.expr) -> Array:
        value = self.value(node)
        if isinstance(value, pd.Series) and pd.api.types.infer_dtype(value) == "boolean":
            return value.astype("boolean").to_numpy(bool, na_value=False)
        if np.asarray(value).dtype != bool:
            raise MotesError(f"where must be true or false for each row, as {_EXAMPLE} is.")
        return np.asarray(value)

    def value(self, node: ast.expr) -> Operand:
        match node:
            case ast.Name(id=alias):
                return self.columns[alias]
            case ast.Constant(value=value):
                return value
            case ast.BoolOp(op=op, values=values):
                join = np.logical_and if isinstance(op, ast.And) else np.logical_or
                return reduce(join, map(self.truth, values))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return ~self.truth(operand)
            case ast.UnaryOp(op=op, operand=operand):
                number = self.value(operand)
                number = number if is_whole(number) else as_floats(number)
                return -number if isinstance(op, ast.USub) else number
            case ast.BinOp(left=left, op=op, right=right):
                return _calculated(op, self.value(left), self.value(right))
            case ast.Compare(left=left, ops=ops, comparators=others):
                return reduce(np.logical_and, map(self._test, [left, *others], ops, others))
        raise MotesError("where: a list can only follow `in`, as in \"element in ['C', 'N']\".")

    def _test(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Any:
        subject = self.value(left)

        def other(node: ast.expr) -> Operand:
            """A format's name for a code, such as 'ground', stands for that code."""
            return self.dataset.code(getattr(subject, "name", ""), self.value(node))

        if not isinstance(op, ast.In | ast.NotIn):
            return compare(subject, type(op), other(right))
        items = right.elts if isinstance(right, ast.List | ast.Tuple | ast.Set) else [right]
        found = is_among(subject, list(map(other, items)))
        return found if isinstance(op, ast.In) else ~found


def _calculated(op: ast.operator, left: Operand, right: Operand) -> Operand:
    """Do arithmetic, keeping whole numbers exact where cheap: floats merge long IDs."""
    calculate = _ARITHMETIC[type(op)]
    if is_whole(left) and is_whole(right):
        with suppress(ZeroDivisionError):
            if not isinstance(op, ast.Pow) or 0 <= right <= 64:
                return calculate(left, right)
    is_of_ids = isinstance(left, pd.Series) and left.dtype.kind in "iu" and is_whole(right)
    if is_of_ids and isinstance(op, ast.Mod | ast.FloorDiv) and 0 < right < 2**63:
        wide = left.astype(np.int64) if left.dtype.itemsize < 8 else left
        return calculate(wide, right).rename(None)
    return calculate(as_floats(left), as_floats(right))


def _check(node: ast.AST, depth: int) -> None:
    if depth > _DEEPEST:
        raise MotesError("where is nested too deeply.")
    is_odd = isinstance(node, ast.Constant) and not isinstance(node.value, str | int | float | None)
    if is_odd or not isinstance(node, _ALLOWED):
        dotted = isinstance(node, ast.Attribute)
        raise MotesError(
            f"where only compares columns, as in {_EXAMPLE}. It has no calls, attributes or "
            "indexing." + "\nPut a name with a dot in backticks: `Sepal.Length` > 5." * dotted
        )
    for child in ast.iter_child_nodes(node):
        _check(child, depth + 1)


def _unreadable(text: str) -> MotesError:
    hint = f"Write it like {_EXAMPLE}, with backticks round a name such as `bill length`."
    if re.search(r"[^=!<>]=[^=]", text):
        hint = "To test for a value, write == and not =."
    elif keyword.iskeyword(text.partition(" ")[0]):
        hint = f"It only compares columns, as in {_EXAMPLE}."
    return MotesError(f"Cannot read where={text[:80]!r}.\n{hint}")
