"""`where` and the limits."""

import numpy as np
import pandas as pd
import pytest
from plotted import rows_of, table

import motes

DATA = table(n=range(7), kind=["a", "b", "it's"], ok=[True, False]).assign(
    **{"bill length": np.arange(300.0), "class": np.arange(300) % 5}
)


@pytest.mark.parametrize(
    "condition",
    [
        "kind != 'a' and z < 0.4",
        "-0.5 <= x < y",
        "kind in ['a', 'b'] or not ok",
        "n not in (1, 2) & ok",
        '(kind == "it\'s") | (n % 3 == 0)',
        "x**2 + y**2 < 0.5",
        "`bill length` / 2 > 100",
        "~ok",
    ],
)
def test_where_keeps_the_rows_that_pandas_does(condition):
    assert rows_of(motes.scatter(DATA, where=condition)) == DATA.query(condition).index.tolist()


def test_a_column_may_be_named_like_a_keyword():
    assert rows_of(motes.scatter(DATA, where="class == 4")) == list(range(4, 300, 5))


@pytest.mark.parametrize("form", [np.asarray, list, pd.Series])
def test_where_takes_a_boolean_for_each_row_and_index_still_gives_the_row(form):
    figure = motes.scatter(DATA, where=form(DATA.n == 3), radius=0.1)
    index = figure.render(160, 120, samples=1).index
    assert set(index.ravel()) - {-1} <= set(range(3, 300, 7))
    assert len(set(index.ravel())) > 30


@pytest.mark.parametrize(
    "condition",
    [
        "open('made', 'w')",
        "__import__('pathlib').Path('made').touch()",
        "x.to_csv('made')",
        "x.values[0] > 0",
        "[open('made', 'w') for _ in x]",
        "(lambda: 1)()",
        "f\"{open('made', 'w')}\" == kind",
        "import os",
        "@x > 0",
    ],
)
def test_where_never_runs_code(condition, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(motes.MotesError, match="where"):
        motes.scatter(DATA, where=condition)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("knid == 'a'", "Did you mean 'kind'"),
        ("kind = 'a'", "write =="),
        ("x + 1", "true or false"),
        ("x > 9", "No row is left"),
        ([True, False], "2 values for 300 rows"),
        (np.arange(300), "True or False"),
    ],
)
def test_a_bad_condition_is_named(where, message):
    with pytest.raises(motes.MotesError, match=message):
        motes.scatter(DATA, where=where)


def test_a_mistyped_label_is_mentioned():
    with pytest.warns(motes.MotesWarning, match='no row has .its. in kind. Did you mean "it'):
        motes.scatter(DATA, where="kind != 'its'")


@pytest.mark.parametrize("cut", [{"zlim": (None, 0)}, {"where": "z <= 0"}])
def test_what_is_cut_away_casts_no_shadow_and_takes_no_room(cut):
    with_cut, without = motes.scatter(table(), **cut), motes.scatter(table().query("z <= 0"))
    assert np.array_equal(*(each.render(80, 60, samples=2).rgba for each in (with_cut, without)))


def test_a_limit_that_leaves_nothing_is_named_with_its_unit(tmp_path):
    (tmp_path / "two.xyz").write_text("2\n\nO 0 0 10\nO 0 1 12\n")
    with pytest.raises(motes.MotesError, match="2 cut away by zlim, which is in Å"):
        motes.scatter(tmp_path / "two.xyz", zlim=(1, 1.2))
