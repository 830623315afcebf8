"""The arguments that say how to read data. Each is declared here, and nowhere else.

A declaration gives `read` and `scatter` the argument, and the commands the flag. It lies outside
`readers` so that a command's help imports neither NumPy nor pandas.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple


class Input(Enum):
    """A kind of input that has arguments of its own, with what a message calls it."""

    ANNDATA = "an AnnData"
    TEXT = "a text table"
    WORKBOOK = "a workbook"
    FITS = "a FITS file"


class ReadDeclaration(NamedTuple):
    """How a reading argument is spelt on a command line, described and checked.

    `check` takes a `readers.options.ReadValue`. With no `inputs`, the argument suits any data.
    """

    form: str
    about: str
    inputs: tuple[Input, ...]
    check: Callable[[Any], Any]


def _argument(
    form: str,
    about: str,
    *inputs: Input,
    check: Callable[[Any], Any] = lambda given: given.text(),
    default: Any = None,
) -> Any:
    return field(default=default, metadata={"is": ReadDeclaration(form, about, inputs, check)})


# fmt: off
@dataclass(frozen=True, eq=False, kw_only=True)
class ReadArguments:
    """The reading arguments as the caller gave them. None leaves a choice to motes."""

    frame: Any = _argument("INTEGERS",  # noqa: RUF009 (it makes a `field`)
        "The step of a trajectory; -1 is the last. In a figure, several give a panel each.",
        check=lambda given: given.whole_number(), default=0)
    basis: str | None = _argument("NAME", "An AnnData's embedding, such as pca.", Input.ANNDATA)
    layer: str | None = _argument("NAME", "The AnnData layer that genes come from.", Input.ANNDATA)
    use_raw: bool | None = _argument("FLAG", "Take genes from an AnnData's raw.", Input.ANNDATA,
        check=lambda given: given.flag())
    gene_symbols: str | None = _argument("COLUMN",
        "The column of an AnnData's var that names genes.", Input.ANNDATA)
    sheet: str | int | None = _argument("NAME|INTEGER",
        "The sheet of a workbook, or the table of a FITS file.", Input.WORKBOOK, Input.FITS,
        check=lambda given: given.name_or_number())
    sep: str | None = _argument("MARK", "A text table's separator: ';', tab or space.", Input.TEXT,
        check=lambda given: given.separator())
    decimal: str | None = _argument("MARK", "Its decimal mark: '.' or ','.",
        Input.TEXT, Input.WORKBOOK, check=lambda given: given.decimal_mark())
    header: bool | int | None = _argument("FLAG|INTEGER",
        "Whether it starts with names, or the number of their line.", Input.TEXT, Input.WORKBOOK,
        check=lambda given: given.flag_or_line())
    encoding: str | None = _argument("NAME", "Its encoding, such as cp1252.", Input.TEXT,
        check=lambda given: given.encoding())
    dayfirst: bool | None = _argument("FLAG", "Whether 03/04/2024 is 3 April.",
        check=lambda given: given.flag())
# fmt: on


DECLARED: dict[str, ReadDeclaration] = {f.name: f.metadata["is"] for f in fields(ReadArguments)}
