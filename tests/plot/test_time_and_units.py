"""Zones, the order of day and month, far years, and quantities."""

import astropy.table
import astropy.units as u
import laspy
import numpy as np
import pandas as pd
import pint
import polars as pl
import pyproj
import pytest
from plotted import blob, colors_of, quietly, rows_of, table, texts_of

import motes
from motes import MotesError, read

REGISTRY = pint.UnitRegistry()
LIBRARIES = {"astropy": lambda values, unit: values * u.Unit(unit), "pint": REGISTRY.Quantity}


def csv_of(folder, **columns):
    count = len(next(iter(columns.values())))
    table(count).assign(**columns).to_csv(folder / "a.csv", index=False)
    return folder / "a.csv"


def test_a_zone_is_kept_from_text_as_from_memory(tmp_path):
    times = pd.date_range("2024-05-06 09:00", "2024-05-06 13:00", 30, tz="Asia/Tokyo")
    cloud, path = table(30).assign(when=times), csv_of(tmp_path, when=times)
    assert read(path)["when"].dt.hour.tolist() == times.hour.tolist()
    as_text = cloud.astype({"when": str})
    for data in (cloud, path, as_text, pl.from_pandas(cloud)):
        figure = quietly(motes.scatter, data, "when", "y", xlim=("2024-05-06 09:30", None))
        assert "2024-05-06 12:00" in texts_of(figure, tmp_path)
        assert rows_of(figure) == list(range(4, 30))
        early = motes.scatter(data, where="when < '2024-05-06T00:30Z'", color="teal")
        assert rows_of(early) == list(range(4))
    assert "2024-05-06 12:00" in texts_of(motes.scatter(path, color="when"), tmp_path)


def test_an_axis_runs_on_when_the_clocks_go_back(tmp_path):
    times = pd.date_range("2024-10-27 00:00", periods=20, freq="15min", tz="Europe/Berlin")
    for data in (table(20).assign(when=times), csv_of(tmp_path, when=times)):
        steps = np.diff(quietly(motes.scatter, data, "when", "y").scene.spheres.centers[:, 0])
        np.testing.assert_allclose(steps, steps[0], rtol=1e-5)
        assert len(np.unique(colors_of(motes.scatter(data, color="when")), axis=0)) == 20


def test_layers_in_two_zones_agree():
    times = pd.date_range("2024-05-06", periods=9, freq="h", tz="Asia/Tokyo")
    clouds = (table(9).assign(when=each) for each in (times, times.tz_convert("America/Lima")))
    both = quietly(motes.overlay, *(quietly(motes.scatter, cloud, "when", "y") for cloud in clouds))
    np.testing.assert_array_equal(*np.split(both.scene.spheres.centers, 2))


@pytest.mark.parametrize(("other", "month"), [("25/04/2024", 4), ("04/25/2024", 3)])
def test_one_order_of_day_and_month_holds_for_a_file(tmp_path, other, month):
    path = csv_of(tmp_path, start=["03/04/2024"] * 2, end=[other] * 2)
    assert read(path)["start"].dt.month.tolist() == [month] * 2
    with pytest.raises(MotesError, match=r"dayfirst=.*'end'"):
        read(path, dayfirst=month == 3)


@pytest.mark.parametrize(
    "use", [{"z": "day"}, {"color": "day"}, {"where": "day > '2024-04-01'"}, {"panels": ["day"]}]
)
def test_dates_that_could_be_either_way_round_ask_for_dayfirst(tmp_path, use):
    path = csv_of(tmp_path, day=["03/04/2024", "05/06/2024"])
    assert read(path)["day"].tolist() == ["03/04/2024", "05/06/2024"]
    assert read(path, dayfirst=True)["day"].dt.month.tolist() == [4, 6]
    assert read(path, dayfirst=False)["day"].dt.month.tolist() == [3, 5]
    for data in (path, read(path)):
        with pytest.raises(MotesError, match="dayfirst=True"):
            quietly(motes.scatter, data, **use)
        assert rows_of(quietly(motes.scatter, data, dayfirst=True, **use)) == [0, 1]


def test_short_years_on_both_sides_of_the_pivot_are_ambiguous(tmp_path):
    path = csv_of(tmp_path, born=["25/12/65", "25/12/72"], seen=["25/12/21", "25/12/23"])
    assert read(path)["seen"].dt.year.tolist() == [2021, 2023]
    with pytest.raises(MotesError, match="four digits"):
        motes.scatter(path, color="born")


