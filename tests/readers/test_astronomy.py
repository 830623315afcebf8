"""astropy's tables, and places on the sky, against astropy's own conversions."""

import gzip

import astropy.units as u
import numpy as np
import pandas as pd
import pytest
from astropy.coordinates import Distance, SkyCoord
from astropy.io import fits
from astropy.table import MaskedColumn, QTable, Table
from astropy.time import Time

import motes
from motes import MotesError, MotesWarning
from motes.readers import load

RA, DEC, PARALLAX = np.random.default_rng(0).uniform([0, -90, 20], [360, 90, 50], (20, 3)).T
STARS = SkyCoord(RA * u.deg, DEC * u.deg, Distance(parallax=PARALLAX * u.mas))
PARSECS = STARS.cartesian.xyz.to_value(u.pc).T


@pytest.fixture(params=["memory", "a.fits", "a.ecsv"])
def via(request, tmp_path):
    def through(table):
        if request.param == "memory":
            return table
        table.write(tmp_path / request.param)
        return tmp_path / request.param

    return through


def parsecs(dataset):
    unit = dataset.unit_of(dataset.axes()[0])
    return dataset.positions(dataset.axes()) * unit.scale / u.pc.to(u.m)


@pytest.mark.parametrize(
    "columns",
    [
        {"ra": RA * u.deg, "dec": DEC * u.deg, "parallax": PARALLAX * u.mas},
        {"RAJ2000": STARS.ra.to(u.rad), "DEJ2000": STARS.dec, "Plx": PARALLAX / 1000 * u.arcsec},
        {"RA_ICRS": RA, "DE_ICRS": DEC, "Dist": STARS.distance.to(u.kpc), "x": RA, "y": DEC},
        {"ra": RA, "dec": DEC, "dist": RA * u.arcsec, "parallax": PARALLAX},
        {"place": STARS.galactic},
    ],
)
def test_a_place_on_the_sky_with_a_distance_is_a_position(via, columns):
    np.testing.assert_allclose(parsecs(load(via(QTable(columns)))), PARSECS, rtol=1e-9, atol=1e-9)


def test_so_it_is_in_a_plain_table_in_tiles_and_in_a_skycoord(tmp_path):
    table = pd.DataFrame({"ra": RA, "dec": DEC, "dist": RA / 1000, "parallax": PARALLAX})
    named = {"RA (hours)": RA / 15, "Dec (deg)": DEC, "distance_kpc": 1 / PARALLAX}
    for data in table, named, STARS:
        np.testing.assert_allclose(parsecs(load(data)), PARSECS, rtol=1e-9)
    assert list(table) == ["ra", "dec", "dist", "parallax"]
    for number, part in enumerate([table[:9], table[9:]]):
        part.to_parquet(tmp_path / f"{number}.parquet")
    whole, tiled = (motes.scatter(data, color="dist").camera for data in (table, tmp_path))
    np.testing.assert_allclose(tiled.position, whole.position)


def test_a_parallax_of_zero_or_less_gives_no_position():
    with pytest.warns(MotesWarning, match="Dropped 2 of 20"):
        figure = motes.scatter({"ra": RA, "dec": DEC, "parallax": [0, -1, *PARALLAX[2:]]})
    np.testing.assert_allclose(figure.scene.spheres.centers, PARSECS[2:])


def test_other_coordinates_are_left_alone():
    sky = {"ra": RA, "dec": DEC, "parallax": PARALLAX}
    assert load(sky | {"X": RA, "Y": RA, "Z": RA}).axes() == ("X", "Y", "Z")
    assert load(sky).axes("ra", "dec") == ("ra", "dec")
    assert "x" not in load(sky | {"dec": RA}).table


def test_columns_keep_their_units_labels_gaps_and_times(via):
    table = Table(
        {
            "speed": [1.0, 2, 3] * u.km / u.s,
            "name": np.array(["M 31", "Vega", "Sol"], "S"),
            "count": MaskedColumn([4, 5, 6], mask=[0, 1, 0], fill_value=-99),
            "source_id": MaskedColumn([2**60 + 1, 2**60 + 2, 0], mask=[0, 0, 1], fill_value=-1),
            "cube": np.zeros((3, 2, 2)),
        }
    )
    with pytest.warns(MotesWarning, match="Left out 'cube'"):
        dataset = load(via(table))
    assert dataset.column("name").tolist() == ["M 31", "Vega", "Sol"]
    np.testing.assert_array_equal(dataset.column("count"), [4, np.nan, 6])
    assert dataset.column("source_id").dropna().tolist() == [2**60 + 1, 2**60 + 2]
    assert dataset.unit_of("speed").name == "km/s"
    times = load(Table({"seen": Time(["2020-01-02T03:00"])})).column("seen")
    assert times.tolist() == [pd.Timestamp(2020, 1, 2, 3)]


def test_units_go_with_what_read_returns(tmp_path):
    Table({"x": [1.0, 2] * u.kpc, "y": [500.0, 0] * u.pc, "z": [0.0, 1] * u.kpc}).write(
        tmp_path / "a.fits"
    )
    spheres = motes.scatter(motes.read(tmp_path / "a.fits"), aspect="equal").scene.spheres
    np.testing.assert_allclose(spheres.centers, [[1, 0.5, 0], [2, 0, 1]])


def test_sheet_picks_a_table_of_a_fits_file(tmp_path, saved):
    short, long = (fits.BinTableHDU(Table({"a": RA[:n]}), name=f"T{n}") for n in (2, 20))
    fits.HDUList([fits.PrimaryHDU(np.eye(3)), short, long]).writeto(path := tmp_path / "a.fits")
    with pytest.warns(MotesWarning, match="sheet= picks one of 'T2', 'T20'"):
        assert len(motes.read(saved(gzip.compress(path.read_bytes()), "a.fits.gz"))) == 20
    assert len(motes.read(path, sheet="t2")) == len(motes.read(path, sheet=1)) == 2
    with pytest.raises(MotesError, match="no table 0"):
        motes.read(path, sheet=0)
    with pytest.raises(MotesError, match="cut short of the 20 rows"):
        motes.read(saved(path.read_bytes()[:-2800], "b.fits"), sheet="T20")
    fits.PrimaryHDU(np.eye(3)).writeto(tmp_path / "image.fits")
    with pytest.raises(MotesError, match="It is an image"):
        motes.read(tmp_path / "image.fits")
