"""Arrays, data frames and dicts."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from point_files import ELEMENTS, POINTS, table

from motes import MotesError
from motes.readers import load

LABELLED = {
    "pandas": table,
    "pandas, nullable": lambda: table().convert_dtypes(),
    "pandas on Arrow": lambda: table().convert_dtypes(dtype_backend="pyarrow"),
    "pandas, labels as the index": lambda: table().set_index("label"),
    "polars": lambda: pl.DataFrame(table().to_dict("list")),
    "polars, categorical": lambda: pl.from_pandas(table().astype({"label": "category"})),
    "polars, vectors": lambda: pl.DataFrame({"umap": POINTS, "label": ELEMENTS}),
    "polars, lists": lambda: pl.DataFrame({"umap": POINTS.tolist(), "label": ELEMENTS}),
    "polars, lazy": lambda: pl.LazyFrame(table().to_dict("list")),
    "Arrow": lambda: pa.table(table()),
    "Arrow batch": lambda: pa.record_batch(table()),
    "Arrow with an index": lambda: pa.table(table().set_index("label")),
    "Arrow, lists": lambda: pa.table({"embedding": POINTS.tolist(), "label": ELEMENTS}),
    "dict of lists": lambda: table().to_dict("list"),
    "dict of shuffled indexes": lambda: {**table(), "x": pd.Series(POINTS[:, 0], range(12, 0, -1))},
    "dict with vectors": lambda: {"cloud": POINTS, "label": np.array(ELEMENTS, "S")},
    "records": lambda: table().to_dict("records"),
    "structured array": lambda: table().to_records(index=False),
}
BARE = {
    "list": POINTS.tolist(),
    "a batch of one": POINTS[None],
    "an image of points": POINTS.reshape(3, 4, 3),
    "big-endian": POINTS.astype(">f4"),
    "half precision": POINTS.astype("f2"),
    "strided": np.repeat(POINTS, 2, axis=1)[:, ::2],
    "objects": POINTS.astype(object),
    "wide": np.hstack([POINTS, POINTS + 1]),
    "rows with a label": table().to_numpy().tolist(),
    "numbered columns": pd.DataFrame(POINTS),
}


def positions(data):
    dataset = load(data)
    return dataset.positions(dataset.axes())


@pytest.mark.parametrize("name", LABELLED)
def test_tables_of_every_library_agree(name):
    data = LABELLED[name]()
    np.testing.assert_array_equal(positions(data), POINTS)
    assert load(data).column("label").tolist() == ELEMENTS


@pytest.mark.parametrize("name", BARE)
def test_arrays_of_every_layout_agree(name):
    np.testing.assert_array_equal(positions(BARE[name]), POINTS)


def test_an_array_is_not_copied_and_a_frame_is_not_changed():
    points = POINTS.astype(np.float32)
    points.flags.writeable = False
    assert np.shares_memory(positions(points), points)
    frame = pd.DataFrame(POINTS, index=list("abcdefghijkl"))
    before = frame.copy()
    positions(frame)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "data",
    [
        np.ma.masked_equal([[1, 2, 3], [-9, 5, 6]], -9),
        [[1, 2, 3], [None, 5, 6]],
        pl.DataFrame({"x": [1, None], "y": [2, 5], "z": [3, 6]}),
        pa.table({"x": [1, None], "y": [2, 5], "z": [3, 6]}),
        pd.DataFrame({"x": [1, None], "y": [2, 5], "z": [3, 6]}, dtype="Int8"),
    ],
)
def test_missing_positions_become_nan(data):
    np.testing.assert_array_equal(positions(data), [[1, 2, 3], [np.nan, 5, 6]])


def test_the_order_of_categories_survives():
    order = ["O", "unused", "H"]
    frame = pl.from_pandas(table()).with_columns(pl.col("label").cast(pl.Enum(order)))
    for data in (frame, pa.table(table().astype({"label": pd.CategoricalDtype(order)}))):
        assert list(load(data).column("label").cat.categories) == order


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "Cannot draw a NoneType"),
        (np.zeros(5), r"shape \(N, 3\)"),
        (np.zeros((5, 1)), r"shape \(N, 3\)"),
        (np.zeros((3, 500)), "Transpose"),
        ([[1, 2, 3], [4, 5]], "different lengths"),
        ({"x": [1, 2], "y": [1]}, "'x' has 2, 'y' has 1"),
        ({"x": 1}, "one value or vector for each point"),
        (np.zeros((5, 3), complex), "three numeric columns"),
    ],
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(MotesError, match=cause):
        positions(data)


@pytest.mark.parametrize("option", [{"frame": 1}, {"basis": "umap"}])
def test_options_of_other_inputs_are_refused(option):
    with pytest.raises(MotesError, match=f"{next(iter(option))}= (picks|is for)"):
        load(POINTS, **option)
