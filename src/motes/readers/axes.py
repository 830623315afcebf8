"""Find the two or three columns that hold a position."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers.columns import INDEX, listing
from motes.readers.numerals import ZERO_PADDED, is_number

Axes = tuple[str, ...]
"""The names of x, y and z, or of x and y alone."""

_METHODS = (
    r"umap|t ?sne|pca?|phate|pacmap|trimap|n?mds|pcoa|diffmap|dc|ica?|lsi|svd|fa"
    r"|dim|dimension|comp|component|latent|emb|embedding"
)
_NUMBERED = re.compile(
    rf"((?:.* )?(?:(?P<method>{_METHODS})|axis|spatial|pos|positions?|points?|centroid"
    r"|coords?|coordinates?|vertices|xyz)(?: ?[23] ?d)?|arr 0|[vxz]) ?(?P<number>\d{1,4})"
)
_INDEXED_LETTER = re.compile(r"([xyz]) ?(\d{1,4})")
_LETTERED = re.compile(r"((?:.* )?)([xyz])((?: .*)?)")
_METHOD = re.compile(rf"\b({_METHODS})\b")
_DIRECTION = re.compile(r"\b(n|v|f|norm|normal|vel|velocity|force|scale|rot|err|error)s?\b")
_SURVEY_NAMES = {"easting": 0, "northing": 1, "elevation": 2, "altitude": 2, "height": 2}
_MAP_NAMES = [
    re.compile(rf"(decimal ?)?({names})( (deg|degrees|dd|[ne]|k?m|ft))?")
    for names in ("longitude|long?|lng", "latitude|lat", "depth|elevation|elev|altitude|alt|height")
]
# napari and scikit-image number an image's axes from the slowest, which is z, to x.
_IMAGE_AXIS = re.compile(r"(?:axis|centroid)-(\d)")
_BOOKKEEPING = re.compile(
    r"(.* )?(id|idx|index|type|class|label|cluster)|row|row (number|no)|no|nr|serial"
)
_FEW_TYPES = 20
_SHORTEST_COUNT, _SAMPLED = 5, 1000


def find_axes(
    table: pd.DataFrame, given: Sequence[str | None], fixed: Axes | None, guessed: Axes | None
) -> Axes:
    """Fill the gaps in `given` from `fixed`, else from the table's names and types.

    `given` has two entries for a flat figure. Of three, the last is dropped if nothing fills it.
    `guessed` is what was found when the table still had all its rows.
    """
    x, y, *rest = given
    if x is not None and y is not None:
        if rest == [None]:
            return x, y, *_third(table, {x, y}, fixed)
        return x, y, *map(str, rest)
    found = fixed or guessed or _guess(table, solid=rest == [None])
    filled = [*found, None]
    names = (filled[slot] if name is None else name for slot, name in enumerate(given))
    return tuple(name for name in names if name is not None)


def usual_axes(names: Iterable[str]) -> list[list[str]]:
    """Return each run of two or three names that reads as coordinates: x y z, PC1 PC2 PC3."""
    families: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    survey, image = {}, []
    for name in names:
        words = _words(name)
        if _IMAGE_AXIS.fullmatch(name):
            image.append(name)
        elif match := _INDEXED_LETTER.fullmatch(words):  # x1 goes with y1, or else with x2
            families[f"*{match[2]}"]["xyz".index(match[1])].append(name)
            if match[1] != "y":
                families[match[1]][int(match[2])].append(name)
        elif match := _NUMBERED.fullmatch(words):
            families[match[1]][int(match["number"])].append(name)
        elif (match := _LETTERED.fullmatch(words)) and not _DIRECTION.search(match[1]):
            families[f"{match[1]}*{match[3]}"]["xyz".index(match[2])].append(name)
        elif words in _SURVEY_NAMES:
            survey[_SURVEY_NAMES[words]] = name
    for slot, name in survey.items():
        families["*"].setdefault(slot, [name])

    from_zero = any(name.endswith("0") for name in image)
    runs = {"image": sorted(image, reverse=from_zero)[:3]}
    for stem, slots in families.items():
        first = 0 if 0 in slots or "*" in stem else 1
        filled = takewhile(slots.__contains__, range(first, first + 3))
        # Of x and X, the lower case is the position, as it is in tables made from LAS files.
        runs[stem] = [max(slots[slot]) for slot in filled]
    if len(runs.get("*", ())) == 3:
        return [runs["*"]]
    runs = {stem: run for stem, run in runs.items() if len(run) > 1}
    lettered = {name for stem, run in runs.items() if "*" in stem for name in run}
    runs = {stem: run for stem, run in runs.items() if "*" in stem or not lettered >= set(run)}
    numbered = {name for stem, run in runs.items() if "*" not in stem for name in run}
    return [run for stem, run in runs.items() if "*" not in stem or numbered.isdisjoint(run)]


def is_embedding(names: Sequence[str]) -> bool:
    """Whether these are components of one embedding, such as PC1 and PC3, or umap_x and umap_y."""
    stems = set()
    for words in map(_words, names):
        if (match := _NUMBERED.fullmatch(words)) and match["method"]:
            stems.add(match[1])
        elif (match := _LETTERED.fullmatch(words)) and _METHOD.search(words):
            stems.add(match[1] + match[3])
        else:
            return False
    return len(stems) == 1


def is_geographic(names: Sequence[str]) -> bool:
    """Whether the first two names are a longitude and a latitude."""
    return list(names[:2]) == _map_axes(names[:2]) != []


def is_longitude(name: str) -> bool:
    return _MAP_NAMES[0].fullmatch(_words(name)) is not None


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[XYZ]$)", " ", name)).lower().strip()


def _map_axes(names: Iterable[str]) -> list[str]:
    """The names of longitude, latitude and any depth or height, or none without the first two."""
    spelt = {_words(name): name for name in names}
    found = (next((spelt[w] for w in spelt if kind.fullmatch(w)), "") for kind in _MAP_NAMES)
    run = list(takewhile(bool, found))
    return run if len(run) > 1 else []


def _third(table: pd.DataFrame, named: set[str], fixed: Axes | None) -> list[str]:
    """The z that goes with a named x and y, if they are the first two of the only run of three."""
    runs = [list(fixed)] if fixed else [run for run in usual_axes(table.columns) if len(run) == 3]
    return runs[0][2:] if len(runs) == 1 and named == set(runs[0][:2]) else []


def _guess(table: pd.DataFrame, solid: bool) -> Axes:
    """If `solid`, a run of three is taken before any run of two."""
    names = list(table.columns)
    runs = usual_axes(names)
    runs = [run for run in runs if len(run) == 3 and solid] or runs
    if len(runs) == 1:
        return tuple(runs[0])
    if runs:
        problem = "The coordinates could be " + " or ".join(f"({listing(r)})" for r in runs)
    else:
        numeric = [name for name in names if name != INDEX and _holds_numbers(table[name])]
        headerless = [name for name in numeric if name.isdecimal()] if "0" in names else []
        if len(headerless) >= 3 and (found := _unnamed_axes(table, headerless)):
            return found
        measured = [name for name in numeric if not _is_bookkeeping(table[name])]
        if run := _map_axes(numeric):
            return tuple(dict.fromkeys([*run, *measured] if len(measured) == 3 else run))[:3]
        if len(measured) in (2, 3):
            return tuple(measured)
        problem = (
            "Cannot tell which columns are the coordinates"
            if len(numeric) > 1
            else f"A position needs two or three numeric columns, and there are {len(numeric)}"
        )
    raise MotesError(f"{problem}.\nName x, y and z from the columns: {listing(names)}.")


def _unnamed_axes(table: pd.DataFrame, names: list[str]) -> Axes | None:
    """The position in a table with no header: its first columns, past any count or type.

    Where other columns could serve, flags or serial numbers among the first leave it open.
    """
    counted = counts_rows(table[names[0]])
    names = names[counted : counted + 6]
    kinds = "".join(table[name].dtype.kind for name in names).replace("u", "i")
    if before := re.match(r"i{1,2}(?=fff$)|i(?=fff)" if counted else "i(?=fff)", kinds):
        if not (counted or _holds_types(table[names[0]])):
            return None
        names = names[before.end() :]
    if len(names) > 3 and any(_is_flag_or_serial(table[name]) for name in names[:2]):
        return None
    return tuple(names[:3])


def _is_flag_or_serial(column: pd.Series) -> bool:
    if len(column) < _SHORTEST_COUNT or column.dtype.kind not in "iuf":
        return False
    top = column.head(_SAMPLED).to_numpy(np.float64)
    is_whole = bool((top % 1 == 0).all())
    return is_whole and (bool((np.diff(top) == 1).all()) or bool(column.isin([0, 1]).all()))


def _is_bookkeeping(column: pd.Series) -> bool:
    named = _BOOKKEEPING.fullmatch(_words(str(column.name))) is not None
    return (column.dtype.kind in "iu" and (named or counts_rows(column))) or (
        named and column.dtype.kind == "f" and bool((column.dropna() % 1 == 0).all())
    )


def counts_rows(column: pd.Series) -> bool:
    if len(column) < _SHORTEST_COUNT or column.dtype.kind not in "iuf" or column.hasnans:
        return False
    first = column.min()
    if first not in (0, 1) or column.max() != first + len(column) - 1:
        return False
    return np.array_equal(np.sort(column.to_numpy()), np.arange(len(column)) + first)


def _holds_types(column: pd.Series) -> bool:
    return bool(column.min() >= 0 and column.nunique() <= min(_FEW_TYPES, len(column) // 2))


def _holds_numbers(column: pd.Series) -> bool:
    """Whether a column is mostly numbers. A stray word must not make the search pass it."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.kind in "iuf"
    cells = [str(cell) for cell in column.head(100).dropna()]
    mostly = 2 * sum(is_number(cell.strip("()-% ")) for cell in cells) >= len(cells) > 0
    return mostly and not any(map(ZERO_PADDED.fullmatch, cells))