@pytest.mark.parametrize(
    ("days", "tick"),
    [
        (["0001-01-01", "0001-01-11", "0001-01-31"], "0001-01"),
        (["1500-01-01", "1500-01-11", "1500-01-31"], "1500-01"),
        (["9999-12-01", "9999-12-11", "9999-12-31"], "9999-12"),
        (["0001-01-01", "3334-01-01", "9999-12-31"], "000"),
    ],
)
def test_dates_from_the_year_1_to_9999_work(tmp_path, days, tick):
    dates = np.array(days, "datetime64[s]")
    shares = (dates - dates[0]) / (dates[2] - dates[0])
    for data in (csv_of(tmp_path, day=days), table(3).assign(day=dates)):
        ramp = motes.scatter(data, color="day", vmax=days[2])
        np.testing.assert_array_equal(colors_of(ramp), colors_of(motes.scatter(data, color=shares)))
        for figure in (ramp, quietly(motes.scatter, data, "day", "y")):
            assert any(tick in text for text in texts_of(figure, tmp_path))
        assert rows_of(motes.scatter(data, where=f"day > '{days[1]}'")) == [2]


@pytest.mark.parametrize("quantity", LIBRARIES.values(), ids=LIBRARIES)
def test_quantities_share_one_unit_across_axes_and_name_it(quantity, tmp_path):
    x, y, z = blob(40).T
    axes = {"x": quantity(x, "km"), "y": quantity(1000 * y, "m"), "z": quantity(1e5 * z, "cm")}
    look = {"axes": True, "scalebar": True, "color": quantity(x, "m/s")}
    for figure in (motes.scatter(axes, **look), motes.scatter(**axes, **look)):
        np.testing.assert_allclose(figure.scene.spheres.centers, blob(40))
        texts = texts_of(figure, tmp_path)
        assert {"x (km)", "y (km)", "z (km)", "m/s"} <= set(texts)
        assert any(text.endswith(" km") for text in texts)
    cut = motes.scatter(axes, ylim=(quantity(0, "m"), quantity(500, "m")))
    assert rows_of(cut) == np.flatnonzero((y >= 0) & (y <= 0.5)).tolist()


def test_quantities_share_one_unit_across_layers_and_libraries(tmp_path):
    first = motes.scatter(blob(40) * u.km, axes=True)
    second = motes.scatter(REGISTRY.Quantity(1000 * blob(40), "m"), color="height")
    both = motes.overlay(first, second)
    np.testing.assert_allclose(*np.split(both.scene.spheres.centers, 2))
    np.testing.assert_allclose(colors_of(both)[40:], colors_of(second), atol=3)
    assert {"x (km)", "height (km)"} <= set(texts_of(both, tmp_path))
    with pytest.raises(MotesError, match="x axes differ: km and s"):
        motes.overlay(first, motes.scatter(blob(40) * u.s))


@pytest.mark.parametrize("kind", [astropy.table.Table, astropy.table.QTable])
def test_an_astropy_table_keeps_its_units(kind):
    x, y, z = blob(40).T
    stars = kind({"x": x * u.kpc, "y": 1000 * y * u.pc, "z": z * u.kpc, "t": x * u.s})
    np.testing.assert_allclose(motes.scatter(stars).scene.spheres.centers, blob(40))
    with pytest.warns(motes.MotesWarning, match="The axes are in kpc and s"):
        motes.scatter(stars, z="t")


def test_temperatures_convert_with_their_offsets():
    x, y, _ = blob(40).T
    figure = motes.scatter(x=(x + 273.15) * u.K, y=REGISTRY.Quantity(y, "degC"))
    np.testing.assert_allclose(figure.scene.spheres.centers[:, 1], y + 273.15)


def test_unit_converts_a_scans_file_but_no_table_that_may_have_been_rescaled(tmp_path):
    header = laspy.LasHeader(point_format=6, version="1.4")
    header.add_crs(pyproj.CRS("EPSG:2263+6360"))  # in US survey feet
    scan = laspy.LasData(header)
    scan.x, scan.y, scan.z = feet = np.round(100 * blob().T + 500, 2)
    scan.write(path := tmp_path / "feet.las")
    figure = motes.scatter(path, unit="m", scalebar=10, axes="corner", color="height")
    assert np.allclose(figure.scene.spheres.centers, feet.T * 1200 / 3937)
    assert {"10 m", "N", "height (m)", "160"} <= set(texts_of(figure, tmp_path))
    with pytest.raises(MotesError, match="clear its attrs"):
        motes.scatter(read(path), unit="m")
